// What only the rest of the dbt project can say about the contracts.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { groupBy } from '../base/collections.js';
import type { Problem } from '../base/problem.js';
import { relationSuggestion, suggestion } from '../base/words.js';
import { liveEras } from '../contract/grid/cells.js';
import type { Column, Era, Grid } from '../contract/grid/grid.js';
import { cellsIn, erasByTable, partitionReadings, versionColumns } from '../contract/grid/homes.js';
import { isNumber, parseColumnType, typeText } from '../contract/values/column-type.js';
import { type RelationName, relationText } from '../contract/values/relation-name.js';
import { holds } from '../contract/values/type-order.js';
import type { Catalog, CatalogColumn } from '../dbt/catalog.js';
import { findNode, type Manifest } from '../dbt/manifest.js';
import type { Project } from '../dbt/project.js';
import type { Dialect } from '../dialects/dialect.js';
import { physicalType } from '../views/cell.js';
import type { Generated } from './files.js';

const identity = ({ kind, name }: { kind: string; name: string }): string =>
  `${kind === 'test' ? 'test' : 'model'} ${name.toLowerCase()}`;

/** Names that two contracts would both generate, or that the project already has. */
export function nameCollisions(
  project: Project,
  nodes: Generated['nodes'],
  manifest: Manifest | undefined,
  modelFolder: string,
): Problem[] {
  // A manifest may be stale: a node whose file is gone is no obstacle.
  const others = [...(manifest?.nodes.values() ?? [])].filter(
    (node) =>
      node.kind !== 'source' &&
      (node.package === project.name
        ? posix.dirname(node.path) !== modelFolder && existsSync(join(project.dir, node.path))
        : node.kind !== 'test'),
  );
  const taken = new Map(
    others.map((node) => [identity(node), `${node.path} in the package ${node.package}`]),
  );
  return nodes.flatMap((node) => {
    const other = taken.get(identity(node));
    taken.set(identity(node), `the contract ${node.contract.name}`);
    if (other === undefined) return [];
    const message = `The ${node.kind} ${node.name} would collide with one from ${other}.`;
    return {
      code: 'name-collision',
      at: node.contract.at,
      message,
      help: 'Rename the contract, or the other one.',
    };
  });
}

function tablesOf(grid: Grid): (readonly [RelationName, readonly Era[]])[] {
  const metadata = grid.version.kind === 'table' ? [[grid.version.table, []] as const] : [];
  const all = [...erasByTable(grid, liveEras(grid)), ...metadata];
  return groupBy(all, ([relation]) => relationText(relation)).map(([first]) => first);
}

export const relationsOf = (grid: Grid): RelationName[] => tablesOf(grid).map(([relation]) => relation);

/** Whether `absentNames` could say anything of this relation. */
export function mayBeAbsent(relation: RelationName, manifest: Manifest, catalog: Catalog): boolean {
  const node = findNode(manifest, relation);
  return !node || catalog.has(node.id);
}

/** Relations and columns that dbt does not know. Only warnings, since its files may be stale. */
export function absentNames(grid: Grid, dialect: Dialect, manifest: Manifest, catalog: Catalog): Problem[] {
  return tablesOf(grid).flatMap(([relation, eras]): Problem[] => {
    const node = findNode(manifest, relation);
    if (!node) {
      const known = [...manifest.named.values()]
        .flat()
        .map(({ sourceName, name }) => (sourceName ? `${sourceName}.${name}` : name));
      const help = `${relationSuggestion(relationText(relation), known)} If it is new, run "dbt parse".`;
      return [
        {
          code: 'unknown-relation',
          at: grid.at,
          message: `The manifest has no ${relationText(relation)}.`,
          help,
        },
      ];
    }
    const columns = catalog.get(node.id);
    const unlisted = (dialect.pseudoColumns ?? []).map(({ name, nativeType }) => ({
      name,
      type: nativeType,
    }));
    return columns ? absentColumns(grid, relation, eras, [...columns, ...unlisted]) : [];
  });
}

function absentColumns(
  grid: Grid,
  relation: RelationName,
  eras: readonly Era[],
  columns: readonly CatalogColumn[],
): Problem[] {
  const table = relationText(relation);
  const byName = new Map(columns.map((column) => [column.name.toLowerCase(), column]));
  const absent = (names: readonly string[], at: Grid['at']): Problem[] =>
    [...new Set(names)]
      .filter((name) => !byName.has(name.toLowerCase()))
      .map((name) => ({
        code: 'unknown-column',
        at,
        message: `The catalog has no column ${name} in ${table}.`,
        help: `${suggestion(
          name,
          columns.map((column) => column.name),
        )} If it is new, run "dbt docs generate".`,
      }));
  const { version } = grid;
  if (version.kind === 'table' && relationText(version.table) === table)
    return absent([version.column, version.partition], grid.at);

  const own = [
    ...partitionReadings(grid, eras).map(({ column }) => column),
    ...(eras.length > 1 || !eras[0]?.relations ? versionColumns(version) : []),
  ];
  return [
    ...absent(own, grid.at),
    ...grid.columns.flatMap((column) => {
      const cells = cellsIn(grid, { eras }, column).filter((cell) => cell.recorded);
      const read = cells.flatMap(({ source, dualWrite }) =>
        [source.kind === 'column' ? source.column : [], dualWrite ?? []].flat(),
      );
      return [...absent(read, column.at), ...misdeclaredType(column, cells, byName).slice(0, 1)];
    }),
  ];
}

/** A column that is said to be a number already gets a plain cast, which may raise or round if it is not. */
function misdeclaredType(
  column: Column,
  cells: Column['cells'],
  byName: ReadonlyMap<string, CatalogColumn>,
): Problem[] {
  return cells.flatMap((cell) => {
    const found = cell.source.kind === 'column' ? byName.get(cell.source.column.toLowerCase()) : undefined;
    const assumed = found && physicalType(column, cell);
    if (!assumed || assumed.kind === 'text' || assumed.kind === 'other') return [];
    const actual = parseColumnType(found.type);
    // A whole number that is too large raises, and some warehouses report every integer as their widest.
    const harmless =
      holds(assumed, actual) ||
      actual.kind === 'other' ||
      (isNumber(assumed) && holds({ kind: 'numeric', precision: 38, scale: 0 }, actual));
    if (harmless || (assumed.kind === 'double' && isNumber(actual))) return [];
    return {
      code: 'misdeclared-type',
      at: column.at,
      message: `${found.name} is ${found.type} in the catalog, but ${column.name} reads it as ${typeText(assumed)}, with a plain cast.`,
      help: `Add "stored: ${typeText(actual)}", so that it is converted safely.`,
    };
  });
}
