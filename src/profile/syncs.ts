// A loader such as Fivetran writes old rows again, with the columns of that later day. Its stamp says when.
import { isoTime } from '../contract/values/typed-value.js';
import { isSyncStamp } from './columns/bookkeeping.js';
import type { ColumnProfile } from './profile.js';
import { type Count, pooled, shareOf } from './statistics.js';

/** The day of `2026-03-01`, `20260301` or a timestamp, counted from 1970. NaN for anything else. */
export const dayOf = (text = ''): number =>
  (isoTime(text.replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3').slice(0, 10)) ?? NaN) / 86_400_000;

export const dayText = (day: number): string => new Date(day * 86_400_000).toISOString().slice(0, 10);

export interface Syncs {
  readonly stamp: string;
  /** For each slice, the days on which its first and its last row were synced. */
  readonly first: readonly number[];
  readonly last: readonly number[];
  /** For each slice, whether all its rows were synced after some of a newer one. */
  readonly isRewritten: readonly boolean[];
}

/** Undefined for a table that no loader stamps. */
export function syncsOf(columns: readonly Pick<ColumnProfile, 'name' | 'tallies'>[]): Syncs | undefined {
  // A loader may have renamed its stamp.
  const stamps = columns.filter(({ name }) => isSyncStamp(name));
  const stamp = stamps.find(({ tallies }) => tallies.at(-1)?.hits);
  if (!stamp) return undefined;
  const days = (end: 'min' | 'max') =>
    stamp.tallies.map((_, at) => dayOf(stamps.find(({ tallies }) => tallies[at]?.hits)?.tallies[at]?.[end]));
  const first = days('min');
  let earliest = Infinity;
  const isRewritten = first.toReversed().map((day) => day > (earliest = day < earliest ? day : earliest) + 1);
  return { stamp: stamp.name, first, last: days('max'), isRewritten: isRewritten.reverse() };
}

/** Whether each of these slices has rows that were synced no earlier than the slice at `since`. `first`: only such rows. */
export const wereSyncedSince = (
  syncs: Syncs,
  slices: readonly number[],
  since: number,
  end: 'first' | 'last' = 'last',
): boolean =>
  slices.length > 0 && slices.every((slice) => (syncs[end][slice] ?? NaN) >= (syncs.first[since] ?? NaN));

/** Where a column really begins, if all its older values are in slices that were synced again since. */
export function filledByResync(
  counts: readonly Count[],
  syncs: Syncs,
): { readonly index: number; readonly rows: number } | undefined {
  const plateau = shareOf(pooled(counts.slice(-Math.ceil(counts.length / 10))));
  let [lack, most, index] = [0, 0, 0];
  counts.forEach(({ rows, hits }, at) => {
    if (!syncs.isRewritten[at]) lack += (rows * plateau) / 2 - hits;
    if (lack >= most) [most, index] = [lack, at + 1];
  });
  const older = [...counts.keys()].slice(0, index);
  const filled = older.filter((slice) => counts[slice]?.hits);
  const isExplained = wereSyncedSince(syncs, filled, index) && !wereSyncedSince(syncs, older, index, 'first');
  return plateau >= 0.5 && most > 14 && isExplained
    ? { index, rows: pooled(counts.slice(0, index)).hits }
    : undefined;
}
