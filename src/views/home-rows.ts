// The raw rows of one home: its tables as one, with the partition column read from wherever they keep it.
import { groupBy, weakMemo } from '../base/collections.js';
import type { Cell, Column, Era, Grid, PartitionReading } from '../contract/grid/grid.js';
import { cellsIn, type Home, isParsed } from '../contract/grid/homes.js';
import { withoutRepeats } from '../contract/grid/runs.js';
import { type ColumnType, sameType } from '../contract/values/column-type.js';
import { holds } from '../contract/values/type-order.js';
import type { Dialect } from '../dialects/dialect.js';
import { identifier } from '../dialects/identifier.js';
import { enclosed, TRUE } from '../sql/conditions.js';
import { commaList, keyOf, type Sql, word } from '../sql/fragment.js';
import { aliased, type Cte, select, unionAll } from '../sql/query.js';
import { sql } from '../sql/sql.js';
import { relationFor, type TableContext, VERSION, VERSION_NUMBER } from './context.js';
import { inUtc, utcText } from './conversions.js';
import { fromPattern, fromWholeEpoch } from './patterns.js';
import { numberingOf, rowVersion } from './version.js';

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

const cellsRead = (grid: Grid, home: Home, columns: readonly Column[]): Cell[] =>
  columns.flatMap((column) => withoutRepeats(cellsIn(grid, home, column)).filter((cell) => cell.recorded));

const erasWithSql = weakMemo(({ columns }: Grid) => {
  const eras = new Set<Era>();
  for (const { cells } of columns)
    for (const { era, recorded, source } of cells) if (recorded && source.kind === 'sql') eras.add(era);
  return eras;
});

/** A user's SQL does not say which columns it reads, and may name its table. */
const hasUsersSql = (grid: Grid, home: Home): boolean =>
  home.eras.some((era) => !era.stage && erasWithSql(grid).has(era));

/** A union must name its columns. Where they are not known, each table is read apart. */
export const readableParts = ({ grid }: TableContext, home: Home): Home[] =>
  home.relations.length > 1 && hasUsersSql(grid, home)
    ? home.relations.map((relation) => ({ ...home, relations: [relation] }))
    : [home];

/** How a query on `homeRows` names what places a row. */
export interface Source {
  readonly partition: Sql;
  readonly version?: Sql;
  /** Whether it has `erawise_version_number`. */
  readonly isNumbered: boolean;
  /** Whether the tables are read in a step of their own. */
  readonly hasStep: boolean;
}

export function sourceOf(context: TableContext, home: Home): Source {
  const { grid, dialect } = context;
  const { column, quote } = home.partition[0] ?? grid.partition;
  const version = home.only ? undefined : rowVersion(context);
  const needsStep = home.relations.length > 1 || isComputed(home);
  const isNumbered =
    Boolean(version && numberingOf(context, home)) && (needsStep || !hasUsersSql(grid, home));
  const hasStep = needsStep || isNumbered;
  return {
    partition: isComputed(home) ? TIME : identifier(dialect, column, quote),
    version: version && (hasStep ? VERSION : version),
    isNumbered,
    hasStep,
  };
}

/** Those that are read, each once however it is spelled. */
function physicalColumns(
  { grid, dialect }: TableContext,
  home: Home,
  columns: readonly Column[],
  taken: Sql,
): Sql[] {
  const { version } = grid;
  const names = [
    ...(version.kind === 'table' && version.on !== undefined && !home.only
      ? [identifier(dialect, version.on, version.quote)]
      : []),
    ...cellsRead(grid, home, columns).flatMap(({ source, dualWrite = [] }) =>
      source.kind === 'column'
        ? [source.column].concat(dualWrite).map((name) => identifier(dialect, name, source.quote))
        : [],
    ),
  ];
  return groupBy([taken, ...names], (name) => keyOf(name).replaceAll(/["`]/g, '').toLowerCase())
    .map(([name]) => name)
    .slice(1);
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
  const source = sourceOf(context, home);
  if (!source.hasStep)
    return {
      ctes: [],
      from: relationFor(context, home.relations[0] ?? grid.relation, [where, ...items]),
      where,
    };

  const version = source.version && rowVersion(context);
  const number = version && source.isNumbered ? numberingOf(context, home)?.numberOf(version) : undefined;
  const named = hasUsersSql(grid, home)
    ? [sql`*`]
    : physicalColumns(context, home, columns, source.partition);
  const own = [
    aliased(readPartition(dialect, grid.partition.type, home.partition), source.partition),
    ...(version ? [aliased(version, VERSION)] : []),
    ...(number ? [aliased(number, VERSION_NUMBER)] : []),
    ...(named.length > 0 ? [commaList(named)] : []),
  ];
  const read = (from: Sql) => select({ items: own, from, where });
  const tables = home.relations.map((relation) => relationFor(context, relation, [where, ...own]));
  const looped = tables.length > 1 ? context.unionOver?.(tables, read) : undefined;
  return { ctes: [{ name, query: looped ?? unionAll(tables.map(read)) }], from: name, where: TRUE };
}
