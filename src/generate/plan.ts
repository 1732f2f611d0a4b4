import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { InputError, type Problem } from '../base/problem.js';
import type { Grid } from '../contract/grid/grid.js';
import { contractWarnings } from '../contract/grid/warnings.js';
import { readCatalog } from '../dbt/catalog.js';
import { contractsFolder, loadContracts } from '../dbt/contracts.js';
import { enforcedInFolder } from '../dbt/enforced-contracts.js';
import { projectManifest } from '../dbt/manifest.js';
import { type Project, shownPath } from '../dbt/project.js';
import { dialectFor } from '../dialects/registry.js';
import { absentNames, mayBeAbsent, nameCollisions, relationsOf } from './against-project.js';
import { cachedOutcome, inputKey, keepOutcome, type Outcome } from './cache.js';
import { type Change, changesFor, conflictsUnder, ownFiles } from './disk.js';
import { type GeneratedFile, generateFiles, type Layout } from './files.js';
import { choosePlatform, type PlatformChoice } from './platform.js';

export interface Plan {
  readonly folders: readonly string[];
  readonly changes: readonly Change[];
  readonly warnings: readonly Problem[];
  readonly contracts: number;
  readonly tests: number;
  /** Writes the cache. Call it once the changes are made. */
  readonly keep?: () => void;
}

/** What `generate` would change in a project. It writes nothing. */
export function planGeneration(project: Project, options: PlatformChoice = {}): Plan {
  const { dir, settings } = project;
  const folderIn = (path: string) => shownPath(project, join(path, 'erawise'));
  const [modelFolder, macroFolder] = [folderIn(project.modelPath), folderIn(project.macroPath)];
  const folders = [modelFolder, macroFolder];
  const own = ownFiles(dir, folders);
  const today = new Date();
  const key = inputKey(project, today);
  const cached = key === undefined ? undefined : cachedOutcome(project, key, [...own.keys()]);
  let loaded = cached ? undefined : loadContracts(project);
  const grids = () => (loaded ??= loadContracts(project));
  const manifest = projectManifest(project);
  if (loaded?.length === 0) {
    const message = `There is no contract in ${shownPath(project, contractsFolder(project))}.`;
    const warning = { code: 'no-contracts', message, help: 'Write one, or draft it with "erawise init".' };
    return { folders, changes: changesFor(dir, [], own), warnings: [warning], contracts: 0, tests: 0 };
  }

  const chosen = choosePlatform(project, options, manifest, [...own.values()].find(Boolean));
  const { platform } = chosen;
  const dialect = dialectFor(platform.adapter, settings.dialect);
  const isEnforced = enforcedInFolder(project, modelFolder);
  const layout = { ...settings, dialect, platform, modelFolder, macroFolder, isEnforced };
  const { files, outcome } =
    cached && isDeepStrictEqual(cached.platform, platform)
      ? { files: undefined, outcome: cached }
      : generated(grids(), layout, today, chosen.warnings);
  const collisions = nameCollisions(project, outcome.nodes, manifest, modelFolder);
  if (collisions.length > 0) throw new InputError(collisions);

  const catalog = manifest && readCatalog(project.manifestPath);
  const absent =
    catalog && outcome.relations.some((relation) => mayBeAbsent(relation, manifest, catalog))
      ? grids().flatMap((grid) => absentNames(grid, dialect, manifest, catalog))
      : [];
  const changes = files ? changesFor(dir, files, own) : [];
  return {
    folders,
    changes,
    warnings: [...chosen.warnings, ...outcome.warnings, ...absent, ...conflictsUnder(dir, changes)],
    contracts: outcome.contracts,
    tests: outcome.nodes.filter(({ kind }) => kind === 'test').length,
    keep() {
      // A contract may have been saved meanwhile.
      if (files && key !== undefined && key === inputKey(project, today))
        keepOutcome(project, key, files, outcome);
    },
  };
}

function generated(
  grids: readonly Grid[],
  layout: Layout,
  today: Date,
  platformWarnings: readonly Problem[],
): { files: readonly GeneratedFile[]; outcome: Outcome } {
  try {
    const { files, nodes, warnings } = generateFiles(grids, layout);
    const all = [...grids.flatMap((grid) => contractWarnings(grid, today)), ...warnings];
    const [{ platform }, relations] = [layout, grids.flatMap(relationsOf)];
    return { files, outcome: { platform, contracts: grids.length, relations, nodes, warnings: all } };
  } catch (cause) {
    if (!(cause instanceof InputError)) throw cause;
    // A slip in a contract, or the wrong adapter, may be why.
    const hints = [...grids.flatMap(({ doubts }) => doubts), ...platformWarnings];
    throw new InputError([...cause.problems, ...hints], { cause });
  }
}
