// Each slice's version, from the rows or from a metadata table.
import { groupBy } from '../../base/collections.js';
import type { Grain } from '../../contract/grid/grid.js';
import { isoTime } from '../../contract/values/typed-value.js';
import { type Dialect } from '../../dialects/dialect.js';
import type { Slice } from '../../profile/scan.js';
import { where } from '../../sql/conditions.js';
import { select } from '../../sql/query.js';
import { sql } from '../../sql/sql.js';
import { tableSql } from '../../warehouse/table.js';
import type { Reader, Table, TableColumn } from '../../warehouse/warehouse.js';
import { type Arrangement } from '../family/arrangement.js';

/** `column` is in `metadata.table` if that is given, and otherwise on each row. */
export interface Versioning {
  readonly column: TableColumn;
  /** `on` is our column that holds the key, if that is not the partition. */
  readonly metadata?: { readonly table: Table; readonly key: TableColumn; readonly on?: TableColumn };
}

/** The version of rows from before the version column was written. */
export const unversioned = 'unversioned';

/** A date and its midnight are one key. */
const keyOf = (partition: string): string => String(isoTime(partition.replace(/[+-]\d\d$/, '')) ?? partition);

/** A contract cannot list such a version, so one on each row is read through TRIM. */
export const isPadded = (version: string | null): boolean => version !== null && version !== version.trim();

/** Where the metadata is kept by load, each row is given its version, as the generated model does. */
export function arrangeByLoad(
  dialect: Dialect,
  table: Table,
  versioning: Versioning | undefined,
): Arrangement {
  const { column, metadata } = versioning ?? {};
  if (!column || !metadata?.on) return {};
  const [key, version] = [dialect.quote(metadata.key.name), dialect.asText(dialect.quote(column.name))];
  const isAgreed = sql`count(${version}) = count(*) and min(${version}) = max(${version}) and min(${version}) = trim(min(${version}))`;
  const loads = select({
    items: [sql`${key} as erawise_key`, sql`${where(isAgreed, sql`min(${version})`)} as erawise_version`],
    from: tableSql(metadata.table),
    groupBy: [key],
  });
  return {
    from: sql`${tableSql(table)} left join (${loads}) loads on erawise_key = ${dialect.quote(metadata.on.name)}`,
    version: sql`erawise_version`,
  };
}

/** Null for a slice with no version, or with two in the metadata. */
export async function readVersions(
  reader: Reader,
  { column, metadata }: Versioning,
  slices: readonly Slice[],
  grain: Grain | undefined,
): Promise<(string | null)[]> {
  if (metadata?.on) return slices.map(({ version }) => version);
  if (!metadata) {
    const began = slices.findIndex(({ version }) => version !== null);
    return slices.map(({ version }) => version?.trim() ?? (began > 0 ? unversioned : null));
  }
  const { asText, quote, time, typeName } = reader.dialect;
  const stored = quote(metadata.key.name);
  // As the generated model does: a month whose days have two versions has none.
  const key = grain
    ? time.truncate(sql`cast(${stored} as ${typeName({ kind: 'timestamp' })})`, grain)
    : stored;
  const [rows = []] = await reader.read([
    sql`select distinct ${asText(key)} as slice_partition, ${asText(quote(column.name))} as slice_version
    from ${tableSql(metadata.table)}`,
  ]);
  const keyed = (row: (typeof rows)[number]) => keyOf(row.slice_partition ?? '');
  const versions = new Map(
    groupBy(rows, keyed).map(([row, ...others]) => [
      keyed(row),
      others.length > 0 || isPadded(row.slice_version ?? null) ? null : row.slice_version,
    ]),
  );
  return slices.map(({ partition }) => versions.get(keyOf(partition)) ?? null);
}
