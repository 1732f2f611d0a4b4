// Where rows change after they are written, or repeat, a null need not mean that the schema lacked the column.
import { isBookkeeping } from '../columns/bookkeeping.js';
import { wordsOf } from '../columns/names.js';
import type { ColumnProfile, Muted } from '../profile.js';
import { type Count, median, pooled, runsOf, shareOf, within } from '../statistics.js';
import { dayOf, type Syncs, syncsOf } from '../syncs.js';
import { emptyForFew, repeatedKey } from './repeats.js';

type Column = Pick<ColumnProfile, 'name' | 'family' | 'tallies' | 'muted'>;

const outcomes = new Set(
  (
    'shipped delivered closed resolved solved completed finished ended fulfilled paid settled refunded returned ' +
    'cancelled canceled approved rejected merged archived converted churned terminated'
  ).split(' '),
);

const startOf = ({ tallies }: Column): number => tallies.findIndex(({ hits }) => hits > 0);
const endOf = ({ tallies }: Column): number => tallies.findLastIndex(({ hits }) => hits > 0) + 1;

/** Where its share of the rows begins to fall away towards its last value. */
function taperStart(column: Column): number {
  const end = endOf(column);
  const usual = median(column.tallies.slice(startOf(column), end).map(shareOf));
  let start = end;
  while (start > 0 && shareOf(pooled(column.tallies.slice(Math.max(0, start - 3), start))) < 0.75 * usual)
    start--;
  return start;
}

/** `lag`: its dates lie so far after their partitions that the newest cannot have one yet. `name`: they may. */
function signOfWaiting(column: Column, days: readonly number[]): 'lag' | 'taper' | 'name' | undefined {
  const [end, { tallies }] = [endOf(column), column];
  const lags = tallies.map(({ max }, at) => dayOf(max) - (days[at + 1] ?? NaN) + 1);
  const lag = median(lags.filter((it) => !Number.isNaN(it)));
  const newest = days.at(-1) ?? NaN;
  const waited = newest - (days[end - 1] ?? NaN);
  // A date that is still to come, such as an expiry, was written with its row.
  if (lag >= 1 && waited <= 2 * lag + 1 && dayOf(tallies[end - 1]?.min) <= newest + 7) return 'lag';
  const taper = { start: taperStart(column), end };
  const isTapered = end - taper.start >= 3 && pooled(within(tallies, taper)).hits >= 20;
  if (isTapered && tallies.length - end <= end - taper.start) return 'taper';
  const isTime = column.family === 'date' || column.family === 'timestamp' || lag >= 1;
  const isOutcome = isTime && wordsOf(column.name).some((word) => outcomes.has(word));
  return isOutcome && !(lag < 1) && !(waited > 90) ? 'name' : undefined;
}

/** The columns that are empty in the newest slices only because those rows are young. */
function pendingAmong(columns: readonly Column[], partitions: readonly string[]): Column[] {
  const stopped = columns.filter((it) => endOf(it) > 0 && endOf(it) < partitions.length);
  if (stopped.length === 0) return [];
  const days = partitions.map((partition) => dayOf(partition));
  const starts = columns.map((column) => ({ family: column.family, start: startOf(column) }));
  const candidates = stopped.filter((column) => {
    const [from, to] = [Math.max(1, taperStart(column) - 1), endOf(column)];
    const mayBeHeir = (family: Column['family']) => family === column.family || column.family === 'text';
    return !starts.some(({ family, start }) => mayBeHeir(family) && start >= from && start <= to);
  });
  const waiting = candidates.flatMap((column) => {
    const sign = signOfWaiting(column, days);
    return sign ? { column, sign } : [];
  });
  // A tracking number comes with the time of shipping.
  const stem = ({ name }: Column) => name.slice(0, 4).toLowerCase();
  return candidates.filter((other) =>
    waiting.some(
      ({ column, sign }) =>
        column === other ||
        (endOf(column) === endOf(other) && (sign === 'lag' || stem(column) === stem(other))),
    ),
  );
}

/** A stretch with values, or with none, that is just what a loader wrote again. */
function resyncedSlices({ tallies }: Column, { isRewritten }: Syncs): number[] {
  const slices = [...tallies.keys()];
  return [true, false]
    .flatMap((isFilled) => runsOf(tallies, ({ hits }) => hits > 0 === isFilled))
    .filter((run) => within(isRewritten, run).every(Boolean))
    .flatMap((run) => within(slices, run));
}

/**
 * `partitions` has the partition of each slice, in the order of time. `metaColumns` are the names that a dbt snapshot
 * gives its own columns.
 */
export function withMuted<T extends Column>(
  columns: readonly T[],
  partitions: readonly string[],
  metaColumns: readonly string[] = [],
): T[] {
  const isKept = ({ name }: Column) =>
    isBookkeeping(name) || metaColumns.some((other) => other.toLowerCase() === name.toLowerCase());
  const pending = pendingAmong(
    columns.filter((column) => !isKept(column)),
    partitions,
  );
  const syncs = syncsOf(columns);
  const key = repeatedKey(columns);
  const slices = [...partitions.keys()];
  return columns.map((column) => {
    if (!isKept(column) && column.tallies[0]?.inSchema !== undefined) return column;
    const [reason, muted]: [Muted['reason'], number[]] = isKept(column)
      ? ['bookkeeping', slices]
      : pending.includes(column)
        ? ['pending', slices.slice(endOf(column))]
        : syncs
          ? ['resynced', resyncedSlices(column, syncs)]
          : ['repeated', key ? emptyForFew(column, key) : []];
    return muted.length > 0 ? { ...column, muted: { reason, slices: new Set(muted) } } : column;
  });
}

/** The counts by slice, with no rows where they are muted. */
export const audible = (counts: readonly Count[], muted: Muted | undefined): readonly Count[] =>
  muted ? counts.map((count, slice) => (muted.slices.has(slice) ? { rows: 0, hits: 0 } : count)) : counts;
