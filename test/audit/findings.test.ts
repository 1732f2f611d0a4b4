import { beforeAll, expect, test } from 'vitest';
import { onEachEngine } from '../support/engines.js';
import { nonEmpty } from '../support/non-empty.js';
import { audited, day, projectOn, tableOf } from './support.js';

// The first 80 days, 4,000 rows, have no method. Later, one row a day has none: 120 more.
const sql = [
  tableOf(
    'orders',
    `${day} as created_on,
    case when d >= 80 and i > 0 then case when i % 5 = 0 then 'express' else 'standard' end end as method,
    case when d >= 80 then i end as tip,
    case when d >= 150 and i = 7 then 'refunded' when i % 2 = 0 then 'paid' when i % 3 = 0 then 'open' else 'void' end as status,
    case when d < 100 then 'user ' || i end as user_name, case when d >= 100 then 'user ' || i end as username,
    case when d < 120 then 'a' || i end as colour, case when d >= 120 then 'zzzzzz' || d end as finish,
    case when i = 3 and d > 60 then 'SAVE' end as coupon,
    case when d >= 100 and i % 5 = 0 then 'P' || d end as promo,
    case when d < 195 then ${day} + 5 end as shipped_on,
    case when d >= 80 then 'web' else 'shop' end as channel, 'never read' as remark`,
  ),
  tableOf(
    'people',
    `case when i >= 2 then case when i % 2 = 0 then 'FR' else 'DE' end end as country,
    case when i = 0 then 'test' else 'real' end as kind, i >= 2 as is_active,
    case when i = 9 then '' when i % 2 = 0 then 'free' else 'pro' end as plan,
    case when i > 0 then 20 + i end as age, case when i > 2 then 'city ' || d end as city, ${day} as birth_date`,
  ),
  tableOf(
    'events',
    `${day} as loaded_on, cast('{"page": "p' || i % 3 || '"' || case when d >= 50
      then ', "Device": {"os": "' || case when i % 2 = 0 then 'ios' else 'web' end || '"}, "ab": "' || i % 2 || 'x"' else '' end || '}' as json) as payload`,
  ),
  tableOf(
    'logs',
    `cast(${day} as timestamp) + i * interval '20 minutes' as logged_at,
    case when d between 50 and 99 or d >= 110 then i end as size`,
  ),
  tableOf(
    'synced',
    `${day} as created_on, i < 2 as _fivetran_deleted, case when i > 2 then 'k' || i % 2 end as kind`,
  ),
  tableOf('history', `${day} as dbt_valid_from, case when d < 100 then ${day} + 1 end as dbt_valid_to`),
].join('');

const outsideBoth = "(logged_at >= '2025-02-20' and logged_at < '2025-04-11' or logged_at >= '2025-04-21')";

const afterTheGap = "created_on + interval '1 day' > date '2025-03-22'";

/** Each model, and the rows of its errors and warnings. */
const cases = {
  stg: ['select * from $orders', []],
  a_default: ["select coalesce(method, 'standard') as m from #stg", [4120]],
  a_zero: ['select coalesce(tip * 2, 0) as t from #stg', [4000]],
  a_default_of_some: ["select coalesce(method, 'standard') as m from #stg where status = 'paid'", [2120]],
  a_default_in_a_filter: ["select id from #stg where coalesce(method, 'standard') = 'express'", [4120]],
  a_flag: ["select case when method = 'express' then 1 else 0 end as fast from #stg", [4120]],
  a_filter: ["select id from #stg where method = 'express'", [4000]],
  two_gaps: ["select id from #stg where method = 'express' and tip > 3", [4000, 4000]],
  a_count: ['select created_on, count(method) as n from #stg group by 1', [4000]],
  half_the_gap: ["select id from #stg where method = 'express' and created_on >= '2025-02-10'", [2000]],
  after_the_gap: ["select id from #stg where method = 'express' and created_on >= '2025-06-01'", []],
  no_row_gets_there: ["select id from #stg where method = 'express' and channel = 'web'", []],
  default_after_the_gap: [
    "select coalesce(method, 'standard') as m from #stg where created_on >= '2025-04-11'",
    [100],
  ],
  default_after_an_odd_filter: [
    `select coalesce(method, 'standard') as m from #stg where ${afterTheGap}`,
    [120],
  ],
  a_null_test: ['select case when method is not null then 1 else 0 end as has from #stg', [4000]],
  part_of_two_eras: ["select id from #stg where promo = 'P120' and created_on >= '2025-04-01'", [500]],
  late_and_sparse: ['select created_on, count(promo) as n from #stg group by 1', [5000]],
  bridged_in_a_filter: ["select id from #stg where coalesce(finish, colour) = 'a1'", []],
  bridged_in_a_key: [
    "select coalesce(finish, case colour when 'a1' then 'b' end) as look, count(*) as n from #stg group by 1",
    [],
  ],
  not_deleted: ["select coalesce(kind, 'k0') as k from $synced where not _fivetran_deleted", [200]],
  kept_null: ['select created_on, sum(tip) as tips from #stg group by 1', []],
  says_unknown: ["select id, coalesce(method, 'unknown') as method from #stg", []],
  after_unknown: ["select id from #says_unknown where method = 'express'", [4000]],
  says_no: ["select case when method is null then 'no method' else 'some' end as m from #stg", [4000]],
  old_name: ["select id from #stg where user_name = 'user 1'", [5000]],
  bridged: ["select id from #stg where coalesce(username, user_name) = 'user 1'", []],
  unlike_names: ['select id, coalesce(finish, colour) as look from #stg', []],
  after_unlike_names: ["select id from #unlike_names where look = 'a1'", []],
  sparse: ['select created_on, count(coupon) as n from #stg group by 1', []],
  not_yet_shipped: ['select created_on, count(shipped_on) as n from #stg group by 1', []],
  current_rows: ['select id from $history where dbt_valid_to is null', []],
  swallows_a_value: [
    "select case status when 'paid' then 'paid' when 'open' then 'open' else 'void' end as s from #stg",
    [50],
  ],
  means_the_rest: ["select case when plan = 'free' then 'unpaid' else 'billed' end as s from $people", []],
  a_category: ["select coalesce(country, 'FR') as c from $people", [400]],
  a_placeholder: ["select coalesce(country, 'n/a') as c from $people", []],
  one_of_many: ["select coalesce(city, 'city 7') as c from $people", [600]],
  none_of_many: ["select coalesce(city, 'Atlantis') as c from $people", []],
  never_null: ["select coalesce(kind, 'real') as c from $people", []],
  blanks: ["select coalesce(nullif(trim(plan), ''), 'free') as c from $people", [200]],
  active: ['select id, lower(country) as land from $people where is_active', []],
  after_a_filter: ["select coalesce(land, 'fr') as c from #active", []],
  after_a_looser_one: ["select coalesce(country, 'FR') as c from $people where kind <> 'test'", [200]],
  of_another_row: [
    "select coalesce(a.country, 'FR') as c from $people a join $people b on b.id = a.id + 5 where b.is_active",
    [400],
  ],
  buckets: [
    "select case when age < 30 then 'young' when age < 60 then 'adult' else 'old' end as b from $people",
    [200],
  ],
  full_buckets: [
    "select case when id < 30 then 'first' when id < 60 then 'early' else 'late' end as b from $people",
    [],
  ],
  equals_null: ["select case age when null then 'x' else 'y' end as b from $people", [200]],
  mostly_null: ["select coalesce(coupon, 'FULL PRICE') as c from #stg", []],
  stg_events: ['select id, loaded_on, payload as body from $events', []],
  a_late_key: ["select coalesce(body->>'ab', '0x') as ab from #stg_events", [2500]],
  a_nested_key: ["select id from #stg_events where body->'Device'->>'os' = 'ios'", [2500]],
  a_key_upstream: ["select loaded_on, body->'Device' as device from #stg_events", []],
  after_a_key: ["select loaded_on, count(device->>'os') as n from #a_key_upstream group by 1", [2500]],
  an_old_key: ["select id from #stg_events where body->>'page' = 'p1'", []],
  a_key_of_late: ["select id from #stg_events where body->>'ab' = '1x' and loaded_on > '2025-04-01'", []],
  stg_logs: ['select * from $logs', []],
  two_stretches: ['select id from #stg_logs where size > 3', [3000]],
  repaired: [`select id from #stg_logs where size > 3 and ${outsideBoth}`, []],
  missing: ["select coalesce(kind, 'a') as k from $gone", []],
};

onEachEngine('audit', (engine) => {
  let report;
  beforeAll(async () => {
    const models = Object.fromEntries(Object.entries(cases).map(([name, [text]]) => [name, text]));
    const project = await projectOn(engine, { sql, models });
    report = await audited(project);
    await project.close();
  });

  test.each(nonEmpty(Object.entries(cases)))('%s', (name, [, rows]) => {
    expect(report.wrong(name)).toEqual(rows);
  });

  test('a finding gives its share, its dates, its guesses and a repair that needs no view', () => {
    expect(report.about('a_filter')).toMatchObject([
      {
        share: 0.4,
        first: '2025-01-01',
        last: '2025-03-21',
        relations: ['raw.orders'],
        guesses: ['created_on says when a row of raw.orders was written.'],
        help: `Instead, leave those rows out with "where created_on > date '2025-03-21'".`,
      },
    ]);
    expect(report.about('two_stretches')[0].help).toBe(
      `Instead, leave those rows out with "where ${outsideBoth}".`,
    );
    expect(report.about('part_of_two_eras')[0].help).toContain(`"where created_on > date '2025-04-10'"`);
    expect(report.about('late_and_sparse')[0].guesses.join()).toContain('promo is mostly null anyway');
    expect(report.about('old_name')[0].help).toContain('coalesce(user_name, username)');
    expect(JSON.stringify(report.findings)).not.toMatch(/reconciled|__state|__label|bypasses-view|contract/);
  });

  test('the largest share comes first, and one with no rows is a note', () => {
    const shares = report.findings.filter(({ severity }) => severity !== 'note').map(({ share }) => share);
    expect(shares).toEqual(shares.toSorted((a, b) => b - a));
    expect(report.about('never_null')).toMatchObject([{ severity: 'note', rows: 0 }]);
  });

  test('it names each time column, and each table that it could not read', () => {
    expect(report.tables.map(({ relation, partition, rows }) => [relation, partition, rows])).toEqual([
      ['raw.events', 'loaded_on', 10_000],
      ['raw.history', 'dbt_valid_from', null],
      ['raw.logs', 'logged_at', 10_000],
      ['raw.orders', 'created_on', 10_000],
      ['raw.people', null, 10_000],
      ['raw.synced', 'created_on', 10_000],
    ]);
    expect(report.skipped).toEqual([
      { relation: 'raw.gone', reason: 'The warehouse has no table raw.gone.' },
    ]);
  });

  test('it reads no column that is only handed on, and no table more than three times', () => {
    expect(report.queries.join()).not.toMatch(/remark|birth_date/);
    expect(report.queries.filter((query) => query.includes('raw.orders'))).toHaveLength(3);
  });
});
