// Questions that many readers of the grid ask about a column.
import { sameType, typeText } from '../values/column-type.js';
import type { Cell, Column, Era, Grid } from './grid.js';

/** The eras that SQL reads: those with no `stage`. */
export const liveEras = (grid: Grid): Era[] => grid.eras.filter((era) => !era.stage);

export const liveCells = (column: Pick<Column, 'cells'>): Cell[] =>
  column.cells.filter((cell) => !cell.era.stage);

export const recordedCells = (column: Pick<Column, 'cells'>): Cell[] =>
  liveCells(column).filter((cell) => cell.recorded);

/** The live eras that did not record the column. */
export const unrecordedEras = (column: Column): Era[] =>
  liveCells(column)
    .filter((cell) => !cell.recorded)
    .map((cell) => cell.era);

/** Every value that some live era accepts; undefined when the column is not categorical. */
export function acceptedValues(column: Column): string[] | undefined {
  const sets = recordedCells(column).flatMap((cell) => (cell.values ? [cell.values] : []));
  return sets.length > 0 ? [...new Set(sets.flat())] : undefined;
}

/** Whether the reconciled model has `<name>__label`. */
export const hasLabel = (column: Column): boolean => column.hasState && acceptedValues(column) !== undefined;

const readingParts = ['source', 'nullIf', 'stored', 'pattern', 'truncate', 'scale'] as const;
// The eras that no override tells apart share the parts of their reading, and so can share its key.
const knownKeys = new WeakMap<Cell['map'], { readonly cell: Cell; readonly key: string }>();

/** Equal for two cells that are read alike. */
export function readingKey(cell: Cell): string {
  const { recorded, source, nullIf, stored, pattern, truncate, scale, map } = cell;
  if (!recorded) return 'not recorded';
  const known = knownKeys.get(map);
  if (known && readingParts.every((part) => known.cell[part] === cell[part])) return known.key;
  const from = source.kind === 'sql' ? source.sql : [source.column, source.quote, source.path];
  const key = JSON.stringify([
    from,
    nullIf.toSorted(),
    stored && typeText(stored),
    scale,
    [...map].sort(),
    ...((pattern ?? truncate) ? [pattern, truncate] : []),
  ]);
  knownKeys.set(map, { cell, key });
  return key;
}

/** Equal for two cells that make the same value of a stored one, before `map`. */
export const conversionKey = ({ stored, pattern, truncate, scale }: Cell): string =>
  JSON.stringify([stored && typeText(stored).toLowerCase(), pattern, truncate, scale]);

/** Whether a row's era must be known to read the column. Staged eras count: their rows have no known era. */
export const isEraDependent = (column: Pick<Column, 'cells'>): boolean =>
  new Set(column.cells.map(readingKey)).size > 1 || column.cells.some((cell) => !cell.recorded);

/** Whether the cell's values change type or unit on the way out. A field inside a column is read as text. */
export const isConverted = (column: Pick<Column, 'type'>, cell: Cell): boolean =>
  cell.scale !== undefined ||
  !sameType(cell.stored, column.type) ||
  (cell.source.kind === 'column' && cell.source.path.length > 0 && (column.type?.kind ?? 'text') !== 'text');

export const tableKey = (era: Era): string => era.household;
