// The project's models as they are now, whatever dbt last left in its target folder.
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { InputError, type Problem } from '../../base/problem.js';
import type { Manifest, ManifestNode } from '../../dbt/manifest.js';
import { type Project, shownPath } from '../../dbt/project.js';
import { manifestOf } from '../../warehouse/relations.js';
import type { Session } from '../../warehouse/session.js';
import { queryingNodes } from './querying.js';

export interface ParsedProject {
  readonly manifest: Manifest;
  /** By unique id: what the last run compiled of models that have not changed since. */
  readonly compiled: ReadonlyMap<string, string>;
  /** The unique ids of the nodes whose Jinja may run a query. */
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

/** dbt stops at the first model that fails. */
const mostTries = 3;

/** Compiles these models into a scratch folder, but for those whose Jinja may run a query. No hook is selected. */
export async function withCompiled(
  session: Session,
  parsed: ParsedProject,
  models: readonly ManifestNode[],
): Promise<ParsedProject> {
  const querying = models.length > 0 ? parsed.querying() : undefined;
  const warnings = [...parsed.warnings];
  let safe = models.filter(({ id }) => !querying?.has(id));
  session.progress('Compiling the models that call macros');
  for (let tries = 0; safe.length > 0 && tries < mostTries; tries++) {
    // A name alone would select a folder of that name too.
    const selectors = safe.map(({ name, path }) => `${name},file:${basename(path)},resource_type:model`);
    try {
      const args = ['compile', '--indirect-selection', 'empty', '--select', ...selectors];
      const { nodes } = await session.dbt(args, manifestOf);
      const compiled = [...nodes.values()].flatMap(({ id, compiledCode }) =>
        compiledCode ? [[id, compiledCode] as const] : [],
      );
      return { ...parsed, warnings, compiled: new Map([...parsed.compiled, ...compiled]) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      warnings.push({
        code: 'not-compiled',
        message: error.message,
        help: 'Until it compiles, the SQL of its macros is not seen.',
      });
      const others = safe.filter(({ path }) => !error.message.includes(path));
      safe = others.length < safe.length ? others : [];
    }
  }
  return { ...parsed, warnings };
}
