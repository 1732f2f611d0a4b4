// The tables that a contract reads, and which of their columns it uses.
import { groupBy } from '../../base/collections.js';
import { recordedCells } from '../../contract/grid/cells.js';
import type { Cell, Grid } from '../../contract/grid/grid.js';
import {
  currentHome,
  type Home,
  partitionReadings,
  relationsRead,
  versionColumns,
} from '../../contract/grid/homes.js';
import { type RelationName, relationText } from '../../contract/values/relation-name.js';
import type { Relation, Relations } from '../../warehouse/relations.js';
import { describeExisting, matchColumn } from '../../warehouse/table.js';
import type { Reader, TableColumn } from '../../warehouse/warehouse.js';

export interface DescribedTable extends Relation {
  readonly columns: readonly TableColumn[];
}

export type Tables = (name: RelationName) => DescribedTable;

/** One batch for all the contracts. */
export async function describeTables(
  reader: Reader,
  resolve: Relations['resolve'],
  grids: readonly Grid[],
): Promise<Tables> {
  const names = groupBy(grids.flatMap(relationsRead), relationText).map(([name]) => name);
  const relations = await resolve(names);
  const descriptions = await describeExisting(reader, relations);
  return (name) => {
    const index = names.findIndex((known) => relationText(known) === relationText(name));
    const [relation, description] = [relations[index], descriptions[index]];
    if (!relation || !description) throw new Error(`${relationText(name)} was not described.`);
    return { ...relation, columns: description.columns };
  };
}

/** The columns that all the tables being written now have, but for those that give the partition. */
export function currentColumns(grid: Grid, tables: Tables): TableColumn[] {
  const { relations, partition } = currentHome(grid);
  const all = relations.map((name) => tables(name).columns);
  return (all.at(-1) ?? []).filter(
    ({ name }) =>
      !partition.some(({ column }) => column.toLowerCase() === name.toLowerCase()) &&
      all.every((columns) => matchColumn(columns, name)),
  );
}

const quotedName = /'[^']*'|"((?:[^"]|"")+)"|`((?:[^`]|``)+)`/g;

/** Any word in a user's SQL may be a column, and so may whatever stands between two quotes, or has one doubled. */
const wordsIn = (sql = ''): string[] => [
  ...(sql.match(/(?<=["`])[^"`]+(?=["`])|\w+/g) ?? []),
  ...[...sql.matchAll(quotedName)].flatMap(
    ([, double, back]) => double?.replaceAll('""', '"') ?? back?.replaceAll('``', '`') ?? [],
  ),
];

export const namesReadBy = ({ source, dualWrite }: Cell): string[] => [
  ...(source.kind === 'sql' ? wordsIn(source.sql) : [source.column]),
  ...(dualWrite === undefined ? [] : [dualWrite]),
];

/** The physical column of a cell that is neither an expression nor a field inside a column. */
export const plainSource = <T extends TableColumn>(
  columns: readonly T[],
  { source }: Cell,
): T | undefined => {
  if (source.kind === 'sql' || source.path.length > 0) return undefined;
  const match = matchColumn(columns, source.column);
  return columns.find((column) => column === match);
};

/** The columns that the contract says nothing about. */
export function unreadColumns<T extends TableColumn>(grid: Grid, columns: readonly T[]): T[] {
  const { version } = grid;
  const names = [
    ...partitionReadings(grid, grid.eras).map(({ column }) => column),
    ...grid.ignore,
    ...versionColumns(version),
    ...(version.kind === 'sql' ? wordsIn(version.sql) : []),
    ...wordsIn(currentHome(grid).where),
    ...grid.columns.flatMap(({ cells }) => cells.filter((cell) => cell.recorded).flatMap(namesReadBy)),
  ];
  const read = new Set(names.map((name) => name.toLowerCase()));
  return columns.filter(({ name }) => !read.has(name.toLowerCase()));
}

/** The recorded cells of a column in the eras that live in one table. */
export const cellsIn = (home: Home, column: Grid['columns'][number]): Cell[] =>
  recordedCells(column).filter(({ era }) => home.eras.includes(era));
