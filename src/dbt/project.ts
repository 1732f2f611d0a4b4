import { existsSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { parse } from 'yaml';
import * as z from 'zod';
import { requireMerged } from '../base/conflicts.js';
import { readText } from '../base/files.js';
import { InputError, messageOf } from '../base/problem.js';
import { yamlLimits } from '../yaml/file.js';
import { pastedHelp } from '../yaml/typos.js';
import { dbtVariable, loadDotEnv } from './environment.js';
import { renderConfigValue } from './jinja.js';
import { readSettings, type Settings, settingsFiles } from './settings.js';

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

export const projectFile = 'dbt_project.yml';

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
  const given = projectDir ?? dbtVariable('PROJECT_DIR');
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
  if ([projectFile, ...settingsFiles, 'eras'].some((name) => existsSync(join(dir, name)))) return dir;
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
  loadDotEnv(dir, settings);
  const yaml = readProjectYaml(dir);
  const help = 'erawise knows env_var here, but not target. Give the path under "paths" in erawise.yml.';
  const render = (value: string) => renderConfigValue(value, { file: projectFile }, help);
  const folder = (value: string) => render(value).replaceAll('\\', '/');
  const targetPath = () => dbtVariable('TARGET_PATH') ?? folder(yaml['target-path'] ?? 'target');
  return {
    ...workspace,
    name: render(yaml.name),
    profile: yaml.profile ?? undefined,
    modelPath: settings.paths.models ?? folder(yaml['model-paths']?.[0] ?? 'models'),
    macroPath: settings.paths.macros ?? folder(yaml['macro-paths']?.[0] ?? 'macros'),
    manifestPath: resolve(dir, settings.paths.manifest ?? join(targetPath(), 'manifest.json')),
  };
}

/** The top-level entries that erawise does not read, each down to the next key. */
const otherEntries = new RegExp(
  String.raw`^(?!(?:${Object.keys(projectYaml.shape).join('|')}) *:)[\w-]+ *:.*(?:\r?\n(?![\w-]+ *:).*)*`,
  'gm',
);

export const projectYamlOptions = {
  version: '1.1',
  uniqueKeys: false,
  logLevel: 'error',
  maxAliasCount: yamlLimits.expansions,
} as const;

function readProjectYaml(dir: string): z.output<typeof projectYaml> {
  const text = readText(join(dir, projectFile), projectFile);
  requireMerged(projectFile, text);
  // dbt's parser forgives more than ours, such as a hook or a list whose later lines are not indented, so the
  // other entries are blanked, unless an alias may need them. It also lets a repeated key win.
  const own = text.replaceAll(otherEntries, (entry) => entry.replaceAll(/.+/g, ''));
  try {
    return projectYaml.parse(parse(/^[^#\n]*[\s[,]\*\w/m.test(own) ? text : own, projectYamlOptions) ?? {});
  } catch (cause) {
    const reason =
      cause instanceof z.ZodError
        ? cause.issues.map(({ path, message }) => `${z.core.toDotPath(path)}: ${message}`).join('; ')
        : messageOf(cause);
    const message = `Cannot read the project: ${reason}`;
    const help = pastedHelp(own) ?? 'Repair it until "dbt parse" passes.';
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
