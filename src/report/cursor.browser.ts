// The charts' script. Its text is copied into the page, so it may use nothing from outside its one function.
import type { Run } from '../profile/statistics.js';
import type { Series } from './axis.js';
import type { PageDocument, PageElement, Point } from './page-element.js';

declare const document: PageDocument;

export interface ChartData {
  readonly steps: readonly { readonly name: string; readonly rows: number; readonly eras: string }[];
  readonly tracks: readonly {
    readonly name: string;
    readonly series: readonly Series[];
    readonly otherwise?: string;
    readonly marks: readonly {
      readonly text: string;
      readonly target?: string;
      readonly runs: readonly Run[];
    }[];
  }[];
}

/** Gives each chart a cursor that follows the pointer and the arrow keys, and reads out what is under it. */
export function attachCursors(): void {
  const number = (value: number) => value.toLocaleString('en-US', { maximumFractionDigits: 1 });
  const clamp = (value: number, length: number) => Math.max(0, Math.min(length - 1, value));

  function describe({ steps, tracks }: ChartData, row: number, at: number): string {
    const [step, track] = [steps[at], tracks[row]];
    if (!step || !track) return '';
    const parts = track.series.flatMap(({ label, counts }) => {
      const count = counts[at] ?? 0;
      const share = count === step.rows ? 100 : Math.min(99.9, Math.max(0.1, (100 * count) / step.rows));
      return count > 0 ? `${label} ${number(count)} (${number(share)}%)` : [];
    });
    const place = [track.name, step.name, step.eras, `${number(step.rows)} row${step.rows === 1 ? '' : 's'}`];
    return [place.filter(Boolean).join(', '), parts.join(', ') || track.otherwise].filter(Boolean).join(': ');
  }

  /** An empty run counts as the step after it. */
  const marksAt = ({ steps, tracks }: ChartData, row: number, at: number) =>
    tracks[row]?.marks.filter(({ runs }) =>
      runs.some(({ start, end }) => at === clamp(start, steps.length) || (start < at && at < end)),
    ) ?? [];

  /** The nearest step with other eras or marks, or where some share has moved by a fifth of the rows. */
  function nextChange(data: ChartData, row: number, from: number, direction: number): number {
    const { steps, tracks } = data;
    const share = (counts: readonly number[], at: number) => (counts[at] ?? 0) / (steps[at]?.rows ?? 1);
    const setting = (at: number) =>
      [steps[at]?.eras, ...marksAt(data, row, at).map(({ text, target }) => target ?? text)].join();
    const differs = (at: number) =>
      setting(at) !== setting(from) ||
      tracks[row]?.series.some(({ counts }) => Math.abs(share(counts, at) - share(counts, from)) > 0.2);
    let at = from + direction;
    while (steps[at] && !differs(at)) at += direction;
    return at;
  }

  function note({ text, target }: ReturnType<typeof marksAt>[number]): PageElement {
    const element = document.createElement('a');
    element.textContent = text;
    if (target) element.setAttribute('href', `#${target}`);
    return element;
  }

  function holds(element: PageElement, { clientX, clientY }: Point, margin: number): boolean {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return Math.max(left - clientX, clientX - right, top - clientY, clientY - bottom) <= margin;
  }

  /** Zooms around the cursor if it is in sight, and else around the middle of what is. */
  function keepPlace(figure: PageElement, chart: PageElement, cursorPlace: () => number) {
    const names = () => figure.querySelector('.name')?.offsetWidth ?? 0;
    const [seen, whole] = [() => chart.clientWidth - names(), () => chart.scrollWidth - names()];
    // By the time that `change` is heard the styles have zoomed, so the view is noted as it moves.
    let [from, to] = [0, 1];
    const remember = () => {
      [from, to] = [chart.scrollLeft / whole(), (chart.scrollLeft + seen()) / whole()];
    };
    chart.addEventListener('scroll', remember);
    figure.querySelector('[role=radiogroup]')?.addEventListener('change', () => {
      const place = cursorPlace();
      chart.scrollLeft = (from <= place && place <= to ? place : (from + to) / 2) * whole() - seen() / 2;
      remember();
    });
  }

  function attach(figure: PageElement): void {
    const [chart, cursor, readout, json] = ['.chart', '.cursor', '.readout', 'script'].map((part) =>
      figure.querySelector(part),
    );
    if (!chart || !cursor || !readout || !json) return;
    const data = JSON.parse(json.textContent) as ChartData;
    const tracks = Array.from(figure.querySelectorAll('.track'));
    const { length } = data.steps;
    let [row, at] = [0, 0];

    const show = (nextRow: number, nextAt: number) => {
      [row, at] = [nextRow, clamp(nextAt, length)];
      const { offsetTop = 0, offsetHeight = 0 } = tracks[row] ?? {};
      cursor.style.cssText = `left:${(100 * at) / length}%;width:${100 / length}%;top:${offsetTop}px;height:${offsetHeight}px`;
      cursor.hidden = false;
      readout.replaceChildren(describe(data, row, at), ...marksAt(data, row, at).map(note));
    };
    const moveTo = (nextRow: number, nextAt: number) => {
      show(nextRow, nextAt);
      for (const part of [readout, cursor]) part.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    };
    const visible = () => [...tracks.keys()].filter((index) => tracks[index]?.offsetParent);
    const down = (by: number) => {
      const rows = visible();
      return rows[clamp(rows.indexOf(row) + by, rows.length)] ?? row;
    };

    // A browser gives a tap to any link near the finger, so only the point says what was meant.
    let pressed: Point | undefined;
    const point = (event: Point) => {
      const hit = document.elementFromPoint(event.clientX, event.clientY);
      const index = tracks.findIndex((track) => hit?.closest('.row > :last-child')?.contains(track));
      const { left = 0, width = 1 } = tracks[index]?.getBoundingClientRect() ?? {};
      if (index >= 0) show(index, Math.floor(((event.clientX - left) / width) * length));
    };
    chart.addEventListener('pointermove', point);
    chart.addEventListener('pointerdown', (event) => {
      point((pressed = event));
    });
    chart.addEventListener('click', (event) => {
      if (pressed && event.detail > 0 && !holds(event.target, pressed, 3)) event.preventDefault();
    });
    chart.addEventListener('focusin', ({ target }) => {
      if (!target.matches(':focus-visible')) return;
      const index = tracks.findIndex((track) => track.contains(target));
      const mark = data.tracks[index]?.marks.find(
        (it) => target.getAttribute('href') === `#${it.target ?? ''}`,
      );
      if (mark) moveTo(index, mark.runs[0]?.start ?? 0);
      else if (target === chart) moveTo(down(0), at);
    });
    chart.addEventListener('keydown', (event) => {
      if (event.key === 'Enter' && event.target === chart) readout.querySelector('[href]')?.click();
      const along = (by: number) => (event.shiftKey ? nextChange(data, row, at, by) : at + by);
      const moves: Partial<Record<string, [number, number]>> = {
        ArrowLeft: [row, along(-1)],
        ArrowRight: [row, along(1)],
        ArrowUp: [down(-1), at],
        ArrowDown: [down(1), at],
        PageUp: [down(-20), at],
        PageDown: [down(20), at],
        Home: [row, 0],
        End: [row, length],
      };
      const move = moves[event.key];
      if (!move || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      chart.focus({ preventScroll: true });
      moveTo(...move);
    });
    figure.querySelector('[type=checkbox]')?.addEventListener('change', () => {
      if (!cursor.hidden) show(down(0), at);
    });
    keepPlace(figure, chart, () => (cursor.hidden ? -1 : (at + 0.5) / length));
  }

  for (const figure of document.querySelectorAll('figure')) attach(figure);
}
