// What changed between two eras, cell against cell.
import type { Column, Era, Grid } from '../contract/grid/grid.js';
import { isRepeat } from '../contract/grid/runs.js';
import { declaredDifferences } from './declared/differences.js';
import { declarationOf, outlinesOf } from './declared/outline.js';
import { type CellPair, inBothEras, type Rule } from './rule.js';
import { changeMeaning, changePattern, changeScale, unscaledUnit } from './rules/meaning.js';
import { rename, reuseName, startDualWrite } from './rules/names.js';
import * as presence from './rules/presence.js';
import { narrow, retype, widen } from './rules/types.js';
import { addValue, removeValue } from './rules/values.js';
import { changeEncoding, changeNumber, reuseNumber } from './rules/wire.js';
import { indexWriters } from './written.js';

export const rules: readonly Rule[] = [
  presence.addOptional,
  presence.addRequired,
  presence.removeOptional,
  presence.removeRequired,
  presence.requiredToOptional,
  presence.optionalToRequired,
  widen,
  narrow,
  retype,
  addValue,
  removeValue,
  rename,
  startDualWrite,
  changeScale,
  changePattern,
  changeMeaning,
  reuseName,
  changeEncoding,
  changeNumber,
  reuseNumber,
];

export interface Change {
  readonly rule: Rule;
  readonly column: Column;
  readonly from: Era;
  readonly to: Era;
  readonly message: string;
}

/** Gives the pair of a column's cells at two positions in the grid's eras. */
export function pairsOf(grid: Grid): (column: Column, from: number, to: number) => CellPair {
  const writers = indexWriters(grid);
  const outlines = outlinesOf(grid);
  return (column, from, to) => {
    const [before, after] = [column.cells[from], column.cells[to]];
    if (!before || !after) throw new RangeError(`${grid.name} has no eras at ${from} and ${to}.`);
    return { column, before, after, from, to, writers, outlines };
  };
}

/** As most pairs are. What a declaration means also depends on the other columns, so those are always compared. */
export const isUnchanged = ({ before, after }: CellPair): boolean =>
  isRepeat(after, before) && !declarationOf(before) && !declarationOf(after);

export function changesIn(pair: CellPair): Change[] {
  if (isUnchanged(pair)) return [];
  const { column, before, after } = pair;
  const declared = declaredDifferences(pair);
  const changes: Change[] = [];
  for (const rule of rules) {
    const own = [...(rule.check?.(pair) ?? [])];
    // What the cell's own keys show already is not said twice.
    const messages =
      own.length > 0 ? own : declared.filter(([kind]) => kind === rule.id).map(([, text]) => text);
    const advised = own.length === 0 && rule === changeScale ? unscaledUnit : rule;
    for (const message of messages)
      changes.push({ rule: advised, column, from: before.era, to: after.era, message });
  }
  return changes;
}

/** Differences in the reading that no rule can judge, since they do not say what the producer changed. */
export function unjudgedIn(pair: CellPair): string[] {
  const { column, before, after } = pair;
  if (!inBothEras(pair) || isUnchanged(pair)) return [];
  const [from, to] = [before, after].map(({ source, map, nullIf }) => ({
    sql: source.kind === 'sql' ? source.sql : '',
    map: JSON.stringify([...map].sort()),
    null_if: JSON.stringify(nullIf.toSorted()),
  }));
  const readings = (['sql', 'map', 'null_if'] as const)
    .filter((key) => from?.[key] !== to?.[key])
    .map(
      (key) => `The "${key}" of ${column.name} differs between eras ${before.era.id} and ${after.era.id}.`,
    );
  const declared = declaredDifferences(pair).filter(([kind]) => kind === 'not-judged');
  return [...readings, ...declared.map(([, message]) => `Era ${after.era.id}: ${message}`)];
}
