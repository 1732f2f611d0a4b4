// All that is settled before any table is scanned: the models, their tables, and the columns to read.
import { attempted, type Problem } from '../../base/problem.js';
import type { Grid } from '../../contract/grid/grid.js';
import { rowTables } from '../../contract/grid/homes.js';
import { modelNames } from '../../contract/grid/names.js';
import { type Catalog, readCatalog, readStatistics } from '../../dbt/catalog.js';
import { type BrokenContract, readContracts } from '../../dbt/contracts.js';
import { descendants, findNode, type ManifestNode } from '../../dbt/manifest.js';
import { Lineage } from '../../lineage/lineage.js';
import { unseenMacroCalls, unseenVariables } from '../../lineage/unseen.js';
import { select } from '../../lint/select.js';
import type { Session } from '../../warehouse/session.js';
import type { Skipped } from '../tables/apart.js';
import { describeAll, type Described } from '../tables/describe.js';
import { checkSettings, plan, type Planned } from './plan.js';
import { type ParsedProject, withCompiled } from './project.js';
import { selectModels } from './selector.js';
import { readsOf } from './wanted-columns.js';

export interface Contracted {
  readonly grid: Grid;
  /** The tables that it speaks of, as far as the models read them. */
  readonly homes: readonly Described[];
  /** Their columns that a finding could rest on, in lower case. */
  readonly wanted: readonly string[];
}

export interface Scope {
  /** Loaded. */
  readonly lineage: Lineage;
  readonly models: readonly ManifestNode[];
  /** The models that those are built from, and that were not selected. */
  readonly upstream: readonly ManifestNode[];
  /** The models whose Jinja still hides some SQL. */
  readonly uncompiled: readonly ManifestNode[];
  readonly planned: readonly Planned[];
  readonly contracted: readonly Contracted[];
  readonly skipped: readonly Skipped[];
  readonly broken: readonly BrokenContract[];
  /** The selected models that read the view of such a contract. They are not among `models`. */
  readonly blocked: readonly ManifestNode[];
  readonly warnings: readonly Problem[];
}

const hidesSql = (lineage: Lineage, node: ManifestNode): boolean =>
  node.language === 'sql' &&
  unseenMacroCalls(lineage, node).length + unseenVariables(lineage, node).length > 0;

export async function scopeOf(
  session: Session,
  parsed: ParsedProject,
  selectors?: readonly string[],
): Promise<Scope> {
  const { project, warehouse, progress } = session;
  const { manifest } = parsed;
  checkSettings(project, manifest);
  const { contracts, broken } = readContracts(project);
  const grids = contracts.map(({ grid }) => grid);
  const files = { dir: project.dir, projectName: manifest.projectName };
  const lineageOf = ({ compiled }: ParsedProject, catalog: Catalog) =>
    new Lineage({ manifest, catalog, grids, files, compiled, adapter: project.settings.dialect });

  const graph = lineageOf(parsed, new Map());
  const all = select(graph, grids, project, { paths: [], includePackages: true }).selection.models;
  const selected = selectors ? selectModels(manifest, all, selectors) : all;
  const unreadable = new Set(
    broken
      .flatMap(({ name }) => manifest.named.get(modelNames(name).byEra) ?? [])
      .flatMap(({ id }) => descendants(manifest, id)),
  );
  const models = selected.filter((node) => !unreadable.has(node));
  const gridsOf = new Map(
    grids.flatMap((grid) =>
      rowTables(grid).flatMap((relation) => {
        const node = findNode(manifest, relation);
        return node ? [[node, grid] as const] : [];
      }),
    ),
  );
  // A snapshot has a history of its own, which its source no longer shows.
  const isTable = (node: ManifestNode) => node.kind !== 'model' || gridsOf.has(node);
  const reached = new Set(models);
  for (const node of reached)
    if (node.kind === 'model') for (const parent of graph.parents(node)) reached.add(parent);
  const written = [...reached].filter((node) => node.kind === 'model' && graph.hasSql(node));
  const compiled = await withCompiled(
    session,
    parsed,
    written.filter((node) => hidesSql(graph, node)),
  );

  progress('Listing columns');
  const [stored] = attempted([
    () => ({ catalog: readCatalog(project.manifestPath), statistics: readStatistics(project.manifestPath) }),
  ]).results;
  const { described, skipped } = await describeAll(
    warehouse,
    [...reached]
      .filter((node) => isTable(node) && node.relationName)
      .sort((a, b) => a.id.localeCompare(b.id)),
    stored?.statistics ?? new Map(),
  );
  const listed = described.map(
    ({ node, columns }) =>
      [node.id, columns.map(({ name, nativeType }) => ({ name, type: nativeType }))] as const,
  );
  const lineage = lineageOf(compiled, new Map([...(stored?.catalog ?? []), ...listed]));
  await lineage.load(models);

  const reads = readsOf(lineage, written, isTable);
  const wantedIn = (node: ManifestNode) =>
    reads.wanted.flatMap((one) => (one.node === node ? one.column : []));
  return {
    lineage,
    models,
    upstream: written.filter((node) => !models.includes(node)),
    uncompiled: written.filter((node) => hidesSql(lineage, node)),
    planned: plan(
      session,
      manifest,
      grids,
      described.filter(({ node }) => !gridsOf.has(node)),
      reads,
    ),
    contracted: grids.flatMap((grid) => {
      const homes = described.filter(({ node }) => gridsOf.get(node) === grid);
      return homes.length > 0 ? { grid, homes, wanted: homes.flatMap(({ node }) => wantedIn(node)) } : [];
    }),
    skipped,
    broken,
    blocked: selected.filter((node) => unreadable.has(node)),
    warnings: compiled.warnings,
  };
}
