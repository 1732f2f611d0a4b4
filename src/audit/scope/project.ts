// The project's models as they are now, whatever dbt last left in its target folder.
import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import * as z from 'zod';
import { memo } from '../../base/collections.js';
import { InputError, type Problem } from '../../base/problem.js';
import { readArtifact } from '../../dbt/manifest-file.js';
import type { Manifest, ManifestNode } from '../../dbt/manifest.js';
import { type Project, shownPath } from '../../dbt/project.js';
import { manifestOf } from '../../warehouse/relations.js';
import type { Session } from '../../warehouse/session.js';

export interface ParsedProject {
  readonly manifest: Manifest;
  /** By unique id: what the last run compiled of models that have not changed since. */
  readonly compiled: ReadonlyMap<string, string>;
  /** The unique ids of the nodes that dbt cannot compile without querying the warehouse. */
  readonly querying: () => ReadonlySet<string>;
  readonly warnings: readonly Problem[];
}

function hasChanged(project: Project, { nodes, projectName }: Manifest): boolean {
  const { dir, manifestPath, settings } = project;
  const written = statSync(manifestPath).mtimeMs;
  const others = [shownPath(project, dirname(manifestPath)), settings.paths.contracts, '**/node_modules'];
  const ignore = ['erawise.y*ml', '**/site-packages/**', ...others.map((folder) => `${folder}/**`)];
  return (
    [...nodes.values()].some((node) => node.package === projectName && !existsSync(join(dir, node.path))) ||
    globSync('**/*.{sql,py,yml,yaml,csv}', { cwd: dir, ignore, followSymbolicLinks: false }).some(
      (file) => statSync(join(dir, file)).mtimeMs > written,
    )
  );
}

const jinjaEntry = z.object({
  macro_sql: z.string().catch(''),
  raw_code: z.string().catch(''),
  depends_on: z.object({ macros: z.array(z.string()) }).catch({ macros: [] }),
});

const query = /\b(run_query|statement|adapter\s*\.\s*(?!dispatch|quote|get_relation\b|type\b)\w+)\s*\(/;

function queryingNodes(path: string): Set<string> {
  const entries = new Map<string, z.output<typeof jinjaEntry> | undefined>();
  const read = (id: string, entry: unknown) => entries.set(id, jinjaEntry.safeParse(entry).data);
  readArtifact({ kind: 'manifest', path, shown: path }, { nodes: read, macros: read });
  const isQuerying = memo((id: string) =>
    query.test(`${entries.get(id)?.macro_sql}${entries.get(id)?.raw_code}`),
  );
  const callsOne = (id: string) => {
    const called = new Set([id]);
    for (const caller of called)
      for (const macro of entries.get(caller)?.depends_on.macros ?? []) called.add(macro);
    return [...called].some(isQuerying);
  };
  return new Set([...entries.keys()].filter((id) => !id.startsWith('macro.') && callsOne(id)));
}

/** The manifest on disk where it is still true, and otherwise one that dbt parses into a scratch folder. */
export async function parsedProject(session: Session): Promise<ParsedProject> {
  const { project } = session;
  const stored = session.stored();
  const asStored = stored && {
    manifest: stored,
    compiled: new Map<string, string>(),
    querying: () => queryingNodes(project.manifestPath),
    warnings: [],
  };
  if (asStored && !hasChanged(project, stored)) return asStored;
  try {
    return await session.dbt(['parse'], (run) => {
      const manifest = manifestOf(run);
      const querying = queryingNodes(join(run.targetPath, 'manifest.json'));
      const compiled = [...(stored?.nodes.values() ?? [])].flatMap(({ id, rawCode, compiledCode }) =>
        compiledCode && querying.has(id) && manifest.nodes.get(id)?.rawCode === rawCode
          ? [[id, compiledCode] as const]
          : [],
      );
      return { manifest, compiled: new Map(compiled), querying: () => querying, warnings: [] };
    });
  } catch (error) {
    if (!(error instanceof InputError) || !asStored) throw error;
    const message = `The project has changed since its manifest was written, and that manifest was used. ${error.message}`;
    const warnings = [{ code: 'stale-manifest', message, help: error.problems[0]?.help }];
    return { ...asStored, warnings };
  }
}

/**
 * Compiles these models into a scratch folder. Jinja can run any SQL, so dbt is told to give it no connection, and the
 * models that would ask for one are left as they are. No hook is selected.
 */
export async function withCompiled(
  session: Session,
  parsed: ParsedProject,
  models: readonly ManifestNode[],
): Promise<ParsedProject> {
  if (models.length === 0) return parsed;
  const querying = new Set(parsed.querying());
  // An ephemeral model is compiled with each model that reads it.
  for (const id of querying)
    if (parsed.manifest.nodes.get(id)?.materialized === 'ephemeral')
      for (const child of parsed.manifest.children.get(id) ?? []) querying.add(child.id);
  const names = models.filter(({ id }) => !querying.has(id)).map(({ name }) => `${name},resource_type:model`);
  if (names.length === 0) return parsed;
  session.progress('Compiling the models that call macros');
  try {
    const args = ['compile', '--no-introspect', '--indirect-selection', 'empty', '--select', ...names];
    const { nodes } = await session.dbt(args, manifestOf);
    const compiled = [...nodes.values()].flatMap(({ id, compiledCode }) =>
      compiledCode ? [[id, compiledCode] as const] : [],
    );
    return { ...parsed, compiled: new Map([...parsed.compiled, ...compiled]) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const message = `The SQL inside macros was not seen. ${error.message}`;
    const warning = { code: 'not-compiled', message, help: 'Run "dbt compile", and audit again.' };
    return { ...parsed, warnings: [...parsed.warnings, warning] };
  }
}
