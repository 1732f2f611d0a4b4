// Rows that are not one plain table, arranged so that the survey can scan them as one.
import type { Partition, PartitionReading } from '../../contract/grid/grid.js';
import { isParsed } from '../../contract/grid/homes.js';
import type { Dialect } from '../../dialects/dialect.js';
import type { Profile } from '../../profile/profile.js';
import type { Sql } from '../../sql/fragment.js';
import { readPartition } from '../../views/home-rows.js';
import type { TableColumn } from '../../warehouse/warehouse.js';
import type { Timeline } from '../survey/timeline.js';
import type { Member } from './member.js';
import { timelineOfFamily } from './timeline.js';
import { memberOfRow, TIME, unionOf } from './union.js';

/** Each part stands in for what a plain table would give. */
export interface Arrangement {
  readonly from?: Sql;
  /** A row's value of the partition column. */
  readonly time?: Sql;
  /** Where `from` has the columns that it is read from. They may part eras, and are no columns of the draft. */
  readonly readings?: readonly PartitionReading[];
  readonly version?: Sql;
  readonly timelineOf?: (profile: Profile) => Timeline;
}

/** One table, whose partition column may be text, or have had several names. */
export function arrangeTable(
  dialect: Dialect,
  partition: Partition,
  readings: readonly PartitionReading[],
): Arrangement {
  const isPlain = readings.every(({ column }) => column.toLowerCase() === partition.column.toLowerCase());
  if (isPlain && !isParsed({ partition: readings })) return {};
  return { time: readPartition(dialect, partition.type, readings), readings };
}

export function arrangeFamily(
  dialect: Dialect,
  partition: Partition,
  members: readonly Member[],
): { readonly columns: TableColumn[]; readonly arrangement: Arrangement } {
  const { columns, from } = unionOf(dialect, members, partition);
  const timelineOf = (profile: Profile) => timelineOfFamily(members, profile);
  return { columns, arrangement: { from, time: TIME, version: memberOfRow, timelineOf } };
}
