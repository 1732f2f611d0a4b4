// A table's evidence as counts along one time axis, which all its charts share.
import { chunked, groupBy, sumOf } from '../base/collections.js';
import { isEraDependent } from '../contract/grid/cells.js';
import type { Evidence, ReadColumn } from '../drift/evidence/evidence.js';
import { pick } from '../profile/statistics.js';
import { mergeValueCounts } from '../profile/value-counts.js';
import type { Series, Step } from './axis.js';

export interface ReadStep extends Step {
  readonly slices: readonly number[];
}

const mostSteps = 2_500;

interface Dated {
  readonly partition: string;
  readonly rows: number;
  readonly era?: { readonly id: string };
}

export function stepsOf(history: { readonly slices: readonly Dated[] }): ReadStep[] {
  const partitions = groupBy(history.slices.keys(), (slice) => history.slices[slice]?.partition ?? '');
  return chunked(partitions, Math.ceil(partitions.length / mostSteps) || 1).map((group) => {
    const slices = group.flat();
    const own = pick(history.slices, slices);
    const span = { first: own[0]?.partition ?? '', last: own.at(-1)?.partition ?? '' };
    const eras = [...new Set(own.map(({ era }) => era?.id ?? null))];
    return { ...span, slices, rows: sumOf(own, ({ rows }) => rows), eras };
  });
}

const quoted = (value: string): string =>
  JSON.stringify(value.length > 300 ? `${value.slice(0, 300)}...` : value);

const tally = (steps: readonly ReadStep[], count: (slice: number) => number): number[] =>
  steps.map(({ slices }) => slices.reduce((total, slice) => total + count(slice), 0));

/** The rows with no recorded value, by why they have none. */
export function statesOf(
  { history }: Evidence,
  steps: readonly ReadStep[],
  { column, values, present }: ReadColumn,
) {
  const unrecorded = new Set(column.cells.filter((cell) => !cell.recorded).map(({ era }) => era));
  const needsEra = isEraDependent(column);
  const rowsOf = (slice: number) => history.slices[slice]?.rows ?? 0;
  const stateOf = (slice: number) => {
    const era = history.slices[slice]?.era;
    if (!era) return needsEra ? 'unknown era' : 'read';
    if (!unrecorded.has(era)) return 'read';
    return column.implied ? 'implied' : 'not recorded';
  };
  const states = history.slices.map((_, slice) => stateOf(slice));
  const series = (label: string, state: ReturnType<typeof stateOf>, count = rowsOf): Series => ({
    label,
    counts: states.includes(state)
      ? tally(steps, (slice) => (states[slice] === state ? count(slice) : 0))
      : [],
  });
  const hits = (tallies: typeof present, slice: number) => tallies[slice]?.hits ?? 0;
  return {
    missing: series('missing', 'read', (slice) => rowsOf(slice) - hits(present, slice)),
    unparseable: series('unparseable', 'read', (slice) => hits(present, slice) - hits(values, slice)),
    unrecorded: series('not recorded', 'not recorded'),
    implied: series(`implied ${quoted(column.implied?.value ?? '')}`, 'implied'),
    unknown: series('unknown era', 'unknown era'),
  };
}

/** As many as there are colours that everyone can tell apart. */
export const namedValues = 7;

/** A series for each value, the commonest first. */
export function valuesOf(steps: readonly ReadStep[], { valueCounts = [] }: ReadColumn): Series[] {
  return [...mergeValueCounts(valueCounts).keys()].map((value) => ({
    label:
      /^[\p{L}\p{N}][\p{L}\p{N}_.-]*$/u.test(value) && value !== 'missing' && value !== 'unparseable'
        ? value
        : quoted(value),
    counts: tally(steps, (slice) => valueCounts[slice]?.get(value) ?? 0),
  }));
}

export const combined = (label: string, all: readonly Series[]): Series => ({
  label,
  counts: all[0]?.counts.map((_, step) => sumOf(all, ({ counts }) => counts[step] ?? 0)) ?? [],
});
