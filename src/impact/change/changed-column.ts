// What NAME.COLUMN means: the tables and physical columns that change.
import { InputError, type Problem } from '../../base/problem.js';
import { listed, relationSuggestion } from '../../base/words.js';
import { recordedCells } from '../../contract/grid/cells.js';
import type { Cell, Column, Grid } from '../../contract/grid/grid.js';
import { currentHome, partitionReadings, tablesOf } from '../../contract/grid/homes.js';
import { modelNames } from '../../contract/grid/names.js';
import { type ColumnType, parseColumnType } from '../../contract/values/column-type.js';
import { parseRelationName, type RelationName, relationText } from '../../contract/values/relation-name.js';
import { findNode, type Manifest, type ManifestNode } from '../../dbt/manifest.js';
import type { Lineage } from '../../lineage/lineage.js';
import { isNamed } from '../../lineage/node-relation.js';
import { nodeName } from '../models/model.js';
import type { Proposal } from './change.js';
import { checkColumn } from './check-column.js';

interface Physical {
  readonly node: ManifestNode;
  readonly column: string;
  /** The field inside the column, when only that changes. */
  readonly path?: string;
}

export interface ChangedColumn {
  readonly physical: readonly Physical[];
  /** Set when the user named a column of a contract's output. */
  readonly declared?: { readonly grid: Grid; readonly column: string };
  readonly type?: ColumnType;
  readonly warnings: readonly Problem[];
}

export const isSameName = (a: string | undefined, b: string): boolean => a?.toLowerCase() === b.toLowerCase();

export async function resolveChangedColumn(
  text: string,
  proposal: Proposal,
  lineage: Lineage,
  grids: readonly Grid[],
): Promise<ChangedColumn> {
  // A quoted column may hold dots of its own.
  const [, name = '', quoted, bare] = /^(.+)\.(?:["`]([^"`]+)["`]|([^."`]+))$/.exec(text.trim()) ?? [];
  const column = quoted ?? bare;
  if (column === undefined) {
    const help = 'Write NAME.COLUMN, such as orders.status or raw.orders.status.';
    throw new InputError({ code: 'bad-target', message: `"${text}" names no column of a table.`, help });
  }
  const grid = grids.find((one) => isSameName(one.name, name));
  const output = grid?.columns.find((one) => isSameName(one.name, column));
  if (grid && output && proposal.kind !== 'add') return ofOutput(grid, output, proposal, lineage.manifest);

  const nodes = grid ? homesOf(grid, column, lineage.manifest) : [nodeNamed(name, lineage.manifest, grids)];
  await lineage.load(nodes);
  const cells = cellsNaming(column, nodes, lineage.manifest, grids);
  const warnings = checkColumn({ nodes, column, grid, proposal, isInContract: cells.length > 0 }, lineage);
  const generated = nodes[0] && lineage.generated.get(nodes[0]);
  const listedType =
    nodes[0] && lineage.catalog.get(nodes[0].id)?.find((one) => isSameName(one.name, column))?.type;
  return {
    physical: nodes.map((node) => ({ node, column })),
    declared: grid && proposal.kind === 'add' ? { grid, column } : undefined,
    type:
      (cells[0] && typeOf(...cells[0], proposal)) ??
      generated?.grid.columns.find((one) => isSameName(one.name, column))?.type ??
      (listedType === undefined ? undefined : parseColumnType(listedType)),
    warnings,
  };
}

/** Text that holds numbers widens and narrows as those numbers do. */
const typeOf = ({ type }: Column, { stored }: Cell, { kind }: Proposal) =>
  stored?.kind === 'text' && (kind === 'widen' || kind === 'narrow') ? type : stored;

/** An output name stands for what its latest era reads; when it is removed, for what any era does. */
function ofOutput(grid: Grid, column: Column, proposal: Proposal, manifest: Manifest): ChangedColumn {
  const recorded = recordedCells(column);
  const cells = proposal.kind === 'remove' ? recorded : recorded.slice(-1);
  const latest = cells.at(-1);
  if (latest?.source.kind === 'sql' || (!latest && proposal.kind !== 'remove')) {
    throw new InputError({
      code: 'no-physical-column',
      at: column.at,
      message: `${column.name} is ${latest ? 'computed by "sql"' : 'recorded by no live era'}, so it is no column of the table.`,
      help: `Name a physical column, or ${modelNames(grid.name).reconciled}.${column.name} for a change to the output.`,
    });
  }
  const physical = cells.flatMap((cell) => {
    const { source } = cell;
    if (source.kind === 'sql') return [];
    const path = source.path.join('.').toLowerCase() || undefined;
    return tablesOf(grid, cell.era).map((table) => ({
      node: requireNode(table, grid, manifest),
      column: source.column,
      path,
    }));
  });
  return {
    physical,
    declared: { grid, column: column.name },
    type: latest && typeOf(column, latest, proposal),
    warnings: [],
  };
}

function requireNode(relation: RelationName, grid: Grid, manifest: Manifest): ManifestNode {
  const node = findNode(manifest, relation);
  if (node) return node;
  throw new InputError({
    code: 'stale-manifest',
    at: grid.at,
    message: `The manifest has no ${relationText(relation)}, which ${grid.name} reads.`,
    help: 'Declare it, then run "dbt compile".',
  });
}

const names = ({ recorded, source, dualWrite }: Cell, column: string): boolean =>
  recorded &&
  (isSameName(dualWrite, column) || (source.kind === 'column' && isSameName(source.column, column)));

/** The tables whose eras name a physical column, or else the one that the latest era lives in. */
function homesOf(grid: Grid, column: string, manifest: Manifest): ManifestNode[] {
  const cells = grid.columns.flatMap((one) => one.cells).filter((cell) => names(cell, column));
  const live = cells.filter(({ era }) => !era.stage);
  const dated = grid.eras.filter(
    (era) => !era.stage && partitionReadings(grid, [era]).some((it) => isSameName(it.column, column)),
  );
  const eras = [
    ...(live.length > 0 ? live : cells).map(({ era }) => era),
    ...(grid.eras.some((era) => era.partition) ? dated : []),
  ];
  const tables = eras.length > 0 ? eras.flatMap((era) => tablesOf(grid, era)) : currentHome(grid).relations;
  return [...new Set(tables.map((table) => requireNode(table, grid, manifest)))];
}

/** In any contract, latest era first. A planned era's column does not exist yet. */
function cellsNaming(
  name: string,
  nodes: readonly ManifestNode[],
  manifest: Manifest,
  grids: readonly Grid[],
): [Column, Cell][] {
  return grids.flatMap((grid) =>
    grid.columns.flatMap((column) =>
      column.cells
        .filter((cell) => cell.era.stage !== 'planned' && names(cell, name))
        .filter((cell) =>
          tablesOf(grid, cell.era).some((table) => nodes.some((node) => node === findNode(manifest, table))),
        )
        .map((cell): [Column, Cell] => [column, cell])
        .reverse(),
    ),
  );
}

function nodeNamed(name: string, manifest: Manifest, grids: readonly Grid[]): ManifestNode {
  const relation = parseRelationName(name);
  const exact = relation && findNode(manifest, relation);
  if (exact) return exact;
  const tables = [...manifest.nodes.values()].filter(({ kind }) => kind !== 'test');
  const path = name.toLowerCase().split('.');
  const likely = tables.filter(
    (node) =>
      [nodeName(node), node.name, node.id].some((own) => isSameName(own, name)) || isNamed(node, path),
  );
  if (likely.length === 1 && likely[0]) return likely[0];
  if (likely.length > 1) {
    const help = `Use ${listed(likely.map(nodeName), 'or')}.`;
    throw new InputError({ code: 'ambiguous-name', message: `More than one table is named ${name}.`, help });
  }
  throw new InputError({
    code: 'unknown-name',
    message: `There is no contract, source or model named ${name}.`,
    help: relationSuggestion(name, [...grids.map((grid) => grid.name), ...tables.map(nodeName)]),
  });
}
