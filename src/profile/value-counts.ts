// The second pass over a table: how often each value occurs, for things that have few.
import { chunked, compareText } from '../base/collections.js';
import type { Dialect } from '../dialects/dialect.js';
import { caseOf } from '../sql/conditions.js';
import { type Sql, word } from '../sql/fragment.js';
import { select } from '../sql/query.js';
import { sql } from '../sql/sql.js';
import type { Reader } from '../warehouse/warehouse.js';
import { type ColumnProfile, varietyOf } from './profile.js';
import { type Scan, scannedRows, sliceItems, sliceKey, sliceKeys, type Subject } from './scan.js';

/** Rows by value, in one slice. Nulls are left out. */
export type ValueCounts = ReadonlyMap<string, number>;

/** A column as `readValueCounts` takes it. Redshift has no cast from boolean to text. */
export const countable = ({ asText }: Dialect, { sql: value, family }: Subject): Sql =>
  family === 'boolean' ? asText(value, { kind: family }) : value;

/** Whether a column's value counts are few enough to read. */
export function hasFewValues({ tallies }: Pick<ColumnProfile, 'tallies'>): boolean {
  const variety = varietyOf(tallies);
  return variety > 0 && variety <= 45;
}

// In each grouping set only its own expression is not null, which tells the sets apart without grouping(),
// whose arguments some warehouses limit.
function countsQuery(dialect: Dialect, scan: Scan, expressions: readonly Sql[]): Sql {
  const names = expressions.map((_, index) => word(`c${index}`));
  const pick = (result: (name: Sql, index: number) => Sql) =>
    caseOf(names.map((name, index) => [sql`${name} is not null`, result(name, index)]));
  // Where a subquery's columns are inlined, two that are one physical column would be grouped as one.
  const apart = (value: Sql) => (dialect.reading.repeatsWork ? sql`coalesce(${value}, null)` : value);
  const sets = names.map((name) => sql`(${sliceKeys(scan)}, ${name})`);
  return select({
    items: [
      ...sliceItems(dialect, scan),
      sql`${pick((_, index) => sql`${index}`)} as counted_index`,
      sql`${pick((name) => dialect.asText(name))} as counted_value`,
      sql`count(*) as counted_rows`,
    ],
    from: scannedRows(
      scan,
      expressions.map((expression, index) => sql`${apart(expression)} as c${index}`),
    ),
    groupBy: [sql`grouping sets (${sets})`],
  });
}

/**
 * For each expression, its value counts in each slice: one scan for as many as the dialect allows. An expression must have few values.
 * It may be a column that `hasFewValues`, or a CASE that sorts rows into kinds. A slice with neither a
 * partition nor a version stands for all the rows whose partition is null.
 */
export async function readValueCounts(
  reader: Reader,
  scan: Scan,
  slices: readonly { readonly partition: string | null; readonly version: string | null }[],
  expressions: readonly Sql[],
): Promise<ValueCounts[][]> {
  const { dialect } = reader;
  const groups = chunked(expressions, dialect.limits.groupingSets);
  const results = await reader.read(groups.map((group) => countsQuery(dialect, scan, group)));
  const positions = new Map(
    slices.map(({ partition, version }, index) => [sliceKey(partition, version), index]),
  );
  return groups.flatMap((group, at) => {
    const valueCounts = group.map(() => slices.map(() => new Map<string, number>()));
    for (const row of results[at] ?? []) {
      const { slice_partition: partition, slice_version: version, counted_value: value } = row;
      const position = positions.get(sliceKey(partition, partition === null ? null : version));
      const counts = position === undefined ? undefined : valueCounts[Number(row.counted_index)]?.[position];
      if (typeof value === 'string') counts?.set(value, (counts.get(value) ?? 0) + Number(row.counted_rows));
    }
    return valueCounts;
  });
}

/** Several slices' value counts as one, commonest value first. */
export function mergeValueCounts(valueCounts: readonly ValueCounts[]): ValueCounts {
  const total = new Map<string, number>();
  for (const counts of valueCounts)
    for (const [value, rows] of counts) total.set(value, (total.get(value) ?? 0) + rows);
  return new Map([...total].sort(([a, m], [b, n]) => n - m || compareText(a, b)));
}
