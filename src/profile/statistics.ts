import { sum } from '../base/collections.js';

/** NaN for no numbers. */
export function median(numbers: readonly number[]): number {
  const sorted = numbers.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? NaN) + (sorted[sorted.length >> 1] ?? NaN)) / 2;
}

/** How many of some rows have a property, such as a value in a column. */
export interface Count {
  readonly rows: number;
  readonly hits: number;
  /** Whether these rows' schema has the column at all, where the data itself says so. */
  readonly inSchema?: boolean;
}

export const pooled = (counts: readonly Count[]): Count => ({
  rows: sum(counts.map(({ rows }) => rows)),
  hits: sum(counts.map(({ hits }) => hits)),
});

export const shareOf = ({ rows, hits }: Count): number => (rows === 0 ? 0 : hits / rows);

function logLikelihood({ rows, hits }: Count): number {
  const term = (count: number) => (count <= 0 ? 0 : count * Math.log(count / rows));
  return term(hits) + term(rows - hits);
}

// About one in a million, since a table offers thousands of places for chance to look like a change.
const convincing = 14;

/** Whether `rows` of the whole could not have had no hit at all by chance. */
export const isTellingAbsence = (rows: number, whole: Count): boolean =>
  logLikelihood({ rows: whole.rows - rows, hits: whole.hits }) - logLikelihood(whole) > convincing;

/** Positions from `start` up to, and not including, `end`. */
export interface Run {
  readonly start: number;
  readonly end: number;
}

/** The longest runs of items that pass a test. */
export function runsOf<T>(items: readonly T[], test: (item: T, index: number) => boolean): Run[] {
  const runs: { start: number; end: number }[] = [];
  items.forEach((item, index) => {
    if (!test(item, index)) return;
    const last = runs.at(-1);
    if (last?.end === index) last.end++;
    else runs.push({ start: index, end: index + 1 });
  });
  return runs;
}

export const lengthOf = ({ start, end }: Run): number => end - start;

export const within = <T>(items: readonly T[], { start, end }: Run): T[] =>
  items.slice(Math.max(0, start), Math.max(0, end));

export const pick = <T>(items: readonly T[], positions: readonly number[]): T[] =>
  positions.map((position) => items[position]).filter((item) => item !== undefined);
