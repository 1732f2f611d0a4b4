import { join } from 'node:path';
import { InputError, type Problem } from '../base/problem.js';
import { contractWarnings } from '../contract/grid/warnings.js';
import { readCatalog } from '../dbt/catalog.js';
import { contractsFolder, loadContracts } from '../dbt/contracts.js';
import { enforcedInFolder } from '../dbt/enforced-contracts.js';
import { projectManifest } from '../dbt/manifest.js';
import { type Project, shownPath } from '../dbt/project.js';
import { dialectFor } from '../dialects/registry.js';
import { absentNames, nameCollisions } from './against-project.js';
import { type Change, changesFor, conflictsUnder, ownFiles } from './disk.js';
import { type Generated, generateFiles } from './files.js';
import { choosePlatform, type PlatformChoice } from './platform.js';

export interface Plan {
  readonly folders: readonly string[];
  readonly changes: readonly Change[];
  readonly warnings: readonly Problem[];
  readonly contracts: number;
  readonly tests: number;
}

/** What `generate` would change in a project. It writes nothing. */
export function planGeneration(project: Project, options: PlatformChoice = {}): Plan {
  const { dir, settings } = project;
  const grids = loadContracts(project);
  const manifest = projectManifest(project);
  const folderIn = (path: string) => shownPath(project, join(path, 'erawise'));
  const [modelFolder, macroFolder] = [folderIn(project.modelPath), folderIn(project.macroPath)];
  const folders = [modelFolder, macroFolder];
  const own = ownFiles(dir, folders);
  if (grids.length === 0) {
    const message = `There is no contract in ${shownPath(project, contractsFolder(project))}.`;
    const warning = { code: 'no-contracts', message, help: 'Write one, or draft it with "erawise init".' };
    return { folders, changes: changesFor(dir, [], own), warnings: [warning], contracts: 0, tests: 0 };
  }

  const chosen = choosePlatform(project, options, manifest, [...own.values()].find(Boolean));
  const { platform } = chosen;
  const dialect = dialectFor(platform.adapter, settings.dialect);
  const isEnforced = enforcedInFolder(project, modelFolder);
  let generated: Generated;
  try {
    generated = generateFiles(grids, {
      ...settings,
      dialect,
      platform,
      modelFolder,
      macroFolder,
      isEnforced,
    });
  } catch (cause) {
    if (!(cause instanceof InputError)) throw cause;
    // A slip in a contract, or the wrong adapter, may be why.
    throw new InputError([...cause.problems, ...grids.flatMap(({ doubts }) => doubts), ...chosen.warnings], {
      cause,
    });
  }
  const { files, nodes } = generated;
  const collisions = nameCollisions(project, nodes, manifest, modelFolder);
  if (collisions.length > 0) throw new InputError(collisions);

  const catalog = manifest && readCatalog(project.manifestPath);
  const warnings = grids.flatMap((grid) => [
    ...contractWarnings(grid, new Date()),
    ...(catalog ? absentNames(grid, dialect, manifest, catalog) : []),
  ]);
  const tests = nodes.filter(({ kind }) => kind === 'test').length;
  const changes = changesFor(dir, files, own);
  return {
    folders,
    changes,
    warnings: [...chosen.warnings, ...warnings, ...generated.warnings, ...conflictsUnder(dir, changes)],
    contracts: grids.length,
    tests,
  };
}
