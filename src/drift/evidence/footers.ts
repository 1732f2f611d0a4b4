// What the footers of Parquet files say of the columns that a contract reads.
import type { Column, Grid } from '../../contract/grid/grid.js';
import { currentHome, homesOf } from '../../contract/grid/homes.js';
import { type Footers, noFooters, readFooters } from '../../profile/footers.js';
import type { Count } from '../../profile/statistics.js';
import { allOf } from '../../sql/conditions.js';
import { readPartition } from '../../views/home-rows.js';
import { type PartitionRange, partitionRange, partitionValue } from '../../views/partition.js';
import type { Reader } from '../../warehouse/warehouse.js';
import type { Evidence } from './evidence.js';
import { fieldSource } from './fields.js';
import { plainSource, type Tables } from './tables.js';

/** In a contract of several tables, each table's own columns are that evidence. */
export async function footersOf(
  reader: Reader,
  grid: Grid,
  tables: Tables,
  range: PartitionRange,
): Promise<Footers> {
  const { dialect } = reader;
  const [table, ...others] = homesOf(grid).flatMap(({ relations }) => relations.map(tables));
  if (!table || others.length > 0) return noFooters;
  const time = readPartition(dialect, grid.partition.type, currentHome(grid).partition);
  return readFooters(
    reader,
    table,
    table.columns.map(({ name }) => name),
    {
      where: allOf(partitionRange(dialect, grid.partition, range, time)),
      partition: partitionValue(dialect, grid.partition, time),
    },
  );
}

/** A column's counts by slice, each marked as the source that its era reads is. */
export function markedAsSources(
  { history, raws, fields }: Pick<Evidence, 'history' | 'raws' | 'fields'>,
  { cells }: Column,
  counts: readonly Count[],
): readonly Count[] {
  const sources = new Map(
    cells.map((cell) => [cell.era, plainSource(raws, cell) ?? fieldSource(fields, cell)]),
  );
  return counts.map((count, slice) => {
    const era = history.slices[slice]?.era;
    const inSchema = era && sources.get(era)?.tallies[slice]?.inSchema;
    return inSchema === undefined ? count : { ...count, inSchema };
  });
}
