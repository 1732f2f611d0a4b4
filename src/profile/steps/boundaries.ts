// Where columns start and stop being written.
import type { ColumnProfile } from '../profile.js';
import {
  type Count,
  isTellingAbsence,
  lengthOf,
  median,
  pooled,
  type Run,
  runsOf,
  shareOf,
  within,
} from '../statistics.js';
import { burstsAmong } from './bursts.js';
import { audible } from './muted.js';

/** A run of slices with no value, longer than chance would leave. */
export interface EmptyRun extends Run {
  /** Whether the column is at least half filled on that side, and not in a burst. Otherwise the empty run's edge is no boundary. */
  readonly fullBefore: boolean;
  readonly fullAfter: boolean;
}

export const isSharp = ({ fullBefore, fullAfter }: EmptyRun): boolean => fullBefore || fullAfter;

export interface EmptyRuns {
  readonly emptyRuns: readonly EmptyRun[];
  /** Empty runs that recur, as at weekends. They are a habit of the column, and are not among `emptyRuns`. */
  readonly habitual: readonly Run[];
}

/** The telling empty runs in a part of the series, then those in what is left between them. */
function tellingRuns(counts: readonly Count[], part: Run): Run[] {
  const inside = within(counts, part);
  const whole = pooled(inside);
  const found = runsOf(inside, ({ hits }) => hits === 0)
    .filter((run) => isTellingAbsence(pooled(within(inside, run)).rows, whole))
    .map(({ start, end }) => ({ start: start + part.start, end: end + part.start }));
  if (found.length === 0) return [];
  return [
    ...found.flatMap((emptyRun, index) => [
      ...tellingRuns(counts, { start: found[index - 1]?.end ?? part.start, end: emptyRun.start }),
      emptyRun,
    ]),
    ...tellingRuns(counts, { start: found.at(-1)?.end ?? part.end, end: part.end }),
  ];
}

/** Judged on a whole side, or on the hundred rows or more that lie nearest, which come first. */
function isHalfFilled(side: readonly Count[]): boolean {
  let rows = 0;
  const nearest = side.filter((count, index) => (rows += count.rows) - count.rows < 100 || index < 3);
  return [side, nearest].some((counts) => shareOf(pooled(counts)) >= 0.5);
}

/** Many empty runs, or a few that keep time. */
function isHabit(emptyRuns: readonly Run[]): boolean {
  const periods = new Set(
    emptyRuns.slice(1).map(({ start }, index) => start - (emptyRuns[index]?.start ?? 0)),
  );
  return emptyRuns.length > 4 || (emptyRuns.length > 2 && periods.size === 1);
}

/** How long the empty runs of a habit get. Among many, some are long by chance, so a run must stand out from the next. */
function longestUsual(emptyRuns: readonly Run[]): number {
  const lengths = emptyRuns.map(lengthOf).sort((a, b) => a - b);
  return lengths.reduce(
    (usual, length) => (length <= usual ? Math.max(usual, 2 * length) : usual),
    3 * median(lengths),
  );
}

/** The runs whose schema is known to lack the column. */
export const absentRuns = (counts: readonly Count[]): EmptyRun[] =>
  runsOf(counts, ({ inSchema }) => inSchema === false).map((run) => ({
    ...run,
    fullBefore: run.start > 0,
    fullAfter: run.end < counts.length,
  }));

/** Where it is known which slices have the column in their schema, nulls are no further evidence. */
export function findEmptyRuns(counts: readonly Count[]): EmptyRuns {
  if (counts.every(({ inSchema }) => inSchema !== undefined))
    return { emptyRuns: absentRuns(counts), habitual: [] };
  const all = tellingRuns(counts, { start: 0, end: counts.length });
  const inner = all.filter(({ start, end }) => start > 0 && end < counts.length);
  const usual = isHabit(inner) ? longestUsual(inner) : 0;
  const stretches = [...all, { start: counts.length }]
    .map(({ start }, index) => ({ start: all[index - 1]?.end ?? 0, end: start }))
    .filter((stretch) => lengthOf(stretch) > 0);
  const bursts = burstsAmong(stretches, counts.length);
  const [emptyRuns, habitual]: [EmptyRun[], Run[]] = [[], []];
  all.forEach((run, index) => {
    const before = counts.slice(all[index - 1]?.end ?? 0, run.start).reverse();
    const after = counts.slice(run.end, all[index + 1]?.start);
    const emptyRun = {
      ...run,
      fullBefore: isHalfFilled(before) && !bursts.some(({ end }) => end === run.start),
      fullAfter: isHalfFilled(after) && !bursts.some(({ start }) => start === run.end),
    };
    // A few test rows before a launch leave many empty runs, and the last of them ends with the launch.
    const isStrays = (side: readonly Count[]) => side.length > 0 && shareOf(pooled(side)) < 0.1;
    const isTurn =
      (emptyRun.fullAfter && after.length > usual && isStrays(before)) ||
      (emptyRun.fullBefore && before.length > usual && isStrays(after));
    (lengthOf(run) > usual || isTurn ? emptyRuns : habitual).push(emptyRun);
  });
  return { emptyRuns, habitual };
}

/** Between the slice at `index` and the one before it, these columns start or stop. */
export interface Boundary {
  readonly index: number;
  readonly began: readonly string[];
  readonly ended: readonly string[];
}

/** The boundaries in some columns' tallies, oldest first. Pass one era's tallies to look inside that era. */
export function findBoundaries(
  columns: readonly Pick<ColumnProfile, 'name' | 'tallies' | 'muted'>[],
): Boundary[] {
  const found = new Map<number, { index: number; began: string[]; ended: string[] }>();
  const at = (index: number) => {
    const boundary = found.get(index) ?? { index, began: [], ended: [] };
    found.set(index, boundary);
    return boundary;
  };
  for (const { name, tallies, muted } of columns) {
    for (const { start, end, fullBefore, fullAfter } of findEmptyRuns(audible(tallies, muted)).emptyRuns) {
      if (fullBefore) at(start).ended.push(name);
      if (fullAfter) at(end).began.push(name);
    }
  }
  return [...found.values()].sort((a, b) => a.index - b.index);
}
