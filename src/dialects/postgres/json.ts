import { caseOf, indent } from '../layout.js';
import { syntax } from './syntax.js';

const string = String.raw`"(?:[^"\\\u0001-\u001f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"`;
const scalar = '(?:""|true|false|null|-?(?:0|[1-9][0-9]*)(?:[.][0-9]+)?(?:[eE][-+]?[0-9]+)?)';
const listOf = (item: string) => `(?:${item}(?:,${item})*| *)`;
const flat = String.raw`\[${listOf(` *${scalar} *`)}]|\{${listOf(` *"" *: *${scalar} *`)}}`;

/**
 * Whether a text is a JSON object or array (or a bare 0). Postgres 15 can only raise, and no pattern can count brackets. So the
 * strings are emptied, and the innermost objects and arrays are replaced by a 0 until nothing changes.
 */
function isDocument(text: string): string {
  const check = String.raw`with recursive erawise_json (rest) as (
    select translate(regexp_replace(${text}, '${string}', '""', 'g'), e'\t\r\n', '   ')
    union
    select regexp_replace(rest, '${flat}', ' 0 ', 'g') from erawise_json
)
select 1 from erawise_json where rest ~ '^ *0 *$'`;
  return `exists (\n${indent(check)}\n)`;
}

/** to_jsonb takes a composite, json and jsonb alike. JSON kept as text comes out as one string, and is parsed then. */
export function field(column: string, path: readonly string[]): string {
  const json = `to_jsonb(${column})`;
  const text = `${json} #>> '{}'`;
  const document = caseOf([
    [`jsonb_typeof(${json}) <> 'string'`, json],
    [isDocument(text), `cast(${text} as jsonb)`],
  ]);
  return `jsonb_extract_path_text(${document}, ${path.map(syntax.string).join(', ')})`;
}
