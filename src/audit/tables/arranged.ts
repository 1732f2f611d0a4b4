// A table or a family as one scan, by its time column or as one partition.
import type { ManifestNode } from '../../dbt/manifest.js';
import { typedLiteral } from '../../dialects/literal.js';
import { surveyColumnOf } from '../../init/survey/survey-column.js';
import type { SurveyRequest } from '../../init/survey/survey.js';
import { partitionOf, type Scan } from '../../profile/scan.js';
import { NULL, TRUE } from '../../sql/conditions.js';
import type { Sql } from '../../sql/fragment.js';
import { select } from '../../sql/query.js';
import { sql } from '../../sql/sql.js';
import { partitionValue } from '../../views/partition.js';
import { tableSql } from '../../warehouse/table.js';
import type { Reader, TableColumn } from '../../warehouse/warehouse.js';
import type { Operand } from '../findings/condition-sql.js';
import type { Planned } from '../scope/plan.js';
import type { Described } from './describe.js';
import type { TimeColumn } from './time-column.js';

export interface Arranged {
  readonly request: SurveyRequest;
  readonly scan: Scan;
  /** The time columns in that scan, by their names in lower case. */
  readonly operands: ReadonlyMap<string, Operand>;
  /** Which of its rows are those of a member. */
  readonly rowsOf: (node: ManifestNode) => Sql;
}

export const wantedIn = ({ wanted }: Planned, { columns }: Described): TableColumn[] =>
  columns.filter(({ name }) => wanted.includes(name.toLowerCase()));

const allTime: TableColumn = {
  name: 'erawise_all',
  nativeType: 'date',
  type: { kind: 'date' },
  family: 'date',
};

export async function arranged(
  reader: Reader,
  planned: Planned,
  times: readonly TimeColumn[],
): Promise<Arranged> {
  const { dialect } = reader;
  const [member] = planned.members;
  const columns = wantedIn(planned, member);
  const items = [
    sql`${typedLiteral(dialect, allTime.type, '2000-01-01') ?? NULL} as ${dialect.quote(allTime.name)}`,
    ...columns.map((column) => dialect.quote(column.name)),
  ];
  const time = times[0]?.column;
  const table = time
    ? member.table
    : { ...member.table, sql: String(sql`(${select({ items, from: tableSql(member.table) })}) timeless`) };
  const partition = partitionOf(dialect, time ?? allTime, {});
  return Promise.resolve({
    request: {
      table,
      columns: columns.map((column) => surveyColumnOf(dialect, column)),
      keys: planned.keys,
      partition,
      range: {},
    },
    scan: { from: tableSql(table), where: TRUE, partition: partitionValue(dialect, partition) },
    operands: new Map(
      times.map(({ column: { name, type } }) => [name.toLowerCase(), { sql: dialect.quote(name), type }]),
    ),
    rowsOf: () => TRUE,
  });
}
