import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import picomatch from 'picomatch';
import { globSync } from 'tinyglobby';
import { readText } from '../base/files.js';
import type { Manifest } from './manifest.js';
import { type Project, shownPath } from './project.js';

/** The SQL files among the project's models that the manifest does not know. */
export function unlistedModels(manifest: Manifest, project: Project): string[] {
  const known = new Set([...[...manifest.nodes.values()].map(({ path }) => path), ...manifest.disabledPaths]);
  const ignored = ignoreGlobs(project);
  const folder = shownPath(project, project.modelPath);
  return globSync('**/*.sql', { cwd: join(project.dir, project.modelPath) })
    .map((file) => posix.join(folder, file))
    .filter((file) => !known.has(file) && !picomatch.isMatch(file, ignored))
    .sort();
}

/** .dbtignore has git's syntax. A file that `!` lets back in stays unmentioned, which costs only a warning. */
function ignoreGlobs({ dir }: Project): string[] {
  const path = join(dir, '.dbtignore');
  return (existsSync(path) ? readText(path, '.dbtignore') : '')
    .split('\n')
    .map((line) => line.trim().replace(/\/$/, ''))
    .filter((line) => /^[^#!]/.test(line))
    .map((line) => (line.includes('/') ? line.replace(/^\//, '') : `**/${line}`))
    .flatMap((glob) => [glob, `${glob}/**`]);
}
