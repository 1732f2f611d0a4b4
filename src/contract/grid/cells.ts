// Questions that many readers of the grid ask about a column.
import { weakMemo } from '../../base/collections.js';
import { sameType, typeText } from '../values/column-type.js';
import type { Cell, Column, Era, Grid } from './grid.js';
import { withoutRepeats } from './runs.js';

/** The eras that SQL reads: those with no `stage`. */
export const liveEras = (grid: Grid): Era[] => grid.eras.filter((era) => !era.stage);

export const liveCells = (column: Pick<Column, 'cells'>): Cell[] =>
  column.cells.filter((cell) => !cell.era.stage);

export const recordedCells = (column: Pick<Column, 'cells'>): Cell[] =>
  column.cells.filter((cell) => cell.recorded && !cell.era.stage);

/** The live eras that did not record the column. */
export const unrecordedEras = (column: Column): Era[] =>
  liveCells(column)
    .filter((cell) => !cell.recorded)
    .map((cell) => cell.era);

/** Every value that some live era accepts; undefined when the column is not categorical. */
export function acceptedValues(column: Column): string[] | undefined {
  const listing = column.cells.filter((cell) => cell.values && cell.recorded && !cell.era.stage);
  if (listing.length === 0) return undefined;
  return [...new Set(withoutRepeats(listing).flatMap((cell) => cell.values ?? []))];
}

/** Whether the reconciled model has `<name>__label`. */
export const hasLabel = (column: Column): boolean => column.hasState && acceptedValues(column) !== undefined;

/** Equal for two cells that are read alike. */
export function readingKey(cell: Cell): string {
  const { recorded, source, nullIf, stored, pattern, truncate, scale, map } = cell;
  if (!recorded) return 'not recorded';
  const from = source.kind === 'sql' ? source.sql : [source.column, source.quote, source.path];
  return JSON.stringify([
    from,
    nullIf.toSorted(),
    stored && typeText(stored),
    scale,
    [...map].sort(),
    ...((pattern ?? truncate) ? [pattern, truncate] : []),
  ]);
}

/** Equal for two cells that make the same value of a stored one, before `map`. */
export const conversionKey = ({ stored, pattern, truncate, scale }: Cell): string =>
  JSON.stringify([stored && typeText(stored).toLowerCase(), pattern, truncate, scale]);

/** Whether a row's era must be known to read the column. Staged eras count: their rows have no known era. */
export const isEraDependent = weakMemo(({ cells }: Pick<Column, 'cells'>): boolean => {
  const runs = withoutRepeats(cells);
  return runs.some((cell) => !cell.recorded) || (runs.length > 1 && new Set(runs.map(readingKey)).size > 1);
});

/** Whether the cell's values change type or unit on the way out. A field inside a column is read as text. */
export const isConverted = (column: Pick<Column, 'type'>, cell: Cell): boolean =>
  cell.scale !== undefined ||
  !sameType(cell.stored, column.type) ||
  (cell.source.kind === 'column' && cell.source.path.length > 0 && (column.type?.kind ?? 'text') !== 'text');

export const tableKey = (era: Era): string => era.household;
