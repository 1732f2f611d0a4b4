import { lenientParse } from '../lenient.js';
import type { Reading } from '../reading.js';
import { escapedPattern } from '../spellings.js';
import { syntax } from './syntax.js';

// It is anchored at both ends.
const matches = (text: string, pattern: string): string => `regexp_like(${text}, ${escapedPattern(pattern)})`;

const inUtc = (instant: string) => `convert_timezone('UTC', ${instant})`;

export const reading: Reading = {
  coercesLiterals: true,
  productScale: 12,
  matches,
  // JSON kept as text becomes a variant that holds one string, and is parsed then.
  field: (column, path) => {
    const variant = `to_variant(${column})`;
    const document = `coalesce(try_parse_json(as_varchar(${variant})), ${variant})`;
    return syntax.asText(document + path.map((key) => `[${syntax.string(key)}]`).join(''));
  },
  parse: lenientParse({
    syntax,
    matches,
    tryCast: (text, type) => `try_cast(${text} as ${syntax.typeName(type)})`,
    extract: (text, pattern) => `regexp_substr(${text}, '${pattern}')`,
    wallClock: (instant) => `cast(${inUtc(instant)} as timestamp_ntz)`,
    inUtc,
  }),
  // seq4() alone may skip numbers.
  series: (count) =>
    `select row_number() over (order by seq4()) - 1 as n from table(generator(rowcount => ${count}))`,
};
