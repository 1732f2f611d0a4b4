import { caseOf } from '../../sql/conditions.js';
import type { Sql } from '../../sql/fragment.js';
import { macro, named } from '../../sql/macros.js';
import { sql } from '../../sql/sql.js';
import { standardPattern } from '../standard.js';
import { syntax } from './syntax.js';

const string = String.raw`"(?:[^"\\\u0001-\u001f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"`;
const scalar = 'true|false|null|-?(?:0|[1-9][0-9]*)(?:[.][0-9]+)?(?:[eE][-+]?[0-9]+)?';
const listOf = (item: string) => `(?:${item}(?:,${item})*| *)`;
const flat = String.raw`\[${listOf(' *(?:0|"") *')}]|\{${listOf(' *"" *: *(?:0|"") *')}}`;

const plainString = String.raw`"(?:[^"\\\u0001-\u001f]|\\["\\/nrt])*"`;
const plainValue = `${plainString}|true|false|null|-?(?:0|[1-9][0-9]*)(?:[.][0-9]+)?`;
const plainObject = (value: string) => String.raw`\{${listOf(` *${plainString} *: *(?:${value}) *`)}}`;

/** Most JSON text is an object of two levels at most, with no odd escape, which one pattern can vouch for. */
const shallow = `^${plainObject(`${plainValue}|${plainObject(plainValue)}`)}$`;

// A recursive query would need no limit, but it rules out a parallel plan and brings on JIT, for jsonb columns too.
const depth = 8;

/**
 * Whether a text may be JSON: Postgres 15 can only raise, and no pattern can count brackets. So each string is
 * emptied, each other scalar becomes a 0, and so do the innermost objects and arrays, level by level. A text
 * with levels still to go is left to the cast.
 */
function mayBeJson(text: Sql): Sql {
  const replaced = (value: Sql, pattern: Sql, by: string) =>
    sql`regexp_replace(${value}, ${pattern}, ${syntax.string(by)}, 'g')`;
  const emptied = replaced(text, named('json_string', standardPattern(string)), '""');
  const scalars = replaced(emptied, named('json_scalar', standardPattern(scalar)), '0');
  const tokens = named('tokens', sql`translate(${scalars}, e'\\t\\r\\n', '   ')`);
  const innermost = named('innermost', standardPattern(flat));
  const rest = Array.from({ length: depth }).reduce<Sql>((value) => replaced(value, innermost, '0'), tokens);
  return sql`${rest} ~ ${standardPattern(`^ *0 *$|${flat}`)}`;
}

const [high, low] = ['[dD][89abAB]', '[dD][c-fC-F]'];

/** The first group passes over an escaped backslash and a whole surrogate pair. The second gets one more backslash. */
const toJsonb = macro(
  'to_jsonb',
  ['text'],
  'JSON text as jsonb. An escape for what no text can hold, a zero or half a surrogate pair, stays as it is written.',
  (text) => {
    const escapes = String.raw`(\\\\|\\u${high}..\\u${low})|(\\)(u0000|u${high}|u${low})`;
    return sql`cast(regexp_replace(${text}, ${named('escapes', standardPattern(escapes))}, '\\1\\2\\2\\3', 'g') as jsonb)`;
  },
);

/** to_json takes a composite and json alike. JSON kept as text comes out as one string, and is parsed then. */
export const asJson = macro(
  'as_json',
  ['value'],
  'A composite, JSON or JSON text as jsonb. Null for other text.',
  (value) => {
    const isSafe = sql`pg_typeof(${value}) in ('jsonb', 'text', 'varchar')`;
    const json = named(
      'json',
      caseOf([[isSafe, sql`to_jsonb(${value})`]], toJsonb(sql`cast(to_json(${value}) as text)`)),
    );
    const text = sql`${json} #>> '{}'`;
    const bare = syntax.asText(value);
    const isPlainText = sql`pg_typeof(${value}) in ('text', 'varchar') and ${bare} ~ ${named('shallow', standardPattern(shallow))}`;
    return caseOf([
      [isPlainText, sql`cast(${bare} as jsonb)`],
      [sql`jsonb_typeof(${json}) <> 'string'`, json],
      [mayBeJson(text), toJsonb(text)],
    ]);
  },
);

export const field = (column: Sql, path: readonly string[]): Sql =>
  sql`jsonb_extract_path_text(${asJson(column)}, ${path.map(syntax.string)})`;
