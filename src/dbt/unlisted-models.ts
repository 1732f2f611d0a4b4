import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import type { Manifest } from './manifest.js';
import { type Project, shownPath } from './project.js';

/** The SQL files among the project's models that the manifest does not know. */
export function unlistedModels(manifest: Manifest, project: Project): string[] {
  const known = new Set([...[...manifest.nodes.values()].map(({ path }) => path), ...manifest.disabledPaths]);
  return globSync('**/*.sql', { cwd: join(project.dir, project.modelPath) })
    .map((file) => shownPath(project, join(project.modelPath, file)))
    .filter((file) => !known.has(file))
    .sort();
}
