// The tables that fit a family's name, and that no era lists.
import type { Grid } from '../../contract/grid/grid.js';
import { tablesOf } from '../../contract/grid/homes.js';
import { type RelationName, relationText } from '../../contract/values/relation-name.js';
import { sql } from '../../sql/sql.js';
import { findMembers, nameOfNode } from '../../warehouse/family.js';
import type { Relations } from '../../warehouse/relations.js';
import { tableSql } from '../../warehouse/table.js';
import type { Reader } from '../../warehouse/warehouse.js';
import type { DescribedTable, Tables } from './tables.js';

export interface Newcomer extends DescribedTable {
  /** Its name in a contract, once dbt knows it. */
  readonly relation: RelationName;
  readonly isEmpty: boolean;
}

/** Whether the contract lists the table under an era, staged ones included, or under `ignore`. */
export const isListed = (grid: Grid, relation: RelationName): boolean =>
  [...grid.eras.flatMap((era) => tablesOf(grid, era).map(relationText)), ...grid.ignore].some(
    (name) => name.toLowerCase() === relationText(relation).toLowerCase(),
  );

export async function readNewcomers(reader: Reader, relations: Relations, grid: Grid): Promise<Newcomer[]> {
  const { family } = grid;
  if (!family) return [];
  const unlisted = (await findMembers(reader, relations, relationText(family)))
    .map((table) => {
      const undeclared = family.kind === 'source' ? { ...family, table: table.name } : family;
      return { ...table, relation: table.node ? nameOfNode(table.node) : undeclared };
    })
    .filter(({ relation }) => !isListed(grid, relation));
  const descriptions = await reader.describe(unlisted);
  const present = unlisted.flatMap((table, index) => {
    const columns = descriptions[index]?.columns;
    return columns ? { ...table, columns } : [];
  });
  const heads = await reader.read(
    present.map((table) => sql`select 1 as one from ${tableSql(table)} limit 1`),
  );
  return present.map((table, index) => ({ ...table, isEmpty: heads[index]?.length === 0 }));
}

export const withNewcomers =
  (tables: Tables, newcomers: readonly Newcomer[]): Tables =>
  (name) =>
    newcomers.find(({ relation }) => relationText(relation) === relationText(name)) ?? tables(name);
