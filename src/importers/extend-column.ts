// Carries a column that the contract has already into new eras, and leaves its old eras reading as they did.
import { type ContractEditor, type Keys, sameValue, type Value } from '../contract/edit.js';
import { type CellKeys, cellKeys } from '../contract/grid/cell-keys.js';
import { idOf, numberOf } from '../contract/grid/declaration.js';
import type { Cell, Column } from '../contract/grid/grid.js';
import {
  type ColumnType,
  isNumber,
  parseColumnType,
  sameType,
  typeText,
} from '../contract/values/column-type.js';
import { holds, isEnum } from '../contract/values/type-order.js';
import { commonType, readType, writtenKeys } from './new-column.js';
import { bySelector } from './selectors.js';
import type { Track, Written } from './tracks.js';

/** What the file says of a column and the grid does not. */
export interface ColumnText {
  /** The two keys under `imported`. Only an earlier release wrote `number`. */
  readonly number?: string;
  readonly shape?: string;
  readonly hasNullRate: boolean;
}

/** The column as of the era at `position`. */
export function trackOf(column: Column, position: number, { number, shape }: ColumnText): Track {
  const last = column.cells.slice(0, position + 1).findLast(({ recorded }) => recorded);
  return {
    column,
    steps: [],
    path: !last ? [] : last.source.kind === 'sql' ? [column.name] : [last.source.column, ...last.source.path],
    twin: last?.dualWrite,
    number: numberOf(last?.declared) ?? number,
    id: idOf(last?.declared),
    label: column.name,
    type: last?.stored ?? (shape === undefined ? undefined : parseColumnType(shape)),
    isLive: last === column.cells[position],
  };
}

/** The schema's word on what it can say, and the user's on the rest. */
export function nextKeys(before: Cell, step: Written | 'unchanged', type: ColumnType | undefined): CellKeys {
  const kept = cellKeys(before);
  if (step === 'unchanged') return kept;
  const { column = '', quote, required, values, range, ...written } = writtenKeys(step, type);
  const { type: stored } = step.field;
  const keepsType = !before.stored || holds(before.stored, stored) || holds(stored, before.stored);
  const isSameName = column.toLowerCase() === kept.column?.toLowerCase();
  const mapped = values
    ?.filter((value) => !before.nullIf.includes(value))
    .map((value) => before.map.get(value) ?? value);
  const accepted = mapped
    ? [...new Set(mapped)]
    : keepsType && !isEnum(before.stored)
      ? kept.values
      : undefined;
  // A stored value that means null makes a null of a required field.
  const isRequired = before.nullIf.length > 0 && !before.required ? undefined : required;
  return {
    ...kept,
    ...written,
    column: isSameName ? kept.column : column,
    quote: quote ?? kept.quote,
    required: isRequired,
    null_rate: isRequired ? undefined : (written.null_rate ?? kept.null_rate),
    values: sameValue(accepted?.toSorted(), kept.values?.toSorted()) ? kept.values : accepted,
    range: before.scale === undefined ? (range ?? kept.range) : kept.range,
  };
}

/** The reader's type stays for as long as it can hold what is written, or the user's keys depend on it. */
function nextType({ type, cells }: Column, { steps }: Track, shape?: string): ColumnType | undefined {
  const fields = steps.flatMap((step) => (typeof step === 'object' ? step.field : []));
  if (!type)
    return shape === undefined || fields.every((field) => typeText(field.type) === shape)
      ? undefined
      : { kind: 'text' };
  const fresh = fields.filter((field) => !cells.some(({ stored }) => sameType(stored, field.type)));
  if (fresh.length === 0) return type;
  const common: ColumnType = fresh.some(({ isOpaque }) => isOpaque)
    ? { kind: 'text' }
    : commonType([type, ...fresh.map(readType)]);
  const isMeasured = cells.some(({ scale, range, mean }) => (scale ?? range ?? mean) !== undefined);
  return isMeasured && !isNumber(common) ? type : common;
}

/** The position of the last era that records the column, old or new. */
function lastRecorded({ cells }: Column, { steps }: Track): number {
  return [...cells.map(({ recorded }) => recorded), ...steps].findLastIndex(Boolean);
}

/** The first round of edits, to the column's own keys. `ids` holds the old eras and the new. */
export function reshape(
  contract: ContractEditor,
  column: Column,
  track: Track,
  text: ColumnText,
  ids: readonly string[],
): void {
  const { name, cells } = column;
  const set = (path: string[], value: Value) => {
    contract.set(['columns', name, ...path], value);
  };
  const overrideOld = (keysOf: (cell: Cell, position: number) => Record<string, Value>) => {
    for (const [selector, keys] of bySelector(cells.map(keysOf), ids))
      contract.override(name, selector, keys);
  };
  const type = nextType(column, track, text.shape);
  if (type && !sameType(type, column.type)) {
    // The old eras had the old type by default, and must now say so.
    const was = column.type ? typeText(column.type) : text.shape;
    set(['type'], typeText(type));
    if (!column.type) set(['imported'], undefined);
    overrideOld(({ recorded, stored }) => ({
      ...(recorded && (!stored || typeText(stored) === was) && { stored: was }),
    }));
  }
  const last = lastRecorded(column, track);
  const until = column.until === undefined ? Infinity : ids.indexOf(column.until);
  if (until < cells.length && last < cells.length) return;
  overrideOld((_, position) => ({ ...(position > until && { recorded: false }) }));
  set(['until'], ids[last + 1] === undefined ? undefined : ids[last]);
  if (last + 1 < ids.length) contract.override(name, `${ids[last + 1] ?? ''}..`, { recorded: undefined });
}

/** The second round: overrides for where a new era differs from what it `inherits` after the first. */
export function overrideNewEras(
  contract: ContractEditor,
  column: Column,
  track: Track,
  text: ColumnText,
  inherits: Column,
): void {
  const ids = inherits.cells.map(({ era }) => era.id);
  const last = lastRecorded(column, track);
  const before = column.cells.findLast(({ recorded }) => recorded);
  const inherited = inherits.cells[column.cells.length];
  if (!before || !inherited) return;
  let current = { ...cellKeys(inherited), recorded: inherited.recorded };
  track.steps.slice(0, Math.max(0, last + 1 - column.cells.length)).forEach((step, index) => {
    const wanted = step
      ? { ...nextKeys(before, step, inherits.type), recorded: true }
      : { ...current, recorded: false };
    const keys = differences(current, wanted);
    // `null_rate: {max: 0}` is another way to say required.
    if (keys.required === false && text.hasNullRate) keys.null_rate = wanted.null_rate ?? null;
    const end = last + 1 < ids.length ? ids[last] : '';
    const id = ids[column.cells.length + index] ?? '';
    contract.override(column.name, id === end ? id : `${id}..${end ?? ''}`, keys);
    current = wanted;
  });
}

/** The keys to set so that `actual` becomes `wanted`. Null clears a key. */
export function differences(actual: Keys, wanted: Keys): Record<string, Value> {
  return Object.fromEntries(
    Object.keys({ ...wanted, ...actual })
      .filter((key) => !sameValue(actual[key], wanted[key]))
      .map((key) => [key, wanted[key] ?? (actual[key] === true ? false : null)]),
  );
}
