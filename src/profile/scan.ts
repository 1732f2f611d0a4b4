import { groupBy } from '../base/collections.js';
import { InputError } from '../base/problem.js';
import type { Partition } from '../contract/grid/grid.js';
import type { ColumnType } from '../contract/values/column-type.js';
import { isTimeZone } from '../contract/values/partition-value.js';
import type { Dialect } from '../dialects/dialect.js';
import { storedName } from '../dialects/identifier.js';
import type { TypeFamily } from '../dialects/profiling.js';
import { type Sql, word } from '../sql/fragment.js';
import { select } from '../sql/query.js';
import { sql } from '../sql/sql.js';
import type { Row, TableColumn } from '../warehouse/warehouse.js';

/** The rows to profile, and how they are grouped. */
export interface Scan {
  /** A table, or a subquery with its alias. */
  readonly from: Sql;
  readonly where: Sql;
  readonly partition: Sql;
  /** Splits a partition further: a version on each row, or its era. */
  readonly version?: Sql;
  /** For a scan with more names than `from` has: the one that provides those in these select items. */
  readonly providing?: (items: readonly Sql[]) => Scan;
}

/** Something to profile: a physical column, or any expression over the scan's rows. */
export interface Subject {
  readonly name: string;
  readonly sql: Sql;
  readonly family: TypeFamily;
  /** Where it is known, it may spare a number a guarded cast. */
  readonly valueType?: ColumnType;
}

/** The rows of one version in one partition. */
export interface Slice {
  readonly partition: string;
  readonly version: string | null;
  readonly rows: number;
}

export const subjectOf = (dialect: Dialect, { name, family, type }: TableColumn): Subject => ({
  name,
  sql: dialect.quote(name),
  family,
  valueType: type,
});

/** The partition that `--partition`, `--grain` and `--timezone` name. */
export function partitionOf(
  dialect: Dialect,
  column: TableColumn,
  { grain, timezone }: Pick<Partition, 'grain' | 'timezone'>,
): Partition {
  const { name, family, nativeType } = column;
  const refuse = (message: string, help: string) => new InputError({ code: 'bad-partition', message, help });
  if (family === 'complex' || family === 'float') {
    throw refuse(`${name} is ${nativeType}, which cannot be a partition.`, 'Name a date or a timestamp.');
  }
  if (family !== 'timestamp' && (timezone ?? (grain && (family !== 'date' || grain === 'hour')))) {
    const flag = timezone ? '--timezone' : `--grain ${grain ?? ''}`;
    throw refuse(`${flag} needs a timestamp, and ${name} is ${nativeType}.`, 'Leave the flag out.');
  }
  if (timezone !== undefined && !isTimeZone(timezone)) {
    throw refuse(`There is no time zone "${timezone}".`, 'Write an IANA name, such as Europe/Paris.');
  }
  // Timestamps of other precisions, such as timestamp_ns, have no zone.
  const known = family === 'timestamp' && column.type.kind === 'other' ? 'timestamp' : undefined;
  return {
    column: name,
    quote: storedName(dialect, name) !== name,
    grain: family === 'timestamp' ? (grain ?? 'day') : grain,
    timezone,
    type: known ? { kind: known } : column.type,
  };
}

/** The scan as a subquery, with the partition as `p`, any version as `v`, and more items. */
export function scannedRows(scan: Scan, items: readonly Sql[]): Sql {
  const { from, where, partition, version } = scan.providing?.(items) ?? scan;
  const keys = [sql`${partition} as p`, ...(version ? [sql`${version} as v`] : [])];
  return sql`(${select({ items: [...keys, ...items], from, where })}) scanned`;
}

/** What to group `scannedRows` by. */
export const sliceKeys = (scan: Scan): Sql[] => (scan.version ? ['p', 'v'] : ['p']).map(word);

/** Select items that name the slice of a group, for `sliceKey`. */
export const sliceItems = (dialect: Dialect, scan: Scan): Sql[] => [
  sql`${dialect.asText(word('p'))} as slice_partition`,
  ...(scan.version ? [sql`${dialect.asText(word('v'))} as slice_version`] : []),
];

/** Orders the slices within each partition, which every warehouse does in its own way. */
export const sortWithinPartitions = (
  slices: readonly Slice[],
  compare: (a: Slice, b: Slice) => number,
): Slice[] => groupBy(slices, ({ partition }) => partition).flatMap((own) => own.sort(compare));

export const sliceKey = (partition: Row[string] = null, version: Row[string] = null): string =>
  JSON.stringify([partition, version]);
