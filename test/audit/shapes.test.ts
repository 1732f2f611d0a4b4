// Tables that are not one typed table with one time column.
import { beforeAll, expect, test } from 'vitest';
import { readContract } from '../../src/contract/read.js';
import { writeDrafts } from '../../src/audit/write-drafts.js';
import { openProject } from '../../src/dbt/project.js';
import { duckdb } from '../support/engines.js';
import { nonEmpty } from '../support/non-empty.js';
import { audited, day, projectOn, tableOf } from './support.js';

const method = "case when d >= 80 then case when i % 5 = 0 then 'express' else 'standard' end end as method";
const kind = "case when i > 1 then 'k' || i % 2 end as kind";
const sql = [
  tableOf('texts', `strftime(${day}, '%d/%m/%Y') as order_date, ${method}`),
  tableOf(
    'renamed',
    `case when d < 40 then ${day} end as created, case when d >= 40 then ${day} end as created_on, ${method}`,
  ),
  tableOf(
    'structs',
    `${day} as day, {'Kind': 'k' || i % 2, 'Via': case when d >= 80 then 'web' end} as detail`,
  ),
  tableOf('weekdays', `dayname(${day}) as day, ${method}`),
  tableOf('trips_2023', `${day} - 800 as starttime, i as fare, ${kind}, 'unread' as note`),
  tableOf('trips_2024', `${day} - 400 as started_at, i as fare, ${kind}`),
  tableOf('trips_2025', `${day} as started_at, i as fare, nullif(i, 0) as tip, ${kind}`),
  tableOf(
    'feed',
    `cast(${day} as timestamp) + to_minutes(i) as created_at, ${method},
    case when d < 90 then 'c' || i end as "Country/Region", case when d >= 90 then 'land ' || d end as Country_Region,
    case when i = 1 then '' when i > 0 then cast(i as text) end as weight`,
  ),
  tableOf('scores_1', 'i as points'),
  tableOf('scores_2', 'i as points, i as bonus'),
].join('');

const trips = (
  padding,
) => `select starttime as started_at, fare, ${padding} as tip from $trips_2023 where fare < 10
  union all select started_at, fare, ${padding} as tip from $trips_2024
  union all select started_at, fare, tip from $trips_2025`;

const cases = {
  by_text: ["select id from $texts where method = 'express'", [4000]],
  by_parsed_text: [
    "select id from $texts where method = 'express' and strptime(order_date, '%d/%m/%Y') >= '2025-06-01'",
    [],
  ],
  by_two_names: ["select id from $renamed where method = 'express'", [4000]],
  of_a_field: ["select coalesce(detail.via, 'shop') as via from $structs", [4000]],
  of_an_old_field: ["select id from $structs where detail.kind = 'k1'", []],
  by_no_time: ["select id from $weekdays where method = 'express'", []],
  with_nulls: [trips('null'), []],
  tips: ['select coalesce(tip, 0) as tip from #with_nulls', [12_200]],
  tipped: ['select fare from #with_nulls where tip > 0', [20_000]],
  tipped_of_late: ["select fare from #with_nulls where tip > 0 and started_at >= '2025-01-01'", []],
  with_zeros: [trips('0'), [10_000, 10_000]],
  by_name: [
    'select coalesce(tip, 0) as tip from (select * from $trips_2024 union all by name select * from $trips_2025) t',
    [10_200],
  ],
  of_one_member: ["select coalesce(kind, 'k0') as kind from $trips_2025", [400]],
  stg_feed: [
    'select created_at as seen_at, method, try_cast(weight as double) as kg, Country_Region as country, "Country/Region" as was from $feed',
    [],
  ],
  by_a_renamed_time: ["select 1 as one from #stg_feed where method = 'express'", [4000]],
  as_repaired: [
    "select 1 as one from #stg_feed where method = 'express' and seen_at >= date '2025-03-22'",
    [],
  ],
  leniently: [
    "select case when kg > 30 then 'heavy' when kg > 9 then 'medium' else 'light' end as w from #stg_feed",
    [400],
  ],
  by_one_name: ["select 1 as one from #stg_feed where country = 'c1'", [4500]],
  by_both_names: ["select 1 as one from #stg_feed where coalesce(country, was) = 'c1'", []],
  undated: [
    'select points, 0 as bonus from $scores_1 union all select points, bonus from $scores_2',
    [10_000],
  ],
};

let project, report;
beforeAll(async () => {
  const models = Object.fromEntries(Object.entries(cases).map(([name, [text]]) => [name, text]));
  project = await projectOn(duckdb, { sql, models });
  report = await audited(project);
});

test.each(nonEmpty(Object.entries(cases)))('%s', (name, [, rows]) => {
  expect(report.wrong(name)).toEqual(rows);
});

test('a family is one table, and no repair compares text with a date', () => {
  expect(report.skipped).toEqual([]);
  expect(report.tables.map(({ relation, partition }) => [relation, partition])).toEqual([
    ['raw.feed', 'created_at'],
    ['raw.renamed', 'created'],
    ['raw.scores_*', null],
    ['raw.structs', 'day'],
    ['raw.texts', 'order_date'],
    ['raw.trips_*', 'started_at'],
    ['raw.weekdays', null],
  ]);
  expect(report.about('by_text')[0].help).toBe('Instead, leave those rows out.');
  expect(JSON.stringify(report.findings)).not.toContain('2000-01-01');
});

test('a repair is SQL for the model at hand', () => {
  expect(report.about('by_a_renamed_time')[0].help).toBe(
    `Instead, leave those rows out with "where seen_at >= date '2025-03-22'".`,
  );
  expect(report.about('by_one_name')[0].help).toContain('coalesce(Country_Region, "Country/Region")');
});

test('their drafts are contracts, which give the same findings and no drift', async () => {
  const drafts = report.result.tables.map(({ drafted }) => drafted);
  const files = writeDrafts(openProject(project.dir), drafts, []).map(({ file }) => file);
  expect(files.map((file) => readContract(file, project.read(file)).name)).toEqual([
    'feed',
    'renamed',
    'structs',
    'texts',
    'trips',
  ]);
  const again = await audited(project);
  for (const name of ['by_text', 'by_two_names', 'of_a_field', 'tipped', 'leniently'])
    expect(again.wrong(name), name).toEqual(cases[name][1]);
  const drift = await project.erawise('drift');
  expect(drift.code, drift.stdout + drift.stderr).toBe(0);
});
