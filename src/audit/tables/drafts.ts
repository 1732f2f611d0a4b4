// A contract in memory for a table that has none, as `init` would draft it from the columns that matter.
import { today } from '../../base/display.js';
import { InputError } from '../../base/problem.js';
import type { Grid } from '../../contract/grid/grid.js';
import { readContract } from '../../contract/read.js';
import { type Draft, draftFrom } from '../../init/draft.js';
import { surveyColumnOf } from '../../init/survey/survey-column.js';
import { type Survey, surveyTable } from '../../init/survey/survey.js';
import { sumOf } from '../../base/collections.js';
import { typedLiteral } from '../../dialects/literal.js';
import { partitionOf } from '../../profile/scan.js';
import { NULL } from '../../sql/conditions.js';
import { select } from '../../sql/query.js';
import { sql } from '../../sql/sql.js';
import type { Session } from '../../warehouse/session.js';
import { tableSql } from '../../warehouse/table.js';
import type { Table, TableColumn } from '../../warehouse/warehouse.js';
import { eachApart, isRefusal, type Skipped, skippedOf, together } from './apart.js';
import type { Described } from './describe.js';
import type { TimeColumn } from './time-column.js';

export interface Planned extends Described {
  /** Its contract's, and no other's. */
  readonly name: string;
  /** The columns to read. */
  readonly wanted: readonly TableColumn[];
  /** Best first. */
  readonly times: readonly TimeColumn[];
}

export interface Drafted extends Planned {
  /** Absent for a table that was read as one partition. */
  readonly time?: TimeColumn;
  /** The table, with the partition column that the grid names. */
  readonly scanned: Table;
  readonly survey: Survey;
  readonly draft: Draft;
  readonly grid: Grid;
}

const allTime: TableColumn = {
  name: 'erawise_all',
  nativeType: 'date',
  type: { kind: 'date' },
  family: 'date',
};

async function draftBy(session: Session, planned: Planned, time?: TimeColumn): Promise<Drafted> {
  const { warehouse, project } = session;
  const { dialect } = warehouse;
  const { name, relation, table, wanted } = planned;
  const items = [
    sql`${typedLiteral(dialect, allTime.type, '2000-01-01') ?? NULL} as ${dialect.quote(allTime.name)}`,
    ...wanted.map((column) => dialect.quote(column.name)),
  ];
  const scanned = time
    ? table
    : { ...table, sql: String(sql`(${select({ items, from: tableSql(table) })}) timeless`) };
  const request = {
    table: scanned,
    columns: wanted.map((column) => surveyColumnOf(dialect, column)),
    partition: partitionOf(dialect, time?.column ?? allTime, {}),
    range: {},
  };
  const survey = await surveyTable(warehouse, request);
  const { labels } = project.settings;
  const draft = draftFrom(dialect, survey, { ...request, name, relation, labels, today: today() });
  return { ...planned, time, scanned, survey, draft, grid: readContract(`${name}.yml`, draft.text) };
}

/** A load time says nothing of a table that was loaded at once. */
const showsHistory = ({ timeline: { slices }, unpartitioned }: Survey): boolean =>
  slices.length > 1 && sumOf(slices, ({ rows }) => rows) > unpartitioned;

/** Each try is a scan. */
const mostTries = 2;

async function draftTable(session: Session, planned: Planned): Promise<Drafted> {
  let fallback: Drafted | undefined;
  for (const time of planned.times.slice(0, mostTries)) {
    try {
      const drafted = await draftBy(session, planned, time);
      if (showsHistory(drafted.survey)) return drafted;
      fallback ??= drafted;
    } catch (error) {
      if (!(error instanceof InputError) || isRefusal(error) || time.by === 'settings') throw error;
    }
  }
  return (
    fallback ??
    draftBy(session, planned).catch((error: unknown) => {
      const isEmpty = error instanceof InputError && error.problems[0]?.code === 'no-rows';
      throw isEmpty ? new InputError({ code: 'no-rows', message: 'It has no rows.' }) : error;
    })
  );
}

export async function draftAll(
  session: Session,
  all: readonly Planned[],
): Promise<{ drafted: Drafted[]; skipped: Skipped[] }> {
  const { warehouse, progress } = session;
  const nameOf = ({ table }: Planned) => table.name;
  // A refusal would cost the scans of its whole batch again, and a query that reads no row brings out most.
  const tried = await eachApart(
    warehouse,
    all,
    nameOf,
    together(async (planned) => {
      const items = planned.wanted.map(({ name }) => warehouse.dialect.quote(name));
      const probe = sql`${select({ items, from: tableSql(planned.table) })} limit 0`;
      await warehouse.read(warehouse.route === 'dbt' && all.length > 1 ? [probe] : []);
      return planned;
    }),
  );
  const { results, failures } = await eachApart(warehouse, tried.results, nameOf, (group) => {
    const [first, second] = group;
    if (first && !second) progress(`Reading ${first.relation}, ${all.indexOf(first) + 1} of ${all.length}`);
    else progress(`Reading ${group.length} tables`);
    return together((planned: Planned) => draftTable(session, planned))(group);
  });
  return { drafted: results, skipped: [...tried.failures, ...failures].map(skippedOf) };
}
