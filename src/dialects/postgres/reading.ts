// Postgres 15 has no lenient cast, so a pattern guards each one. Its numeric has no limit of digits.
import { type ColumnType, exactDigits, isInteger, typeText } from '../../contract/values/column-type.js';
import { plainDecimal, splitDecimal } from '../../contract/values/decimal.js';
import { allOf, anyOf, type Branch, caseOf, where } from '../../sql/conditions.js';
import { type Sql, verbatim } from '../../sql/fragment.js';
import { macro, named } from '../../sql/macros.js';
import { sql } from '../../sql/sql.js';
import { narrowed } from '../conversion/exact.js';
import { clock, isNumberText, midnight, offset, padded, realDate } from '../conversion/patterns.js';
import type { Reading } from '../reading.js';
import { replaceAll } from '../standard.js';
import { field } from './json.js';
import { matches } from './matches.js';
import { syntax } from './syntax.js';
import { usualTimes } from './usual-times.js';

const times = (value: Sql, factor = '1'): Sql =>
  factor === '1' ? value : sql`${value} * ${verbatim(factor)}`;

/** The cast sits in an inner CASE because the operands of AND may be evaluated in any order. */
function fromNumber(text: Sql, scale: string | undefined, convert: (value: Sql) => Sql): Sql {
  const value = named('parsed', times(sql`cast(${text} as numeric)`, scale));
  return where(isNumberText(matches, text), convert(value));
}

/** Nearly every value is short and plain, and needs no more than a cast. A pattern that counts digits is slow here. */
function shortNumber(text: Sql, type: ColumnType, scale = '1'): Branch[] {
  const digits = exactDigits(type);
  const longest = digits ? digits.whole - Number(isInteger(type)) : 40;
  if (scale !== '1' || longest < 1) return [];
  const fraction = digits ? '[0-9]?'.repeat(Math.min(digits.fraction, 6)) : '[0-9]*';
  const isPlain = matches(text, `-?[0-9]+${fraction && `([.]${fraction})?`}`);
  return [
    [
      allOf([sql`octet_length(${text}) <= ${longest}`, isPlain]),
      sql`cast(${text} as ${syntax.typeName(type)})`,
    ],
  ];
}

/** A cast to double raises on underflow as well as on overflow. */
function toDouble(text: Sql, scale = '1'): Sql {
  const { factor, power } = splitDecimal(scale);
  const greatest = factor === 1n ? sql`1.7976931348623158e308` : sql`1.797693134862315e308`;
  return fromNumber(text, plainDecimal(`1e${power}`), (value) =>
    caseOf([
      [sql`abs(${value}) < 2.5e-324`, sql`0`],
      [
        sql`abs(${times(value, String(factor))}) <= ${greatest}`,
        times(sql`cast(${value} as double precision)`, String(factor)),
      ],
    ]),
  );
}

const nearestDouble = macro(
  'nearest_double',
  ['value'],
  'A number as a double. Out of range it is zero or infinite, where a cast would raise.',
  (value) => {
    const exact = named('exact', sql`cast(${value} as numeric)`);
    return caseOf(
      [
        [sql`abs(${exact}) < 2.5e-324`, sql`0`],
        [
          sql`abs(${exact}) > 1.7976931348623158e308`,
          sql`sign(${exact}) * cast('Infinity' as double precision)`,
        ],
      ],
      sql`cast(${value} as double precision)`,
    );
  },
);

/** Days that every month has. A match costs as much as its pattern is large. */
const usualDate = '[12][0-9][0-9][0-9]-(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-8])';

const toTimestamp = (text: Sql): Sql =>
  caseOf([
    [
      matches(text, `${usualDate}[T ](?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]Z?`),
      sql`cast(${text} as timestamp)`,
    ],
    [matches(text, padded(`${realDate}(${clock})?`)), sql`cast(${text} as timestamp)`],
    [matches(text, padded(realDate + clock + offset)), sql`timezone('UTC', cast(${text} as timestamptz))`],
  ]);

export const reading: Reading = {
  coercesLiterals: true,
  repeatsWork: true,
  keepsWithApart: true,
  matches,
  replace: replaceAll,
  usualTimes,
  field,
  parse: (text, type, scale) => {
    if (exactDigits(type))
      return caseOf(
        shortNumber(text, type, scale),
        fromNumber(text, scale, (value) => narrowed(syntax, value, type)),
      );
    switch (type.kind) {
      case 'double':
        return caseOf(shortNumber(text, type, scale), toDouble(text, scale));
      case 'date':
        return where(
          anyOf([matches(text, usualDate), matches(text, padded(realDate + midnight))]),
          sql`cast(${text} as date)`,
        );
      case 'timestamp':
        return toTimestamp(text);
      case 'timestamptz':
        return sql`timezone('UTC', ${toTimestamp(text)})`;
      default:
        return /^(numeric|decimal)$/i.test(typeText(type))
          ? fromNumber(text, scale, (value) => value)
          : undefined;
    }
  },
  nearestDouble,
  series: (count) => sql`select generate_series(0, ${count - 1}) as n`,
};
