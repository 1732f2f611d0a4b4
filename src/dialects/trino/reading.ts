import { typeText } from '../../contract/values/column-type.js';
import { NULL, where } from '../../sql/conditions.js';
import type { Sql } from '../../sql/fragment.js';
import { named } from '../../sql/macros.js';
import { sql } from '../../sql/sql.js';
import { standardTryCast } from '../conversion/casts.js';
import { lenientParse } from '../conversion/lenient.js';
import type { Reading } from '../reading.js';
import { standardPattern } from '../standard.js';
import { syntax } from './syntax.js';
import { wallClockIn } from './time.js';

// $ would also match before a final line end.
const matches = (text: Sql, pattern: string): Sql =>
  sql`regexp_like(${text}, ${standardPattern(`^${pattern}\\z`)})`;

const longestSequence = 10_000;

function series(count: number): Sql {
  if (count <= longestSequence) return sql`select n from unnest(sequence(0, ${count - 1})) as numbers (n)`;
  return sql`select high + low as n
from unnest(sequence(0, ${count - 1}, 1000)) as thousands (high)
cross join unnest(sequence(0, 999)) as ones (low)
where high + low < ${count}`;
}

const parseKnown = lenientParse({
  syntax,
  matches,
  tryCast: standardTryCast(syntax),
  extract: (text, pattern) => sql`regexp_extract(${text}, ${standardPattern(pattern)})`,
  wallClock: wallClockIn,
  inUtc: (instant) => sql`at_timezone(${instant}, 'UTC')`,
});

/** `timestamp(3)`, the one timestamp that a view on Athena may have, is converted as safely as the contract's own types. */
const parse: Reading['parse'] = (text, type, scale) => {
  if (!/^timestamp\([0-6]\)$/i.test(typeText(type))) return parseKnown(text, type, scale);
  const time = named('time', parseKnown(text, { kind: 'timestamp' }) ?? NULL);
  const rounded = named('rounded', sql`cast(${time} as ${syntax.typeName(type)})`);
  return where(sql`${rounded} = ${time}`, rounded);
};

export const reading: Reading = {
  coercesLiterals: false,
  productsGrow: true,
  matches,
  replace: (text, pattern, template) =>
    sql`regexp_replace(${text}, ${standardPattern(pattern)}, ${standardPattern(template.replaceAll('\\', '$'))})`,
  // JSON kept as text is cast to one string, which json_extract_scalar unwraps. It gives null for what is no JSON.
  field: (column, path) => {
    const json = sql`cast(${column} as json)`;
    const steps = path.map((key) => `[${JSON.stringify(key)}]`);
    const at = sql`coalesce(json_extract_scalar(${json}, '$'), json_format(${json})), ${syntax.string(`$${steps.join('')}`)}`;
    return sql`coalesce(json_extract_scalar(${at}), nullif(json_format(json_extract(${at})), 'null'))`;
  },
  parse,
  series,
};
