import { dirname, resolve } from 'node:path';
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

/** With `--manifest`, no dbt project is needed. */
export function openLineage(
  flags: ProjectFlags & { readonly manifest?: string },
  contracts?: readonly Grid[],
): OpenedLineage {
  const { workspace, path } = locate(flags);
  const read = contracts ? undefined : readContracts(workspace);
  const grids = contracts ?? read?.contracts.map(({ grid }) => grid) ?? [];
  const manifest = readManifest(path, shownPath(workspace, path));
  const here = isProject(workspace) ? openProject(workspace.dir) : undefined;
  // Another project's files may have the same paths, and are not these models.
  const project = here && here.name === (manifest.projectName ?? here.name) ? here : undefined;
  const files = { dir: project?.dir, projectName: manifest.projectName };
  const adapter = workspace.settings.dialect ?? manifest.adapter ?? workspace.settings.adapter;
  const lineage = new Lineage({ manifest, catalog: optionalCatalog(path), grids, files, adapter });
  return { lineage, grids, broken: read?.broken ?? [], workspace, project };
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
