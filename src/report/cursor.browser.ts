// The page's only script. Its text is copied into the page, so it may use nothing from outside its one function.
import type { PageElement } from './page-element.js';

declare const document: PageElement;

export interface ChartData {
  readonly steps: readonly {
    readonly name: string;
    readonly rows: number;
    readonly eras: readonly (string | null)[];
  }[];
  readonly tracks: readonly {
    readonly name: string;
    readonly series: readonly { readonly label: string; readonly counts: readonly number[] }[];
  }[];
}

/** Gives each chart a cursor that follows the pointer and the arrow keys, and reads out what is under it. */
export function attachCursors(): void {
  const number = (value: number) => value.toLocaleString('en-US', { maximumFractionDigits: 1 });
  const clamp = (value: number, length: number) => Math.max(0, Math.min(length - 1, value));

  function describe({ steps, tracks }: ChartData, row: number, at: number): string {
    const [step, track] = [steps[at], tracks[row]];
    if (!step || !track) return '';
    const eras = step.eras.map((era) => (era === null ? 'unknown era' : `era ${era}`)).join(' and ');
    const parts = track.series.flatMap(({ label, counts }) => {
      const count = counts[at] ?? 0;
      const share = count === step.rows ? 100 : Math.min(99.9, Math.max(0.1, (100 * count) / step.rows));
      return count > 0 ? `${label} ${number(count)} (${number(share)}%)` : [];
    });
    return `${track.name}, ${step.name}, ${eras}, ${number(step.rows)} rows: ${parts.join(', ') || 'no nulls'}`;
  }

  /** The nearest step with another era, or where some share has moved by a fifth of the rows. */
  function nextChange({ steps, tracks }: ChartData, row: number, from: number, direction: number): number {
    const share = (counts: readonly number[], at: number) => (counts[at] ?? 0) / (steps[at]?.rows ?? 1);
    const differs = (at: number) =>
      steps[at]?.eras[0] !== steps[from]?.eras[0] ||
      tracks[row]?.series.some(({ counts }) => Math.abs(share(counts, at) - share(counts, from)) > 0.2);
    let at = from + direction;
    while (steps[at] && !differs(at)) at += direction;
    return at;
  }

  function attach(figure: PageElement): void {
    const [chart, cursor, readout, json] = ['.chart', '.cursor', 'figcaption', 'script'].map((part) =>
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
      readout.textContent = describe(data, row, at);
    };
    tracks.forEach((track, index) => {
      track.addEventListener('pointermove', ({ clientX }) => {
        const { left, width } = track.getBoundingClientRect();
        show(index, Math.floor(((clientX - left) / width) * length));
      });
    });
    chart.addEventListener('focus', () => {
      show(row, at);
    });
    chart.addEventListener('keydown', (event) => {
      const visible = [...tracks.keys()].filter((index) => tracks[index]?.offsetParent);
      const down = (by: number) => visible[clamp(visible.indexOf(row) + by, visible.length)] ?? row;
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
      show(...move);
      cursor.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    });
  }

  for (const figure of document.querySelectorAll('figure')) attach(figure);
}
