// Where a finding stands, and whether its advice works.
import { describe, expect, test } from 'vitest';
import { nonEmpty } from '../support/non-empty.js';
import { analysed, contract } from './visits.js';

const steps = {
  renamed: 'select id, day, channel as way, channel__state as way_state, items from V',
  dated: 'select id, day as visited_on, items, coupon from V',
  bare: 'select id, shop, items from V',
  fees: "select * from (values ('web', 0), ('app', 2)) as k(kind, fee)",
};

/** `<<` ends the line of the finding, and `WHERE` or `AND` is where its condition goes. */
const marts = {
  'a default': ['default', 'select id,\n coalesce(items, 0) as items <<\n from V WHERE'],
  'a default in a CTE that is read twice': [
    'default',
    'with a as (\n select coalesce(items, 0) as n <<\n from V WHERE)\n select * from a union all select * from a',
  ],
  'a default that is also the key': [
    'default',
    "select\n coalesce(way, 'web') as way, <<\n count(*) as n\n from @renamed WHERE group by 1",
  ],
  'an ELSE': ['default', 'select case\n when items > 3 then 1\n else 0 <<\n end as is_big from @dated WHERE'],
  'a flag': ['default', 'select id,\n coupon is null as is_full <<\n from @dated WHERE'],
  'a flag that is summed': [
    'default',
    'select visited_on,\n sum(\n (coupon is null)::int) as n <<\n from @dated WHERE group by 1',
  ],
  'a filter': ['filter', "select id from @renamed\n where id > 0\n and way = 'app' <<\n AND"],
  'a filter on two gaps': ['filter', "select id from V\n where (channel = 'app' or items > 1) <<\n AND"],
  'a filter before a count': [
    'filter',
    "select count(*) as n\n from V\n where channel in ('app', 'web') <<\n AND",
  ],
  'a join': ['filter', 'select id, fee\n from @renamed\n join @fees\n on kind = way <<\n WHERE'],
  'a join by USING': [
    'filter',
    'select id, fee\n from V\n join (select kind as channel, fee from @fees)\n using (channel) <<\n WHERE',
  ],
  'a HAVING': ['filter', 'select day from V WHERE\n group by 1\n having sum(items) > 3 <<'],
  'a QUALIFY': ['filter', 'select id from V WHERE\n qualify max(items) over (partition by day) > 3 <<'],
  'an UNPIVOT': [
    'filter',
    'select * from (select id, amount, items from V WHERE)\n unpivot (n for what in (amount, items)) <<',
  ],
  'an EXCEPT': ['filter', "select shop, channel from V WHERE\n except\n select 'web', 'app' <<"],
  'a count': ['aggregate', 'select visited_on,\n count(coupon) as n <<\n from @dated WHERE group by 1'],
  'a share': [
    'aggregate',
    "select day,\n count(*) filter (where way = 'app') <<\n / count(*) as share\n from @renamed WHERE group by 1",
  ],
  'a diluted ratio': [
    'aggregate',
    'select shop,\n sum(items) / count(*) as mean <<\n from V WHERE group by 1',
  ],
  'a PIVOT': [
    'aggregate',
    "select * from (select day, channel from V WHERE)\n pivot (count(*) for channel in ('web', 'app')) <<",
  ],
};

const written = (sql, condition) =>
  sql
    .replace(' <<', '')
    .replace(/WHERE|AND/, (word) => (condition ? `${word.toLowerCase()} ${condition}` : ''));
const conditionIn = ({ help }) => /"where (.*)"/.exec(help)[1];
const ofGaps = (found) => Object.values(found).flatMap(({ findings }) => findings.filter(({ gaps }) => gaps));

describe('a finding stands once, on its line, and its repair passes', () => {
  test.each(nonEmpty(Object.entries(marts)))('%s', async (_, [rule, sql]) => {
    const findings = ofGaps(await analysed({ ...steps, mart: written(sql), reader: 'select * from @mart' }));
    const line = sql.split('\n').findIndex((text) => text.includes('<<')) + 1;
    expect(findings.map((one) => `${one.rule} ${one.file}:${one.line}`).join()).toBe(
      `${rule}-over-unrecorded models/mart.sql:${line}`,
    );
    expect(ofGaps(await analysed({ ...steps, mart: written(sql, conditionIn(findings[0])) }))).toEqual([]);
  });

  test('in the model upstream, where nothing is left to tell the eras by', async () => {
    const mart = 'select shop, sum(items) / count(*) as mean from @bare group by 1';
    const [finding] = ofGaps(await analysed({ ...steps, mart }));
    expect(finding.help).toContain('in bare with');
    expect(ofGaps(await analysed({ bare: `${steps.bare} where ${conditionIn(finding)}`, mart }))).toEqual([]);
  });

  test.each([
    ['postgres', 'items__state as "Items State"', `"Items State" <> 'not_recorded'`],
    ['postgres', 'era as "Era"', `"Era" not in ('1', 'it''s')`],
    ['postgres', 'era as "order"', `"order" not in ('1', 'it''s')`],
    ['postgres', '"era"', `era not in ('1', 'it''s')`],
    ['snowflake', 'era as "era"', String.raw`"era" not in ('1', 'it\'s')`],
    ['bigquery', 'day as `the day`', "`the day` > date '2025-03-31'"],
    ['spark', 'era', String.raw`era not in ('1', 'it\'s')`],
  ])('on %s, after `select %s`', async (adapter, item, condition) => {
    const options = {
      adapter,
      files: { 'eras/visits.yml': contract.replaceAll(/(?<=id: |since: )2/g, "it's") },
    };
    const upstream = { picked: `select items, ${item} from V`, starred: 'select * from @picked' };
    const mart = 'select coalesce(items, 0) as n from @starred';
    expect(ofGaps(await analysed({ ...upstream, mart }, options)).map(conditionIn)).toEqual([condition]);
    expect(ofGaps(await analysed({ ...upstream, mart: `${mart} where ${condition}` }, options))).toEqual([]);
  });

  test.each([
    ['postgres', 'Seats: {type: integer, since: 2, quote: true}', '"Seats"', '"Seats__state"'],
    ['bigquery', 'seats left: {type: integer, since: 2}', '`seats left`', '`seats left__state`'],
  ])('on %s, for the column `%s`', async (adapter, column, name, state) => {
    const options = { adapter, files: { 'eras/visits.yml': `${contract}  ${column}\n` } };
    const found = ofGaps(await analysed({ mart: `select coalesce(${name}, 0) as n from V` }, options));
    expect(found.map(conditionIn)).toEqual([`${state} <> 'not_recorded'`]);
  });

  test('by way of the view, from the raw table', async () => {
    const [finding] = ofGaps(await analysed({ mart: 'select id from RAW where items > 1' }));
    expect(finding.help).toContain('Read visits_reconciled');
    expect(
      ofGaps(await analysed({ mart: `select id from V where items > 1 and ${conditionIn(finding)}` })),
    ).toEqual([]);
  });
});
