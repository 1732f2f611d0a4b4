// Which models dbt_project.yml holds to their declared columns and types, by dbt's `contract: {enforced: true}`.
import { join, posix } from 'node:path';
import { parseDocument } from 'yaml';
import { isRecord } from '../base/collections.js';
import { readText } from '../base/files.js';
import { type Project, projectFile, projectYamlOptions } from './project.js';

const under = (node: unknown, key: string): unknown => (isRecord(node) ? node[key] : undefined);

/** What one level of config says. Undefined if it is silent, and false if only dbt can render it. */
export function enforcedBy(config: unknown): boolean | undefined {
  const enforced = under(under(config, '+contract') ?? under(config, 'contract'), 'enforced');
  return enforced === undefined ? undefined : enforced === true;
}

/** dbt forgives what our parser faults, as in a hook. What is missed here, dbt itself reports when it builds. */
function leniently(text: string): unknown {
  try {
    return parseDocument(text, projectYamlOptions).toJS(projectYamlOptions);
  } catch {
    return undefined;
  }
}

/** For the models of one folder, by name. The deepest level that speaks decides. */
export function enforcedInFolder(project: Project, folder: string): (model: string) => boolean {
  const yaml = leniently(readText(join(project.dir, projectFile)));
  const roots = [under(yaml, 'model-paths') ?? 'models', project.modelPath].flat();
  const inside = roots
    .map((root) => posix.relative(typeof root === 'string' ? root : '', folder))
    .find((path) => !path.startsWith('..'));
  return (model) => {
    const levels = [under(yaml, 'models')];
    for (const step of [project.name, ...(inside?.split('/') ?? []), model])
      levels.push(under(levels.at(-1), step));
    return levels.map(enforcedBy).findLast((enforced) => enforced !== undefined) ?? false;
  };
}
