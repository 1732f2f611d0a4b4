// A table's partitions, in SQL.
import { InputError } from '../base/problem.js';
import type { Partition } from '../contract/grid/grid.js';
import {
  nextPartition,
  partitionValueHelp,
  readPartitionValue,
  utcInstant,
} from '../contract/values/partition-value.js';
import type { Dialect } from '../dialects/dialect.js';
import { identifier } from '../dialects/identifier.js';
import { typedLiteral } from '../dialects/literal.js';
import type { Sql } from '../sql/fragment.js';
import { sql } from '../sql/sql.js';
import { inUtc } from './conversions.js';

/** Inclusive. Either end may be open. */
export interface PartitionRange {
  readonly first?: string;
  readonly last?: string;
}

export const partitionColumn = (dialect: Dialect, partition: Partition): Sql =>
  identifier(dialect, partition.column, partition.quote);

/** A UTC wall clock as the table's own. */
export const localTime = (dialect: Dialect, { timezone }: Partition, utc: Sql): Sql =>
  timezone ? dialect.time.inZone(utc, timezone) : utc;

/** The partition of a row: the column itself, or with a grain a date (a local timestamp, for hours). */
export function partitionValue(
  dialect: Dialect,
  partition: Partition,
  column = partitionColumn(dialect, partition),
): Sql {
  const { grain, type } = partition;
  if (!grain) return column;
  // A date is a local day already. Its time zone only says when the partition closes.
  if (type?.kind === 'date' && grain !== 'hour') return dialect.time.truncate(column, grain);
  const utc = type?.kind === 'timestamp' ? column : inUtc(dialect, column);
  return dialect.time.truncate(localTime(dialect, partition, utc), grain);
}

/** A partition, as a literal to compare with `partitionValue`. */
export function partitionLiteral(
  dialect: Dialect,
  partition: Partition,
  text: string,
  edge?: 'first' | 'last',
): Sql {
  const value = checkedValue(partition, text, edge);
  const type = partition.grain
    ? ({ kind: partition.grain === 'hour' ? 'timestamp' : 'date' } as const)
    : partition.type;
  return (type && typedLiteral(dialect, type, value)) ?? dialect.looseLiteral(value);
}

/** The same, where a literal that does not fit `other` must raise, and not just match nothing. */
export function comparedPartition(dialect: Dialect, partition: Partition, text: string, other: Sql): Sql {
  const bare = partitionLiteral(dialect, partition, text);
  return dialect.checkedLiteral?.(bare, other) ?? bare;
}

/** Where a partition begins, as a literal to compare with the bare column. */
export function partitionStart(dialect: Dialect, partition: Partition, text: string, column?: Sql): Sql {
  if (!partition.grain) return partitionLiteral(dialect, partition, text);
  return localStart(dialect, partition, checkedValue(partition, text), column);
}

function localStart(
  dialect: Dialect,
  partition: Partition,
  local: string,
  column = partitionColumn(dialect, partition),
): Sql {
  const { type, timezone } = partition;
  const utc = utcInstant(local, timezone);
  return (
    (type && typedLiteral(dialect, type, type.kind === 'date' ? local.slice(0, 10) : utc)) ??
    dialect.time.instant(utc, column)
  );
}

/** Conditions, to be joined by AND, that keep a range. They test the bare column, so that the warehouse prunes. */
export function partitionRange(
  dialect: Dialect,
  partition: Partition,
  { first, last }: PartitionRange,
  column = partitionColumn(dialect, partition),
): Sql[] {
  const conditions =
    first === undefined ? [] : [sql`${column} >= ${partitionStart(dialect, partition, first, column)}`];
  if (last === undefined) return conditions;
  if (!partition.grain)
    return [...conditions, sql`${column} <= ${partitionLiteral(dialect, partition, last)}`];
  const end = nextPartition(partition.grain, checkedValue(partition, last, 'last'));
  return [...conditions, sql`${column} < ${localStart(dialect, partition, end, column)}`];
}

function checkedValue(partition: Partition, text: string, edge?: 'first' | 'last'): string {
  const value = readPartitionValue(partition, text, edge);
  if (value !== undefined) return value;
  const message = `"${text}" is not a partition of ${partition.column}.`;
  throw new InputError({ code: 'bad-partition', message, help: partitionValueHelp(partition) });
}
