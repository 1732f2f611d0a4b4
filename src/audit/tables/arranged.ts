// A table or a family as one scan, by its time column or as one partition.
import type { ManifestNode } from '../../dbt/manifest.js';
import type { Dialect } from '../../dialects/dialect.js';
import { typedLiteral } from '../../dialects/literal.js';
import { arrangeFamily, arrangeTable } from '../../init/family/arrangement.js';
import { readTimeColumns } from '../../init/family/time-columns.js';
import { MEMBER } from '../../init/family/union.js';
import { surveyColumnOf } from '../../init/survey/survey-column.js';
import type { SurveyRequest } from '../../init/survey/survey.js';
import type { Scan } from '../../profile/scan.js';
import { NULL, TRUE } from '../../sql/conditions.js';
import type { Sql } from '../../sql/fragment.js';
import { select } from '../../sql/query.js';
import { sql } from '../../sql/sql.js';
import { partitionColumn, partitionValue } from '../../views/partition.js';
import { tableSql } from '../../warehouse/table.js';
import type { Reader, TableColumn } from '../../warehouse/warehouse.js';
import type { Operand } from '../findings/condition-sql.js';
import type { Planned } from '../scope/plan.js';
import type { Described } from './describe.js';
import type { TimeColumn } from './time-column.js';

export interface Arranged {
  readonly request: SurveyRequest;
  /** The survey's. */
  readonly scan: Scan;
  /** A row's time in the scan, and in lower case the columns that it comes from. */
  readonly when: Operand & { readonly names: readonly string[]; readonly isParsed: boolean };
  /** Which of the scan's rows are those of a member. */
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
export const onlyDay = '2000-01-01';

/** With a time column that has one value. */
function timeless(dialect: Dialect, member: Described): Described {
  const { table, columns } = member;
  const items = [
    sql`${typedLiteral(dialect, allTime.type, onlyDay) ?? NULL} as ${dialect.quote(allTime.name)}`,
    ...columns.map(({ name }) => dialect.quote(name)),
  ];
  const text = String(sql`(${select({ items, from: tableSql(table) })}) timeless`);
  return { ...member, table: { ...table, sql: text }, columns: [allTime, ...columns] };
}

/** `times` are the time column's spellings. It may scan one that is text. */
export async function arranged(
  reader: Reader,
  planned: Planned,
  times: readonly TimeColumn[],
): Promise<Arranged> {
  const { dialect } = reader;
  const names = times.length > 0 ? [...new Set(times.map(({ column }) => column.name))] : [allTime.name];
  const lowered = names.map((name) => name.toLowerCase());
  const tables = planned.members.map((member) => {
    const own = {
      ...member,
      columns: wantedIn({ ...planned, wanted: [...planned.wanted, ...lowered] }, member),
    };
    return times.length > 0 ? own : timeless(dialect, own);
  });
  const { partition, readings } = await readTimeColumns(reader, tables, { names });
  const members = tables.map((table, index) => ({ ...table, time: readings[index] ?? [] }));
  const [first = planned.members[0]] = members;
  const { columns, arrangement } =
    members.length > 1
      ? arrangeFamily(dialect, partition, members)
      : { columns: first.columns, arrangement: arrangeTable(dialect, partition, readings.flat()) };
  return {
    request: {
      ...{ table: first.table, partition, arrangement, keys: planned.keys, range: {} },
      columns: columns.map((column) => surveyColumnOf(dialect, column)),
    },
    scan: {
      from: arrangement.from ?? tableSql(first.table),
      where: TRUE,
      partition: partitionValue(dialect, partition, arrangement.time),
      version: arrangement.version,
    },
    when: {
      sql: arrangement.time ?? partitionColumn(dialect, partition),
      type: partition.type ?? allTime.type,
      names: lowered,
      isParsed: readings
        .flat()
        .some(({ pattern, stored }) => pattern !== undefined || stored?.kind === 'text'),
    },
    rowsOf: (node) =>
      members.length > 1 ? sql`${MEMBER} = ${members.findIndex((member) => member.node === node)}` : TRUE,
  };
}
