// The manifest's nodes that contracts speak of.
import { hasLabel } from '../contract/grid/cells.js';
import type { Column, Grid } from '../contract/grid/grid.js';
import { cellsIn, erasByTable } from '../contract/grid/homes.js';
import { labelName, modelNames, stateName } from '../contract/grid/names.js';
import { withoutRepeats } from '../contract/grid/runs.js';
import { findNode, type Manifest, type ManifestNode } from '../dbt/manifest.js';

/** A model that `generate` wrote. Its columns come from the contract, so its SQL is never read. */
export interface GeneratedModel {
  readonly grid: Grid;
  readonly role: 'byEra' | 'reconciled' | 'quarantine';
  /** In lower case. Only the reconciled model has no others. */
  readonly columns: readonly string[];
}

export function generatedModels(
  manifest: Manifest,
  grids: readonly Grid[],
): Map<ManifestNode, GeneratedModel> {
  const models = new Map<ManifestNode, GeneratedModel>();
  for (const grid of grids) {
    const declared = grid.columns.flatMap((column) => [
      column.name,
      ...(column.hasState ? [stateName(column.name)] : []),
      ...(hasLabel(column) ? [labelName(column.name)] : []),
    ]);
    const columns = [
      ...new Set([grid.partition.column, 'era', ...declared].map((name) => name.toLowerCase())),
    ];
    for (const role of ['byEra', 'reconciled', 'quarantine'] as const) {
      const node = findNode(manifest, { kind: 'ref', name: modelNames(grid.name)[role] });
      if (node) models.set(node, { grid, role, columns: role === 'byEra' ? [] : columns });
    }
  }
  return models;
}

/** A physical column of a contract's relation, and the contract's column that reads it in some era. */
export interface RawColumn {
  /** In lower case. */
  readonly name: string;
  readonly grid: Grid;
  readonly column: Column;
}

export function rawColumns(manifest: Manifest, grids: readonly Grid[]): Map<ManifestNode, RawColumn[]> {
  const tables = new Map<ManifestNode, RawColumn[]>();
  for (const grid of grids) {
    const inMain = grid.eras.filter(({ household }) => grid.family ?? household === '');
    for (const [table, eras] of erasByTable(grid, inMain)) {
      const node = findNode(manifest, table);
      const columns = grid.columns.flatMap((column) => {
        const names = withoutRepeats(cellsIn(grid, { eras }, column)).flatMap(({ source, recorded }) =>
          source.kind === 'column' && recorded ? [source.column.toLowerCase()] : [],
        );
        return [...new Set(names)].map((name) => ({ name, grid, column }));
      });
      if (node) tables.set(node, [...(tables.get(node) ?? []), ...columns]);
    }
  }
  return tables;
}
