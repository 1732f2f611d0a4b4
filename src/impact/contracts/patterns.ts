// A change as it meets a cell's `pattern`, which reads the text of whatever is stored and never raises.
import type { Cell, Column } from '../../contract/grid/grid.js';
import { patternText } from '../../contract/values/pattern.js';
import { typedValue } from '../../contract/values/typed-value.js';
import { readBy } from '../../dialects/conversion/pattern-values.js';
import { type Change, changedRows } from '../change/change.js';
import { became, type Effect, isTypeEffect, silent, unknown } from '../effect.js';
import { familyOf } from '../models/casts.js';

export function throughPattern(effect: Effect, column: Column, cell: Cell, { to }: Change): Effect {
  const { pattern = [], stored, scale } = cell;
  const { name, type } = column;
  const at = () => column.at;
  const values = effect.kind === 'new-value' ? changedRows(effect) : `the new values of ${effect.name}`;
  const unread = (does: string) =>
    silent(
      'lenient-cast',
      `The pattern ${patternText(pattern)} ${does} ${values}, and then ${name} is null, as "unparseable".`,
      at,
    );
  const shifted = { ...became(effect, 'shifted'), value: undefined };

  if (isTypeEffect(effect)) {
    const [before, after] = [familyOf(stored), familyOf(to)];
    if (after === before) return shifted;
    // Whole numbers are compared and multiplied as they are.
    if (before === 'number')
      return became(
        effect,
        'unknown',
        unknown('cast', `Reading ${name} may raise an error until "stored" gives the new type.`, at),
      );
    if (after !== 'time') return became(effect, 'differs', unread('may misread or not match'));
    const isIso = pattern.some((one) => one === 'iso' || /^%(F|Y-%m-%d)/.test(one));
    return isIso
      ? became(effect, 'differs', unread('may not match'))
      : became(effect, 'nulls', unread('does not match'));
  }
  if (effect.kind !== 'new-value') return effect.kind === 'moved' ? shifted : effect;
  const { value } = effect;
  if (value === undefined) return became(effect, 'differs', unread('may not match'));
  const read = pattern.map((one) => readBy(one, value)).find((found) => found !== undefined);
  if (read === undefined) return became(effect, 'nulls', unread('does not match'));
  if (!type || scale !== undefined || familyOf(type) === 'time') return shifted;
  const typed = typedValue(type, read);
  return typed === undefined
    ? became(effect, 'nulls', unread('has no room in its type for'))
    : { ...effect, value: cell.map.get(typed) ?? typed };
}
