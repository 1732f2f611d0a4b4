// The changes that only `declared` shows.
import { chainOf, isOnlyNumbered } from '../../contract/grid/declaration.js';
import type { Cell } from '../../contract/grid/grid.js';
import { type CellPair, type Difference, inBothEras } from '../rule.js';
import { typeChange } from '../rules/types.js';
import { namesOf } from '../written.js';
import { reshapings, reusedNumber } from './nesting.js';
import { declarationsOf, numberPath, placesAlong } from './outline.js';
import { innerChanges, partChanges, presenceChanges } from './parts.js';
import { oneofChanges, type Siblings } from './wire.js';

function siblingsAt({ before, from, to, outlines }: CellPair, cell: Cell, depth: number): Siblings {
  const root = outlines(cell === before ? from : to).byNumber;
  const { below } = placesAlong(root, numberPath(cell).slice(0, depth)).at(-1) ?? root;
  return new Map([...below].map(([number, { part }]) => [number, part]));
}

function* keptFieldChanges(pair: CellPair): Iterable<Difference> {
  const { column, before, after } = pair;
  const [was, is] = declarationsOf(pair) ?? [];
  if (!was || !is || typeChange(pair) === 'changes') return;
  const [older, newer] = [chainOf(was), chainOf(is)];
  const path = namesOf(after)[0]?.text.split('.') ?? [];
  for (const [depth, to] of newer.entries()) {
    const from = older[depth];
    if (!from || older.length !== newer.length) return;
    const name = to === is ? column.name : path.slice(0, depth + 1).join('.');
    if (!isOnlyNumbered(from)) yield* presenceChanges(name, from, to);
    yield* partChanges(name, from, to);
    if ((from.oneof ?? to.oneof) !== undefined)
      yield* oneofChanges(
        name,
        [from, to],
        [siblingsAt(pair, before, depth), siblingsAt(pair, after, depth)],
      );
  }
  yield* innerChanges(column.name, was, is);
}

export const declaredDifferences = (pair: CellPair): Difference[] =>
  inBothEras(pair) ? [...keptFieldChanges(pair)] : [...reshapings(pair), ...reusedNumber(pair)];
