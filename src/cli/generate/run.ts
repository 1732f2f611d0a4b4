import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { counted } from '../../base/words.js';
import { keepEditorSchema } from '../../dbt/editor-schema.js';
import { openProject } from '../../dbt/project.js';
import { applyChanges, type Change, currentText } from '../../generate/disk.js';
import { planGeneration } from '../../generate/plan.js';
import type { PlatformChoice } from '../../generate/platform.js';
import type { ProjectFlags } from '../options.js';
import { exitWithFindings, print, printJson, warn } from '../output.js';

export interface GenerateFlags extends ProjectFlags, PlatformChoice {
  readonly check?: boolean;
  readonly format: 'text' | 'json';
}

export function runGenerate(flags: GenerateFlags): void {
  const project = openProject(flags.projectDir);
  const { changes, folders, warnings, contracts, tests, keep } = planGeneration(project, flags);
  warn(warnings);
  const stale = flags.check === true && changes.length > 0;
  if (stale) exitWithFindings();
  if (!flags.check) {
    applyChanges(project.dir, changes, folders);
    keepEditorSchema(project);
    keep?.();
  }

  if (flags.format === 'json') {
    const files = changes.map(({ path, kind }) => ({ file: path, change: kind }));
    printJson({
      stale,
      contracts,
      tests,
      files,
      warnings: warnings.map(({ at, ...rest }) => ({ ...rest, ...at })),
    });
    return;
  }
  for (const change of changes)
    print(stale ? patch(project.dir, change) : `${change.kind.padEnd(7)} ${change.path}`);
  const state =
    changes.length === 0
      ? 'The files are up to date.'
      : `${counted(changes.length, 'file')} brought up to date.`;
  print(
    stale
      ? `${counted(changes.length, 'file is', 'files are')} stale. Run "erawise generate" and commit the result.`
      : `${counted(contracts, 'contract')}, ${counted(tests, 'test')}. ${state}`,
  );
}

function patch(dir: string, { path, kind, content }: Change): string {
  const before = kind === 'added' ? '' : currentText(dir, path);
  const [from, to] = [kind === 'added' ? '/dev/null' : `a/${path}`, content ? `b/${path}` : '/dev/null'];
  const options = { headerOptions: FILE_HEADERS_ONLY, maxEditLength: 2_000 };
  return (
    createTwoFilesPatch(from, to, before, content?.toString() ?? '', undefined, undefined, options) ??
    `${kind}: ${path} (too many lines to show)`
  );
}
