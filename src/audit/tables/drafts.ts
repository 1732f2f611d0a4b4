// A contract in memory for a table that has none, as `init` would draft it from the columns that matter.
import { sumOf } from '../../base/collections.js';
import { today } from '../../base/display.js';
import { InputError } from '../../base/problem.js';
import type { Grid } from '../../contract/grid/grid.js';
import type { Labels } from '../../contract/grid/names.js';
import { readContract } from '../../contract/read.js';
import { type Draft, draftFrom } from '../../init/draft.js';
import { type Survey, surveyTable } from '../../init/survey/survey.js';
import { select } from '../../sql/query.js';
import { sql } from '../../sql/sql.js';
import type { Session } from '../../warehouse/session.js';
import { tableSql } from '../../warehouse/table.js';
import type { Reader } from '../../warehouse/warehouse.js';
import type { Planned } from '../scope/plan.js';
import { eachApart, gathering, isRefusal, type Skipped, skippedOf, together } from './apart.js';
import { type Arranged, arranged, onlyDay, wantedIn } from './arranged.js';
import type { TimeColumn } from './time-column.js';

export interface Drafted extends Planned, Omit<Arranged, 'request'> {
  /** Absent for a table that was read as one partition. */
  readonly time?: TimeColumn;
  readonly survey: Survey;
  readonly draft: Draft;
  readonly grid: Grid;
  /** Why a likelier time column was not used. */
  readonly passedOver: readonly string[];
}

interface Setting {
  readonly reader: Reader;
  readonly labels: Labels;
}

async function draftBy(
  { reader, labels }: Setting,
  planned: Planned,
  times: readonly TimeColumn[],
): Promise<Drafted> {
  const { name, relation } = planned;
  const { request, ...rows } = await arranged(reader, planned, times);
  const survey = await surveyTable(reader, { ...request, takesLateStarts: times.length > 0 });
  // A part of a table's history gives its eras no dates, and a table with no time column has none.
  const range = times.length > 0 ? {} : { last: onlyDay };
  const draft = draftFrom(reader.dialect, survey, {
    ...request,
    range,
    name,
    relation,
    labels,
    today: today(),
  });
  const grid = readContract(`${name}.yml`, draft.text);
  return { ...planned, ...rows, time: times[0], survey, draft, grid, passedOver: [] };
}

const showsHistory = ({ timeline: { slices } }: Survey): boolean =>
  slices[0]?.partition !== slices.at(-1)?.partition;

const isMostlyDated = ({ timeline: { slices }, unpartitioned }: Survey): boolean =>
  sumOf(slices, ({ rows }) => rows) > 9 * unpartitioned;

/** Each try is a scan, so there are two at most before the table is read with no time column. */
async function draftTable(setting: Setting, planned: Planned): Promise<Drafted> {
  // A family's newest table names the column.
  const [best = [], next = []] = [0, 1].map((rank) =>
    planned.times.toReversed().flatMap((times) => times[rank] ?? []),
  );
  const passedOver: string[] = [];
  const attempt = async (times: readonly TimeColumn[]) => {
    try {
      const drafted = times.length > 0 ? await draftBy(setting, planned, times) : undefined;
      // A column named `day` may hold the days of the week.
      const isTime =
        times[0]?.by !== 'name' ||
        drafted?.survey.timeline.slices.every(({ partition }) => /\d{4}/.test(partition));
      return isTime ? drafted : undefined;
    } catch (error) {
      if (!(error instanceof InputError) || isRefusal(error) || times[0]?.by === 'settings') throw error;
      passedOver.push(error.message);
      return undefined;
    }
  };
  const first = await attempt(best);
  // A load time says nothing of a table that was loaded at once, and one that is often null may have had another name.
  const hasHistory = first !== undefined && showsHistory(first.survey);
  if (hasHistory && (isMostlyDated(first.survey) || next.length === 0)) return first;
  const drafted = (await attempt(hasHistory ? [...best, ...next] : next)) ?? first;
  try {
    return { ...(drafted ?? (await draftBy(setting, planned, []))), passedOver };
  } catch (error) {
    const isEmpty = error instanceof InputError && error.problems[0]?.code === 'no-rows';
    throw isEmpty ? new InputError({ code: 'no-rows', message: 'It has no rows.' }) : error;
  }
}

export async function draftAll(
  session: Session,
  all: readonly Planned[],
): Promise<{ drafted: Drafted[]; skipped: Skipped[] }> {
  const { project, warehouse, progress } = session;
  const setting = { reader: gathering(warehouse), labels: project.settings.labels };
  const nameOf = ({ members: [{ table }] }: Planned) => table.name;
  // A refusal would cost the scans of its whole batch again, and a query that reads no row brings out most.
  const tried = await eachApart(
    warehouse,
    all,
    nameOf,
    together(async (planned) => {
      const probes = planned.members.map((member) => {
        const items = wantedIn(planned, member).map(({ name }) => warehouse.dialect.quote(name));
        return sql`${select({ items: [sql`1 as erawise_one`, ...items], from: tableSql(member.table) })} limit 0`;
      });
      await warehouse.read(warehouse.route === 'dbt' && all.length > 1 ? probes : []);
      return planned;
    }),
  );
  const { results, failures } = await eachApart(warehouse, tried.results, nameOf, (group) => {
    const [first, second] = group;
    if (first && !second) progress(`Reading ${first.relation}, ${all.indexOf(first) + 1} of ${all.length}`);
    else progress(`Reading ${group.length} tables`);
    return together((planned: Planned) => draftTable(setting, planned))(group);
  });
  return { drafted: results, skipped: [...tried.failures, ...failures].map(skippedOf) };
}
