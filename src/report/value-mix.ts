// The share of each value of a categorical column, over time.
import { sum } from '../base/collections.js';
import { percent } from '../base/display.js';
import { counted } from '../base/words.js';
import type { ReadColumn } from '../drift/evidence/evidence.js';
import type { Examination } from '../drift/investigate.js';
import { hasRows, runsBy, type Series, type Step } from './axis.js';
import { chart, drawing, key, type Timeline, type Track } from './chart.js';
import { marksOf } from './findings.js';
import { looksOf, patterns } from './heatmap.js';
import { type Html, markup } from './html.js';
import { combined, namedValues, type ReadStep, statesOf, valuesOf } from './series.js';

export const areaHeight = 100;

/** The area under the sum of some series. Drawn from the tallest down, these make a stack. */
export function area(steps: readonly Step[], below: readonly Series[]): string {
  const tops = combined('', below).counts.map(
    (count, at) => areaHeight - Math.round((areaHeight * count) / (steps[at]?.rows ?? 1)),
  );
  return `M0 ${areaHeight}${runsBy(tops)
    .map((run) => `V${run.key}H${run.end}`)
    .join('')}V${areaHeight}z`;
}

function trackOf(examination: Examination, steps: readonly ReadStep[], read: ReadColumn): Track {
  const states = statesOf(examination.evidence, steps, read);
  const values = valuesOf(steps, read);
  const rest = values.slice(namedValues);
  const bands = [...values.slice(0, namedValues), combined(counted(rest.length, 'other'), rest)].filter(
    hasRows,
  );
  const paths = bands.map(
    (_, index) => markup`<path class="value-${index}" d="${area(steps, bands.slice(0, index + 1))}"/>`,
  );
  const total = sum(values.flatMap(({ counts }) => counts));
  const keys = bands.map(({ label, counts }, index) =>
    key(`value-${index}`, markup`${label} <small>${percent(sum(counts) / total)}</small>`),
  );
  return {
    name: read.column.name,
    drawing: [drawing(steps, areaHeight, paths.toReversed()), patterns(steps, looksOf(steps, states))],
    marks: marksOf(examination, read.column.name),
    series: [...values, ...Object.values(states)],
    legend: markup`<ul class="legend">${keys}</ul>`,
  };
}

/** Undefined when no column is categorical. */
export function valueMix(examination: Examination, timeline: Timeline<ReadStep>): Html | undefined {
  const { grid, columns } = examination.evidence;
  const tracks = columns
    .filter(({ valueCounts }) => valueCounts)
    .map((read) => trackOf(examination, timeline.steps, read));
  if (tracks.length === 0) return undefined;
  const legend = markup`<p>Values stack upwards in the order of their legend. The blank above them is null.</p>`;
  return chart({
    id: `${grid.name}-mix`,
    kind: 'mix',
    label: `Share of each value in ${grid.name} over time`,
    timeline,
    tracks,
    legend,
  });
}
