// How one cell is read: where its value comes from, what means null, and how it reaches the column's type.
import { groupBy, weakMemo } from '../base/collections.js';
import { InputError } from '../base/problem.js';
import { recordedCells, tableKey } from '../contract/grid/cells.js';
import type { Cell, CellSource, Column } from '../contract/grid/grid.js';
import { groupCells } from '../contract/grid/runs.js';
import {
  type ColumnType,
  exactDigits,
  isBareNumeric,
  isNumber,
  isTime,
  sameType,
  typeText,
} from '../contract/values/column-type.js';
import { plainDecimal } from '../contract/values/decimal.js';
import { holds } from '../contract/values/type-order.js';
import type { Dialect } from '../dialects/dialect.js';
import { identifier } from '../dialects/identifier.js';
import { typedLiteral } from '../dialects/literal.js';
import { allOf, enclosed, isNotIn, TRUE, where } from '../sql/conditions.js';
import type { Sql } from '../sql/fragment.js';
import { sql } from '../sql/sql.js';
import { betweenExactTypes, fromText, fromTimeText, utcText } from './conversions.js';
import { fromPattern, fromWholeEpoch } from './patterns.js';

const text: ColumnType = { kind: 'text' };

export interface CellReading {
  /** The stored value as text, null where `null_if` says so. */
  readonly stored: Sql;
  /** The value in the column's type, before `map`. Absent when it has to be parsed from `stored`. */
  readonly native?: Sql;
  /** Whether a stored value may have no value. */
  readonly fallible: boolean;
}

const hasPath = ({ source }: Cell): boolean => source.kind === 'column' && source.path.length > 0;

const becomesText = weakMemo(({ cells }: Column) => cells.some((cell) => cell.map.size > 0 || hasPath(cell)));

/** The column's type. With none it stays as stored, unless it is renamed or comes from inside another: that is text. */
export const outputType = (column: Column): ColumnType | undefined =>
  column.type ?? (becomesText(column) ? text : undefined);

export const sourceKey = (source: CellSource): string =>
  source.kind === 'sql'
    ? source.sql
    : [source.quote ? source.column : source.column.toLowerCase(), ...source.path].join('\0');

export function sourceSql(dialect: Dialect, source: CellSource): Sql {
  if (source.kind === 'sql') return enclosed(source.sql);
  const column = identifier(dialect, source.column, source.quote);
  return source.path.length > 0 ? dialect.reading.field(column, source.path) : column;
}

const placeKey = ({ era, source }: Cell): string => `${tableKey(era)}\n${sourceKey(source)}`;

/** By table and source, the types that a column's eras wrote there. Undefined where all wrote the column's own. */
const writtenTypes = weakMemo(({ type, cells }: Column) => {
  if (!type || cells.every(({ stored }) => stored === type)) return undefined;
  const written = cells.filter(({ recorded, era }) => recorded && era.stage !== 'planned');
  const typesOf = (alike: readonly Cell[]) =>
    groupCells(alike, ({ stored = type }) => typeText(stored)).map(([{ stored = type }]) => stored);
  return new Map(groupBy(written, placeKey).map((alike) => [placeKey(alike[0]), typesOf(alike)]));
});

/**
 * A type that the cell's source can be taken to have. A physical column has one type, so where eras that share it
 * wrote different ones, it is read as text unless the column's type holds them all.
 */
export function physicalType(column: Column, cell: Cell): ColumnType | undefined {
  const { type } = column;
  if (hasPath(cell) || !type) return undefined;
  const types = writtenTypes(column)?.get(placeKey(cell)) ?? [];
  if (types.every((other) => sameType(other, cell.stored))) return cell.stored;
  return type.kind !== 'text' && types.every((other) => castsExactly(type, other)) ? type : undefined;
}

/** Whether a plain cast is all that a conversion takes. Nothing is known about a type that is passed on as written. */
const castsExactly = (type: ColumnType, stored: ColumnType): boolean =>
  type.kind === 'other' ? sameType(type, stored) : holds(type, stored);

/** Whether the cell's source holds none of these stored values. Null when it holds null. */
export function isNoneOf(dialect: Dialect, column: Column, cell: Cell, values: readonly string[]): Sql {
  if (values.length === 0) return TRUE;
  const source = sourceSql(dialect, cell.source);
  const type = physicalType(column, cell);
  const literalOf = (value: string) =>
    type && type.kind !== 'text' && type.kind !== 'other' ? typedLiteral(dialect, type, value) : undefined;
  const typed = values.flatMap((value) => literalOf(value) ?? []);
  const rest = type && exactDigits(type) ? [] : values.filter((value) => literalOf(value) === undefined);
  // Engines spell NaN in different cases.
  const [asText, texts] =
    type?.kind === 'double'
      ? [sql`lower(${dialect.asText(source, type)})`, rest.map((value) => value.toLowerCase())]
      : [dialect.asText(source, type), rest];
  return allOf([
    typed.length > 0 ? isNotIn(source, typed) : TRUE,
    texts.length > 0 ? isNotIn(asText, texts.map(dialect.string)) : TRUE,
  ]);
}

export function readCell(dialect: Dialect, column: Column, cell: Cell): CellReading {
  const source = sourceSql(dialect, cell.source);
  const [type, physical] = [outputType(column), physicalType(column, cell)];
  const isValue = isNoneOf(dialect, column, cell, cell.nullIf);
  const unlessNull = (value: Sql) => where(isValue, value);
  const printed =
    physical?.kind === 'timestamptz' ? utcText(dialect, source) : dialect.asText(source, physical);
  const stored = unlessNull(hasPath(cell) ? source : printed);
  if (!type) return { stored, native: unlessNull(source), fallible: false };
  if (type.kind === 'text') return { stored, native: stored, fallible: false };
  if (cell.pattern) {
    const epoch = physical && fromWholeEpoch(dialect, physical, type, cell.pattern);
    return { stored, native: epoch && unlessNull(epoch.convert(source)), fallible: true };
  }
  if (physical && cell.scale === undefined && castsExactly(type, physical)) {
    return {
      stored,
      native: unlessNull(isBareNumeric(type) ? source : sql`cast(${source} as ${dialect.typeName(type)})`),
      fallible: false,
    };
  }
  const exact = physical && betweenExactTypes(dialect, physical, type, cell.scale);
  return { stored, native: exact && unlessNull(exact.convert(source)), fallible: exact?.fallible ?? true };
}

/** A stored text as the column's type, or null. */
export function parseStored(dialect: Dialect, column: Column, stored: Sql, cell: Cell): Sql {
  const type = outputType(column) ?? text;
  const { pattern, truncate, scale } = cell;
  // In a column that only ever held text, "infinity" is a word like any other.
  const holdsTimes =
    type.kind !== 'other' &&
    isTime(type) &&
    recordedCells(column).some((other) => isTime(other.stored ?? type));
  const conversion = holdsTimes ? fromTimeText(dialect, type) : fromText(dialect, type, scale);
  if (conversion)
    return ((pattern ?? truncate) ? fromPattern(dialect, type, cell, scale) : conversion).convert(stored);
  throw new InputError({
    code: 'no-safe-conversion',
    at: column.at,
    message: `${column.name} cannot be converted to ${typeText(type)} on ${dialect.name} without raising or rounding.`,
    help: isNumber(type)
      ? 'Use bigint, double, or a numeric with its digits, such as numeric(20,2).'
      : 'Convert it yourself with "sql".',
  });
}

/** What the column holds where it was not recorded, in the column's own type. */
export function impliedSql(dialect: Dialect, { implied, type }: Column): Sql | undefined {
  if (!implied || !type) return undefined;
  const decimal = isBareNumeric(type) ? plainDecimal(implied.value) : undefined;
  if (decimal !== undefined) return dialect.number(decimal, { kind: 'numeric', precision: 38, scale: 18 });
  const literal = typedLiteral(dialect, type, implied.value);
  // A bare number would widen the column that it is joined to.
  return literal && isNumber(type) ? sql`cast(${literal} as ${dialect.typeName(type)})` : literal;
}
