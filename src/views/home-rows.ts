// The raw rows of one home: its tables as one, with the partition column read from wherever they keep it.
import { groupBy } from '../base/collections.js';
import type { Cell, Column, Grid, PartitionReading } from '../contract/grid/grid.js';
import { cellsIn, type Home, isParsed, versionColumns } from '../contract/grid/homes.js';
import { withoutRepeats } from '../contract/grid/runs.js';
import { type ColumnType, sameType } from '../contract/values/column-type.js';
import { holds } from '../contract/values/type-order.js';
import type { Dialect } from '../dialects/dialect.js';
import { identifier } from '../dialects/identifier.js';
import { enclosed, TRUE } from '../sql/conditions.js';
import { commaList, keyOf, type Sql, word } from '../sql/fragment.js';
import { aliased, type Cte, select, unionAll } from '../sql/query.js';
import { sql } from '../sql/sql.js';
import { relationFor, type TableContext } from './context.js';
import { inUtc, utcText } from './conversions.js';
import { fromPattern, fromWholeEpoch } from './patterns.js';

const TIME = word('erawise_time');

function converted(dialect: Dialect, type: ColumnType | undefined, reading: PartitionReading): Sql {
  const { column, quote, stored, pattern } = reading;
  const source = identifier(dialect, column, quote);
  if (!stored || !type || sameType(stored, type)) return source;
  if (stored.kind === 'timestamptz' && type.kind === 'timestamp') return inUtc(dialect, source);
  if (!pattern && holds(type, stored)) return sql`cast(${source} as ${dialect.typeName(type)})`;
  if (type.kind === 'text') return dialect.asText(source, stored);
  const epoch = pattern && fromWholeEpoch(dialect, stored, type, pattern);
  const text = stored.kind === 'timestamptz' ? utcText(dialect, source) : dialect.asText(source, stored);
  return epoch?.convert(source) ?? fromPattern(dialect, type, reading).convert(text);
}

/** The first of these that is not null, in the partition's type. */
export function readPartition(
  dialect: Dialect,
  type: ColumnType | undefined,
  readings: readonly PartitionReading[],
): Sql {
  const values = readings.map((reading) => converted(dialect, type, reading));
  return values.length > 1 ? sql`coalesce(${values})` : sql`${values}`;
}

const isComputed = (home: Home): boolean => isParsed(home) || home.partition.length > 1;

/** A row's value of the partition column, for a query on `homeRows`. */
export function sourcePartition({ dialect, grid }: TableContext, home: Home): Sql {
  const { column, quote } = home.partition[0] ?? grid.partition;
  return isComputed(home) ? TIME : identifier(dialect, column, quote);
}

const readIn = (grid: Grid, home: Home, columns: readonly Column[]): Cell[] =>
  columns.flatMap((column) => withoutRepeats(cellsIn(grid, home, column)).filter((cell) => cell.recorded));

/** A union must name its columns, and a user's SQL does not say which it reads. There each table is read apart. */
export function readableParts({ grid }: TableContext, home: Home, columns: readonly Column[]): Home[] {
  const isOpaque =
    home.relations.length > 1 &&
    ((grid.version.kind === 'sql' && !home.only) ||
      readIn(grid, home, columns).some(({ source }) => source.kind === 'sql'));
  return isOpaque ? home.relations.map((relation) => ({ ...home, relations: [relation] })) : [home];
}

/** Those that are read, each once however it is spelled. */
function physicalColumns(
  { grid, dialect }: TableContext,
  home: Home,
  columns: readonly Column[],
  taken: readonly Sql[],
): Sql[] {
  const { version } = grid;
  const names = [
    ...(home.only ? [] : versionColumns(version)).map((name) =>
      identifier(dialect, name, 'quote' in version && version.quote),
    ),
    ...readIn(grid, home, columns).flatMap(({ source, dualWrite = [] }) =>
      source.kind === 'column'
        ? [source.column].concat(dualWrite).map((name) => identifier(dialect, name, source.quote))
        : [],
    ),
  ];
  return groupBy([...taken, ...names], (name) => keyOf(name).replaceAll(/["`]/g, '').toLowerCase())
    .map(([name]) => name)
    .slice(taken.length);
}

interface HomeRows {
  readonly ctes: readonly Cte[];
  readonly from: Sql;
  readonly where: Sql;
}

/** What a query with these `items` reads. `name` is for a CTE, if it takes one. */
export function homeRows(
  context: TableContext,
  home: Home,
  columns: readonly Column[],
  { name, items }: { readonly name: Sql; readonly items: readonly Sql[] },
): HomeRows {
  const { grid, dialect } = context;
  const where = home.where === undefined ? TRUE : enclosed(home.where);
  const [first = grid.relation, ...others] = home.relations;
  if (others.length === 0 && !isComputed(home))
    return { ctes: [], from: relationFor(context, first, [where, ...items]), where };

  const time = aliased(
    readPartition(dialect, grid.partition.type, home.partition),
    sourcePartition(context, home),
  );
  if (others.length === 0) {
    const query = select({ items: [sql`*`, time], from: relationFor(context, first, [where, time]), where });
    return { ctes: [{ name, query }], from: name, where: TRUE };
  }
  const named = physicalColumns(context, home, columns, [sourcePartition(context, home)]);
  const read = (from: Sql) =>
    select({ items: [time, ...(named.length > 0 ? [commaList(named)] : [])], from, where });
  const tables = home.relations.map((relation) => relationFor(context, relation, [where, time]));
  const query = context.unionOver?.(tables, read) ?? unionAll(tables.map(read));
  return { ctes: [{ name, query }], from: name, where: TRUE };
}
