/** A type as a contract names it. Each dialect has its own spelling of the known ones. */
export type ColumnType =
  | { readonly kind: 'text' | 'boolean' | 'double' | 'date' | 'timestamp' | 'timestamptz' }
  | { readonly kind: IntegerKind }
  | { readonly kind: 'numeric'; readonly precision: number; readonly scale: number }
  /** Passed on as written. So is a `numeric` with no precision, which means something else on each warehouse. */
  | { readonly kind: 'other'; readonly name: string };

export const integerBits = { tinyint: 8, smallint: 16, integer: 32, bigint: 64 } as const;
export type IntegerKind = keyof typeof integerBits;

const aliases: readonly (readonly [RegExp, Exclude<ColumnType['kind'], 'numeric' | 'other'>])[] = [
  [/^(text|(string|n?varchar|character varying)(\((\d+|max)\))?)$/, 'text'],
  [/^bool(ean)?$/, 'boolean'],
  [/^(tinyint|int1)$/, 'tinyint'],
  [/^(smallint|int2|int16|short)$/, 'smallint'],
  [/^(integer|int|int4|int32)$/, 'integer'],
  [/^(bigint|int8|int64|long)$/, 'bigint'],
  [/^(double|double precision|float|float8|float64)$/, 'double'],
  [/^date$/, 'date'],
  [/^(timestamp|datetime|timestamp_ntz|timestamp without time zone)$/, 'timestamp'],
  [/^(timestamptz|timestamp_tz|timestamp_ltz|timestamp with time zone)$/, 'timestamptz'],
];

export function parseColumnType(text: string): ColumnType {
  const name = text.trim();
  const plain = name
    .toLowerCase()
    .replaceAll(/\s+/g, ' ')
    .replaceAll(/ ?([(,]) ?| (?=\))/g, '$1');
  const kind = aliases.find(([pattern]) => pattern.test(plain))?.[1];
  if (kind) return { kind };
  const digits = /^(?:numeric|decimal|number)\((\d+)(?:,(\d+))?\)$/.exec(plain);
  if (digits) return { kind: 'numeric', precision: Number(digits[1]), scale: Number(digits[2] ?? 0) };
  return { kind: 'other', name };
}

/** The spelling for contracts and messages. */
export function typeText(type: ColumnType): string {
  if (type.kind === 'numeric') return `numeric(${type.precision},${type.scale})`;
  return type.kind === 'other' ? type.name : type.kind;
}

export const sameType = (a: ColumnType | undefined, b: ColumnType | undefined): boolean =>
  (a && typeText(a).toLowerCase()) === (b && typeText(b).toLowerCase());

export const isInteger = (type: ColumnType): type is { kind: IntegerKind } => type.kind in integerBits;

export const isNumber = (type: ColumnType): boolean =>
  isInteger(type) ||
  type.kind === 'numeric' ||
  type.kind === 'double' ||
  (type.kind === 'other' &&
    /^(numeric|decimal|number|bignumeric|real|float4|u?hugeint|u\w*int\w*)\b/i.test(type.name));

export const isTime = (type: ColumnType): boolean => /^(date|timestamp)/i.test(typeText(type));

/** A numeric with no precision. A cast to it would take some warehouse's default one, and round. */
export const isBareNumeric = (type: ColumnType): boolean =>
  /^(numeric|decimal|number)$/i.test(typeText(type));

/** The digits before and after the point that hold every value of an exact type. */
export function exactDigits(type: ColumnType): { whole: number; fraction: number } | undefined {
  if (type.kind === 'numeric') return { whole: type.precision - type.scale, fraction: type.scale };
  if (!isInteger(type)) return undefined;
  return { whole: String(2n ** BigInt(integerBits[type.kind] - 1)).length, fraction: 0 };
}

/** A native type with each array of fixed size made a list, since DuckDB has no CASE over the former. */
export const withLists = (nativeType: string): string =>
  nativeType.replaceAll(/("[^"]*"|'[^']*')|\[\d+\]/g, (_, quoted?: string) => quoted ?? '[]');
