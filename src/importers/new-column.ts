// The settings of a column that the contract does not have yet.
import { type Keys, sameValue, type Value } from '../contract/edit.js';
import { type CellKeys, pathKey } from '../contract/grid/cell-keys.js';
import {
  type ColumnType,
  exactDigits,
  isBareNumeric,
  isNumber,
  sameType,
  typeText,
} from '../contract/values/column-type.js';
import { holds } from '../contract/values/type-order.js';
import type { Field } from './schema.js';
import { bySelector } from './selectors.js';
import type { Written } from './tracks.js';

export const readType = ({ readAs, type }: Field): ColumnType => readAs ?? type;

/** A type that loses no value of any of them. */
export function commonType(types: readonly ColumnType[]): ColumnType {
  const widest = types.find((type) => types.every((other) => holds(type, other)));
  // A value is cast to its column's type, so that has to be one that every warehouse knows.
  if (widest)
    return widest.kind === 'other' && !isBareNumeric(widest)
      ? { kind: isNumber(widest) ? 'double' : 'text' }
      : widest;
  const digits = types.flatMap((type) => exactDigits(type) ?? []);
  const scale = Math.max(...digits.map(({ fraction }) => fraction));
  const precision = scale + Math.max(...digits.map(({ whole }) => whole));
  if (digits.length === types.length && precision <= 38) return { kind: 'numeric', precision, scale };
  return { kind: digits.length < types.length && types.every(isNumber) ? 'double' : 'text' };
}

/** What a schema says of a cell, in a column of this type. */
export function writtenKeys({ field, twin }: Written, type: ColumnType | undefined): CellKeys {
  const [column, ...path] = field.path;
  return {
    column,
    path: pathKey(path),
    quote: field.quote || undefined,
    stored: type && typeText(field.type),
    dual_write: twin?.path[0],
    required: field.required || undefined,
    null_rate: field.nullRate === undefined || field.required ? undefined : { max: field.nullRate },
    values: field.values,
    range: type && (isNumber(type) || sameType(type, field.readAs)) ? field.range : undefined,
    declared: field.declared,
  };
}

/** `cells` has an entry for each of `ids`. The newest cell's keys go on the column, and older ones under `eras`. */
export function newColumn(
  name: string,
  cells: readonly (Written | undefined)[],
  ids: readonly string[],
): Keys {
  const fields = cells.flatMap((cell) => cell?.field ?? []);
  const newest = fields.at(-1);
  const [first, last] = [cells.findIndex(Boolean), cells.findLastIndex(Boolean)];
  const isPassedThrough = fields.every((field) => field.isOpaque && sameValue(field.type, newest?.type));
  const type = isPassedThrough
    ? undefined
    : fields.some(({ isOpaque }) => isOpaque)
      ? ({ kind: 'text' } as const)
      : commonType(fields.map(readType));
  const defaults: Record<string, Value> = {
    column: name,
    stored: type && typeText(type),
    required: false,
    quote: false,
  };
  const keys = cells
    .slice(first, last + 1)
    .map((cell): Record<string, Value> | undefined => cell && { ...writtenKeys(cell, type) });
  const base: Record<string, Value> = {};
  const overrides = keys.map((cell): Record<string, Value> => (cell ? {} : { recorded: false }));
  for (const [key, value] of Object.entries(keys.at(-1) ?? {})) {
    // A key that some era lacks is set era by era, which is clearer than clearing it.
    const isShared = key in defaults || keys.every((cell) => !cell || cell[key] !== undefined);
    const own = isShared ? (value ?? defaults[key]) : undefined;
    if (!sameValue(own, defaults[key])) base[key] = own;
    keys.forEach((cell, index) => {
      const wanted = cell?.[key] ?? defaults[key];
      if (cell && !sameValue(wanted, own)) Object.assign(overrides[index] ?? {}, { [key]: wanted });
    });
  }
  const eras = bySelector(overrides, ids.slice(first));
  return {
    type: type && typeText(type),
    description: newest?.description,
    since: first > 0 ? ids[first] : undefined,
    until: last < ids.length - 1 ? ids[last] : undefined,
    ...base,
    severity: newest?.warns?.length
      ? Object.fromEntries(newest.warns.map((check) => [check, 'warn']))
      : undefined,
    imported: isPassedThrough && newest ? { shape: typeText(newest.type) } : undefined,
    eras: eras.size > 0 ? eras : undefined,
  };
}
