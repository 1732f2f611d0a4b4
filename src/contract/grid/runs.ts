// Most eras of a column say what the era before them said. What follows from a cell's keys is worked out once for each run.
import type { Cell } from './grid.js';

/** Whether two cells of a column differ in nothing but their era. Only those from one set of keys share a `source`. */
export const isRepeat = (cell: Cell, before: Cell | undefined): boolean =>
  cell.source === before?.source && cell.recorded === before.recorded;

/** The first cell of each run. */
export const withoutRepeats = (cells: readonly Cell[]): Cell[] =>
  cells.filter((cell, index) => index === 0 || !isRepeat(cell, cells[index - 1]));

/** As `groupBy`, for a key that does not depend on the era. Cells with no key are left out. */
export function groupCells(
  cells: readonly Cell[],
  key: (cell: Cell) => string | undefined,
): [Cell, ...Cell[]][] {
  const groups = new Map<string, [Cell, ...Cell[]]>();
  let before: Cell | undefined;
  let group: Cell[] | undefined;
  for (const cell of cells) {
    if (isRepeat(cell, before)) group?.push(cell);
    else {
      const name = key(cell);
      if (name !== undefined && !groups.get(name)?.push(cell)) groups.set(name, [cell]);
      group = name === undefined ? undefined : groups.get(name);
    }
    before = cell;
  }
  return [...groups.values()];
}
