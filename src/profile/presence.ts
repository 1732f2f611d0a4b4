// Where the data itself says which slices had a column in their schema, whatever its values.
import { type Count, runsOf } from './statistics.js';

// A writer that leaves out whatever is null makes more gaps than changes of schema would.
const mostGaps = 4;

/** Counts, each marked with whether its slice has the column. Unmarked where that would tell nothing. */
export function marked<T extends Count>(
  counts: readonly T[],
  has: readonly (boolean | undefined)[] = [],
): readonly T[] {
  const gaps = runsOf(has, (it) => !it).filter(({ start, end }) => start > 0 && end < has.length);
  const isTelling = has.includes(true) && !has.includes(undefined) && gaps.length <= mostGaps;
  return isTelling ? counts.map((count, slice) => ({ ...count, inSchema: has[slice] })) : counts;
}

export const unmarked = (counts: readonly Count[]): Count[] =>
  counts.map(({ rows, hits }) => ({ rows, hits }));
