import type * as MiniJinja from 'minijinja-js';
import { createRequire } from 'node:module';
import { sumOf } from '../base/collections.js';
import type { Sql } from '../sql/fragment.js';
import { JinjaWriter, printed } from './jinja-writer.js';

/** What dbt puts in place of a relation has about this length. */
const relation = 'database.schema.source';
const standIns = ['source(name, table)', 'ref(first, second=none, v=none)'].map(
  (call) => `{% macro ${call} %}${relation}{% endmacro %}`,
);

/** The length of a query with its macros expanded, but with no indents. Infinity where only Jinja can tell. */
export function bareLength({ node }: Sql): number {
  if (node.kind === 'leaf') return node.text.length;
  if (node.kind === 'sequence') return sumOf(node.parts, bareLength);
  if (node.kind === 'call') return bareLength(node.macro.body(...node.args));
  if (node.kind === 'jinja') return relation.length;
  if (node.kind === 'tag') return Infinity;
  return node.kind === 'break' ? 1 : bareLength(node.body);
}

/** A query that calls only relations and shared macros, as dbt would compile it. */
export function compiledText(query: Sql): string {
  const writer = new JinjaWriter();
  const template = printed(writer.template(query));
  const macros = [...standIns, ...writer.macrosIn('conversions'), ...writer.macrosIn('checks')];
  // Few contracts need the WASM module, so it loads on first use.
  const { Environment } = createRequire(import.meta.url)('minijinja-js') as typeof MiniJinja;
  const jinja = new Environment();
  try {
    return jinja.renderStr(macros.join('') + template, {});
  } finally {
    jinja.free();
  }
}
