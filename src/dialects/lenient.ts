// Safe conversion for warehouses with a cast that gives null where it fails. Such a cast still rounds, and takes
// texts that are no number or date, so it is given only what a pattern has passed, and its result is checked.
import { type ColumnType, exactDigits } from '../contract/column-type.js';
import { plainDecimal, splitDecimal } from '../contract/decimal.js';
import type { Syntax } from './dialect.js';
import { limitsOf, multiplicity } from './exact.js';
import { allOf, type Branch, caseOf } from './layout.js';
import { clock, dateShape, longestNumber, midnight, number, offset, padded } from './patterns.js';
import type { Reading } from './reading.js';

type Numeric = Extract<ColumnType, { kind: 'numeric' }>;

/** What such a warehouse must offer. Patterns have no backslash, and no group that is captured. */
export interface LenientCasts {
  readonly syntax: Syntax;
  readonly matches: Reading['matches'];
  readonly tryCast: (text: string, type: ColumnType) => string;
  /** The first match of a pattern. Null or empty where there is none. */
  readonly extract: (text: string, pattern: string) => string;
  /** An instant as the UTC wall clock. */
  readonly wallClock: (instant: string) => string;
  /** An instant without the offset that it was written with. Absent where the type keeps none. */
  readonly inUtc?: (instant: string) => string;
  /** Set where a cast cannot name a count of digits, so that its result may have more than the type. */
  readonly ignoresDigits?: boolean;
  /** For a cast to decimal that takes no exponent: a number's text times ten to the `power`, or null unless exact. */
  readonly toNumeric?: (text: string, power: number, type: Numeric) => string;
}

export function lenientParse(casts: LenientCasts): Reading['parse'] {
  return (text, type, scale = '1') => {
    if (exactDigits(type)) return toExact(casts, text, type, scale);
    switch (type.kind) {
      case 'double':
        return toDouble(casts, text, scale);
      case 'date': {
        const day = casts.tryCast(casts.extract(text, '[-0-9]+'), type);
        return caseOf([[casts.matches(text, padded(dateShape + midnight)), day]]);
      }
      case 'timestamp':
      case 'timestamptz':
        return toTime(casts, text, type);
      default:
        return undefined;
    }
  };
}

export const without = (text: string, pattern: string): string => `regexp_replace(${text}, '${pattern}', '')`;

/** The digits of a number's text, without its sign, point and exponent. */
export const digitsIn = (text: string): string => without(text, '[eE].*|[^0-9]');

export const significantDigits = (text: string): string => without(digitsIn(text), '^0+|0+$');

export function exponentIn({ tryCast }: Pick<LenientCasts, 'tryCast'>, text: string): string {
  const exponent = `nullif(${without(text, '^[^eE]*|[^-+0-9]')}, '')`;
  return `coalesce(${tryCast(exponent, { kind: 'integer' })}, 0)`;
}

/** A number's text with its exponent raised, which multiplies without rounding. */
function shifted(casts: LenientCasts, text: string, power: number): string {
  if (power === 0) return casts.extract(text, '[-+.0-9eE]+');
  const exponent = casts.syntax.asText(`${exponentIn(casts, text)} + ${power}`);
  return `${casts.extract(text, '[-+.0-9]+')} || 'e'\n    || ${exponent}`;
}

const isNumberText = ({ matches }: LenientCasts, text: string): string =>
  `${matches(text, padded(number))} and length(${text}) <= ${longestNumber}`;

function toDouble(casts: LenientCasts, text: string, scale: string): string {
  const { factor, power } = splitDecimal(scale);
  const value = casts.tryCast(shifted(casts, text, power), { kind: 'double' });
  // Some warehouses raise when a product overflows, so the limit is tested before it is taken.
  const limit = factor === 1n ? Number.MAX_VALUE : 1.79769313486231e308 / Math.abs(Number(factor));
  const isFinite = `abs(${value}) <= ${limit.toExponential()}`;
  return caseOf([[allOf([isNumberText(casts, text), isFinite]), value + times(casts, factor)]]);
}

const times = ({ syntax }: LenientCasts, factor: bigint): string =>
  factor === 1n ? '' : ` * ${syntax.number(String(factor), { kind: 'numeric', precision: 38, scale: 0 })}`;

function toExact(casts: LenientCasts, text: string, type: ColumnType, scale: string): string {
  const { syntax, tryCast, toNumeric } = casts;
  const { factor, power } = splitDecimal(scale);
  const fraction = exactDigits(type)?.fraction ?? 0;
  // 0.25 times 4 is whole: each 2 or 5 in the factor can cancel one more digit after the point.
  const spare = Math.max(multiplicity(factor, 2n), multiplicity(factor, 5n));
  // As wide as it can be, since a cast may overflow on the digits before it has read the exponent. But
  // Trino gives a product the digits of both factors and one more, a rounded one another, and drops those past 38.
  const precision = factor === 1n ? 38 : 36 - String(factor).replace('-', '').length;
  const wide: Numeric = { kind: 'numeric', precision, scale: Math.min(precision - 1, fraction + spare) };
  const parsed = toNumeric?.(text, power, wide) ?? tryCast(shifted(casts, text, power), wide);
  const product = parsed + times(casts, factor);

  const sameDigits = `${significantDigits(text)}\n    = ${significantDigits(syntax.asText(parsed))}`;
  const [least, greatest] = rangeBefore(factor, type, wide).map((limit) => syntax.number(limit, wide));
  const isInRange = `${parsed}\n    between ${least ?? ''} and ${greatest ?? ''}`;
  const mayRound = spare > 0 || casts.ignoresDigits;
  // In an inner CASE, so that a product is taken only once it is known to fit.
  const result = caseOf([
    [
      mayRound ? `${product}\n    = round(${product}, ${fraction})` : 'true',
      `cast(${product} as ${syntax.typeName(type)})`,
    ],
  ]);
  return caseOf([
    ...(scale === '1' ? plainNumber(casts, text, type) : []),
    [allOf([isNumberText(casts, text), toNumeric ? 'true' : sameDigits, isInRange]), result],
  ]);
}

/** Nearly every value is plain, and too short to be rounded or to overflow. */
function plainNumber({ matches, tryCast }: LenientCasts, text: string, type: ColumnType): Branch[] {
  const { whole = 0, fraction = 0 } = exactDigits(type) ?? {};
  const pattern = `-?[0-9]{1,${whole - 1}}${fraction > 0 ? `([.][0-9]{1,${fraction}})?` : ''}`;
  return whole > 1 ? [[matches(text, pattern), tryCast(text, type)]] : [];
}

/** The least and greatest values of `wide` whose product with the factor is within the type. */
function rangeBefore(factor: bigint, type: ColumnType, wide: Numeric): string[] {
  const most = 10n ** BigInt(wide.precision) - 1n;
  return limitsOf(type)
    .map((limit) => BigInt(plainDecimal(`${limit}e${wide.scale}`)?.split('.')[0] ?? 0) / factor)
    .sort((a, b) => (a < b ? -1 : 1))
    .map((units) => (units < -most ? -most : units > most ? most : units))
    .map((units) => plainDecimal(`${units}e-${wide.scale}`) ?? '0');
}

/** Each warehouse takes other spellings, so the text gets seconds and an offset in the one that all take. */
function toTime(casts: LenientCasts, text: string, type: ColumnType): string {
  const { matches, tryCast, extract, wallClock, inUtc = String } = casts;
  const written = extract(text, '[-0-9]+[T ]?[0-9:]*[.]?[0-9]{0,6}');
  const whole = `replace(${written}, 'T', ' ')\n    || substring('0000-00-00 00:00:00', length(${written}) + 1)`;
  const zone = without(text, '[0-9]{4}-[0-9]{2}-[0-9]{2}[T ]?[0-9:.]*|[^-+0-9]');
  const zoneText = `substring(${zone} || '+00', 1, 3) || ':'\n    || substring(substring(${zone}, 4) || '00', 1, 2)`;
  const instant = tryCast(`${whole}\n    || ${zoneText}`, { kind: 'timestamptz' });
  const value = type.kind === 'timestamptz' ? inUtc(instant) : wallClock(instant);
  return caseOf([[matches(text, padded(`${dateShape}(${clock}(${offset})?)?`)), value]]);
}
