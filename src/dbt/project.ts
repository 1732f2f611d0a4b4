import { existsSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { parse } from 'yaml';
import { z } from 'zod';
import { readText } from '../diagnostics/files.js';
import { InputError, messageOf } from '../diagnostics/problem.js';
import { renderConfigValue } from './jinja.js';
import { readSettings, type Settings, settingsFile } from './settings.js';

/** A folder of contracts and settings. It need not be a dbt project: a producer's repository is not. */
export interface Workspace {
  /** Absolute. */
  readonly dir: string;
  readonly settings: Settings;
}

export interface Project extends Workspace {
  readonly name: string;
  /** Not yet rendered: it may hold Jinja that only commands which reach the warehouse need. */
  readonly profile?: string;
  /** The first model path and the first macro path, relative to `dir`. */
  readonly modelPath: string;
  readonly macroPath: string;
  /** Absolute. The file may not exist. */
  readonly manifestPath: string;
}

const projectFile = 'dbt_project.yml';

const paths = z.array(z.string()).nullish();
const projectYaml = z.object({
  name: z.string(),
  profile: z.string().nullish(),
  'model-paths': paths,
  'macro-paths': paths,
  'target-path': z.string().nullish(),
});

/** `--project-dir`, else dbt's variable for it, else the nearest folder upwards that is a project. */
export function openWorkspace(projectDir?: string): Workspace {
  const given = projectDir ?? (process.env.DBT_PROJECT_DIR || undefined);
  const dir = given === undefined ? (nearestProject(process.cwd()) ?? process.cwd()) : resolve(given);
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError({
      code: 'no-folder',
      message: `There is no folder ${dir}.`,
      help: 'Check --project-dir.',
    });
  }
  return { dir, settings: readSettings(dir) };
}

function nearestProject(dir: string): string | undefined {
  if ([projectFile, settingsFile, 'eras'].some((name) => existsSync(join(dir, name)))) return dir;
  return dirname(dir) === dir ? undefined : nearestProject(dirname(dir));
}

export const isProject = ({ dir }: Workspace): boolean => existsSync(join(dir, projectFile));

export function openProject(projectDir?: string): Project {
  const workspace = openWorkspace(projectDir);
  const { dir, settings } = workspace;
  if (!isProject(workspace)) {
    throw new InputError({
      code: 'no-dbt-project',
      message: `${dir} is not a dbt project: it has no ${projectFile}.`,
      help: 'Run erawise in the project, or name it with --project-dir.',
    });
  }
  const yaml = readProjectYaml(dir);
  const render = (value: string) => renderConfigValue(value, { file: projectFile });
  const targetPath = () => process.env.DBT_TARGET_PATH || render(yaml['target-path'] ?? 'target');
  return {
    ...workspace,
    name: render(yaml.name),
    profile: yaml.profile ?? undefined,
    modelPath: settings.paths.models ?? render(yaml['model-paths']?.[0] ?? 'models'),
    macroPath: settings.paths.macros ?? render(yaml['macro-paths']?.[0] ?? 'macros'),
    manifestPath: resolve(dir, settings.paths.manifest ?? join(targetPath(), 'manifest.json')),
  };
}

function readProjectYaml(dir: string): z.output<typeof projectYaml> {
  const text = readText(join(dir, projectFile), projectFile);
  try {
    // dbt lets a repeated key win.
    return projectYaml.parse(parse(text, { version: '1.1', uniqueKeys: false, logLevel: 'error' }));
  } catch (cause) {
    const reason = cause instanceof z.ZodError ? z.prettifyError(cause) : messageOf(cause);
    const message = `Cannot read the project: ${reason}`;
    const help = 'Repair it until "dbt parse" passes.';
    throw new InputError({ code: 'bad-project', at: { file: projectFile }, message, help }, { cause });
  }
}

/** A path as messages show it: relative to the workspace, with forward slashes, where it lies inside. */
export function shownPath({ dir }: Pick<Workspace, 'dir'>, path: string): string {
  const inside = relative(dir, resolve(dir, path));
  return inside.startsWith(`..${sep}`) || isAbsolute(inside)
    ? resolve(dir, path)
    : inside.replaceAll(sep, '/');
}
