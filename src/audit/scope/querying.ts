// To compile a model is to run its Jinja, and Jinja can run any SQL. These are the models that audit must not compile.
import * as z from 'zod';
import { groupBy } from '../../base/collections.js';
import { readArtifact } from '../../dbt/manifest-file.js';

const text = z.string().catch('');
const meta = z.looseObject({}).catch({});

const entry = z.object({
  name: text,
  macro_sql: text,
  raw_code: text,
  meta,
  source_meta: meta,
  config: z.object({ materialized: text }).catch({ materialized: '' }),
  depends_on: z.object({ nodes: z.array(z.string()) }).catch({ nodes: [] }),
});

/** A query, any method of the adapter but those that ask the catalog, or a macro that is looked up by a computed name. */
const query =
  /\b(run_query|statement)\b\s*[^\w\s]|\badapter\s*\.\s*(?!(dispatch|quote|type|get_relation|get_columns_in_relation)\b)\w+\s*\(|\bcontext\s*[[.]/;

/** dbt's own ways to ask the catalog. */
const catalogMacro =
  /(^|__)(get_columns_in_relation|get_empty_subquery_sql|load_(cached_)?relation|is_incremental)$/;

const jinjaIn = (code: string): string =>
  (code.replaceAll(/\{#.*?#\}/gs, '').match(/\{\{.*?\}\}|\{%.*?%\}/gs) ?? []).join(' ');

/** By unique id. dbt's own list of the macros that a model calls lacks those under `if execute`, so the text is read. */
export function queryingNodes(path: string): Set<string> {
  const entries = new Map<string, z.output<typeof entry>>();
  const read = (id: string, value: unknown) => entries.set(id, entry.parse(value));
  readArtifact({ kind: 'manifest', path, shown: path }, { nodes: read, sources: read, macros: read });
  const found = new Set<string>();
  const calls = [...entries].flatMap(([id, { name, macro_sql, raw_code, depends_on, ...more }]) => {
    if (/^macro\.dbt[._]/.test(id) && catalogMacro.test(name)) return [];
    const code = jinjaIn(macro_sql + raw_code);
    // dbt-duckdb loads a source that has a plugin as soon as it is named.
    if (query.test(code) || 'plugin' in { ...more.meta, ...more.source_meta }) found.add(id);
    const inlined = depends_on.nodes.filter(
      (parent) => parent.startsWith('source.') || entries.get(parent)?.config.materialized === 'ephemeral',
    );
    const named = code.match(/\w+(?=\s*\()/g) ?? [];
    const dispatched = [...code.matchAll(/dispatch\([^'"]*['"](\w+)/g)].map(([, called = '']) => called);
    return [...new Set([...named, ...dispatched, ...inlined])].map((callee) => ({ id, callee }));
  });
  const callers = new Map(groupBy(calls, ({ callee }) => callee).map((all) => [all[0].callee, all]));
  for (const id of found) {
    const name = id.startsWith('macro.') ? (entries.get(id)?.name ?? '') : id;
    // `duckdb__x` is what a call of `x` runs.
    for (const callee of [name, name.replace(/^\w+?__/, '')])
      for (const caller of callers.get(callee) ?? []) found.add(caller.id);
  }
  return found;
}
