// A property's two types and its bounds, as a contract's.
import type { Bounds } from '../../contract/grid/grid.js';
import {
  type ColumnType,
  isBareNumeric,
  isInteger,
  isNumber,
  parseColumnType,
} from '../../contract/values/column-type.js';
import { isoTime, timestampText, typedValue } from '../../contract/values/typed-value.js';
import type { Item } from './document.js';

/** What is not carried over is passed to this, by the name that the file gives it. */
export type Leave = (what: string) => void;

export interface Typing {
  readonly stored: ColumnType;
  /** Differs from `stored` where a text stands for a number or a time. */
  readonly read: ColumnType;
}

const synonyms: readonly (readonly [RegExp, string])[] = [
  [/^(n?char|character|bpchar|n?varchar2?|(tiny|medium|long|n|ci)text|uuid|enum)$/, 'text'],
  [/^(serial|mediumint)$/, 'integer'],
  [/^smallserial$/, 'smallint'],
  [/^bigserial$/, 'bigint'],
  [/^datetime2$/, 'timestamp'],
];

/** Undefined for a type that is not known here, such as a domain's name. */
function physicalType(text: string): ColumnType | undefined {
  const unsized = text
    .toLowerCase()
    .replace(/\s*(\(.*\)|\[\d+\])/, '')
    .trim();
  return [text, synonyms.find(([pattern]) => pattern.test(unsized))?.[1] ?? unsized]
    .map(parseColumnType)
    .find((type) => type.kind !== 'other' || /^(real|float4|numeric|decimal|number)$/i.test(type.name));
}

function logicalType({ logicalType: name, logicalTypeOptions }: Item): ColumnType | undefined {
  const { format = '', timezone } = logicalTypeOptions;
  const timestamp = (timezone ?? /[XZ]$/i.test(format)) ? 'timestamptz' : 'timestamp';
  const kinds: Partial<Record<string, Exclude<ColumnType['kind'], 'numeric' | 'other'>>> = {
    string: 'text',
    boolean: 'boolean',
    integer: 'bigint',
    number: 'double',
    // 3.0 has no other name for a timestamp.
    date: /h/i.test(format) ? timestamp : 'date',
    timestamp,
  };
  const kind = kinds[name?.toLowerCase() ?? ''];
  return kind && { kind };
}

const isTime = ({ kind }: ColumnType): boolean => /^(date|timestamp)/.test(kind);
const familyOf = (type: ColumnType): string =>
  isNumber(type) ? 'number' : isTime(type) ? 'time' : type.kind;

const isoFormat = /^yyyy-MM-dd((T|'T'| )HH:mm(:ss(\.S+)?)?'?[XZ]*'?)?$/i;
const nested = /^(\w*(binary|blob)|bytea|bytes|(array|list|map|struct)\b.*|.*\[\])(\(\d+\))?$/i;

/** Undefined for what is passed through whole. `isOld`: the file is of 3.0. */
export function typingOf(item: Item, isOld: boolean, leave: Leave): Typing | undefined {
  const { physicalType: given = '', logicalTypeOptions: options } = item;
  if (nested.test(given) || /^array$/i.test(item.logicalType ?? '')) return undefined;
  const [physical, logical] = [physicalType(given), logicalType(item)];
  const stored = storedType(physical, logical);
  if (!stored) return undefined;
  const isIso = isoFormat.test(options.format ?? '');
  const mayHoldTime = isOld && logical?.kind === 'date' && !isIso;
  const isParsed =
    stored.kind === 'text' && logical && (!isTime(logical) || isIso || !(options.format ?? mayHoldTime));
  const read = isParsed ? logical : stored;
  if (given && !physical) leave('a physicalType that erawise does not know, so logicalType decides');
  if (physical?.kind === 'text' && /[([]/.test(given)) leave('what physicalType has in brackets');
  if (logical && familyOf(logical) !== familyOf(read)) leave('logicalType, so physicalType decides');
  if (mayHoldTime && !physical) leave('any time of day in a 3.0 date with no physicalType');
  if (options.format && !(isIso && isTime(read))) leave('format');
  return { stored, read };
}

function storedType(physical?: ColumnType, logical?: ColumnType): ColumnType | undefined {
  const isNarrowed =
    physical &&
    ((isBareNumeric(physical) && logical?.kind === 'bigint') ||
      (physical.kind === 'timestamp' && logical?.kind === 'timestamptz'));
  return isNarrowed ? logical : (physical ?? logical);
}

/** A contract's bounds are inclusive. In 3.0 `exclusiveMinimum` is a flag on `minimum`, and in 3.1 a bound itself. */
export function rangeOf(
  { logicalTypeOptions: options }: Item,
  type: ColumnType,
  leave: Leave,
): Bounds | undefined {
  const bound = (end: 'Minimum' | 'Maximum', inward: 1 | -1): string | undefined => {
    const [inclusive, exclusive] = [options[inward > 0 ? 'minimum' : 'maximum'], options[`exclusive${end}`]];
    const isExclusive = exclusive !== undefined && !/^false$/i.test(exclusive);
    const isFlag = /^(true|false)$/i.test(exclusive ?? '');
    const text = isFlag ? inclusive : (exclusive ?? inclusive);
    if (text === undefined) return undefined;
    if (!isFlag && isExclusive && inclusive !== undefined)
      leave(`${end.toLowerCase()} beside exclusive${end}`);
    const value = isNumber(type)
      ? typedValue({ kind: 'double' }, text)
      : isTime(type) && typedValue(type, text);
    if (!value) leave(`a ${end.toLowerCase()} that does not fit the type`);
    if (!value || !isExclusive) return value || undefined;
    if (isInteger(type) && /^-?\d+$/.test(value)) return String(BigInt(value) + BigInt(inward));
    if (type.kind === 'date') return timestampText((isoTime(value) ?? 0) + inward * 86_400_000).slice(0, 10);
    leave(`exclusive${end}, so the bound itself passes`);
    return value;
  };
  const [min, max] = [bound('Minimum', 1), bound('Maximum', -1)];
  return (min ?? max) === undefined ? undefined : { min, max };
}
