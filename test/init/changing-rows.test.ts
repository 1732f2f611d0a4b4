// Tables whose nulls and steps are not what they seem: bursts, heavy tails, snapshots, and rows that loaders rewrite.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { driftOn, outline } from '../drift/support.js';
import { duckdb } from '../support/engines.js';
import { dayOf, dice, initOn, tableSql } from './support.js';

const when = (condition, value) => `case when ${condition} then ${value} end`;
const either = (condition, a, b) => `case when ${condition} then ${a} else ${b} end`;
const on = (d) => `timestamp '2025-01-01 10:00:00' + to_days(cast(${d} as int))`;
const price = `(20 + ${dice(1)})`;
const method = `['standard', 'express'][1 + ${dice(2)} % 2]`;

let database;
beforeAll(async () => (database = await duckdb.open()));
afterAll(() => database.close());

const make = (columns, options) => database.query(tableSql(columns, { rows: 40, ...options }));
const drift = (text) => driftOn(duckdb, database, text);

async function draftOf(columns, options = {}) {
  await make(columns, options);
  const draft = await initOn(duckdb, database, options);
  expect(outline(await drift(draft.text))).toEqual([]);
  return draft;
}

describe('a change of unit', () => {
  const late = (before, after) => either('d < 60', before, after);

  test('is not seen in ids, ports, codes, settings or heavy tails, nor in a step by any other factor', async () => {
    const { observations } = await draftOf({
      port: late(80, 8000),
      listens: late(80, 8080),
      http_status: late(200, 500),
      ticket: `n + ${late(1e6, 1e8)}`,
      acres: 'exp(hash(d) % 12) * (1 + i % 3)',
      fires: 'pow(10, [1, 3.4, 2.7, 0.2, 2.2, 0.9][1 + d // 20]) * (1 + i % 3)',
      bytes: `exp(${dice(3)} / 80.0) * ${late(1, 100)}`,
      demand: `${price} * ${late(1, 5.3)}`,
    });
    expect(observations).toEqual(['http_status value_change']);
  });

  test('is a question in what was drafted, and a finding in what comes after', async () => {
    const wait = `${price} * ${late(1, 1000)}`;
    const { text, observations } = await draftOf({ wait, price, timeout: late(30, 30_000) });
    expect(observations).toEqual(['wait unit_change', 'timeout unit_change']);
    await make({ wait, price: `${price} * ${either('d < 120', 1, 100)}`, timeout: 30 }, { days: 130 });
    const after = await drift(text);
    expect(outline(after)).toEqual([`new_era ${dayOf(120)}`, `unit_change price ${dayOf(120)}`]);
    expect(after.notes).toMatchObject([{ kind: 'possible_unit_change' }]);
    const bounded = await drift(text.replace('wait: {', 'wait: {mean: {max: 2000}, '));
    expect(outline(bounded)).toContain(`unit_change wait ${dayOf(60)}`);
  });
});

test.each([
  ['one burst', 'd between 50 and 52'],
  ['two bursts', 'd between 20 and 22 or d between 50 and 53'],
  ['bursts at both ends', 'd < 2 or d = 40 or d > 117'],
  ['long bursts', 'd between 10 and 17 or d between 50 and 58 or d between 100 and 105'],
  ['many early bursts', 'd < 50 and d % 7 = 3'],
])('a column with values in %s makes no era, and is masked in none', async (_, burst) => {
  const { starts, contract } = await draftOf({ alert: when(burst, price), b: when('d >= 70', method) });
  expect(starts).toEqual([0, 70].map(dayOf));
  expect(JSON.stringify([contract.columns.alert, contract.acknowledge])).not.toMatch(
    /since|until|recorded|reason/,
  );
});

test('in a feed that repeats a few things, what one or two of them lack is no era', async () => {
  const thing = '(d // 8 + i)';
  const { starts } = await draftOf(
    {
      name: `'fire ' || ${thing}`,
      acres: when(`${thing} not in (9, 10, 11)`, price),
      link: when('d >= 240', method),
    },
    { days: 400, rows: 2 },
  );
  expect(starts).toEqual([0, 240].map(dayOf));
});

test('the edit that a question gives can be pasted', async () => {
  const rider = (a, b) => either(`${dice(1)} < 300`, `'${a}'`, `'${b}'`);
  const draft = await draftOf({
    usertype: when('d < 60', rider('Day: pass', 'Subscriber')),
    member_casual: when('d >= 60', rider('casual', 'member')),
  });
  const contract = parse(draft.text);
  const [, edit] = /add (eras: .*)\.$/.exec(draft.columns[1].observations[0].message);
  contract.columns = {
    member_casual: { ...contract.columns.member_casual, since: undefined, ...parse(edit) },
  };
  const { findings, evidence } = await drift(stringify(contract));
  expect(findings).toEqual([]);
  expect([...evidence.columns[0].valueCounts[0].keys()].sort()).toEqual(['casual', 'member']);
});

describe('a null that means "not yet"', () => {
  test.each(['dbt_valid_to', 'valid_to', '_fivetran_end', '_dlt_valid_to', 'DeletedAt', 'superseded'])(
    'in %s is never masked',
    async (name) => {
      const columns = { [name]: when('d between 20 and 59', on(0)), b: when('d >= 60', method) };
      const { starts, observations, contract } = await draftOf(columns, {
        node: { metaColumns: ['SUPERSEDED'] },
      });
      expect({ starts, observations }).toEqual({ starts: [0, 60].map(dayOf), observations: [] });
      expect(JSON.stringify(contract.columns[name])).not.toMatch(/since|until|recorded/);
    },
  );

  test('in a column that is filled later has not ended it', async () => {
    const { starts, observations } = await draftOf({
      dispatch: when('d < 115', on('d + 5')),
      tracking: when('d < 115', "'T' || n"),
      closed_at: when('d < 90', on('d + 2')),
      rating: when(`d + 3 + ${dice(3)} % 20 < 120`, price),
    });
    expect(starts).toEqual([dayOf(0)]);
    expect(observations).toEqual(
      ['dispatch', 'tracking', 'closed_at', 'rating'].map((name) => `${name} filled_later`),
    );
  });

  test('is no excuse for a time that was renamed, or written with its row', async () => {
    const { starts, observations } = await draftOf({
      shipped_at: when('d < 110', on('d + 5')),
      shipped_on: when('d >= 110', on('d + 5')),
      paid_at: when('d < 100', on('d')),
      expiry: when('d < 90', on('d + 365')),
    });
    expect(starts).toEqual([0, 90, 100, 110].map(dayOf));
    expect(observations).toEqual(['shipped_on rename']);
  });
});

describe.each(['_fivetran_synced', '_airbyte_extracted_at'])('by %s', (stamp) => {
  /** The column begins on day 60, and these rows were synced again on day 100. */
  const synced = (again, old, unsynced = 'null') => ({
    [stamp]: on(either(again, 100, 'd')),
    method: `case when d >= 60 then ${method} when ${again} then ${old} else ${unsynced} end`,
    _airbyte_meta: when('d >= 30', method),
  });

  test.each([
    ['some old days', synced('d between 20 and 29', method), [0, 60], 'resync'],
    ['scattered old rows', synced('d < 60 and i = 0', method), [0], 'resync'],
    ['all rows', synced('d < 100', "'standard'"), [0], 'resync'],
    ['no rows', synced('false', 'null', "'standard'"), [0], 'default_in_history'],
  ])('init tells what a re-sync of %s did', async (_, columns, days, kind) => {
    const draft = await draftOf(columns);
    expect([draft.starts, draft.observations]).toEqual([days.map(dayOf), [`method ${kind}`]]);
    expect(draft.contract.columns.method.since).toBeUndefined();
  });

  test('and so does drift', async () => {
    const { text } = await draftOf(synced('false', 'null'));
    const found = async (columns) => {
      await make(columns);
      return (await drift(text)).findings.map(({ kind, edit }) => `${kind} ${edit.effect}`);
    };
    expect(await found(synced('d < 100', method))).toEqual(['resync describes']);
    expect(await found(synced('d between 20 and 29', method))).toEqual(['resync acknowledges']);
    expect(await found(synced('d < 100', "'standard'"))).toEqual(['resync acknowledges']);
    expect(await found(synced('false', 'null', "'standard'"))).toEqual(['default_in_history describes']);
  });

  test('a new column that a re-sync filled is not masked, and opens no era', async () => {
    const { text } = await draftOf({ [stamp]: on('d') });
    for (const columns of [synced('d between 20 and 29', method), synced('d < 100', "'standard'")]) {
      await make(columns);
      const result = await drift(text);
      expect(outline(result)).toEqual([`new_column method ${dayOf(60)}`]);
      expect(result.edited.text).not.toMatch(/since:|backfilled:/);
    }
  });
});

describe("a value in one of dlt's variant columns", () => {
  const amount = { amount: when('n <> 50001 and (d < 100 or i > 9)', price) };
  const text = { amount__v_text: when('n = 50001', "'free'") };
  const double = { amount__v_double: when('d >= 100 and i <= 9', `${price} + 0.5::double`) };

  test('is read with its column, and makes no era', async () => {
    const draft = await draftOf({ ...amount, ...text, ...double });
    expect([draft.starts, Object.keys(draft.contract.columns)]).toEqual([[dayOf(0)], ['amount']]);
    expect(await draft.filled('amount')).toBe(4799);
    expect(draft.contract.acknowledge).toMatchObject([{ check: 'parses', first: dayOf(50) }]);
  });

  test('is unparseable and not missing once drift has seen it', async () => {
    const draft = await draftOf({ amount: price });
    await make({ ...amount, ...text });
    await database.query('delete from raw.t where amount is null and amount__v_text is null');
    const first = await drift(draft.text);
    expect(outline(first)).toEqual(['variant_column amount', `unparseable amount ${dayOf(50)}`]);
    await make({ ...amount, ...text, ...double });
    expect(outline(await drift(first.edited.text))).toEqual([
      'variant_column amount',
      `unparseable amount ${dayOf(100)}`,
    ]);
  });
});

test('drift leaves alone an end that was taken out of a draft, or set to null', async () => {
  const { text } = await draftOf({ v: either('d < 60', 1, 2), price }, { version: 'v' });
  const open = text.replace(/(, )?ends: [\d-]+/, '');
  const undrafted = (contract) => contract.replace(/^seen_through.*/m, '');
  for (const contract of [open, undrafted(text.replace(/ends: [\d-]+/, 'ends: null'))])
    expect((await drift(contract)).edited.text).toBe(contract);
  expect((await drift(undrafted(open))).edited.text).toContain(`ends: ${dayOf(59)}`);
});
