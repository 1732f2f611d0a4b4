import { afterAll, beforeAll, expect, test } from 'vitest';
import { readContract } from '../../src/contract/read.js';
import { describeTables } from '../../src/drift/evidence/tables.js';
import { investigate } from '../../src/drift/investigate.js';
import { tableNamed } from '../../src/warehouse/table.js';
import { onEachEngine } from '../support/engines.js';
import { nonEmpty } from '../support/non-empty.js';
import { dayOf, initOn, readerOf, tableSql } from './support.js';

/** SQL for JSON text. `<x>` stands for the value of the expression x. */
const json = (template) => `'${template.replaceAll("'", "''").replaceAll(/<(.*?)>/g, "' || ($1) || '")}'`;
const from = (day, newer, older) => `case when d >= ${day} then ${json(newer)} else ${json(older)} end`;

onEachEngine('keys', (engine) => {
  let database;
  beforeAll(async () => {
    database = await engine.open();
  });
  afterAll(() => database.close());

  /** Every draft must pass its own tests, and leave drift with nothing to report. */
  async function draftOf(columns, setup = '') {
    await database.query(`${setup}; ${tableSql(columns, { days: 20, rows: 30 })}`);
    const draft = await initOn(engine, database);
    expect(await draft.failing()).toEqual([]);
    const [reader, grid] = [readerOf(engine, database), readContract('t.yml', draft.text)];
    const resolve = async () => [tableNamed(engine.dialect, { schema: 'raw', name: 't' })];
    const tables = await describeTables(reader, resolve, [grid]);
    const { findings } = await investigate(reader, { grid, text: draft.text }, { tables, range: {} });
    expect(findings.map(({ message }) => message)).toEqual([]);
    return draft;
  }

  test.each(['json', 'text'])('in %s they start, end, are renamed and get their types', async (type) => {
    const doc = from(
      10,
      '{"amount": <i + 1>, "ok": true, "lat": <i>.125, "user_id": <n>, "device": {"os": "os <i % 2>"}}',
      '{"amt": <i + 1>, "ok": false, "lat": <i>, "user_id": <n>, "gone": "x<n>"}',
    );
    const { contract, starts, filled } = await draftOf({ doc: `cast(${doc} as ${type})` });
    expect(starts).toEqual([dayOf(0), dayOf(10)]);
    expect(contract.columns).toMatchObject({
      doc_amount: { type: 'bigint', column: 'doc', path: 'amount', eras: { 1: { path: 'amt' } } },
      doc_device_os: { type: 'text', since: '2', path: 'device.os', values: ['os 0', 'os 1'] },
      doc_gone: { until: '1' },
      doc_lat: { type: 'double' },
      doc_ok: { type: 'boolean' },
      doc_user_id: { type: 'bigint' },
    });
    expect(await filled('doc_amount')).toBe(600);
  });

  test('a key of one row is found, among rows that are no JSON', async () => {
    const doc = `case when n = 7003 then '{"a": 1, "once": {"x": "y"}}' when i = 0 then '{oops' when i = 1 then '[1]'
      when i = 2 then '' else ' {"a": 2, "never": null, "empty": {}}' end`;
    const { contract, starts, filled } = await draftOf({ doc });
    expect(Object.keys(contract.columns)).toEqual(['doc', 'doc_a', 'doc_never', 'doc_once_x']);
    expect([starts.length, await filled('doc_once_x')]).toEqual([1, 1]);
  });

  test('a key that is spelled out as null is recorded just where it is written', async () => {
    const value = (condition) => `<case when ${condition} then $$1$$ else $$null$$ end>`;
    const steady = `"resting": ${value('d not between 3 and 4')}`;
    const { contract, starts } = await draftOf({
      doc: from(10, `{${steady}, "rare": ${value('n = 15001')}}`, `{${steady}}`),
    });
    expect(starts).toEqual([dayOf(0), dayOf(10)]);
    expect(contract.columns.doc_rare.since).toBe('2');
  });

  test('a key that is renamed in the middle of a day is read under both names', async () => {
    const { contract, filled } = await draftOf({
      doc: `cast(case when n < 10015 then ${json('{"amt": <i % 15>}')} else ${json('{"amount": <i % 15>}')} end as json)`,
    });
    expect(contract.columns.doc_amount.eras[2]).toMatchObject({
      sql: expect.stringMatching(/^coalesce/),
      stored: 'text',
    });
    expect(await filled('doc_amount')).toBe(600);
  });

  test('a number becomes text, and a scalar an object', async () => {
    const { contract, observations, filled } = await draftOf({
      doc: from(
        10,
        '{"n": "<i>", "price": {"amount": <100 + i>}, "place": {"lat": <5000 + n % 7>}, "either": {"a": 1}}',
        '{"n": <i>, "price": <100 + i>, "place": "town <n>", "either": <i>}',
      ),
      mixed: `case when i % 2 = 0 then '{"v": 1}' else '{"v": {"w": 2}}' end`,
    });
    expect(contract.columns).toMatchObject({
      doc_n: { type: 'bigint' },
      doc_price_amount: { type: 'bigint', path: 'price.amount', eras: { 1: { path: 'price' } } },
      doc_place: { until: '1' },
      doc_place_lat: { since: '2' },
      mixed_v: { type: 'text' },
      mixed_v_w: { type: 'bigint' },
    });
    expect(observations).toContain('doc_n retyped_key');
    expect([await filled('doc_n'), await filled('doc_price_amount')]).toEqual([600, 600]);
  });

  test('odd keys stay exact, under plain names that do not collide', async () => {
    const keys = [
      'a.b',
      'a b',
      'A b',
      "it's",
      'say "x"',
      'a/b~',
      ' pad ',
      '{{ x }}',
      '0',
      '*',
      '日本',
      'b\\c',
    ];
    // Key k is in k + 1 of each day's rows.
    const members = keys.map(
      (key, k) => `case when i <= ${k} then ${json(`${JSON.stringify(key)}: <n>, `)} else '' end`,
    );
    const doc = `'{' || ${members.join(' || ')} || '"a": {"b": 1}, "": 1}'`;
    const { contract, filled, observations } = await draftOf({ doc: `cast(${doc} as json)`, doc_a_b: 'i' });
    const columns = Object.entries(contract.columns);
    expect(columns.filter(([name]) => !/^[a-z][a-z0-9_]*$/.test(name))).toEqual([]);
    expect(contract.columns.doc_a_b.path).toBeUndefined();
    for (const [k, key] of nonEmpty([...keys.entries()])) {
      const [name] = columns.find(([, keys]) => (key === 'a.b' ? keys.path?.[0] : keys.path) === key);
      expect(await filled(name), key).toBe(20 * (k + 1));
    }
    expect(observations).toContain('doc not_examined');
  });

  test('arrays, keys that are data and deep objects are left whole, and the draft says so', async () => {
    const deep = `${'{"d": '.repeat(6)}1${'}'.repeat(6)}`;
    const { contract, observations, text } = await draftOf({
      doc: json(
        `{"tags": [<i>], "by_user": {"u<n % 70>": 1}, "by_day": {"2024-01-<10 + d>": 1}, "d": ${deep}}`,
      ),
      ids: json('{"<n>": 1}'),
      list: json('[{"a": <i>}]'),
      words: `'some {words}'`,
    });
    const whole = ['doc_by_day', 'doc_by_user', 'doc_d_d_d_d_d_d', 'doc_tags', 'ids', 'list'];
    expect(Object.keys(contract.columns)).toEqual(['doc', ...whole, 'words']);
    expect(observations).toEqual(whole.map((name) => `${name} not_examined`));
    expect(text).toContain('look like data');
  });

  test('whole numbers past a bigint lose no digit', async () => {
    const { filled, contract } = await draftOf({ doc: json('{"hash": 184467440737095<1000 + i>0}') });
    expect(contract.columns.doc_hash.type).toMatch(/^(text|numeric\(38,0\))$/);
    expect(await filled('doc_hash')).toBe(600);
  });

  test("a struct's fields are profiled, and its lists are left whole", async () => {
    const struct = engine.dialect.name === 'duckdb' ? 'struct' : '';
    const late = (value) => `case when d >= 10 then ${value} end`;
    const { contract, starts, observations } = await draftOf(
      { s: `cast(row(i, ${late("'z' || n")}, array[cast(row(${late('i')}) as item)]) as parcel)` },
      `create type item as ${struct}(tax integer); create type parcel as ${struct}(size integer, "Zip Code" text, lines item[])`,
    );
    expect(starts).toEqual([dayOf(0), dayOf(10)]);
    expect(contract).toMatchObject({
      ignore: ['s.lines.tax'],
      columns: { s_size: { type: 'integer', path: 'size' }, s_zip_code: { since: '2', path: 'Zip Code' } },
    });
    expect(observations).toEqual(['s_lines not_examined']);
  });

  test('a survey can be limited to some keys', async () => {
    await database.query(
      tableSql({ doc: json('{"a": {"b": 1, "c": 2}, "d": 3}'), other: json('{"a": 1}') }, { days: 2 }),
    );
    const { contract } = await initOn(engine, database, { keys: [{ column: 'doc', path: ['a', 'b'] }] });
    expect(Object.keys(contract.columns)).toEqual(['doc', 'doc_a_b', 'other']);
  });
});
