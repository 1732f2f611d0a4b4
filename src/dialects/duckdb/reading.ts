import { type ColumnType, exactDigits, isNumber } from '../../contract/column-type.js';
import { plainDecimal, splitDecimal } from '../../contract/decimal.js';
import { limitsOf, parseExact } from '../exact.js';
import { allOf, type Branch, caseOf } from '../layout.js';
import { clock, dateShape, longestNumber, midnight, number, offset, padded } from '../patterns.js';
import type { Reading } from '../reading.js';
import { syntax } from './syntax.js';

const matches = (text: string, pattern: string): string => `regexp_full_match(${text}, '${pattern}')`;

const isNumberText = (text: string): string =>
  `${matches(text, padded(number))} and length(${text}) <= ${longestNumber}`;

/** A number's text with its exponent raised, which multiplies without rounding. */
function shifted(text: string, power: number): string {
  if (power === 0) return text;
  const exponent = `coalesce(try_cast(regexp_extract(${text}, '[eE]([-+0-9]+)', 1) as integer), 0)`;
  return `regexp_extract(${text}, '[-+.0-9]+') || 'e' || (${exponent} + ${power})`;
}

const significantDigits = (text: string): string =>
  `trim(regexp_replace(${text}, '[eE].*|[^0-9]', '', 'g'), '0')`;

/**
 * try_cast rounds, so its result counts only if it has the digits of the text. With an exponent it also misjudges
 * what fits the type, so it casts to the widest one first.
 */
function toNumeric(text: string, power: number, type: Extract<ColumnType, { kind: 'numeric' }>): string {
  const wide = `try_cast(${shifted(text, power)} as ${syntax.typeName({ ...type, precision: 38 })})`;
  const sameDigits = `${significantDigits(text)}\n    = ${significantDigits(syntax.asText(wide))}`;
  const fits = type.precision < 38 ? 'true' : `abs(${wide}) <= ${limitsOf(type)[1]}`;
  return caseOf([
    ...shortNumber(text, power, type),
    [allOf([isNumberText(text), sameDigits, fits]), `try_cast(${wide} as ${syntax.typeName(type)})`],
  ]);
}

/** Nearly every value is short and plain. A decimal of up to 18 digits parses it many times faster than a wider one. */
function shortNumber(text: string, power: number, type: Extract<ColumnType, { kind: 'numeric' }>): Branch[] {
  const fraction = Math.min(type.scale + power, 6);
  const whole = Math.min(type.precision - type.scale - power, 18 - fraction - Math.abs(power) - 1);
  if (fraction < 0 || whole < 1) return [];
  const short = `cast(${text} as numeric(18,${fraction}))`;
  const value = power === 0 ? short : `${short} * ${plainDecimal(`1e${power}`) ?? ''}`;
  const pattern = `-?[0-9]{1,${whole}}([.]${fraction > 0 ? `[0-9]{0,${fraction}}` : '0?'})?`;
  return [[matches(text, pattern), `cast(${value} as ${syntax.typeName(type)})`]];
}

function toDouble(text: string, scale = '1'): string {
  const { factor, power } = splitDecimal(scale);
  const value = `try_cast(${shifted(text, power)} as double)${factor === 1n ? '' : ` * ${factor}`}`;
  return caseOf([[allOf([isNumberText(text), `isfinite(${value})`]), value]]);
}

/** The UTC wall clock. DuckDB takes an offset only straight after the seconds. */
function toTimestamp(text: string): string {
  const bare = String.raw`regexp_replace(${text}, '^\s+|\s+$', '', 'g')`;
  const withSeconds = String.raw`regexp_replace(${bare}, '^(.{16}) ?([Z+-])', '\1:00\2')`;
  const instant = String.raw`try_cast(regexp_replace(${withSeconds}, ' ([Z+-])', '\1') as timestamptz)`;
  return caseOf([
    [matches(text, padded(`${dateShape}(${clock})?`)), `try_cast(${bare} as timestamp)`],
    [matches(text, padded(dateShape + clock + offset)), `make_timestamp(epoch_us(${instant}))`],
  ]);
}

export const reading: Reading = {
  coercesLiterals: true,
  matches,
  field: (column, path) => {
    const pointer = path.map((step) => `/${step.replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
    return `json_extract_string(try_cast(${column} as json), ${syntax.string(pointer)})`;
  },
  parse: (text, type, scale) => {
    if (exactDigits(type)) return parseExact({ toNumeric, syntax }, text, type, scale);
    switch (type.kind) {
      case 'double':
        return toDouble(text, scale);
      case 'date':
        return caseOf([
          [
            matches(text, padded(dateShape + midnight)),
            `try_cast(regexp_extract(${text}, '[-0-9]+') as date)`,
          ],
        ]);
      case 'timestamp':
        return toTimestamp(text);
      case 'timestamptz':
        return `timezone('UTC', ${toTimestamp(text)})`;
      default:
        // try_cast would round a number.
        return isNumber(type) ? undefined : `try_cast(${text} as ${syntax.typeName(type)})`;
    }
  },
  series: (count) => `select range as n from range(${count})`,
};
