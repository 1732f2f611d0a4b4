import { type Sql, verbatim } from '../../sql/fragment.js';
import { sql } from '../../sql/sql.js';
import { standardTryCast } from '../conversion/casts.js';
import { lenientParse } from '../conversion/lenient.js';
import { pathSpellings } from '../conversion/paths.js';
import type { Reading } from '../reading.js';
import { escapedPattern, escapedReplace } from '../spellings.js';
import { syntax, uncollated } from './syntax.js';

// It is anchored at both ends.
const matches = (text: Sql, pattern: string): Sql => sql`regexp_like(${text}, ${escapedPattern(pattern)})`;

const inUtc = (instant: Sql) => sql`convert_timezone('UTC', ${instant})`;

const parse = lenientParse({
  syntax,
  matches,
  tryCast: standardTryCast(syntax),
  extract: (text, pattern) => sql`regexp_substr(${text}, ${escapedPattern(pattern)})`,
  wallClock: (instant) => sql`cast(${inUtc(instant)} as timestamp_ntz)`,
  inUtc,
});

export const reading: Reading = {
  coercesLiterals: true,
  productScale: 12,
  matches: (text, pattern) => matches(uncollated(text), pattern),
  replace: (text, pattern, template) => escapedReplace(uncollated(text), pattern, template),
  // JSON kept as text becomes a variant that holds one string, and is parsed then.
  field: (column, path) => {
    const variant = sql`to_variant(${column})`;
    const document = sql`coalesce(try_parse_json(as_varchar(${variant})), ${variant})`;
    const values = pathSpellings(path, (key) => `[${String(syntax.string(key))}]`).map((steps) =>
      syntax.asText(sql`${document}${verbatim(steps)}`),
    );
    return values.length > 1 ? sql`coalesce(${values})` : sql`${values}`;
  },
  parse: (text, type, scale) => parse(uncollated(text), type, scale),
  // seq4() alone may skip numbers.
  series: (count) =>
    sql`select row_number() over (order by seq4()) - 1 as n from table(generator(rowcount => ${count}))`,
};
