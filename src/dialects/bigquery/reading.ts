import type { Sql } from '../../sql/fragment.js';
import { sql } from '../../sql/sql.js';
import { lenientParse } from '../conversion/lenient.js';
import { pathSpellings } from '../conversion/paths.js';
import type { Reading } from '../reading.js';
import { escapedPattern, escapedReplace } from '../spellings.js';
import { syntax } from './syntax.js';

const matches = (text: Sql, pattern: string): Sql =>
  sql`regexp_contains(${text}, ${escapedPattern(`^${pattern}$`)})`;

/** A generated array has a limit: a million items in BigQuery, and 16,000 in ZetaSQL. */
function series(count: number): Sql {
  if (count <= 1000) return sql`select n from unnest(generate_array(0, ${count - 1})) as n`;
  return sql`select high + low as n
from unnest(generate_array(0, ${count - 1}, 1000)) as high
cross join unnest(generate_array(0, 999)) as low
where high + low < ${count}`;
}

export const reading: Reading = {
  coercesLiterals: false,
  matches,
  replace: escapedReplace,
  // JSON kept as text comes out as one string, which json_value unwraps. It gives null for what is no JSON.
  field: (column, path) => {
    const json = sql`to_json_string(${column})`;
    const values = pathSpellings(
      path,
      (key) => `.${/^[a-z_]\w*$/i.test(key) ? key : JSON.stringify(key)}`,
    ).map((steps) => {
      const at = sql`coalesce(json_value(${json}), ${json}), ${syntax.string(`$${steps}`)}`;
      return sql`json_value(${at}), nullif(json_query(${at}), 'null')`;
    });
    return sql`coalesce(${values})`;
  },
  parse: lenientParse({
    syntax,
    matches,
    tryCast: (text, type) => sql`safe_cast(${text} as ${syntax.typeName(type)})`,
    extract: (text, pattern) => sql`regexp_extract(${text}, ${escapedPattern(pattern)})`,
    wallClock: (instant) => sql`datetime(${instant}, 'UTC')`,
    ignoresDigits: true,
  }),
  series,
};
