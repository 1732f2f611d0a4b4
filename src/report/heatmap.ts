// Null rate, columns by time. What was not recorded has a pattern and no colour, so nobody takes it for missing.
import { sum } from '../base/collections.js';
import type { ReadColumn } from '../drift/evidence/evidence.js';
import type { Examination } from '../drift/investigate.js';
import { lengthOf } from '../profile/statistics.js';
import { hasRows, placed, runsBy, type Series, type Step } from './axis.js';
import { chart, drawing, key, type Timeline, type Track } from './chart.js';
import { marksOf } from './findings.js';
import { type Html, markup } from './html.js';
import { type ReadStep, statesOf } from './series.js';

/** From light to dark in one hue. None and all have shades of their own, since they mean something else. */
const shades = [
  { label: 'none', holds: (rate: number) => rate === 0 },
  { label: 'under 5%', holds: (rate: number) => rate < 0.05 },
  { label: 'under 25%', holds: (rate: number) => rate < 0.25 },
  { label: 'under 60%', holds: (rate: number) => rate < 0.6 },
  { label: 'most', holds: (rate: number) => rate < 1 },
  { label: 'all', holds: () => true },
];

type States = ReturnType<typeof statesOf>;

/** For each step, the class that paints it. Rows that could have had a value decide, if there are any. */
export function looksOf(
  steps: readonly Step[],
  { missing, unparseable, unrecorded, implied, unknown }: States,
): string[] {
  return steps.map(({ rows }, at) => {
    const count = ({ counts }: Series) => counts[at] ?? 0;
    const [skipped, given, lost] = [count(unrecorded), count(implied), count(unknown)];
    if (lost > rows / 2) return 'unknown';
    if (skipped + lost === rows) return 'unrecorded';
    if (given + lost === rows) return 'implied';
    const rate = (count(missing) + count(unparseable)) / (rows - skipped - given - lost);
    return `shade-${shades.findIndex(({ holds }) => holds(rate))}`;
  });
}

export const patterns = (steps: readonly Step[], looks: readonly string[]): Html[] =>
  runsBy(looks)
    .filter((run) => !run.key.startsWith('shade'))
    .map((run) => markup`<i class="${run.key}" style="${placed(steps, run)}"></i>`);

/** Whether every era records it, and no partition's null rate is further from the rest than chance puts it. */
function isSteady(
  steps: readonly Step[],
  { missing, unparseable, unrecorded, implied, unknown }: States,
): boolean {
  const rate = sum(missing.counts) / sum(steps.map(({ rows }) => rows));
  const isUsual = ({ rows }: Step, at: number) =>
    Math.abs((missing.counts[at] ?? 0) - rows * rate) <=
    0.02 * rows + 5 * Math.sqrt(rows * rate * (1 - rate)) + 2;
  return ![unparseable, unrecorded, implied, unknown].some(hasRows) && steps.every(isUsual);
}

function trackOf(examination: Examination, steps: readonly ReadStep[], read: ReadColumn): Track {
  const states = statesOf(examination.evidence, steps, read);
  const looks = looksOf(steps, states);
  const runs = runsBy(looks);
  // The darkest is drawn last, so that one bad partition among thousands is not painted over.
  const paths = shades.slice(1).map((_, index) => {
    const own = runs.filter((run) => run.key === `shade-${index + 1}`);
    const path = own.map((run) => `M${run.start} 0h${lengthOf(run)}v1H${run.start}`).join('');
    return own.length > 0 && markup`<path class="shade-${index + 1}" d="${path}"/>`;
  });
  const marks = marksOf(examination, read.column.name);
  return {
    name: read.column.name,
    drawing: [drawing(steps, 1, paths), patterns(steps, looks)],
    marks,
    series: Object.values(states),
    otherwise: 'no nulls',
    isSteady: marks.length === 0 && isSteady(steps, states),
  };
}

/** For the marks of the table as a whole, and of columns that the contract does not read or could not. */
function bareTracks(examination: Examination): Track[] {
  const { contract, evidence, findings } = examination;
  const marked = new Set([...findings, ...contract.grid.acknowledge].map(({ column }) => column));
  return [...marked]
    .filter((name) => !evidence.columns.some(({ column }) => column.name === name))
    .map((name) => ({
      name: name === undefined ? '(the table)' : `${name} (not read)`,
      marks: marksOf(examination, name),
    }));
}

export function heatmap(examination: Examination, timeline: Timeline<ReadStep>): Html {
  const { steps, proposed } = timeline;
  const { grid, columns } = examination.evidence;
  const legend = markup`<ul class="legend"><li>Null:</li>${shades.map(({ label }, index) => key(`shade-${index}`, label))}
${key('unrecorded apart', 'not recorded')}${grid.columns.some(({ implied }) => implied) && key('implied', 'implied')}${key('unknown', 'unknown era')}${steps.some(({ eras }) => eras.length > 1 && !eras.includes(null)) && key('mixed', 'several eras')}${proposed.length > 0 && key('proposed', 'proposed era')}${key('found apart', 'drift')}${grid.acknowledge.length > 0 && key('known', 'acknowledged')}</ul>`;
  const tracks = [...bareTracks(examination), ...columns.map((read) => trackOf(examination, steps, read))];
  return chart({
    id: `${grid.name}-heat`,
    kind: 'heat',
    label: `Null rate of each column of ${grid.name} over time`,
    timeline,
    tracks,
    legend,
  });
}
