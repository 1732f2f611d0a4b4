import { type ColumnType, isInteger, isNumber } from '../../contract/values/column-type.js';
import { plainDecimal } from '../../contract/values/decimal.js';
import { isField, type Token } from '../../contract/values/pattern.js';
import { allOf, type Branch, caseOf, isIn, TRUE } from '../../sql/conditions.js';
import type { Sql } from '../../sql/fragment.js';
import { named } from '../../sql/macros.js';
import { sql } from '../../sql/sql.js';
import { type Casts, keepsDigits, parseWith, shifted, standardTryCast } from '../conversion/casts.js';
import { limitsOf, type Numeric, parseExact } from '../conversion/exact.js';
import { clock, dateShape, isNumberText, offset, padded } from '../conversion/patterns.js';
import type { Reading } from '../reading.js';
import { replaceAll, standardPattern } from '../standard.js';
import { syntax } from './syntax.js';
import { versionNumber } from './versions.js';

const matches = (text: Sql, pattern: string): Sql =>
  sql`regexp_full_match(${text}, ${standardPattern(pattern)})`;

const tryCast = standardTryCast(syntax);

const casts: Casts = {
  syntax,
  matches,
  tryCast,
  extract: (text, pattern) => sql`regexp_extract(${text}, ${standardPattern(pattern)})`,
  skipsPadding: true,
};

const significantDigits = (text: Sql): Sql =>
  sql`trim(regexp_replace(${text}, '[eE].*|[^0-9]', '', 'g'), '0')`;

/**
 * try_cast rounds, so its result counts only if it has the digits of the text. With an exponent it also misjudges
 * what fits the type, so it casts to the widest one first.
 */
function toNumeric(text: Sql, power: number, type: Numeric): Sql {
  const wide = named('parsed', tryCast(shifted(casts, text, power), { ...type, precision: 38 }));
  const sameDigits = keepsDigits(casts, significantDigits, text, wide);
  const fits = type.precision < 38 ? TRUE : sql`abs(${wide}) <= ${syntax.number(limitsOf(type)[1], type)}`;
  return caseOf([
    ...shortNumber(text, power, type),
    [allOf([isNumberText(matches, text), sameDigits, fits]), tryCast(wide, type)],
  ]);
}

/** Nearly every value is short and plain. A decimal of up to 18 digits parses it many times faster than a wider one. */
function shortNumber(text: Sql, power: number, type: Numeric): Branch[] {
  const fraction = Math.min(type.scale + power, 6);
  const whole = Math.min(type.precision - type.scale - power, 18 - fraction - Math.abs(power) - 1);
  if (fraction < 0 || whole < 1) return [];
  const short = sql`cast(${text} as numeric(18,${fraction}))`;
  const value =
    power === 0 ? short : sql`${short} * ${syntax.number(plainDecimal(`1e${power}`) ?? '', type)}`;
  const pattern = `-?[0-9]{1,${whole}}([.]${fraction > 0 ? `[0-9]{0,${fraction}}` : '0?'})?`;
  return [[matches(text, pattern), sql`cast(${value} as ${syntax.typeName(type)})`]];
}

/** As a glob and as a pattern. */
const plainDate = '[1-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]';

/** The UTC wall clock. DuckDB takes an offset only straight after the seconds. */
function toTimestamp(text: Sql): Sql {
  const bare = named('trimmed', sql`regexp_replace(${text}, '^\\s+|\\s+$', '', 'g')`);
  const withSeconds = named('with_seconds', sql`regexp_replace(${bare}, '^(.{16}) ?([Z+-])', '\\1:00\\2')`);
  const instant = sql`try_cast(regexp_replace(${withSeconds}, ' ([Z+-])', '\\1') as timestamptz)`;
  return caseOf([
    [
      matches(text, `${plainDate}[T ]([01][0-9]|2[0-3])(:[0-5][0-9]){2}([.][0-9]{1,6})?Z?`),
      tryCast(text, { kind: 'timestamp' }),
    ],
    [matches(text, padded(`${dateShape}(${clock})?`)), sql`try_cast(${bare} as timestamp)`],
    [matches(text, padded(dateShape + clock + offset)), sql`make_timestamp(epoch_us(${instant}))`],
  ]);
}

/** With an offset its result would be an instant, and a cast to date would drop the clock. */
function strptime(text: Sql, tokens: readonly Token[], { kind }: ColumnType): Sql | undefined {
  const has = (directives: string) =>
    tokens.some((token) => isField(token) && directives.includes(token.directive));
  if (has('z')) return undefined;
  const format = tokens.map((token) => (isField(token) ? `%${token.directive}` : token.replace('%', '%%')));
  const time = sql`try_strptime(${text}, ${standardPattern(format.join('').replaceAll(/ +/g, ' '))})`;
  if (kind === 'date') return has('HI') ? undefined : sql`cast(${time} as date)`;
  if (kind === 'timestamptz') return sql`timezone('UTC', ${time})`;
  return kind === 'timestamp' ? time : undefined;
}

/** The forms that nearly all values have, by tests that cost a fraction of the whole grammar's. */
function usualForms(text: Sql, type: ColumnType): Branch[] {
  const value = tryCast(text, type);
  if (isInteger(type)) return [[sql`${syntax.asText(value)} = ${text}`, value]];
  if (type.kind === 'date') return [[sql`${text} glob ${syntax.string(plainDate)}`, value]];
  return type.kind === 'double' ? [[matches(text, '-?[0-9]{1,20}([.][0-9]{0,20})?'), value]] : [];
}

const parseAny = parseWith(casts, {
  toExact: (text, type, scale) => parseExact({ toNumeric, syntax }, text, type, scale),
  toTime: (text, { kind }) =>
    kind === 'timestamp' ? toTimestamp(text) : sql`timezone('UTC', ${toTimestamp(text)})`,
  // try_cast would round a number.
  toOther: (text, type) => (isNumber(type) ? undefined : tryCast(text, type)),
});

export const reading: Reading = {
  coercesLiterals: true,
  longestList: 4,
  versionNumber,
  matches,
  replace: replaceAll,
  strptime,
  field: (column, path) => {
    const pointer = path.map((step) => `/${step.replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
    return sql`json_extract_string(try_cast(${column} as json), ${syntax.string(pointer)})`;
  },
  parse(text, type, scale = '1') {
    const any = parseAny(text, type, scale);
    return any && caseOf(scale === '1' ? usualForms(text, type) : [], any);
  },
  series: (count) => sql`select range as n from range(${count})`,
  // An IN of six or more becomes a join, and a hundred joins take most of a minute to start.
  isIn: (value, literals) =>
    literals.length < 6 ? isIn(value, literals) : sql`list_contains(list_value(${literals}), ${value})`,
};
