// The physical names that the producer wrote, as far as a contract tells them.
import { weakMemo } from '../base/collections.js';
import { tableKey } from '../contract/grid/cells.js';
import type { Cell, Column, Grid } from '../contract/grid/grid.js';
import { isRepeat } from '../contract/grid/runs.js';
import type { CellPair } from './rule.js';

/** A physical column or field: as spelled, and in a form that is equal for two spellings of it. */
export interface Name {
  readonly text: string;
  readonly key: string;
}

/** For each name's key, the cells that read it. */
export type Writers = ReadonlyMap<string, readonly { column: Column; cell: Cell; position: number }[]>;

function toName(column: string, quote: boolean, path: readonly string[]): Name {
  const folded = quote || !/^[a-z_]\w*$/i.test(column) ? column : column.toLowerCase();
  return { text: [column, ...path].join('.'), key: [folded, ...path].join('\0') };
}

/** The cell's column, then its twin. Empty where the cell is not recorded, or an expression hides them. */
export function namesOf({ recorded, source, dualWrite }: Cell): Name[] {
  if (!recorded || source.kind === 'sql') return [];
  const own = toName(source.column, source.quote, source.path);
  return dualWrite === undefined ? [own] : [own, toName(dualWrite, source.quote, [])];
}

const writes = (cell: Cell, { key }: Name): boolean => namesOf(cell).some((name) => name.key === key);

/** The names that `cell` wrote and `other` did not. */
export const namesOnlyIn = (cell: Cell, other: Cell): Name[] =>
  namesOf(cell).filter((name) => !writes(other, name));

const shareName = (a: Cell, b: Cell): boolean => namesOf(a).some((name) => writes(b, name));

/** For each cell, the position from which every cell up to it shares a name with the next. */
const bridgeStarts = weakMemo(({ cells }: Column) => {
  let start = 0;
  return cells.map((cell, position) =>
    shareName(cells[position - 1] ?? cell, cell) ? start : (start = position),
  );
});

/** Whether the two cells share a name, or dual writes lead from the one to the other with no gap. */
export const isBridged = ({ column, before, after, from, to }: CellPair): boolean =>
  shareName(before, after) || (bridgeStarts(column)[to] ?? to) <= from;

export function indexWriters({ columns }: Grid): Writers {
  const writers = new Map<string, { column: Column; cell: Cell; position: number }[]>();
  for (const column of columns) {
    let names: Name[] = [];
    column.cells.forEach((cell, position) => {
      if (!isRepeat(cell, column.cells[position - 1])) names = namesOf(cell);
      for (const { key } of names) {
        const cells = writers.get(key) ?? [];
        writers.set(key, cells);
        cells.push({ column, cell, position });
      }
    });
  }
  return writers;
}

/** A name that the later cell takes up, though it once held something else and has since been given up. */
export function reusedName({ column, before, after, from, to, writers }: CellPair) {
  const writesAt = ({ cells }: Column, position: number, name: Name) =>
    cells.slice(position, position + 1).some((cell) => writes(cell, name));
  for (const name of namesOnlyIn(after, before)) {
    const last = writers.get(name.key)?.findLast((old) => {
      if (old.position > from || tableKey(old.cell.era) !== tableKey(after.era)) return false;
      if (old.column === column) {
        const says = ({ meaning, pattern, scale }: Cell) => JSON.stringify([meaning, pattern, scale]);
        return !before.recorded && says(old.cell) !== says(after);
      }
      return !writesAt(column, old.position, name) && !writesAt(old.column, to, name);
    });
    if (last) return { name: name.text, column: last.column, era: last.cell.era };
  }
  return undefined;
}
