import { afterAll, beforeAll, expect, test } from 'vitest';
import { onEachEngine } from '../support/engines.js';
import { dayOf, dice, initOn, tableSql } from './support.js';

const text = (value) => `cast(${value} as text)`;
const two = (value) => `lpad(${text(value)}, 2, '0')`;
const [day, month] = [`${dice(1)} % 28 + 1`, `${dice(2)} % 12 + 1`];
const joined = (separator, ...parts) => parts.join(` || '${separator}' || `);
const thousands = (mark) => joined(mark, text(`${dice(3)} % 90 + 1`), `lpad(${text(dice(4))}, 3, '0')`);
const seconds = 'cast(1735689600 as bigint) + n';

onEachEngine('init on texts that spell times and numbers', (engine) => {
  let database;
  beforeAll(async () => (database = await engine.open()));
  afterAll(() => database.close());

  async function init(columns, options?) {
    await database.query(tableSql(columns, { days: 20, rows: 30 }));
    const draft = await initOn(engine, database, options);
    expect(await draft.failing()).toEqual([]);
    const said = (name) =>
      draft.columns
        .find((it) => it.name === name)
        .observations.map(({ message }) => message)
        .join(' ');
    return { ...draft, said, keys: draft.contract.columns };
  }

  test('times get their type and patterns, in two scans', async () => {
    const { keys, queries, filled } = await init({
      iso: `'2024-' || ${joined('-', two(month), two(day))}`,
      fine: `'2020-10-22T14:43:49.61828' || ${two('i')} || '-07:00'`,
      played: joined('/', two(day), two(month), "case when d < 5 then '93' else '2021' end"),
      began: `${joined('/', text(month), text(day), "'2015'")} || ' ' || ${text('i % 24')} || case when i = 9 then ':01:30' else ':01' end`,
      named: `${text(day)} || case when i % 2 = 0 then ' May' else ' June' end || ' 2020'`,
      hidden: `case i when 0 then '' when 1 then 'n/a' else ${joined('.', two(day), two(month), "'2020'")} end`,
      zeroed: `case when i = 0 then '0000-00-00' else '2024-01-' || ${two(day)} end`,
    });
    const stored = 'text';
    expect(keys).toEqual({
      iso: { type: 'date', stored },
      fine: { type: 'timestamp', stored, truncate: 'true' },
      played: { type: 'date', stored, pattern: ['%d/%m/%Y', '%d/%m/%y'] },
      began: { type: 'timestamp', stored, pattern: ['%m/%d/%Y %H:%M', '%m/%d/%Y %H:%M:%S'] },
      named: { type: 'date', stored, pattern: '%d %B %Y' },
      hidden: { type: 'date', stored, pattern: '%d.%m.%Y', null_if: ['', 'n/a'] },
      zeroed: { type: 'date', stored, null_if: ['0000-00-00'] },
    });
    expect(await filled('played')).toBe(600);
    expect(queries.filter((query) => query.includes('slice_partition'))).toHaveLength(2);
  });

  test('a number is a time only with the name and the range of one', async () => {
    const { keys } = await init({
      created_at: seconds,
      event_time: text(`(${seconds}) * 1000`),
      ts: `(${seconds}) * case when d < 15 then 1 else 1000 end`,
      order_date: `20240100 + ${day}`,
      sent_at: `case when d < 15 then ${text(`${seconds} + 3`)} else '2025-01-16 10:00:' || ${two('i')} end`,
      revenue: `${seconds} + 1`,
      elapsed_time: `${seconds} + 2`,
      date_key: `cast(20240200 + ${day} as integer)`,
      wait_time: 'cast(n as bigint)',
    });
    expect(Object.values(keys).map(({ type, pattern }) => [type, pattern].flat().join(' ').trim())).toEqual([
      ...['timestamp epoch_s', 'timestamp epoch_ms', 'timestamp epoch_s epoch_ms', 'date %Y%m%d'],
      'timestamp iso epoch_s',
      ...['bigint', 'bigint', 'integer', 'bigint'],
    ]);
  });

  test('grouped numbers get the pattern that the values settle', async () => {
    const { keys } = await init({
      comma: `case when i % 2 = 0 then ${thousands('.')} else ${text('i')} end || ',25'`,
      point: `case when i % 2 = 0 then ${thousands(',')} else ${text('i')} end || '.25'`,
      millions: `${thousands(',')} || case when i = 3 then ',000' else '' end`,
      fuel: thousands('.'),
    });
    expect(keys).toEqual({
      comma: { type: 'numeric(20,2)', stored: 'text', pattern: '1.234,5' },
      point: { type: 'numeric(20,2)', stored: 'text', pattern: '1,234.5' },
      millions: { type: 'bigint', stored: 'text', pattern: '1,234.5' },
      fuel: { type: 'double', stored: 'text' },
    });
  });

  test('what could be either stays text, with the edit for each answer', async () => {
    const { keys, observations, said } = await init({
      billed: joined('/', "'01'", two(month), "'2024'"),
      swapped: `case when d < 10 then ${joined('/', two(day), two(month))} else ${joined('/', two(month), two(day))} end || '/2024'`,
      sold: `case when i % 2 = 0 then ${thousands(',')} else ${text('i')} end`,
      people: `case when i % 2 = 0 then ${thousands('.')} else ${text('i')} end`,
      born: joined('/', two(day), two(month), two('40 + d * 3')),
      due: `case when i < 5 then 'soon' else '2024-01-' || ${two(day)} end`,
    });
    expect(Object.values(keys)).toEqual(Array(6).fill({ type: 'text' }));
    expect(observations).toEqual([
      ...['billed possible_time', 'swapped possible_time', 'sold possible_number', 'people possible_number'],
      'born possible_time',
      'due possible_time',
    ]);
    expect(said('billed')).toMatch(
      /day is first, write type: date, .*'%d\/%m\/%Y'.*month is first, .*'%m\/%d\/%Y'/,
    );
    expect(said('sold')).toMatch(
      /point marks decimals, write type: bigint, .*comma marks decimals, write type: double/,
    );
  });

  test('lists of numbers are no decimals, and nothing to ask about', async () => {
    const [a, b] = [text(`${dice(1)} % 58 + 1`), text(`${dice(2)} % 58 + 1`)];
    const { keys, observations } = await init({
      counties: `case when i = 0 then ${joined(',', a, b, a)} when i < 4 then ${joined(',', a, b)} else ${a} end`,
      routes: `case when i < 3 then ${joined(', ', a, b)} else ${b} end`,
      county_ids: `case when i < 9 then ${joined(',', a, b)} else ${a} end`,
      rate: `case when n = 3005 then '1,2,3' else ${joined(',', a, b)} end`,
    });
    expect(Object.values(keys).map(({ type }) => type)).toEqual(['text', 'text', 'text', 'numeric(20,2)']);
    expect(observations).toEqual(['rate number_as_text']);
  });

  test('eras that wrote in different locales get a pattern each', async () => {
    const { keys } = await init(
      {
        v: 'case when d < 10 then 1 else 2 end',
        seen: `case when d < 10 then ${joined('/', two(day), two(month))} else ${joined('/', two(month), two(day))} end || '/2024'`,
        paid: `${text('n')} || case when d < 10 then ',25' else '.25' end`,
      },
      { version: 'v' },
    );
    expect([keys.seen.pattern, ...Object.values(keys.seen.eras)]).toEqual([
      '%m/%d/%Y',
      { pattern: '%d/%m/%Y' },
    ]);
    expect([keys.paid.pattern, ...Object.values(keys.paid.eras)]).toEqual([
      undefined,
      { pattern: '1.234,5' },
    ]);
  });

  test('a text that was renamed to a typed column is one column', async () => {
    const { keys, filled } = await init({
      start_time_text: `case when d < 10 then ${joined('/', text(month), text(day), "'2024 10:30'")} end`,
      start_time: "case when d >= 10 then timestamp '2025-01-01' + interval '1 minute' * n end",
      duration_text: `case when d < 10 then ${thousands(',')} || '.00' end`,
      duration: `case when d >= 10 then cast(replace(${thousands(',')}, ',', '') as bigint) end`,
    });
    expect(keys).toMatchObject({
      start_time: { type: 'timestamp', eras: { 1: { stored: 'text', pattern: '%m/%d/%Y %H:%M' } } },
      duration: { stored: 'bigint', eras: { 1: { stored: 'text', pattern: '1,234.5' } } },
    });
    expect([await filled('start_time'), await filled('duration')]).toEqual([600, 600]);
  });

  test('a day that does not exist is damage, and other digits are left alone', async () => {
    const { keys, contract } = await init({
      seen: `case when n = 3005 then '30/02/2024' else ${joined('/', two(day), two(month), "'2024'")} end`,
      app: `'1.' || ${joined('.', text(month), text(`${day} + 10`))}`,
      host: `'10.0.' || ${joined('.', text(month), text(day))}`,
    });
    expect([keys.seen.type, keys.app.type, keys.host.type]).toEqual(['date', 'text', 'text']);
    expect(contract.acknowledge).toMatchObject([
      { column: 'seen', check: 'parses', first: dayOf(3), last: dayOf(3) },
    ]);
  });
});
