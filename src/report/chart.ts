// A chart over time: the eras and dates above, a track for each column, marks on them, and a cursor that reads it.
import { chunked } from '../base/collections.js';
import { type Span, spanText } from '../contract/values/partition-span.js';
import { lengthOf, type Run } from '../profile/statistics.js';
import { axis, hasRows, percentOf, placed, runOf, runsBy, type Series, type Step } from './axis.js';
import type { ChartData } from './cursor.browser.js';
import { type Content, type Html, jsonScript, markup } from './html.js';

export interface Mark {
  readonly text: string;
  /** With none it has no date, and stands at the end of its track. */
  readonly spans: readonly Partial<Span>[];
  /** The id of its card, which makes it a link with a solid outline. Without one it is dashed. */
  readonly target?: string;
}

export interface Track {
  readonly name: string;
  readonly marks: readonly Mark[];
  /** Absent from a track that only holds marks. */
  readonly drawing?: Content;
  /** What the cursor reads out, and what it says where none of them has rows. */
  readonly series?: readonly Series[];
  readonly otherwise?: string;
  /** Shown under the track. */
  readonly legend?: Content;
  /** Nothing happens in it, so a filter may hide it. */
  readonly isSteady?: boolean;
}

export interface Timeline<Own extends Step = Step> {
  readonly steps: readonly Own[];
  /** An era's dates in words, by its id. A band cannot tell them: its era may have begun before, or beside another. */
  readonly dates: ReadonlyMap<string, string>;
  /** Eras that no contract has yet. They are drawn under the others. */
  readonly proposed: readonly Mark[];
}

interface Chart {
  readonly id: string;
  readonly kind: 'heat' | 'mix';
  readonly label: string;
  readonly timeline: Timeline;
  readonly tracks: readonly Track[];
  readonly legend?: Content;
}

const zooms = [1, 4, 16];
const tracksOnPaper = { heat: 32, mix: 7 };

const eraName = (id: string | null): string => (id === null ? 'unknown era' : `era ${id}`);
const erasOf = ({ eras }: Step): string => eras.map(eraName).join(' and ');

function eraBands({ steps, dates }: Timeline): Html[] {
  return runsBy(steps.map(erasOf)).map((run) => {
    const { eras = [] } = steps[run.start] ?? {};
    const title = eras.map((id) => (id === null ? eraName(id) : `${eraName(id)}: ${dates.get(id) ?? ''}`));
    const look = eras.includes(null) ? 'unknown' : eras.length > 1 && 'mixed';
    return markup`<b class="${look}" style="${placed(steps, run)}" title="${title.join('\n')}"><span>${run.key}</span></b>`;
  });
}

function proposedBands({ steps, proposed }: Timeline): Html {
  const bands = proposed.map(({ text, spans, target }) => {
    const run = runOf(steps, { first: spans[0]?.first, last: spans.at(-1)?.last });
    return markup`<a class="proposed" href="#${target}" style="${placed(steps, run)}" title="${text}"><span>${text}</span></a>`;
  });
  return markup`<div class="eras">${bands}</div>`;
}

function header(timeline: Timeline): Html {
  const { steps, proposed } = timeline;
  return markup`<div class="head"><div class="name"></div><div>${zooms.map((zoom) => axis(steps, zoom))}<div class="eras">${eraBands(timeline)}</div>${proposed.length > 0 && proposedBands(timeline)}</div></div>`;
}

function boundaries(steps: readonly Step[]): Html {
  const arrives = (at: number) => steps[at]?.eras.some((era) => !steps[at - 1]?.eras.includes(era));
  const runs = runsBy(steps.map(erasOf))
    .slice(1)
    .filter(({ start }) => arrives(start));
  // Eras that take turns would black the chart out.
  const lines = (runs.length > 200 ? [] : runs).map(
    ({ start }) => markup`<i style="left:${percentOf(steps, start)}"></i>`,
  );
  return markup`<div class="overlay lines">${lines}</div>`;
}

function controls(id: string, steps: readonly Step[], tracks: readonly Track[]): Html {
  const choices = zooms
    .filter((zoom) => zoom === 1 || steps.length > 10 * zoom)
    .map(
      (zoom) =>
        markup`<label><input type="radio" name="${id}" value="${zoom}" ${zoom === 1 && 'checked'}> ${zoom}×</label>`,
    );
  const steady = tracks.filter(({ isSteady }) => isSteady).length;
  const filter =
    steady > 0 &&
    tracks.length > 15 &&
    markup`<label><input type="checkbox"> Hide ${steady} steady columns</label>`;
  return markup`<div class="controls">${filter}${choices.length > 1 && markup`<span role="radiogroup" aria-label="Zoom">Zoom ${choices}</span>`}</div>`;
}

/** Only a mark that leads somewhere is drawn where there are no rows. */
function runsOf(steps: readonly Step[], { spans, target }: Mark): Run[] {
  if (spans.length === 0) return [{ start: steps.length, end: steps.length }];
  return spans.map((span) => runOf(steps, span)).filter((run) => target !== undefined || lengthOf(run) > 0);
}

function outlines(steps: readonly Step[], mark: Mark): Html[] {
  const { text, target, spans } = mark;
  return runsOf(steps, mark).map((run, index) => {
    // The shorter lies on top, so that a long one hides no other.
    const style = `${placed(steps, run)};z-index:${1 + steps.length - lengthOf(run)}`;
    if (target === undefined) return markup`<i class="known" style="${style}" title="${text}"></i>`;
    const name = index === 0 ? markup`title="${text}"` : markup`tabindex="-1" aria-hidden="true"`;
    return markup`<a class="found ${spans.length === 0 && 'undated'}" href="#${target}" style="${style}" ${name}></a>`;
  });
}

const row = (steps: readonly Step[], { name, drawing: drawn, marks, legend, isSteady }: Track): Html =>
  markup`<div class="row ${isSteady && 'steady'} ${!drawn && 'bare'}"><div class="name">${name}</div><div><div class="track">${drawn}${marks.map((mark) => outlines(steps, mark))}</div>${legend}</div></div>\n`;

const dataOf = (steps: readonly Step[], tracks: readonly Track[]): ChartData => ({
  steps: steps.map((step) => ({ name: spanText(step), rows: step.rows, eras: erasOf(step) })),
  tracks: tracks.map(({ name, series = [], otherwise, marks }) => ({
    ...{ name, otherwise, series: series.filter(hasRows) },
    marks: marks.map((mark) => ({ text: mark.text, target: mark.target, runs: runsOf(steps, mark) })),
  })),
});

export function chart({ id, kind, label, timeline, tracks, legend }: Chart): Html {
  const { steps } = timeline;
  const [head, lines] = [header(timeline), boundaries(steps)];
  // On paper each part stays whole, under dates of its own. A screen shows them as one.
  const parts = chunked(tracks, tracksOnPaper[kind]).map(
    (some) => markup`<div class="part">${head}${some.map((track) => row(steps, track))}${lines}</div>`,
  );
  return markup`<figure class="${kind} ${tracks.length > 30 && 'dense'} ${steps.length > 1000 && 'long'}">
<div class="bar">${legend}${controls(id, steps, tracks)}</div>
<div class="readout" id="${id}-readout" aria-live="polite">Point at the chart or tap it, or tab to it and use the arrow keys. Shift with ← or → goes to the next change, and Enter opens a finding.</div>
<div class="chart" tabindex="0" role="application" aria-roledescription="chart" aria-label="${label}" aria-describedby="${id}-readout"><div class="sheet">${parts}<div class="overlay"><span class="cursor" hidden></span></div></div></div>
${jsonScript(dataOf(steps, tracks))}</figure>`;
}

/** A drawing whose x runs over the steps and whose y runs from 0 to `height`. */
export const drawing = (steps: readonly Step[], height: number, paths: Content): Html =>
  markup`<svg viewBox="0 0 ${steps.length} ${height}" preserveAspectRatio="none" aria-hidden="true">${paths}</svg>`;

export const key = (style: string, text: Content): Html => markup`<li><i class="${style}"></i>${text}</li>`;
