import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { InputError } from '../../base/problem.js';
import type { Grid } from '../../contract/grid/grid.js';
import { type Catalog, readCatalog } from '../../dbt/catalog.js';
import { type BrokenContract, readContracts } from '../../dbt/contracts.js';
import { readManifest } from '../../dbt/manifest.js';
import {
  isProject,
  openProject,
  openWorkspace,
  type Project,
  shownPath,
  type Workspace,
} from '../../dbt/project.js';
import { Lineage } from '../../lineage/lineage.js';
import type { ProjectFlags } from '../options.js';
import { warn } from '../output.js';

export interface OpenedLineage {
  readonly lineage: Lineage;
  readonly grids: readonly Grid[];
  /** Left out of the lineage. A command refuses those that its answer would rest on. */
  readonly broken: readonly BrokenContract[];
  readonly workspace: Workspace;
  /** Absent when a manifest is read away from the project that wrote it. */
  readonly project?: Project;
}

/** A command that has read the contracts already gives them. */
export type ContractReader = (workspace: Workspace) => {
  readonly contracts: readonly { readonly grid: Grid }[];
  readonly broken: readonly BrokenContract[];
};

/** With `--manifest`, no dbt project is needed. */
export function openLineage(
  flags: ProjectFlags & { readonly manifest?: string },
  contractsIn: ContractReader = readContracts,
): OpenedLineage {
  const { workspace, path } = locate(flags);
  const { contracts, broken } = contractsIn(workspace);
  const grids = contracts.map(({ grid }) => grid);
  spareMemory(path);
  const manifest = readManifest(path, shownPath(workspace, path));
  const here = isProject(workspace) ? openProject(workspace.dir) : undefined;
  // Another project's files may have the same paths, and are not these models.
  const project = here && here.name === (manifest.projectName ?? here.name) ? here : undefined;
  const files = { dir: project?.dir, projectName: manifest.projectName };
  const adapter = workspace.settings.dialect ?? manifest.adapter ?? workspace.settings.adapter;
  const lineage = new Lineage({ manifest, catalog: optionalCatalog(path), grids, files, adapter });
  return { lineage, grids, broken, workspace, project };
}

function locate({ projectDir, manifest }: ProjectFlags & { readonly manifest?: string }) {
  if (manifest === undefined) {
    const project = openProject(projectDir);
    return { workspace: project, path: project.manifestPath };
  }
  const path = resolve(manifest);
  const workspace = openWorkspace(projectDir);
  // From outside, `--manifest shop/target/manifest.json` means the project in shop.
  const around = { ...workspace, dir: dirname(dirname(path)) };
  const isAround = projectDir === undefined && !isProject(workspace) && isProject(around);
  return { workspace: isAround ? openWorkspace(around.dir) : workspace, path };
}

/** V8 lets its heap grow to four times what is live before it collects. On a large project that is gigabytes of garbage. */
function spareMemory(manifestPath: string): void {
  const bytes = statSync(manifestPath, { throwIfNoEntry: false })?.size ?? 0;
  if (bytes > 50_000_000) setFlagsFromString('--heap-growing-percent=35');
}

/** Lineage does without a catalog, so a broken one is no reason to stop. */
function optionalCatalog(manifestPath: string): Catalog {
  try {
    return readCatalog(manifestPath);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    warn(error.problems);
    return new Map();
  }
}
