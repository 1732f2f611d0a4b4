// What the warehouse's own catalog says of the tables that the models read.
import { InputError } from '../../base/problem.js';
import { relationText } from '../../contract/values/relation-name.js';
import type { TableStatistics } from '../../dbt/catalog.js';
import type { ManifestNode } from '../../dbt/manifest.js';
import { type Relation, tableOfNode } from '../../warehouse/relations.js';
import type { TableColumn, Warehouse } from '../../warehouse/warehouse.js';
import { eachApart, type Skipped, skippedOf } from './apart.js';

export interface Described {
  /** As a contract names it. */
  readonly relation: string;
  readonly node: ManifestNode;
  readonly table: Relation;
  readonly columns: readonly TableColumn[];
  readonly statistics: TableStatistics;
}

export const relationOf = ({ sourceName, name }: ManifestNode): string =>
  relationText(
    sourceName === undefined ? { kind: 'ref', name } : { kind: 'source', source: sourceName, table: name },
  );

const remedies: Partial<Record<ManifestNode['kind'], string>> = {
  seed: ' Run "dbt seed".',
  snapshot: ' Run "dbt snapshot".',
};

/** `known` is what dbt's catalog says, for a warehouse that is not asked for sizes. */
export async function describeAll(
  warehouse: Warehouse,
  nodes: readonly ManifestNode[],
  known: ReadonlyMap<string, TableStatistics>,
): Promise<{ described: Described[]; skipped: Skipped[] }> {
  const items = nodes.map((node) => ({
    node,
    relation: relationOf(node),
    table: tableOfNode(warehouse.dialect, node),
  }));
  const { results, failures } = await eachApart(
    warehouse,
    items,
    ({ table }) => table.name,
    (group) => {
      const descriptions = warehouse.describe(group.map(({ table }) => table));
      return Promise.allSettled(
        group.map(async (item, index): Promise<Described> => {
          const { columns, statistics: own } = (await descriptions)[index] ?? {};
          const other = known.get(item.node.id);
          const statistics = {
            rows: own?.rows ?? other?.rows,
            bytes: own?.bytes ?? other?.bytes,
            partitioning: own?.partitioning ?? other?.partitioning,
          };
          if (columns) return { ...item, columns, statistics };
          const message = `The warehouse has no table ${item.table.sql}.${remedies[item.node.kind] ?? ''}`;
          throw new InputError({ code: 'no-table', message });
        }),
      );
    },
  );
  return { described: results, skipped: failures.map(skippedOf) };
}
