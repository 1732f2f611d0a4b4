// Which types hold every value of which others.
import { type ColumnType, exactDigits, integerBits, isInteger, sameType } from './column-type.js';

/** `stored: enum` says that a column's `values` are a schema's enum, and not the user's own list. */
export const isEnum = (type: ColumnType | undefined): boolean =>
  type?.kind === 'other' && /^enum$/i.test(type.name);

const isReal = (type: ColumnType): boolean => type.kind === 'other' && /^(real|float4)$/i.test(type.name);

/** Whether a reader of `wide` can read `narrow`. As in Avro, any integer may become a floating-point number. */
export function holds(wide: ColumnType, narrow: ColumnType): boolean {
  if (sameType(wide, narrow) || (isReal(wide) && isReal(narrow))) return true;
  if (wide.kind === 'double' || isReal(wide)) return isInteger(narrow) || isReal(narrow);
  if (isInteger(wide) && isInteger(narrow)) return integerBits[wide.kind] >= integerBits[narrow.kind];
  const [room, needed] = [exactDigits(wide), exactDigits(narrow)];
  if (!room || !needed) return false;
  // An integer type holds only some of the numbers of its greatest length.
  return room.fraction >= needed.fraction && room.whole - (isInteger(wide) ? 1 : 0) >= needed.whole;
}

/** A type that holds every value of each of these number types. */
export function commonNumberType(types: readonly ColumnType[]): ColumnType {
  const digits = types.flatMap((type) => exactDigits(type) ?? []);
  if (digits.length < types.length) return { kind: 'double' };
  if (types.every(({ kind }) => kind !== 'numeric')) return { kind: 'bigint' };
  const scale = Math.max(...digits.map(({ fraction }) => fraction));
  const precision = Math.min(38, scale + Math.max(...digits.map(({ whole }) => whole)));
  return { kind: 'numeric', precision, scale };
}
