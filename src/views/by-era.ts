// The by-era query: each raw row, with its era and everything that the reconciled model and the checks read.
import { groupBy } from '../base/collections.js';
import { recordedCells } from '../contract/grid/cells.js';
import type { Column } from '../contract/grid/grid.js';
import { type Home, homesOf } from '../contract/grid/homes.js';
import { withoutRepeats } from '../contract/grid/runs.js';
import { type RelationName, relationText } from '../contract/values/relation-name.js';
import { identifier } from '../dialects/identifier.js';
import { NULL } from '../sql/conditions.js';
import { keyOf, type Sql, word } from '../sql/fragment.js';
import { aliased, asSubquery, type Cte, select, unionAll, withCtes } from '../sql/query.js';
import { sql } from '../sql/sql.js';
import { outputType } from './cell.js';
import { columnItems, type HomeContext, type Item } from './column-items.js';
import {
  ERA,
  ERA_NUMBER,
  helper,
  PARTITION,
  plainName,
  type TableContext,
  VERSION,
  VERSION_NUMBER,
} from './context.js';
import { byNumber, eraId, eraNumberOf, eraTest } from './era.js';
import { homeRows, readableParts, sourceOf } from './home-rows.js';
import { metadataCtes } from './metadata.js';
import { partitionColumn, partitionValue } from './partition.js';
import { numberingOf, rowVersion } from './version.js';

const text = { kind: 'text' } as const;
const integer = { kind: 'integer' } as const;

/** A contract's column, or one that is made up to carry a physical column that only some tables have. */
export interface ByEraColumn extends Column {
  readonly onlyIn?: readonly RelationName[];
}

/**
 * Its columns: the partition column; `era`; `erawise_partition`, the row's partition; `erawise_version`, where there
 * are versions; `erawise_era_number`, where they come from a table, or the query is a union;
 * `erawise_version_number`, where they are looked up; those that `helperName` names; and, from a single home, the physical columns that are read.
 * `columns` limits it to a part of a wide contract.
 */
export const byEraSql = (context: TableContext, columns?: readonly ByEraColumn[]): Sql =>
  byEra(context, columns).query;

/** The same, with the count of its columns. */
export function byEra(
  context: TableContext,
  columns: readonly ByEraColumn[] = context.grid.columns,
): { query: Sql; width: number } {
  const chains = chainsFor(context, columns);
  const ctes = chains.flatMap((chain) => chain.ctes);
  const outputs = outputsOf(columns, chains);
  const last = ctes.at(-1);
  if (chains.length === 1 && last && outputs.length === chains[0]?.items.length) {
    return { query: withCtes(ctes.slice(0, -1), last.query), width: outputs.length };
  }
  const selects = chains.map((chain) => padded(context, chain, outputs));
  return { query: withCtes(ctes, unionAll(selects)), width: outputs.length };
}

/**
 * The by-era query as an item of a FROM clause, with each step a subquery of the next. `home` must be the only one, and
 * its rows must take no step of their own.
 */
export function byEraSubquery(context: TableContext, home: Home): Sql {
  const { columns } = context.grid;
  const chain = chainFor(context, columns, home, { isNested: true });
  const outputs = outputsOf(columns, [chain]);
  if (outputs.length === chain.items.length) return chain.from;
  return asSubquery({ name: word('erawise_padded'), query: padded(context, chain, outputs) });
}

function padded({ dialect }: TableContext, { items, from }: Chain, outputs: readonly Output[]): Sql {
  const own = new Set(items.map(({ name }) => keyOf(name)));
  const padding = ({ name, type }: Output) =>
    aliased(type ? sql`cast(null as ${dialect.typeName(type)})` : NULL, name);
  return select({
    items: outputs.map((item) => (own.has(keyOf(item.name)) ? item.name : padding(item))),
    from,
  });
}

const isIn = ({ relations: [first] }: Home, { onlyIn }: ByEraColumn): boolean =>
  onlyIn?.some((relation) => first && relationText(relation) === relationText(first)) ?? true;

function chainsFor(context: TableContext, columns: readonly ByEraColumn[]): Chain[] {
  const homes = homesOf(context.grid).flatMap((home) => readableParts(context, home));
  return homes.map((home, index) =>
    chainFor(
      context,
      columns.filter((column) => isIn(home, column)),
      home,
      { suffix: homes.length > 1 ? `_${index + 1}` : '' },
    ),
  );
}

type Output = Pick<Item, 'name' | 'type'>;

interface Chain {
  /** Its last step. */
  readonly from: Sql;
  readonly ctes: readonly Cte[];
  readonly items: readonly Item[];
}

function outputsOf(columns: readonly Column[], chains: readonly Chain[]): Output[] {
  // A column that only a staged era records is still in the output.
  const unread = columns
    .filter((column) => !column.cells.some(({ recorded, era }) => recorded && !era.stage))
    .map((column) => ({ name: helper(column, 'value'), type: outputType(column) ?? text }));
  const all: Output[] = [...chains.flatMap((chain) => chain.items), ...unread];
  return groupBy(all, ({ name }) => keyOf(name)).map(([first]) => first);
}

const stepNames = ['stored', 'converted', 'mapped'];

/** The steps that read one home. `suffix` is empty when it is the only one. */
function chainFor(
  table: TableContext,
  columns: readonly Column[],
  home: Home,
  { suffix = '', isNested = false },
): Chain {
  const { grid, dialect } = table;
  const context = {
    ...table,
    home,
    inSource: eraTest(table, home, 'source'),
    // In a union a row's version has become text, whatever its declared type.
    inStep: suffix && !home.only && rowVersion(table) ? byNumber(grid) : eraTest(table, home, 'by-era'),
  };
  const computed = [
    ...rowItems(context, suffix !== ''),
    ...columns.flatMap((column) => columnItems(context, column)),
  ];
  const items = suffix ? computed : withPhysicalColumns(context, columns, computed);

  const metadata = grid.version.kind === 'table' && !home.only ? grid.version : undefined;
  const rows = homeRows(table, home, columns, {
    name: word(`erawise_rows${suffix}`),
    items: items.map((item) => item.sql),
  });
  const ctes: Cte[] = [];
  const read = (cte: Cte, before: readonly Cte[] = []): Sql => {
    if (isNested) return asSubquery(cte, before);
    ctes.push(...before, cte);
    return cte.name;
  };
  let { from } = rows;
  if (metadata) {
    const [listed, byKey] = metadataCtes(table, metadata, home, `erawise_metadata${suffix}`);
    const key =
      metadata.on === undefined
        ? partitionValue(dialect, grid.partition, sourceOf(table, home).partition)
        : identifier(dialect, metadata.on, metadata.quote);
    from = sql`${from}
      left join ${read(byKey, [listed])} on erawise_key = ${key}`;
  }
  ctes.push(...rows.ctes);
  stepNames.forEach((stepName, step) => {
    const own = items.filter((item) => item.step === step).map((item) => aliased(item.sql, item.name));
    if (own.length === 0) return;
    const name = word(`erawise_${stepName}${suffix}`);
    const query = select(
      step === 0 ? { items: own, from, where: rows.where } : { items: [sql`*`, ...own], from },
    );
    from = read({ name, query });
  });
  return { from, ctes, items };
}

function rowItems(context: HomeContext, inUnion: boolean): Item[] {
  const { grid, dialect, home, inSource } = context;
  const { partition: source, version: ownVersion, isNumbered } = sourceOf(context, home);
  const fromMetadata = grid.version.kind === 'table' && !home.only;
  const versionNumber = isNumbered
    ? VERSION_NUMBER
    : ownVersion && numberingOf(context, home)?.numberOf(ownVersion);
  const eraNumber = fromMetadata ? ERA_NUMBER : inUnion && eraNumberOf(context, home.eras, inSource);
  // Relations may keep the version in different types.
  const version = fromMetadata
    ? sql`erawise_versions`
    : ownVersion && (inUnion ? dialect.asText(ownVersion) : ownVersion);
  return [
    { name: partitionColumn(dialect, grid.partition), sql: source, step: 0 },
    { name: ERA, sql: fromMetadata ? sql`erawise_era` : eraId(context, home.eras, inSource), step: 0 },
    ...(eraNumber ? [{ name: ERA_NUMBER, sql: eraNumber, step: 0, type: integer }] : []),
    ...(versionNumber && !inUnion ? [{ name: VERSION_NUMBER, sql: versionNumber, step: 0 }] : []),
    { name: PARTITION, sql: partitionValue(dialect, grid.partition, source), step: 0 },
    ...(version === undefined ? [] : [{ name: VERSION, sql: version, step: 0, type: text }]),
  ];
}

/** Adds the physical columns after the row's own items. One whose name is taken gets the suffix `__raw`. */
function withPhysicalColumns(
  { grid, dialect }: TableContext,
  columns: readonly Column[],
  items: readonly Item[],
): Item[] {
  const taken = new Set(items.map(({ name }) => keyOf(name).toLowerCase()));
  const physical = columns
    .flatMap((column) => withoutRepeats(recordedCells(column)))
    .flatMap(({ source, dualWrite }) => {
      if (source.kind === 'sql') return [];
      return dualWrite === undefined ? source : [source, { ...source, column: dualWrite }];
    })
    .filter(({ column }) => column.toLowerCase() !== grid.partition.column.toLowerCase());
  const raw = groupBy(physical, ({ column }) => column.toLowerCase()).map(([{ column, quote }]) => {
    const own = identifier(dialect, column, quote);
    return {
      name: taken.has(column.toLowerCase()) ? word(`${plainName(column, 50)}__raw`) : own,
      sql: own,
      step: 0,
    };
  });
  const split = items.findLastIndex(({ name }) => name === PARTITION || name === VERSION) + 1;
  return [...items.slice(0, split), ...raw, ...items.slice(split)];
}
