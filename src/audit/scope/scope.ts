// All that is settled before any table is scanned: the models, their tables, and the columns to read.
import { attempted, InputError, type Problem } from '../../base/problem.js';
import { relationSuggestion } from '../../base/words.js';
import type { Grid } from '../../contract/grid/grid.js';
import { rowTables } from '../../contract/grid/homes.js';
import { modelNames } from '../../contract/grid/names.js';
import { type Catalog, readCatalog, readStatistics } from '../../dbt/catalog.js';
import { problemsOf, readContracts } from '../../dbt/contracts.js';
import { findNode, type Manifest, type ManifestNode } from '../../dbt/manifest.js';
import type { Project } from '../../dbt/project.js';
import { settingsFile, settingsFileIn } from '../../dbt/settings.js';
import { isPlainIdentifier } from '../../dialects/identifier.js';
import { Lineage } from '../../lineage/lineage.js';
import { unseenMacroCalls, unseenVariables } from '../../lineage/unseen.js';
import { select } from '../../lint/select.js';
import { plainName } from '../../profile/columns/names.js';
import type { Session } from '../../warehouse/session.js';
import type { Skipped } from '../tables/apart.js';
import { describeAll, type Described, relationOf } from '../tables/describe.js';
import type { Planned } from '../tables/drafts.js';
import { timeColumns } from '../tables/time-column.js';
import { type ParsedProject, withCompiled } from './project.js';
import { selectModels } from './selector.js';
import { wantedColumns } from './wanted-columns.js';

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
  /** Those of the contracts that could not be read. */
  readonly broken: readonly Problem[];
  readonly warnings: readonly Problem[];
}

const hidesSql = (lineage: Lineage, node: ManifestNode): boolean =>
  node.language === 'sql' &&
  unseenMacroCalls(lineage, node).length + unseenVariables(lineage, node).length > 0;

function checkSettings({ dir, settings }: Project, { nodes }: Manifest): void {
  const known = [...nodes.values()].filter(({ kind }) => kind !== 'test').map(relationOf);
  const problems = Object.keys(settings.audit.time_columns)
    .filter((name) => !known.includes(name))
    .map((name) => ({
      code: 'unknown-relation',
      at: { file: settingsFileIn(dir) ?? settingsFile },
      message: `audit.time_columns names "${name}", which is no source, seed or snapshot.`,
      help: relationSuggestion(name, known),
    }));
  if (problems.length > 0) throw new InputError(problems);
}

/** A function that gives each table a contract's name that is free, as are those of its models. */
function namer(manifest: Manifest, grids: readonly Grid[], tables: readonly Described[]) {
  const taken = new Set(grids.map(({ name }) => name.toLowerCase()));
  const isFree = (name: string) =>
    !taken.has(name.toLowerCase()) &&
    !Object.values(modelNames(name)).some((model) => manifest.named.has(model));
  return ({ node }: Described): string => {
    const isShared = tables.some((other) => other.node !== node && other.node.name === node.name);
    const own = isShared ? `${node.sourceName ?? node.kind}_${node.name}` : node.name;
    const base = isPlainIdentifier(own) ? own : plainName(own);
    let name = base;
    for (let number = 2; !isFree(name); number++) name = `${base}_${number}`;
    taken.add(name.toLowerCase());
    return name;
  };
}

export async function scopeOf(
  session: Session,
  parsed: ParsedProject,
  selectors?: readonly string[],
): Promise<Scope> {
  const { project, warehouse, progress } = session;
  const { manifest } = parsed;
  checkSettings(project, manifest);
  const read = readContracts(project);
  const [grids, broken] = [read.contracts.map(({ grid }) => grid), problemsOf(read.broken)];
  const files = { dir: project.dir, projectName: manifest.projectName };
  const lineageOf = ({ compiled }: ParsedProject, catalog: Catalog) =>
    new Lineage({ manifest, catalog, grids, files, compiled, adapter: project.settings.dialect });

  const graph = lineageOf(parsed, new Map());
  const all = select(graph, grids, project, { paths: [], includePackages: true }).selection.models;
  const models = selectors ? selectModels(manifest, all, selectors) : all;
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
  const { results: [stored] = [] } = attempted([
    () => ({ catalog: readCatalog(project.manifestPath), statistics: readStatistics(project.manifestPath) }),
  ]);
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

  const wanted = wantedColumns(lineage, written, isTable);
  const wantedIn = (node: ManifestNode) =>
    wanted.filter((field) => field.node === node).map(({ name }) => name);
  const nameOf = namer(manifest, grids, described);
  const plan = (one: Described): Planned => {
    const { node, relation, table, columns, statistics } = one;
    const setting = project.settings.audit.time_columns[relation];
    const times = timeColumns(warehouse.dialect, table, columns, { node, setting, ...statistics });
    // In a snapshot, a null there means that the row is current.
    const names = wantedIn(node).filter((name) => name !== 'dbt_valid_to');
    const own = columns.filter(({ name }) => names.includes(name.toLowerCase()));
    const isOnlyTime = own.every((column) => column === times[0]?.column);
    return { ...one, name: nameOf(one), times, wanted: isOnlyTime ? [] : own };
  };
  return {
    lineage,
    models,
    upstream: written.filter((node) => !models.includes(node)),
    uncompiled: written.filter((node) => hidesSql(lineage, node)),
    planned: described.filter(({ node }) => !gridsOf.has(node)).map(plan),
    contracted: grids.flatMap((grid) => {
      const homes = described.filter(({ node }) => gridsOf.get(node) === grid);
      return homes.length > 0 ? { grid, homes, wanted: homes.flatMap(({ node }) => wantedIn(node)) } : [];
    }),
    skipped,
    broken,
    warnings: compiled.warnings,
  };
}
