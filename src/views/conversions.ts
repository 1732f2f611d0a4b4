// From one type to another, never raising, rounding or wrapping. Each conversion is a shared macro.
import { memo } from '../base/collections.js';
import { type ColumnType, exactDigits, isInteger, typeText } from '../contract/values/column-type.js';
import { digitsOf } from '../contract/values/decimal.js';
import { falseWords, trueWords } from '../contract/values/typed-value.js';
import { isBetween, limitsOf, narrowed } from '../dialects/conversion/exact.js';
import { anyWord, padded } from '../dialects/conversion/patterns.js';
import type { Dialect } from '../dialects/dialect.js';
import { caseOf, FALSE, isCase, NULL, TRUE, where } from '../sql/conditions.js';
import { type Sql, word } from '../sql/fragment.js';
import { macro } from '../sql/macros.js';
import { sql } from '../sql/sql.js';
import { plainName } from './context.js';

export interface Conversion {
  readonly convert: (value: Sql) => Sql;
  /** Whether it makes some values null. */
  readonly fallible: boolean;
}

const knownTo = memo<Dialect, Map<string, Conversion | undefined>>(() => new Map());

/** `body` gives undefined where the warehouse has no safe way. */
function conversion(
  dialect: Dialect,
  [from, to, scale]: readonly [ColumnType, ColumnType, string],
  body: (value: Sql) => Sql | undefined,
): Conversion | undefined {
  const name = plainName(conversionName(from, to, scale), 60);
  const known = knownTo(dialect);
  if (known.has(name)) return known.get(name);
  const sample = body(word('value'));
  const fallible = sample !== undefined && (from.kind === 'text' || isCase(sample));
  const about = [
    `Converts ${typeText(from)} to ${to.kind === 'other' ? 'a type of the warehouse' : typeText(to)}`,
    scale === '1' ? '.' : `, multiplied by ${scale}.`,
    fallible ? ' Null for what that type cannot hold.' : '',
  ].join('');
  const found = sample && {
    convert: macro(name, ['value'], about, (value) => body(value) ?? NULL),
    fallible,
  };
  known.set(name, found);
  return found;
}

export function conversionName(from: ColumnType, to: ColumnType, scale: string): string {
  const times = scale === '1' ? '' : `_times_${scale.replace('-', 'minus_').replace('.', '_')}`;
  return `${typeWord(from)}_to_${typeWord(to)}${times}`;
}

function typeWord(type: ColumnType): string {
  if (type.kind === 'numeric') return `numeric_${type.precision}_${type.scale}`;
  return type.kind === 'other' ? `type_${type.name}` : type.kind;
}

/** From text to any type but text. Undefined when the warehouse has no safe way. */
export const fromText = (dialect: Dialect, type: ColumnType, scale = '1'): Conversion | undefined =>
  conversion(dialect, [{ kind: 'text' }, type, scale], (text) => {
    if (type.kind !== 'boolean') return dialect.reading.parse(text, type, scale);
    const says = (words: readonly string[]) => dialect.reading.matches(text, padded(anyWord(words)));
    return caseOf([
      [says(trueWords), TRUE],
      [says(falseWords), FALSE],
    ]);
  });

/** See `Time.utc`. */
export const inUtc = ({ time }: Dialect, value: Sql): Sql =>
  macro(
    'to_utc',
    ['value'],
    "A date, time or instant as a UTC timestamp, whatever the session's zone.",
    time.utc,
  )(value);

/** The same as text. An instant's own text would depend on the session's time zone. */
export function utcText(dialect: Dialect, instant: Sql): Sql {
  const { isFinite } = dialect.time;
  const finite = (value: Sql) => dialect.asText(inUtc(dialect, value), { kind: 'timestamp' });
  if (!isFinite) return finite(instant);
  return macro('utc_text', ['value'], 'An instant as text, in UTC. It may be infinite.', (value) =>
    caseOf([[isFinite(value), finite(value)]], dialect.asText(value)),
  )(instant);
}

/** From the text of a date or time to a `date`, `timestamp` or `timestamptz`. */
export function fromTimeText(dialect: Dialect, type: ColumnType): Conversion | undefined {
  const finite = fromText(dialect, type);
  if (!finite || !dialect.time.isFinite) return finite;
  const about = `Converts the text of a date or time to ${type.kind}. An infinite one stays so.`;
  const convert = macro(`time_to_${type.kind}`, ['value'], about, (text) =>
    caseOf(
      [[sql`${text} in ('infinity', '-infinity')`, sql`cast(${text} as ${dialect.typeName(type)})`]],
      finite.convert(text),
    ),
  );
  return { ...finite, convert };
}

/** From one exact type to another by arithmetic, which is far cheaper than by text. Undefined past 38 digits. */
export const betweenExactTypes = (dialect: Dialect, from: ColumnType, to: ColumnType, scale = '1') =>
  exactDigits(from) &&
  conversion(dialect, [from, to, scale], (value) => multiplied(dialect, value, from, to, scale));

function multiplied(
  dialect: Dialect,
  source: Sql,
  from: ColumnType,
  to: ColumnType,
  scale: string,
): Sql | undefined {
  const [stored, wanted, factor] = [exactDigits(from), exactDigits(to), digitsOf(scale)];
  if (!stored || !wanted) return undefined;
  const [whole, fraction] = [stored.whole + factor.whole, stored.fraction + factor.fraction];
  if (fraction > Math.max(stored.fraction, factor.fraction, dialect.reading.productScale ?? 38))
    return undefined;
  const mayOverflow = whole + Number(isInteger(to)) > wanted.whole;
  const isScaled = scale !== '1';
  const cast = (value: Sql, type: ColumnType) => sql`cast(${value} as ${dialect.typeName(type)})`;
  const times = (value: Sql) =>
    isScaled
      ? sql`${value} * ${dialect.number(scale, { kind: 'numeric', precision: 38, scale: factor.fraction })}`
      : value;
  if (
    isInteger(from) &&
    isInteger(to) &&
    fraction === 0 &&
    !scale.startsWith('-') &&
    factor.whole < wanted.whole
  ) {
    const limits = limitsOf(to).map((limit) => String(BigInt(limit) / BigInt(scale)));
    const product = isScaled ? cast(times(cast(source, to)), to) : cast(source, to);
    return where(mayOverflow ? isBetween(dialect, source, limits, to) : TRUE, product);
  }
  // The comparison with the type's limits needs room for their digits too.
  const growth = dialect.reading.productsGrow && isScaled ? factor.whole + factor.fraction + 1 : 0;
  if (Math.max(whole + growth + 1, wanted.whole) + Math.max(fraction, wanted.fraction) > 38) return undefined;
  const wide = cast(source, { kind: 'numeric', precision: whole + fraction, scale: stored.fraction });
  return narrowed(dialect, times(wide), to, { mayRound: fraction > wanted.fraction, mayOverflow });
}
