// The contracts that a table is built from, and the eras of its partitions.
import { groupBy } from '../../base/collections.js';
import type { Grid } from '../../contract/grid/grid.js';
import { homesOf, isParsed, relationsRead, rowTables } from '../../contract/grid/homes.js';
import { type RelationName, relationText } from '../../contract/values/relation-name.js';
import { brokenAbove, readContracts, refuseBroken } from '../../dbt/contracts.js';
import { descendants, findNode, type Manifest, type ManifestNode } from '../../dbt/manifest.js';
import { type Dialect } from '../../dialects/dialect.js';
import { isPlainIdentifier, storedName } from '../../dialects/identifier.js';
import type { EraMap } from '../../diff/diff.js';
import {
  inPartitionOrder,
  nodeOf,
  type PartitionedTable,
  partitionedTable,
  partitionText,
  type RequestedRange,
} from '../../diff/partitioned-table.js';
import { sql } from '../../sql/sql.js';
import { byEraSql } from '../../views/by-era.js';
import type { Relation } from '../../warehouse/relations.js';
import type { Session } from '../../warehouse/session.js';
import { requireColumn, tableSql } from '../../warehouse/table.js';
import { type TableColumn } from '../../warehouse/warehouse.js';
import { carriesPartition } from './origins.js';

export interface Upstream {
  readonly grid: Grid;
  /** The eras of each partition in the range. Absent when the table is not cut by the contract's partition. */
  readonly eras?: ReadonlyMap<string, readonly string[]>;
}

const unknownEra = 'unknown';

export async function contractsAbove(
  session: Session,
  relation: Relation,
  partitioned: PartitionedTable,
  requested: RequestedRange,
): Promise<Upstream[]> {
  const { contracts, broken } = readContracts(session.project);
  const grids = contracts.map(({ grid }) => grid);
  if (grids.length + broken.length === 0) return [];
  const manifest = await session.manifest();
  const node = nodeOf(session.warehouse.dialect, manifest, relation);
  if (!node) return [];
  refuseBroken(brokenAbove(broken, manifest, node));
  const found: Upstream[] = [];
  for (const grid of grids.filter((other) => isBuiltFrom(manifest, node, other))) {
    const { column } = partitioned.partition;
    const isCutAlike =
      column.toLowerCase() === grid.partition.column.toLowerCase() ||
      (await carriesPartition(session.project, manifest, grid, node, column));
    found.push({
      grid,
      eras: isCutAlike ? await erasByPartition(session, grid, partitioned, requested) : undefined,
    });
  }
  return found;
}

function isBuiltFrom(manifest: Manifest, node: ManifestNode, grid: Grid): boolean {
  const homes = rowTables(grid).flatMap((relation) => findNode(manifest, relation) ?? []);
  return homes.some(
    (home) => home.id === node.id || descendants(manifest, home.id).some(({ id }) => id === node.id),
  );
}

/** The partition column of the by-era query. `table` is the contract's first. */
function partitionOutput(
  dialect: Dialect,
  grid: Grid,
  table: Relation,
  columns: readonly TableColumn[],
): TableColumn {
  const [home] = homesOf(grid);
  const { column, quote, type } = grid.partition;
  const stored = requireColumn(table, columns, home?.partition[0]?.column ?? column);
  const name = quote || !isPlainIdentifier(column) ? column : storedName(dialect, column);
  const converted =
    home && isParsed(home) && type && dialect.profiling.classify(String(dialect.typeName(type)));
  return { ...stored, name, ...converted };
}

async function erasByPartition(
  session: Session,
  grid: Grid,
  partitioned: PartitionedTable,
  requested: RequestedRange,
): Promise<Upstream['eras']> {
  const { warehouse } = session;
  const { dialect } = warehouse;
  const names = relationsRead(grid);
  const tables = await session.resolve(names);
  const [home] = tables;
  const [description] = home ? await warehouse.describe([home]) : [];
  if (!home || !description) return undefined;
  const own = partitionOutput(dialect, grid, home, description.columns);
  const theirs = requireColumn(partitioned.table, partitioned.columns, partitioned.partition.column);
  const isTime = [own, theirs].every(({ family }) => family === 'date' || family === 'timestamp');
  if (!isTime && own.family !== theirs.family) return undefined;
  if (own.family === 'date' && partitioned.partition.grain === 'hour') return undefined;
  // A date made from the contract's timestamp is taken to be a day of the contract's.
  const zone = theirs.family === 'timestamp' ? partitioned.partition.timezone : grid.partition.timezone;
  const cut = {
    ...requested,
    partition: own.name,
    grain: partitioned.partition.grain,
    timezone: own.family === 'timestamp' ? zone : undefined,
  };
  const source = partitionedTable(dialect, home, { ...description, columns: [own] }, cut);
  const relation = (name: RelationName) =>
    tableSql(tables[names.findIndex((other) => relationText(other) === relationText(name))] ?? home);
  const rows = byEraSql({ grid: { ...grid, columns: [] }, dialect, relation });
  const [found = []] = await warehouse.read([
    sql`select distinct ${partitionText(dialect, source)} as part, era from (${rows}) by_era
    where ${source.range} and ${dialect.quote(own.name)} is not null`,
  ]);
  const order = [...grid.eras.map(({ id }) => id), null];
  const groups = groupBy(found, ({ part }) => part ?? '').map((group) => {
    const eras = order.filter((id) => group.some(({ era }) => era === id)).map((id) => id ?? unknownEra);
    return [group[0].part ?? '', eras] as const;
  });
  return new Map(groups.sort(([a], [b]) => inPartitionOrder(a, b)));
}

/** A name for each partition's era: `2`, or `2+3` where rows of two mix, or `orders 2, refunds 1` under two contracts. */
export function eraNames(upstream: readonly Upstream[]): EraMap {
  const known = upstream.filter(({ eras }) => eras);
  const names = new Map<string, string>();
  for (const { grid, eras = [] } of known) {
    for (const [partition, ids] of eras) {
      const name = `${known.length > 1 ? `${grid.name} ` : ''}${ids.join('+')}`;
      names.set(partition, names.has(partition) ? `${names.get(partition) ?? ''}, ${name}` : name);
    }
  }
  return names;
}
