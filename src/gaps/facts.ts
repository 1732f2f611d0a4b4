// What a contract says that bears on where gaps begin.
import { groupBy, memo, weakMemo } from '../base/collections.js';
import { liveCells, recordedCells } from '../contract/grid/cells.js';
import type { Cell, Column, Era, Grid } from '../contract/grid/grid.js';
import { rowTables } from '../contract/grid/homes.js';
import { withoutRepeats } from '../contract/grid/runs.js';
import { pathLabel } from '../lineage/paths.js';

export const isGap = (column: Column, { recorded }: Cell): boolean => !recorded && !column.implied;

const hasMeanings = (column: Column): boolean =>
  new Set(withoutRepeats(recordedCells(column)).map(({ meaning }) => meaning)).size > 1;

export const hasGaps = (grid: Grid): boolean =>
  grid.columns.some((column) => hasMeanings(column) || liveCells(column).some((cell) => isGap(column, cell)));

/** Its `key`, where that is one column. With none declared, a column that is named as the table's id. */
function keyOf(grid: Grid): Column | undefined {
  if (grid.key.length > 0)
    return grid.key.length === 1 ? grid.columns.find(({ name }) => name === grid.key[0]) : undefined;
  const stem = grid.name.toLowerCase().replace(/(ie|e)?s$/, '');
  const isId = (name: string) => name === 'id' || new RegExp(`^${stem}(y|e|s|es)?_?id$`).test(name);
  return grid.columns.find(({ name }) => isId(name.toLowerCase()));
}

/** A physical column, or a key inside one. */
export const physicalName = ({ source }: Cell): string | undefined =>
  source.kind === 'column' ? pathLabel(source.column, source.path) : undefined;

/** A family's tables are stacked by name, so one may have a column that only others fill. */
export const householdOf = (grid: Grid, era: Era): string => (grid.family ? '' : era.household);

/** Those that a column is read from, by household. */
function physicalNames(grid: Grid, column: Column): Map<string, string[]> {
  return new Map(
    groupBy(recordedCells(column), ({ era }) => householdOf(grid, era)).map((cells) => [
      householdOf(grid, cells[0].era),
      [...new Set(withoutRepeats(cells).flatMap((cell) => physicalName(cell) ?? []))],
    ]),
  );
}

/** For each key that is read, the physical column that holds it. */
const holdersOf = (grid: Grid): Map<string, string> =>
  new Map(
    grid.columns
      .flatMap((column) => withoutRepeats(recordedCells(column)))
      .flatMap(({ source }) =>
        source.kind === 'column' && source.path.length > 0
          ? [[pathLabel(source.column, source.path), source.column.toLowerCase()] as const]
          : [],
      ),
  );

/** What holds of a whole contract. A family would ask again for each of its tables. */
export const factsOf = weakMemo((grid: Grid) => ({
  key: keyOf(grid),
  withMeanings: new Set(grid.columns.filter(hasMeanings)),
  hasOwnTables: grid.eras.some((era) => era.relations),
  // Where a model stacks the tables, it may pad a column that some of them lack.
  isSpread: rowTables(grid).length > 1 && hasGaps(grid),
  holders: holdersOf(grid),
  namesOf: memo((column: Column) => physicalNames(grid, column)),
}));
