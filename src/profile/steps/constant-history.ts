// A default written into history leaves no null behind: it shows only as a column that once had a single value.
import { isConstant, type Tally } from '../profile.js';
import { isTellingAbsence, lengthOf, pooled, runsOf, shareOf } from '../statistics.js';
import type { ValueCounts } from '../value-counts.js';

export interface ConstantHistory {
  readonly value: string;
  /** The first slice with another value. */
  readonly index: number;
  /** How many rows before it hold the constant. */
  readonly rows: number;
}

/** Give `valueCounts` where they were read. Without them, the column is taken to have many values. */
export function findConstantHistory(
  tallies: readonly Tally[],
  valueCounts?: readonly ValueCounts[],
): ConstantHistory | undefined {
  const start = tallies.findIndex(({ hits }) => hits > 0);
  const value = tallies[start]?.min;
  const index = tallies.findIndex((tally) => tally.hits > 0 && !(isConstant(tally) && tally.min === value));
  if (value === undefined || index - start < 2) return undefined;
  // Where rows come in batches of one value, as a tournament's matches do, the oldest are no different.
  const batches = runsOf(tallies.slice(index), (tally) => tally.hits > 1 && isConstant(tally));
  if (batches.filter((run) => lengthOf(run) >= index - start).length > 2) return undefined;
  const before = pooled(tallies.slice(start, index));
  // A column such as the year moves on without ever being varied, so only mixed slices count. It is the time just
  // after that tells a sudden start from a value that grew common slowly.
  const after = pooled(
    tallies.slice(index, index + Math.max(30, index - start)).map((tally, offset) => ({
      rows: tally.hits,
      hits:
        tally.hits > 1 && isConstant(tally)
          ? 0
          : tally.hits - (valueCounts?.[index + offset]?.get(value) ?? 0),
    })),
  );
  const whole = { rows: before.hits + after.rows, hits: after.hits };
  // A default reaches every row.
  const isDefault = shareOf(before) >= 0.9 && shareOf(after) >= 0.02 && isTellingAbsence(before.hits, whole);
  return isDefault ? { value, index, rows: before.hits } : undefined;
}
