import { plainDecimal } from '../../contract/values/decimal.js';
import { caseOf } from '../../sql/conditions.js';
import { joined, newline, type Sql, wrap } from '../../sql/fragment.js';
import { named } from '../../sql/macros.js';
import { chained } from '../../sql/query.js';
import { sql } from '../../sql/sql.js';
import { type Casts, exponentIn, standardTryCast } from '../conversion/casts.js';
import type { Numeric } from '../conversion/exact.js';
import { digitsIn, lenientParse, significantDigits, without } from '../conversion/lenient.js';
import type { Reading } from '../reading.js';
import { escapedPattern, escapedReplace } from '../spellings.js';
import { superText, syntax } from './syntax.js';

// It matches a whole text, where ^ and $ match at each line.
const matches = (text: Sql, pattern: string): Sql => sql`${text} similar to ${escapedPattern(pattern)}`;

const casts: Casts = {
  syntax,
  matches,
  tryCast: standardTryCast(syntax),
  extract: (text, pattern) => sql`regexp_substr(${text}, ${escapedPattern(pattern)})`,
};

/** A cast to numeric cannot be trusted with an exponent. So the text is rewritten as a count of the type's least unit. */
function toNumeric(text: Sql, power: number, type: Numeric): Sql {
  const digits = named('digits', significantDigits(text));
  const whole = sql`length(${without(text, '[.eE].*|[^0-9]')})`;
  const zeros = named(
    'zeros',
    sql`${whole} - length(rtrim(${digitsIn(text)}, '0')) + ${exponentIn(casts, text)} + ${power + type.scale}`,
  );
  const count = sql`${without(text, '[0-9].*|[^-]')} || ${digits} || repeat('0', ${zeros})`;
  const units = casts.tryCast(count, { ...type, scale: 0 });
  const unit = syntax.number(plainDecimal(`1e-${type.scale}`) ?? '', type);
  return caseOf([
    [sql`${digits} = ''`, sql`0`],
    [sql`${zeros} between 0 and 38`, type.scale === 0 ? units : sql`${units} * ${unit}`],
  ]);
}

const digit = joined(
  Array.from({ length: 10 }, (_, value) => (value ? sql`union all select ${value}` : sql`select 0 as d`)),
  wrap,
);

/** generate_series runs only on the leader node, so it cannot meet a table. */
function series(count: number): Sql {
  const places = Array.from(String(count - 1), (_, place) => 10 ** place);
  const sum = chained(
    '+',
    places.map((place) => sql`d${place}.d * ${place}`),
  );
  const digits = places.map((place) => sql`(${digit}) as d${place}`);
  return sql`select ${sum} as n
    from ${joined(digits, newline, sql`cross join `)}
    where ${sum} < ${count}`;
}

export const reading: Reading = {
  coercesLiterals: true,
  hasDynamicTypes: true,
  matches,
  replace: escapedReplace,
  // A missing field comes back as an empty text. The last argument makes invalid JSON null.
  field: (column, path) => {
    const json = superText(sql`cast(${column} as super)`);
    return sql`nullif(json_extract_path_text(${json}, ${path.map(syntax.string)}, true), '')`;
  },
  parse: lenientParse({
    ...casts,
    wallClock: (instant) => sql`timezone('UTC', ${instant})`,
    toNumeric,
  }),
  series,
};
