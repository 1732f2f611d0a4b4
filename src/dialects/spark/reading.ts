import { type ColumnType, exactDigits, isNumber } from '../../contract/column-type.js';
import { splitDecimal } from '../../contract/decimal.js';
import { parseExact } from '../exact.js';
import { allOf, type Branch, caseOf } from '../layout.js';
import { clock, dateShape, longestNumber, midnight, number, offset, padded } from '../patterns.js';
import type { Reading } from '../reading.js';
import { field } from './json.js';
import { syntax } from './syntax.js';

// Java's $ would also match before a final line end.
const matches = (text: string, pattern: string): string =>
  `regexp_like(${text}, ${syntax.string(`^${pattern}\\z`)})`;

const isNumberText = (text: string): string =>
  `${matches(text, padded(number))} and length(${text}) <= ${longestNumber}`;

const mantissa = (text: string): string => `regexp_extract(${text}, '[-+.0-9]+', 0)`;

/** A number's text with its exponent raised, which multiplies without rounding. */
function shifted(text: string, power: number): string {
  if (power === 0) return text;
  const exponent = `coalesce(try_cast(regexp_extract(${text}, '[eE]([-+0-9]+)', 1) as bigint), 0)`;
  return `${mantissa(text)} || 'e' || (${exponent} + ${power})`;
}

const significantDigits = (text: string): string =>
  `btrim(regexp_replace(${text}, '[eE].*|[^0-9]', ''), '0')`;

/** try_cast rounds, so its result counts only if the text was too short for that, or if it has the same digits. */
function toNumeric(text: string, power: number, type: Extract<ColumnType, { kind: 'numeric' }>): string {
  const cast = (value: string) => `try_cast(${value} as ${syntax.typeName(type)})`;
  const fraction = type.scale + power;
  const short: Branch = [
    fraction < 0 ? 'false' : matches(text, `-?[1-9][0-9]*([.][0-9]{0,${fraction}})?`),
    cast(power === 0 ? text : `${text} || 'e${power}'`),
  ];
  const value = cast(shifted(text, power));
  const sameDigits = `${significantDigits(text)}\n    = ${significantDigits(syntax.asText(value))}`;
  return caseOf([
    short,
    // Spark takes a zero with a large exponent for an overflow.
    [matches(text, padded('[+-]?(0+[.]?0*|[.]0+)([eE][+-]?[0-9]{1,3})?')), cast('0')],
    [allOf([isNumberText(text), sameDigits]), value],
  ]);
}

function toDouble(text: string, scale = '1'): string {
  const { factor, power } = splitDecimal(scale);
  const value = `try_cast(${shifted(text, power)} as double)${factor === 1n ? '' : ` * ${factor}`}`;
  return caseOf([[allOf([isNumberText(text), `abs(${value}) < double('infinity')`]), value]]);
}

/** The wall clock and the offset are read apart: Spark takes an offset only straight after the seconds. */
function fromTime(text: string, convert: (wallClock: string, zone: string) => string): string {
  const wallClock = `try_cast(regexp_extract(${text}, '[-0-9]+([T ][0-9:.]+)?', 0) as timestamp_ntz)`;
  const zone = `coalesce(nullif(regexp_extract(${text}, ':[0-9.]+ ?([+-][0-9:]+)', 1), ''), 'Z')`;
  return caseOf([[matches(text, padded(`${dateShape}(${clock}(${offset})?)?`)), convert(wallClock, zone)]]);
}

export const reading: Reading = {
  // = would convert the literal, but IN converts the column to text, so the two could disagree about a version.
  coercesLiterals: false,
  productsGrow: true,
  matches,
  field,
  parse: (text, type, scale) => {
    if (exactDigits(type)) return parseExact({ toNumeric, syntax, productsGrow: true }, text, type, scale);
    switch (type.kind) {
      case 'double':
        return toDouble(text, scale);
      case 'date':
        return caseOf([
          [
            matches(text, padded(dateShape + midnight)),
            `try_cast(regexp_extract(${text}, '[-0-9]+', 0) as date)`,
          ],
        ]);
      case 'timestamp':
        return fromTime(text, (wallClock, zone) => `convert_timezone(${zone}, 'UTC', ${wallClock})`);
      case 'timestamptz':
        return fromTime(text, (wallClock, zone) => `cast(${wallClock} || ${zone} as timestamp_ltz)`);
      default:
        // try_cast would round a number, and makes no nested value from text.
        return isNumber(type) || syntax.typeName(type).includes('<')
          ? undefined
          : `try_cast(${text} as ${syntax.typeName(type)})`;
    }
  },
  series: (count) => `select id as n from range(${count})`,
};
