// The models that have stored what they read, and so keep a mistake after it is put right.
import { recordedCells } from '../contract/grid/cells.js';
import type { Grid } from '../contract/grid/grid.js';
import { rowTables } from '../contract/grid/homes.js';
import { labelName, modelNames, stateName } from '../contract/grid/names.js';
import { descendants, findNode, type ManifestNode } from '../dbt/manifest.js';
import type { Lineage } from '../lineage/lineage.js';
import { type Targets, usesOf } from '../lineage/uses.js';
import { namesReadBy } from './evidence/tables.js';
import type { DriftFinding, FindingKind } from './finding.js';

export interface StoredModel {
  readonly node: ManifestNode;
  /** A `run` rebuilds a table. An incremental model needs a `full_refresh`, or a `backfill` where it refuses one. */
  readonly needs: 'run' | 'full_refresh' | 'backfill';
}

/** Nothing was misread: there was only less to read, or more. */
const harmless: readonly FindingKind[] = ['new_column', 'new_era', 'stale', 'empty_table', 'missing_column'];

function needsOf({
  kind,
  materialized = 'view',
  fullRefresh,
}: ManifestNode): StoredModel['needs'] | undefined {
  if (kind === 'snapshot') return 'backfill';
  if (kind !== 'model' || materialized === 'view' || materialized === 'ephemeral') return undefined;
  if (materialized === 'table') return 'run';
  return fullRefresh === false ? 'backfill' : 'full_refresh';
}

/** Other rows change every column that is built from them. A model that could not be analysed may have other rows. */
async function readersOf(lineage: Lineage, targets: Targets): Promise<ManifestNode[]> {
  return [...(await usesOf(lineage, targets))].flatMap(([model, use]) =>
    use === 'columns' ? model : [model, ...descendants(lineage.manifest, model.id)],
  );
}

/** In the order in which they are built from the table. */
export async function staleModels(
  lineage: Lineage,
  grid: Grid,
  findings: readonly DriftFinding[],
): Promise<StoredModel[]> {
  const { manifest } = lineage;
  const misread = new Set(
    findings.filter(({ kind }) => !harmless.includes(kind)).map(({ column }) => column),
  );
  if (misread.size === 0) return [];
  const sources = rowTables(grid).flatMap((table) => findNode(manifest, table) ?? []);
  const reconciled = findNode(manifest, { kind: 'ref', name: modelNames(grid.name).reconciled });
  const all = [...new Set(sources.flatMap(({ id }) => descendants(manifest, id)))];
  const targets = grid.columns
    .filter(({ name }) => misread.has(name))
    .flatMap((column) => {
      const physical = [...new Set(recordedCells(column).flatMap(namesReadBy))];
      const outputs = [column.name, stateName(column.name), labelName(column.name)];
      return [
        ...sources.flatMap((node) => physical.map((name) => ({ node, name: name.toLowerCase() }))),
        ...(reconciled ? outputs.map((name) => ({ node: reconciled, name: name.toLowerCase() })) : []),
      ];
    });
  const affected = new Set(
    misread.has(undefined) ? all : [reconciled, ...(await readersOf(lineage, targets))],
  );
  return all.flatMap((node) => {
    const needs = affected.has(node) ? needsOf(node) : undefined;
    return needs ? { node, needs } : [];
  });
}
