// What the by-era query computes for one column in one relation.
import { groupBy, weakMemo } from '../base/collections.js';
import { conversionKey, isEraDependent, readingKey, recordedCells } from '../contract/grid/cells.js';
import type { Cell, Column, Era } from '../contract/grid/grid.js';
import { cellsIn, type Home, positionOf } from '../contract/grid/homes.js';
import { groupCells } from '../contract/grid/runs.js';
import type { ColumnType } from '../contract/values/column-type.js';
import type { Dialect } from '../dialects/dialect.js';
import { identifier } from '../dialects/identifier.js';
import { typedLiteral } from '../dialects/literal.js';
import { allOf, type Branch, caseOf, NULL, TRUE } from '../sql/conditions.js';
import { keyOf, type Sql } from '../sql/fragment.js';
import { sql } from '../sql/sql.js';
import {
  type CellReading,
  outputType,
  parseStored,
  physicalType,
  readCell,
  sourceKey,
  sourceSql,
} from './cell.js';
import { helper, type TableContext } from './context.js';
import type { EraTest } from './era.js';
import { straySql } from './stray.js';

/** A select item. Step 0 reads the relation, and each later step reads the one before. */
export interface Item {
  readonly name: Sql;
  readonly sql: Sql;
  readonly step: number;
  /** For padding in a relation that lacks it. */
  readonly type?: ColumnType;
}

export interface HomeContext extends TableContext {
  readonly home: Home;
  /** For step 0, and for the steps after it. */
  readonly inSource: EraTest;
  readonly inStep: EraTest;
}

interface Group extends CellReading {
  readonly cells: readonly [Cell, ...Cell[]];
}

const text: ColumnType = { kind: 'text' };

function readGroups(dialect: Dialect, column: Column, cells: readonly Cell[]): Group[] {
  const hasOwnTables = ({ era }: Cell) => era.relations !== undefined;
  const groups = cells.some(hasOwnTables)
    ? groupBy(cells, (cell) => readingKey(cell) + String(hasOwnTables(cell)))
    : groupCells(cells, readingKey);
  return groups.map((alike) => ({ cells: alike, ...readCell(dialect, column, alike[0]) }));
}

const fallibleOn = weakMemo((dialect: Dialect) =>
  weakMemo((column: Column) =>
    readGroups(dialect, column, recordedCells(column)).some((group) => group.fallible),
  ),
);

/** Whether some stored value of the column may be unparseable. Then the by-era query holds its `stored` text. */
export const isFallible = (dialect: Dialect, column: Column): boolean =>
  column.hasState && column.type?.kind !== 'text' && fallibleOn(dialect)(column);

export function columnItems(context: HomeContext, column: Column): Item[] {
  const cells = cellsIn(context.grid, context.home, column);
  const recorded = cells.filter((cell) => cell.recorded);
  const extras = [
    { name: helper(column, 'stray'), sql: straySql(context, column, cells) },
    { name: helper(column, 'twins'), sql: twinsSql(context, column, recorded) },
  ];
  return [
    ...(recorded.length > 0 ? valueItems(context, column, recorded) : []),
    ...extras.filter((item) => item.sql !== NULL).map((item) => ({ ...item, step: 0, type: text })),
  ];
}

function valueItems(context: HomeContext, column: Column, cells: readonly Cell[]): Item[] {
  const { grid, dialect, inSource, inStep } = context;
  const groups = readGroups(dialect, column, cells);
  const type = outputType(column);
  // A column read alike in all eras is read even where the era is unknown.
  const dependent = isEraDependent(column);
  const byEra = (test: EraTest, sqlOf: (group: Group) => Sql | undefined) =>
    groupBy(
      groups.flatMap((group) => {
        const value = sqlOf(group);
        return value ? { group, value } : [];
      }),
      ({ value }) => keyOf(value),
    ).map((alike): Branch => {
      if (!dependent) return [TRUE, alike[0].value];
      const eras: Era[] = [];
      for (const { group } of alike) for (const { era } of group.cells) eras.push(era);
      if (alike.length > 1) eras.sort((a, b) => positionOf(grid, a) - positionOf(grid, b));
      return [test(eras), alike[0].value];
    });

  const stored = helper(column, 'stored');
  const fallible = isFallible(dialect, column);
  const items: Item[] = fallible
    ? [{ name: stored, sql: caseOf(byEra(inSource, (group) => group.stored)), step: 0, type: text }]
    : [];

  const renames = mapBranches(context, column, groups, fallible);
  const value = helper(column, renames.length > 0 ? 'unmapped' : 'value');
  const natives = byEra(inSource, (group) => group.native);
  const parses = groups.some((group) => group.native === undefined);
  if (parses) {
    const native = helper(column, 'native');
    if (natives.length > 0) items.push({ name: native, sql: caseOf(natives), step: 0, type });
    const branches = byEra(inStep, (group) =>
      group.native ? native : parseStored(dialect, column, stored, group.cells[0]),
    );
    // With one way to parse there is no need to ask the era again: the text is null wherever nothing was recorded.
    items.push({
      name: value,
      sql: branches.length === 1 ? (branches[0]?.[1] ?? NULL) : caseOf(branches),
      step: 1,
      type,
    });
  } else {
    items.push({ name: value, sql: caseOf(natives), step: 0, type });
  }
  if (renames.length === 0) return items;
  const mapped = caseOf(renames, value);
  const typed = type && type.kind !== 'text' ? sql`cast(${mapped} as ${dialect.typeName(type)})` : mapped;
  return [...items, { name: helper(column, 'value'), sql: typed, step: parses ? 2 : 1, type }];
}

/** A key is compared with the converted value. One that is no value of the type, such as `high`, with the stored text. */
function mapBranches(
  { dialect, inStep }: HomeContext,
  column: Column,
  groups: readonly Group[],
  fallible: boolean,
): Branch[] {
  const type = outputType(column) ?? text;
  return groups.flatMap(({ cells, native }) =>
    [...cells[0].map].flatMap(([from, to]): Branch[] => {
      // Many texts are one boolean, and a map may tell them apart.
      const typed = type.kind === 'boolean' && !native ? undefined : typedLiteral(dialect, type, from);
      if (typed === undefined && !fallible) return [];
      const matches = typed
        ? sql`${helper(column, 'unmapped')} = ${typed}`
        : sql`${helper(column, 'stored')} = ${dialect.string(from)}`;
      const inEra = isEraDependent(column) ? inStep(cells.map(({ era }) => era)) : TRUE;
      return [[allOf([inEra, matches]), typedLiteral(dialect, type, to) ?? NULL]];
    }),
  );
}

function twinsSql({ dialect, inSource }: HomeContext, column: Column, cells: readonly Cell[]): Sql {
  const written = cells.filter((cell) => cell.dualWrite !== undefined);
  return caseOf(
    groupBy(written, (cell) => readingKey(cell) + (cell.dualWrite ?? '')).map((alike): Branch => {
      const [cell] = alike;
      const name = cell.dualWrite ?? '';
      const quote = cell.source.kind === 'column' && cell.source.quote;
      // Where another era reads the twin in another type or unit, equal means equal once both are read.
      const twinKey = sourceKey({ kind: 'column', column: name, quote, path: [] });
      const other = column.cells.findLast((it) => it.recorded && sourceKey(it.source) === twinKey);
      const own = dialect.asText(sourceSql(dialect, cell.source), physicalType(column, cell));
      const twin = dialect.asText(identifier(dialect, name, quote), physicalType(column, other ?? cell));
      const unlike = other && conversionKey(other) !== conversionKey(cell);
      const differ = allOf([
        inSource(alike.map(({ era }) => era)),
        sql`${own} is distinct from ${twin}`,
        unlike
          ? sql`not coalesce(${inlineValue(dialect, column, cell)} = ${inlineValue(dialect, column, other)}, false)`
          : TRUE,
      ]);
      return [differ, sql`coalesce(${own}, 'null') || ' and ' || coalesce(${twin}, 'null')`];
    }),
  );
}

function inlineValue(dialect: Dialect, column: Column, cell: Cell): Sql {
  const { native, stored } = readCell(dialect, column, cell);
  return native ?? parseStored(dialect, column, stored, cell);
}
