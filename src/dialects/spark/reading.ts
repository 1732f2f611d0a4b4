import { type ColumnType, isNumber, typeText } from '../../contract/values/column-type.js';
import { allOf, type Branch, caseOf, FALSE, where } from '../../sql/conditions.js';
import type { Sql } from '../../sql/fragment.js';
import { named } from '../../sql/macros.js';
import { sql } from '../../sql/sql.js';
import { type Casts, keepsDigits, parseWith, shifted, standardTryCast } from '../conversion/casts.js';
import { type Numeric, parseExact } from '../conversion/exact.js';
import { clock, dateShape, isNumberText, offset, padded } from '../conversion/patterns.js';
import type { Reading } from '../reading.js';
import { field } from './json.js';
import { syntax } from './syntax.js';

// Java's $ would also match before a final line end.
const matches = (text: Sql, pattern: string): Sql =>
  sql`regexp_like(${text}, ${syntax.string(`^${pattern}\\z`)})`;

const tryCast = standardTryCast(syntax);

const casts: Casts = {
  syntax,
  matches,
  tryCast,
  extract: (text, pattern) => sql`regexp_extract(${text}, ${syntax.string(pattern)}, 0)`,
  skipsPadding: true,
};

const significantDigits = (text: Sql): Sql => sql`btrim(regexp_replace(${text}, '[eE].*|[^0-9]', ''), '0')`;

/** try_cast rounds, so its result counts only if the text was too short for that, or if it has the same digits. */
function toNumeric(text: Sql, power: number, type: Numeric): Sql {
  const cast = (value: Sql) => tryCast(value, type);
  const fraction = type.scale + power;
  const short: Branch = [
    fraction < 0 ? FALSE : matches(text, `-?[1-9][0-9]*([.][0-9]{0,${fraction}})?`),
    cast(power === 0 ? text : sql`${text} || 'e${power}'`),
  ];
  const value = named('parsed', cast(shifted(casts, text, power)));
  const sameDigits = keepsDigits(casts, significantDigits, text, value);
  return caseOf([
    short,
    // Spark takes a zero with a large exponent for an overflow.
    [matches(text, padded('[+-]?(0+[.]?0*|[.]0+)([eE][+-]?[0-9]{1,3})?')), cast(sql`0`)],
    [allOf([isNumberText(matches, text), sameDigits]), value],
  ]);
}

/** The wall clock and the offset are read apart: Spark takes an offset only straight after the seconds. */
function toTime(text: Sql, { kind }: ColumnType): Sql {
  const wallClock = named(
    'wall_clock',
    sql`try_cast(regexp_extract(${text}, '[-0-9]+([T ][0-9:.]+)?', 0) as timestamp_ntz)`,
  );
  const zone = named(
    'zone',
    sql`coalesce(nullif(regexp_extract(${text}, ':[0-9.]+ ?([+-][0-9:]+)', 1), ''), 'Z')`,
  );
  const value =
    kind === 'timestamp'
      ? sql`convert_timezone(${zone}, 'UTC', ${wallClock})`
      : sql`cast(${wallClock} || ${zone} as timestamp_ltz)`;
  return where(matches(text, padded(`${dateShape}(${clock}(${offset})?)?`)), value);
}

export const reading: Reading = {
  // = would convert the literal, but IN converts the column to text, so the two could disagree about a version.
  coercesLiterals: false,
  productsGrow: true,
  matches,
  replace: (text, pattern, template) =>
    sql`regexp_replace(${text}, ${syntax.string(pattern)}, ${syntax.string(template.replaceAll('\\', '$'))})`,
  field,
  parse: parseWith(casts, {
    toExact: (text, type, scale) => parseExact({ toNumeric, syntax, productsGrow: true }, text, type, scale),
    toTime,
    // try_cast would round a number, and makes no nested value from text.
    toOther: (text, type) =>
      isNumber(type) || typeText(type).includes('<') ? undefined : tryCast(text, type),
  }),
  series: (count) => sql`select id as n from range(${count})`,
};
