// Which columns of a model come from which columns of a contract.
import { memo } from '../../base/collections.js';
import type { Column, Grid } from '../../contract/grid/grid.js';
import { partitionReadings, rowTables } from '../../contract/grid/homes.js';
import { labelName, stateName } from '../../contract/grid/names.js';
import { findNode, type Manifest, type ManifestNode } from '../../dbt/manifest.js';
import type { Project } from '../../dbt/project.js';
import type { ColumnFlow } from '../../lineage/column-flow.js';
import { Lineage } from '../../lineage/lineage.js';
import { carryingFlow, dependingFlow, type Targets } from '../../lineage/uses.js';

async function lineageOf(project: Project, manifest: Manifest, grid: Grid, node: ManifestNode) {
  const files = { dir: project.dir, projectName: project.name };
  const lineage = new Lineage({ manifest, catalog: new Map(), grids: [grid], files });
  await lineage.load([node]);
  return lineage;
}

/** The `raw` names in the contract's tables, and the `generated` ones in its models. */
function targetsOf(
  lineage: Lineage,
  grid: Grid,
  { raw, generated }: { readonly raw: readonly string[]; readonly generated: readonly string[] },
): Targets {
  const homes = rowTables(grid).flatMap((relation) => findNode(lineage.manifest, relation) ?? []);
  const columns = (nodes: readonly ManifestNode[], names: readonly string[]) =>
    nodes.flatMap((node) => names.map((name) => ({ node, name: name.toLowerCase() })));
  return [...columns(homes, raw), ...columns([...lineage.generated.keys()], generated)];
}

function holdsFor(flow: ColumnFlow<boolean>, lineage: Lineage, node: ManifestNode, column: string): boolean {
  const field = lineage.relation(node).find(column.toLowerCase())?.field;
  return field?.kind === 'stored' && flow.stored(field);
}

/** Whether the column is the contract's partition column, renamed or cast. */
export async function carriesPartition(
  project: Project,
  manifest: Manifest,
  grid: Grid,
  node: ManifestNode,
  column: string,
): Promise<boolean> {
  const lineage = await lineageOf(project, manifest, grid, node);
  const raw = partitionReadings(grid, grid.eras).map((reading) => reading.column);
  const targets = targetsOf(lineage, grid, { raw, generated: [grid.partition.column] });
  return holdsFor(carryingFlow(lineage, targets), lineage, node, column);
}

/** Answers whether a column of the model is computed from a column of the contract. */
export async function readerOf(project: Project, manifest: Manifest, grid: Grid, node: ManifestNode) {
  const lineage = await lineageOf(project, manifest, grid, node);
  const flowOf = memo(({ name, cells }: Column) => {
    const raw = cells.flatMap(({ source, recorded }) =>
      recorded && source.kind === 'column' ? source.column : [],
    );
    const generated = [name, labelName(name), stateName(name)];
    return dependingFlow(lineage, targetsOf(lineage, grid, { raw, generated }));
  });
  // The name stands in where the SQL could not be followed.
  return (output: string, column: Column): boolean =>
    output.toLowerCase() === column.name.toLowerCase() || holdsFor(flowOf(column), lineage, node, output);
}
