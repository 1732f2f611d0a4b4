import type { PartitionReading } from '../../contract/grid/grid.js';
import { partitionKey } from '../../contract/grid/partition-keys.js';
import { layoutOf } from '../../warehouse/family.js';
import { matchColumn } from '../../warehouse/table.js';
import { type TableColumn } from '../../warehouse/warehouse.js';
import { type SurveyColumn } from '../survey/survey-column.js';
import type { Described } from './time-columns.js';

/** One table of a family. */
export interface Member extends Described {
  /** As a contract names it. */
  readonly relation: string;
  /** How it keeps the partition column. */
  readonly time: readonly PartitionReading[];
}

/** The physical column behind a surveyed one, as an era's tables have it. */
export const storedIn = (
  { members }: { readonly members?: readonly Member[] },
  { source }: Pick<SurveyColumn, 'source'>,
): TableColumn | undefined => matchColumn(members?.[0]?.columns ?? [], source.column);

/** Equal for the members that one era can read. */
export const schemaOf = (member: Member): string =>
  layoutOf(member) + JSON.stringify(partitionKey(member.time));
