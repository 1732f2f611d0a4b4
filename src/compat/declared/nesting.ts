// A column that comes or goes, seen as a field of the records around it.
import { chainOf, numberOf } from '../../contract/grid/declaration.js';
import type { Cell, Column } from '../../contract/grid/grid.js';
import type { CellPair, Difference } from '../rule.js';
import { namesOf } from '../written.js';
import { declarationOf, namePath, numberPath, placesAlong } from './outline.js';

/**
 * Whether a reader of one era needs something that the other lacks: the outermost of the field and its records
 * that the other era does not have is required. A field of an optional record can be, though its column is not.
 */
export function isNeeded({ before, from, to, outlines }: CellPair, cell: Cell, other: Cell): boolean {
  const { required, declared } = cell;
  const path = namePath(cell);
  if (required || declared?.within?.length !== path.length - 1) return required;
  const shared = placesAlong(outlines(other === before ? from : to).byName, path);
  return chainOf(declared)[shared.length]?.required ?? false;
}

/** A new column that stands where a record did, or inside what was none. */
export function* reshapings({ before, after, from, to, outlines }: CellPair): Iterable<Difference> {
  if (before.recorded || !declarationOf(after)) return;
  const path = namePath(after);
  const places = placesAlong(outlines(from).byName, path);
  const hasEnded = ({ cells }: Column) => cells[from] && declarationOf(cells[from]) && !cells[to]?.recorded;
  const outer = places.slice(0, path.length - 1).find(({ leaf }) => leaf)?.leaf;
  const old = outer?.cells[from];
  if (outer && old && hasEnded(outer) && old.declared?.type !== 'record')
    yield ['retype', `${namesOf(old)[0]?.text ?? ''} becomes a record.`];
  const own = places[path.length - 1];
  if (own && !own.leaf && own.columns.every(hasEnded) && after.declared?.type !== 'record')
    yield ['retype', `${namesOf(after)[0]?.text ?? ''} is no longer a record.`];
}

/** A number that the column takes up, though an earlier era gave it to something else. */
export function* reusedNumber({ column, before, after, from, to, outlines }: CellPair): Iterable<Difference> {
  const numbers = numberPath(after);
  if (numbers.length === 0 || before.recorded) return;
  const current = placesAlong(outlines(to).byNumber, numbers);
  for (let position = from; position >= 0; position--) {
    // From here back, whatever else had the number was judged when the column first took it.
    if (numberPath(column.cells[position] ?? after).join('.') === numberOf(after.declared)) return;
    for (const [depth, place] of placesAlong(outlines(position).byNumber, numbers).entries()) {
      const [holder] = place.columns;
      const old = holder?.cells[position];
      if (!old) continue;
      const isMessage = !place.leaf || place.part.type === 'record';
      const staysMessage = isMessage && (depth < numbers.length - 1 || after.declared?.type === 'record');
      const isSame =
        namePath(old)[depth] === namePath(after)[depth] ||
        place.columns.some((it) => current[depth]?.columns.includes(it));
      if (staysMessage && isSame) continue;
      const [number, name] = [numbers, namePath(old)].map((path) => path.slice(0, depth + 1).join('.'));
      yield [
        'reuse-number',
        `${column.name} takes number ${number}, which was ${name} in era ${old.era.id}.`,
      ];
      return;
    }
  }
}
