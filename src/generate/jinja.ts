// dbt renders every generated file as Jinja. These keep a user's text from being taken for it, or changed by it.
import type { RelationName } from '../contract/values/relation-name.js';
import { joined, newline, sequence, type Sql, verbatim } from '../sql/fragment.js';
import { ifGiven, jinja, jinjaTag, macro } from '../sql/macros.js';

const byCode = (char: string) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;

const escapes: Partial<Record<string, string>> = { '\\': '\\\\', '"': '\\"', "'": "\\'", '\n': '\\n' };

const specialInString = { '"': /[\\"{}\p{Cc}]/gu, "'": /[\\'{}\p{Cc}]/gu };

/** For inside a Jinja string. It holds no bracket that dbt's search for blocks could take for its own. dbt 2 has no \x. */
export function escapeInString(text: string, quote: '"' | "'"): string {
  const special = specialInString[quote];
  return text.search(special) < 0 ? text : text.replaceAll(special, (char) => escapes[char] ?? byCode(char));
}

export const jinjaString = (text: string): string => `'${escapeInString(text, "'")}'`;

/** A text that renders as itself, whatever follows it. Jinja, and git too, would take a carriage return for a line end. */
export const escapeJinja = (text: string): string =>
  !/[{\r]/.test(text)
    ? text
    : text.replaceAll(/\{(?=[{%#\r]|$)|\r/g, (char) =>
        char === '{' ? "{{ '{' }}" : `{{ '${byCode(char)}' }}`,
      );

const withPseudoColumns = macro(
  'with_pseudo_columns',
  ['relation', 'columns'],
  'With --empty or --sample dbt wraps a relation in subqueries, whose * would hide these columns. The innermost gets them.',
  () =>
    sequence([
      jinjaTag("set wider = 'select *, ' ~ columns ~ ' from '"),
      newline,
      jinja("relation | string | replace('select * from ', wider) | replace(wider ~ '(', 'select * from (')"),
    ]),
);

export const relationCall = (name: RelationName, pseudoColumns: readonly string[] = []): Sql =>
  pseudoColumns.length > 0
    ? withPseudoColumns(refOrSource(name), verbatim(pseudoColumns.join(', ')))
    : refOrSource(name);

/** The same query on each relation, as a loop. */
export function unionLoop(relations: readonly Sql[], query: (relation: Sql) => Sql): Sql | undefined {
  const calls = relations.flatMap((relation) => ifGiven(relation) ?? []);
  if (calls.length < relations.length) return undefined;
  const lines = [
    jinjaTag(`for relation in [${calls.map((call) => `\n        ${call},`).join('')}\n    ]`),
    query(jinja('relation')),
    jinjaTag('if not loop.last'),
    verbatim('union all'),
    jinjaTag('endif'),
    jinjaTag('endfor'),
  ];
  return joined(lines, newline);
}

function refOrSource(name: RelationName): Sql {
  if (name.kind === 'source') return jinja(`source(${jinjaString(name.source)}, ${jinjaString(name.table)})`);
  const names = [name.package ?? [], name.name].flat().map(jinjaString);
  return jinja(
    `ref(${[...names, ...(name.version === undefined ? [] : [`v=${jinjaString(name.version)}`])].join(', ')})`,
  );
}
