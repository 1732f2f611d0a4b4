// Awkward tables. Whatever else it shows, every draft must pass its own checks.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { onEachEngine } from '../support/engines.js';
import { orders } from '../support/orders.js';
import { dayOf, dice, initOn, tableSql } from './support.js';

const when = (condition, value) => `case when ${condition} then ${value} end`;
const oneOf = (seed, ...values) =>
  `case ${dice(seed)} % ${values.length} ${values.map((value, at) => `when ${at} then '${value}'`).join(' ')} end`;
const text = (sql) => `cast(${sql} as text)`;
const price = `(20 + ${dice(1)})`;
const person = `'user ' || ${dice(2)}`;

onEachEngine('init', (engine) => {
  let database;
  beforeAll(async () => (database = await engine.open()));
  afterAll(() => database.close());

  async function green(options) {
    const draft = await initOn(engine, database, options);
    expect(await draft.failing()).toEqual([]);
    return draft;
  }
  async function draftOf(columns, options = {}) {
    await database.query(tableSql(columns, options) + (options.then ? `; ${options.then}` : ''));
    return green(options);
  }

  describe('dates of eras with versions', () => {
    const [from, to] = [(d) => `${dayOf(d)}..`, (a, b) => `${dayOf(a)}..${dayOf(b)}`];
    const cutover = 'case when d < 60 then 1 else 2 end';
    test.each([
      ['a cutover', cutover, {}, [to(0, 59), from(60)]],
      [
        'a finished rollout',
        'case when d < 40 or (d < 50 and i < 9) then 1 else 2 end',
        {},
        [to(0, 49), from(40)],
      ],
      [
        'a rollout with a fitful tail',
        'case when d < 40 or (d % 9 = 0 and i = 0) then 1 else 2 end',
        {},
        [from(0), from(40)],
      ],
      [
        'a past rollback',
        'case when d < 40 or d between 50 and 52 then 1 else 2 end',
        {},
        [to(0, 52), from(40)],
      ],
      ['a rollback that goes on', 'case when d < 40 or d > 60 then 1 else 2 end', {}, [from(0), from(40)]],
      ['--first', cutover, { range: { first: dayOf(30) } }, [`..${dayOf(59)}`, '..']],
      [
        '--last',
        'case when d < 40 or d = 110 then 1 else 2 end',
        { range: { last: dayOf(100) } },
        [from(0), from(40)],
      ],
      ['numbered partitions', cutover, { day: 'd' }, ['0..59', '60..']],
      ['text that sorts in another order', cutover, { day: "'batch_' || d" }, ['..', '..']],
    ])('%s', async (_, v, options, expected) => {
      const { contract } = await draftOf({ v, price }, { version: 'v', rows: 20, ...options });
      expect(contract.eras.map(({ starts = '', ends = '' }) => `${starts}..${ends}`)).toEqual(expected);
    });
  });

  describe('on the orders', () => {
    const source = { relation: 'raw.orders', partition: 'partition_key' };
    beforeAll(() => database.query(orders.sql));

    test.each([
      ['with', { metadata: 'raw.partition_metadata', version: 'schema_version' }, ['2026-08-01']],
      ['without', {}, []],
    ])('%s metadata finds the renames, the dual write, the rollback and the unit', async (_, more, later) => {
      const { starts, observations, contract, queries, warnings } = await green({ ...source, ...more });
      expect(starts).toEqual(['2025-01-01 2025-10-06', '2025-09-01 2025-10-13', '2026-03-01', ...later]);
      expect(observations).toEqual([
        ...['full_name rename', 'full_name dual_write'],
        ...['amount_text rename', 'amount_text number_as_text', 'amount_text unit_change'],
      ]);
      expect(contract).toMatchObject({ status: 'observed', on_violation: 'pass' });
      expect(contract.columns).toMatchObject({
        full_name: { eras: { 1: { column: 'user_name' }, 2: { dual_write: 'user_name' } } },
        promo_code: { until: '1' },
        shipping_method: { since: '2', values: ['express', 'pickup', 'standard'] },
        status: { eras: { '1..2': { values: ['cancelled', 'paid', 'pending', 'shipped'] } } },
      });
      expect(contract.columns.order_id).toEqual({ type: 'bigint' });
      expect(warnings).toEqual([]);
      expect(queries.filter((sql) => sql.includes('"orders"'))).toHaveLength(2);
    });
  });

  describe('boundaries', () => {
    test('a table that never changed has one era and nothing to say', async () => {
      const { starts, observations, warnings } = await draftOf({
        id: 'n',
        total: `${price} * (100 + 3 * d)`,
        heavy: `exp(${dice(3)} / 80.0)`,
        weekly: `${price} * case when d % 7 < 2 then 10 else 1 end`,
        rare: when(`${dice(4)} < 3`, "'note ' || n"),
        patchy: when(`${dice(5)} < 550`, person),
        month: 'cast(floor(d / 30.0) as int)',
        flag: `${dice(6)} < 2`,
      });
      expect({ starts, observations, warnings }).toEqual({
        starts: [dayOf(0)],
        observations: [],
        warnings: [],
      });
    });

    test('an era may be one partition long, at either end too', async () => {
      const { starts, contract } = await draftOf({
        a: when('d >= 1', price),
        b: when('d >= 50', person),
        c: when('d >= 51', 'd > 60'),
        e: when('d < 119', 'n'),
      });
      expect(starts).toEqual([0, 1, 50, 51, 119].map(dayOf));
      expect(contract.columns).toMatchObject({ b: { since: '3' }, c: { since: '4' }, e: { until: '4' } });
    });

    test('tiny partitions that are empty by chance are no boundary', async () => {
      const columns = { a: when(`${dice(1)} < 600`, 'n'), b: when('d >= 300', person) };
      expect((await draftOf(columns, { days: 600, rows: 2 })).starts).toEqual([0, 300].map(dayOf));
    });

    test('a sparse column is no boundary, but gets a comment', async () => {
      const { starts, observations } = await draftOf({
        promo: when(`d > 60 and ${dice(1)} < 150`, "'SAVE'"),
      });
      expect({ starts, observations }).toEqual({ starts: [dayOf(0)], observations: ['promo gap'] });
    });

    test('a column that rests at weekends makes one boundary, when it arrives', async () => {
      const { starts } = await draftOf({ id: 'n', close: when('d >= 42 and d % 7 < 5', price) });
      expect(starts).toEqual([0, 42].map(dayOf));
    });

    test('a longer rest is part of the habit, unless it stands out from the others', async () => {
      const rests = (last) =>
        `d % 10 = 5 or d between 21 and 23 or d between 41 and 45 or d between 71 and ${last}`;
      const startsWith = async (last) =>
        (await draftOf({ id: 'n', aces: when(`not (${rests(last)})`, price) })).starts;
      expect(await startsWith(77)).toEqual([dayOf(0)]);
      expect(await startsWith(99)).toContain(dayOf(71));
    });

    test('three weekends are enough to show the habit', async () => {
      const { starts } = await draftOf({ desk: when('d % 7 < 5', price) }, { days: 24 });
      expect(starts).toEqual([dayOf(0)]);
    });

    test('test rows before a launch neither hide it nor make boundaries of their own', async () => {
      const { starts, observations } = await draftOf(
        { id: 'n', a: when('d >= 80 or i = 0 and d % 9 = 4', price) },
        { rows: 200 },
      );
      expect({ starts, observations }).toEqual({ starts: [0, 80].map(dayOf), observations: ['a gap'] });
    });

    test('an outage is a hole in the column, not its end', async () => {
      const { starts, contract } = await draftOf({ id: 'n', a: when('d not between 50 and 52', price) });
      expect(starts).toEqual([`${dayOf(0)} ${dayOf(53)}`, dayOf(50)]);
      expect(contract.columns.a).toMatchObject({ eras: { 2: { recorded: 'false' } } });
      expect(contract.columns.a.until).toBeUndefined();
    });

    test('a column that came and went does not bring the first era back', async () => {
      const { starts, contract } = await draftOf({ id: 'n', a: when('d between 40 and 79', price) });
      expect(starts).toEqual([0, 40, 80].map(dayOf));
      expect(contract.columns.a).toMatchObject({ since: '2', until: '2' });
    });

    test.each([
      ['integers', '20250000 + d', {}, '20250060'],
      ['text', "'2025-W' || lpad(cast(d as text), 3, '0')", {}, '2025-W060'],
      ['months of dates', "date '2025-01-01' + d - 1", { grain: 'month' }, '2025-03-01'],
      ['hours', "timestamp '2025-01-01' + d * interval '1 hour'", { grain: 'hour' }, '2025-01-03 12:00:00'],
      [
        'days in a zone',
        "timestamptz '2025-01-01 20:00:00+00' + d * interval '24 hours'",
        { timezone: 'Asia/Tokyo' },
        dayOf(61),
      ],
    ])('partitions may be %s', async (_, day, flags, start) => {
      const { starts } = await draftOf({ a: when('d >= 60', price) }, { day, rows: 20, ...flags });
      expect(starts.slice(1)).toEqual([start]);
    });

    test('rows with no partition stay, with their values accepted', async () => {
      const { warnings, contract } = await draftOf(
        {
          state: `case when i = 0 then 'draft' else ${oneOf(1, 'sent', 'paid')} end`,
          a: when('d >= 60', 'n'),
        },
        { day: when('i > 0', "date '2025-01-01' + d") },
      );
      expect(warnings.map(({ message }) => message)).toEqual(['day is null in 120 rows.']);
      expect(contract.columns.state.values).toEqual(['draft', 'paid', 'sent']);
    });

    test('a range leaves earlier rows without an era', async () => {
      const range = { first: dayOf(30), last: dayOf(100) };
      const draft = await draftOf({ a: when('d >= 60 or d < 10', price) }, { range });
      expect(draft.starts).toEqual([30, 60].map(dayOf));
      expect(await draft.filled('a')).toBe(6000);
    });
  });

  describe('renames', () => {
    test('several at once find their own partners, and strangers stay apart', async () => {
      const [before, after] = ['d < 60', 'd >= 60'];
      const { contract, observations } = await draftOf({
        qty: when(before, `1 + ${dice(3)} % 9`),
        client: when(before, person),
        via: when(before, oneOf(4, 'web', 'app', 'shop')),
        coupon: when(before, oneOf(5, 'A', 'B', 'C')),
        fee: when(before, price),
        source: when(after, oneOf(4, 'web', 'app', 'shop')),
        carrier: when(after, oneOf(6, 'dhl', 'ups', 'post')),
        customer: when(after, person),
        quantity: when(after, `1 + ${dice(3)} % 9`),
        weight: when(after, `${price} * 40`),
      });
      expect(observations).toEqual(['quantity rename', 'customer rename', 'source rename']);
      expect(contract.columns).toMatchObject({
        quantity: { eras: { 1: { column: 'qty' } } },
        customer: { eras: { 1: { column: 'client' } } },
        source: { eras: { 1: { column: 'via' } } },
        coupon: { until: '1' },
        carrier: { since: '2' },
      });
    });

    test.each([
      ['amount', 'amount_cents', 100],
      ['price_usd', 'price_eur', 0.95],
      ['fee', 'late_fee', 0.7],
    ])('%s and %s are never merged unasked', async (older, newer, factor) => {
      const { contract, observations } = await draftOf({
        [older]: when('d < 60', price),
        [newer]: when('d >= 60', `${price} * ${factor}`),
      });
      expect(observations).toEqual([`${newer} possible_rename`]);
      expect(contract.columns).toMatchObject({ [older]: { until: '1' }, [newer]: { since: '2' } });
    });

    test('like names are not merged across a small change of unit, a change of sign or a negation', async () => {
      const [early, late] = [(sql) => when('d < 60', sql), (sql) => when('d >= 60', sql)];
      const { observations } = await draftOf({
        ...{ distance: early(price), dist: late(`${price} * 1.609`) },
        ...{ balance: early(`5000 + ${dice(2)}`), balance_new: late(`-5000 - ${dice(2)}`) },
        ...{ energy: early(`70000 + ${dice(3)}`), energy_kwh: late(`70000 + ${dice(3)}`) },
        ...{ paid: early(oneOf(4, 'a', 'b', 'c')), not_paid: late(oneOf(4, 'a', 'b', 'c')) },
      });
      expect(observations).toEqual(
        ['dist', 'balance_new', 'energy_kwh', 'not_paid'].map((name) => `${name} possible_rename`),
      );
    });

    test('values that other columns hold too merge nothing', async () => {
      const odds = (seed) => `(200 + ${dice(seed)} % 100)`;
      const { contract, observations } = await draftOf({
        ...{ ash: odds(1), elm: odds(2) },
        ...{ oak: when('d < 60', odds(3)), yew: when('d >= 60', odds(4)) },
      });
      expect(contract.columns).toMatchObject({ oak: { until: '1' }, yew: { since: '2' } });
      expect(observations).toEqual(['yew possible_rename']);
    });

    test("one bookmaker's odds are not taken for another's", async () => {
      const odds = (name, seed, era = 'true') => ({
        [`${name}h`]: when(era, `200 + ${dice(seed)} % 100`),
        [`${name}a`]: when(era, `205 + ${dice(seed + 1)} % 100`),
        [`${name}>2.5`]: when(era, `210 + ${dice(seed + 2)} % 100`),
      });
      const { observations } = await draftOf({
        ...{ ...odds('wh', 1), ...odds('lb', 4) },
        ...{ ...odds('sb', 7, 'd < 60'), ...odds('ps', 10, 'd >= 60') },
      });
      expect(observations).toEqual([]);
    });

    test.each([
      ['line1', 'line12'],
      ['age<5', 'age>5'],
    ])('%s and %s are not one name', async (older, newer) => {
      const { contract } = await draftOf({
        [older]: when('d < 60', price),
        [newer]: when('d >= 60', `${price} * 1.12`),
      });
      expect(Object.keys(contract.columns)).toHaveLength(2);
    });

    test('a unit in a name does not tie it to a column that was written beside it', async () => {
      const { observations } = await draftOf({
        moderna_booster_pct: when('d < 80 and i < 40', `${dice(1)} % 90`),
        second_booster: when('d >= 40 and i < 55', `90000 + ${dice(2)}`),
        other: when('d < 80', person),
      });
      expect(observations).toEqual([]);
    });

    test('two equally good partners are left to the user', async () => {
      const { observations } = await draftOf({
        a: when('d < 60', price),
        b: when('d < 60', price),
        z: when('d >= 60', price),
      });
      expect(observations).toEqual(['z possible_rename']);
    });

    test('alike candidates are a question, with the edit for each answer', async () => {
      const station = (era, least) => when(era, `${least} + ${dice(1)} % 120`);
      const { contract, columns } = await draftOf({
        ...{ start_station: station('d < 60', 100), end_station: station('d < 60', 115) },
        ...{ from_id: station('d >= 60', 55), to_id: station('d >= 60', 97) },
      });
      expect(Object.keys(contract.columns)).toEqual(['start_station', 'end_station', 'from_id', 'to_id']);
      expect(columns[3].observations).toMatchObject([{ kind: 'possible_rename' }]);
      for (const name of ['start_station', 'end_station'])
        expect(columns[3].observations[0].message).toContain(`for ${name}, eras: {1: {column: ${name}}}`);
    });

    test('the two sides of a pair are never one column', async () => {
      const { observations } = await draftOf({
        start_city: when('d < 60', person),
        end_city: when('d >= 60', person),
      });
      expect(observations).toEqual(['end_city possible_rename']);
    });

    test('recoded values are a question with their map, in one column and across a rename', async () => {
      const rider = (a, b) => `case when ${dice(1)} < 300 then '${a}' else '${b}' end`;
      const { contract, columns, observations } = await draftOf({
        usertype: when('d < 60', rider('Customer', 'Subscriber')),
        member_casual: when('d >= 60', rider('casual', 'member')),
        bike: when('d >= 60', oneOf(2, 'classic', 'electric')),
        sex: `case when d < 45 then ${oneOf(3, 'M', 'F')} else ${oneOf(3, 'male', 'female')} end`,
        plan: `case when ${dice(4)} < 800 then 'free' when n < 80050 then 'gold' else 'pro' end`,
        season: "case when d < 70 then 'winter' else 'spring' end",
        tier: `case when d < 90 then ${oneOf(5, 'a', 'b')} else ${oneOf(5, 'a', 'b', 'c')} end`,
      });
      expect(observations).toEqual([
        ...['member_casual', 'sex', 'plan'].map((name) => `${name} possible_recode`),
        ...['season value_change', 'tier value_change'],
      ]);
      expect(columns.flatMap((it) => it.observations.slice(0, 1).map(({ message }) => message))).toEqual(
        expect.arrayContaining(
          [
            'eras: {1: {column: usertype, map: {Subscriber: member, Customer: casual}}}',
            'M: male',
            'map: {gold: pro}',
          ].map((edit) => expect.stringContaining(edit)),
        ),
      );
      expect(JSON.stringify(contract)).not.toContain('map');
    });

    test('a chain of renames in the middle of a day loses no value', async () => {
      const draft = await draftOf({
        name: when('n < 40050', person),
        user_name: when('n >= 40050 and n < 80030', person),
        UserName2: when('n >= 80030', person),
      });
      expect(Object.keys(draft.contract.columns)).toEqual(['UserName2']);
      expect(await draft.filled('UserName2')).toBe(12_000);
    });

    test('a dual write that starts and ends mid-day is tested between', async () => {
      const draft = await draftOf({ old: when('n < 80030', person), new: when('n >= 40050', person) });
      expect(draft.observations).toEqual(['new rename', 'new dual_write']);
      expect(await draft.filled('new')).toBe(12_000);
      await database.query(`update raw.t set old = 'other' where day = '${dayOf(60)}'`);
      expect(await draft.failing()).toEqual(['new_dual_write']);
    });

    test('columns with the same values in other rows are no twins', async () => {
      const { observations } = await draftOf({ a: when('d < 80', 'i'), b: when('d >= 40', '99 - i') });
      expect(observations).toEqual([]);
    });

    test('a rename that was rolled back keeps the old name', async () => {
      const trial = 'd between 60 and 65';
      const draft = await draftOf({
        email: when(`not ${trial}`, person),
        email_address: when(trial, person),
      });
      expect(draft.contract.columns).toMatchObject({ email: { eras: { 2: { column: 'email_address' } } } });
      expect(await draft.filled('email')).toBe(12_000);
    });

    test('an id that was a number and is now text survives as text', async () => {
      const draft = await draftOf({
        ref: when('d < 60', price),
        ref_code: when('d >= 60', `'0' || ${price}`),
      });
      expect(draft.contract.columns.ref_code).toMatchObject({ type: 'text', eras: { 1: { column: 'ref' } } });
    });
  });

  describe('values', () => {
    test('text is read as numbers only where that loses nothing', async () => {
      const { contract, observations } = await draftOf({
        whole: text(price),
        money: `${price} || '.5' || i % 10`,
        ratio: `${price} || '.12345'`,
        blanks: `case i % 10 when 0 then '' when 1 then 'N/A' else ${text(price)} end`,
        slip: `case when n = 5005 then '12,50' else ${text(price)} end`,
        padded: `lpad(${text(price)}, 5, '0')`,
        account_id: text(price),
        mixed: `case when i % 5 = 0 then 'A-' || i else ${text(price)} end`,
      });
      expect(Object.values(contract.columns).map(({ type }) => type)).toEqual([
        'bigint',
        'numeric(20,2)',
        'double',
        'bigint',
        'bigint',
        'text',
        'text',
        'text',
      ]);
      expect(contract.columns.blanks.null_if).toEqual(['', 'N/A']);
      expect(contract.acknowledge).toMatchObject([
        { column: 'slip', check: 'parses', first: dayOf(5), last: dayOf(5) },
      ]);
      expect(observations).toContain('mixed possible_number');
    });

    test('text stays text where two spellings are one number, or junk has no partition', async () => {
      const { observations } = await draftOf(
        { fw: oneOf(1, '1.1', '1.9', '1.10'), reading: text(price) },
        { days: 10, then: "insert into raw.t values (null, '1.1', 'oops')" },
      );
      expect(observations).toEqual(['reading possible_number']);
    });

    test('a partition of one row is no change of unit', async () => {
      const then = "delete from raw.t where day = '2025-01-15' and size <> 20";
      const { observations } = await draftOf(
        { size: `case when i = 0 then 20 else 500 + ${dice(1)} end` },
        { days: 30, then },
      );
      expect(observations).toEqual([]);
    });

    test('the first of many batches of one value is no default', async () => {
      const { observations } = await draftOf({
        draw: `case when d % 12 < 4 then 64 else 16 * (1 + ${dice(1)} % 4) end`,
      });
      expect(observations).toEqual([]);
    });

    test('neither a month nor several values that give way to one have changed their unit', async () => {
      const { observations } = await draftOf({
        destroyed: `case when d < 60 then 900 + ${dice(1)} % 200 when d = 63 then 0 else 1 end`,
        mes: `case when i = 0 then 2 when d < 60 then 10 + ${dice(2)} % 2 else 1 end`,
      });
      expect(observations).toEqual([]);
    });

    test('a default written into history is flagged, with its date', async () => {
      const { observations, text: yaml } = await draftOf({
        method: `case when d < 45 then 'standard' else ${oneOf(1, 'standard', 'express')} end`,
        tip: `case when d < 45 then 0 else ${price} end`,
        gift: `d >= 45 and ${dice(2)} < 50`,
        country: "'US'",
        year: 'case when d < 45 then 2024 else 2025 end',
      });
      expect(observations).toEqual(['method', 'tip', 'gift'].map((name) => `${name} default_in_history`));
      expect(yaml.replaceAll('\n  # ', ' ')).toContain(`all "standard", and others begin on ${dayOf(45)}`);
    });

    test('a step in magnitude is flagged, even if brief, noisy or mid-day', async () => {
      const { columns } = await draftOf({
        wait: `${price} * case when n < 70050 then 1 else 1000 end`,
        cost: `${price} / case when d between 30 and 36 then 100.0 else 1 end`,
        mass: `exp(${dice(3)} / 300.0) * case when d < 60 then 2.2 else 1 end`,
        order_id: 'n + case when d < 60 then 1000000 else 900000000 end',
      });
      const steps = columns.map(({ observations }) =>
        observations.map(({ message }) => /about (.*?), typ/.exec(message)[1]),
      );
      expect(steps).toEqual([
        [expect.stringMatching(/^1,000 times larger on 2025-03-1[23]$/)],
        [`100 times smaller on ${dayOf(30)}`, `100 times larger on ${dayOf(37)}`],
        [expect.stringMatching(/^2\.\d+ times smaller on 2025-03-02$/)],
        [],
      ]);
    });

    test('odd values and names stay text, and odd types are only counted', async () => {
      await database.query("create type mood as enum ('up', 'down')");
      const odd = ["Cote d''Ivoire", '</script>', '{{ x }}', 'why?', '', 'null', 'NO', '007', 'a\\b', '# x'];
      const { contract } = await draftOf({
        'Ship To': oneOf(1, ...odd),
        era: 'i',
        select: when('d >= 60', 'i'),
        x__state: 'i',
        '2020': 'i',
        'größe?': 'i',
        doc: when('d >= 60', `cast('{"a": 1}' as json)`),
        tags: 'array[i, d]',
        feeling: `cast(${oneOf(2, 'up', 'down')} as mood)`,
        wild: "case i when 0 then 'NaN' when 1 then 'Infinity' when 2 then '1e308' else '1' end::float8",
        nothing: 'cast(null as text)',
      });
      expect(Object.keys(contract.columns).sort()).toEqual(
        [
          'ship_to',
          'source_era',
          'select',
          'x_state',
          'c_2020',
          'größe',
          'doc',
          'doc_a',
          'tags',
          'feeling',
          'wild',
          'nothing',
        ].sort(),
      );
      expect(contract.columns.ship_to.values.toSorted()).toEqual(
        odd.map((value) => value.replace("''", "'")).sort(),
      );
      expect(contract.columns).toMatchObject({ doc: { since: '2' }, feeling: { values: ['down', 'up'] } });
    });

    test("a value that is also one of erawise's labels gets a comment, not a contract that is refused", async () => {
      const { observations, contract } = await draftOf({
        id: 'n',
        sex: when('d >= 60', oneOf(1, 'f', 'm', 'unknown')),
      });
      expect(observations).toEqual(['sex label_collision']);
      expect(contract.columns.sex.values).toBeUndefined();
    });

    test('an array of fixed size can begin with an era', async () => {
      const embedding = `cast(${when('d >= 5', 'array[i, d]')} as integer[2])`;
      const draft = await draftOf({ embedding }, { days: 10 });
      expect([draft.contract.columns.embedding.since, await draft.filled('embedding')]).toEqual(['2', 500]);
    });

    test('the bounds pass history and catch what is new', async () => {
      const draft = await draftOf(
        { a: when(`${dice(1)} < 700`, oneOf(2, 'x', 'y')), b: oneOf(3, 'x', 'y') },
        { rows: 300 },
      );
      await database.query(`update raw.t set a = 'x', b = null where day = '${dayOf(100)}'`);
      await database.query(`update raw.t set a = 'z' where day = '${dayOf(101)}' and a = 'y'`);
      expect(await draft.failing()).toEqual(['a_null_rate', 'a_accepted_values', 'b_null_rate']);
    });
  });

  describe('versions', () => {
    test('on each row may mix in a partition, and need not sort as text', async () => {
      const isNew = `${dice(7)} < (d - 40) * 25`;
      const { eras, contract, observations } = await draftOf(
        {
          v: `case when ${isNew} then '1.10' else '1.9' end`,
          name: when(`not ${isNew}`, person),
          full_name: when(isNew, person),
          total: `${price} * case when ${isNew} then 100 else 1 end`,
        },
        { version: 'v' },
      );
      expect(eras.map(({ id }) => id)).toEqual(['1.9', '1.10']);
      expect(contract.version).toEqual({ column: 'v' });
      expect(observations).toEqual(['full_name rename', 'total unit_change']);
    });

    test('with spaces or dots around them get ids that a contract can hold', async () => {
      const v = "case when d < 3 then '1' when d < 6 then '1 ' else '.2' end";
      const { eras } = await draftOf({ v, id: 'n' }, { version: 'v', days: 10 });
      expect(eras.map(({ id, rows }) => [id, rows])).toEqual([
        ['1', 600],
        ['_2', 400],
      ]);
    });

    test('that were not asked for are pointed out', async () => {
      const { warnings } = await draftOf({ schema_version: '1' }, { days: 3 });
      expect(warnings.map(({ code }) => code)).toEqual(['unused-version']);
    });

    test('by day leave a month with two of them unknown', async () => {
      const then = `drop table if exists raw.meta;
        create table raw.meta as select distinct day, case when day < '2025-02-10' then 1 else 2 end as "V" from raw.t`;
      const { starts, contract } = await draftOf(
        { a: 'n' },
        { then, metadata: 'raw.meta', version: 'v', grain: 'month' },
      );
      expect(starts).toEqual(['2025-01-01', '2025-03-01']);
      expect(contract.acknowledge).toMatchObject([{ check: 'known_era', first: '2025-02-01' }]);
    });

    test('that the oldest rows lack make an era of those rows', async () => {
      const { eras } = await draftOf({ v: when('d >= 60', 2), a: when('d >= 60', price) }, { version: 'v' });
      expect(eras.map(({ id }) => id)).toEqual(['unversioned', '2']);
    });

    test('that are missing or in conflict, and an empty run inside one, are acknowledged', async () => {
      const then = `drop table if exists raw.meta; create table raw.meta as select day, 1 as v from raw.t where day <> '${dayOf(10)}'
        union all select date '${dayOf(20)}', 2`;
      const { contract, observations, warnings } = await draftOf(
        { a: when('d not between 70 and 72', oneOf(1, 'x', 'y')) },
        { then, metadata: 'raw.meta', version: 'v' },
      );
      expect(contract.acknowledge.map(({ check, first, last }) => [check, first, last])).toEqual([
        ['known_era', dayOf(10), dayOf(10)],
        ['known_era', dayOf(20), dayOf(20)],
        ['null_rate', dayOf(70), dayOf(72)],
      ]);
      expect([observations, warnings[0].code, contract.columns.a.null_rate]).toEqual([
        ['a gap'],
        'no-version',
        { max: '0.01' },
      ]);
    });
  });

  test.each([
    ['rows loaded long after', { loaded_at: `date '2025-01-01' + d + cast(${dice(1)} % 60 as int)` }, {}],
    ['a column that seeps in', { a: when(`d + ${dice(1)} % 40 > 80`, 'n') }, {}],
    ['old rows that were updated', { a: when(`d > 80 or ${dice(1)} < 40`, 'n') }, {}],
    ['words', { a: 'n' }, { day: oneOf(1, 'north', 'south') }],
  ])('warns that a partition is not write time: %s', async (_, columns, options) => {
    expect((await draftOf(columns, options)).warnings.map(({ code }) => code)).toEqual(['not-write-time']);
  });

  test.each([
    [{ rows: 0 }, /has no rows\./],
    [{ range: { first: '2030-01-01' } }, /no rows in that range/],
    [{ day: 'cast(null as date)' }, /day is null in every row/],
    [{ day: "'1/' || (d % 28 + 1) || '/2025'" }, /do not sort in the order of time/],
    [{ day: "'batch_' || d", rows: 1 }, /"batch_11" do not sort/],
    [{ day: "'Q' || (d % 4 + 1) || '-' || (2024 + d % 3)", rows: 1 }, /"Q2-2024" do not sort/],
    [{ day: "case when d < 30 then '2025-Jan' else '2025-Feb' end", rows: 1 }, /do not sort/],
    [{ day: "case when d = 0 then '' else 'a' end", rows: 1 }, /"" do not sort/],
    [{ day: 'n', rows: 500 }, /over 50,000 partitions/],
    [{ grain: 'hour' }, /--grain hour needs a timestamp/],
    [{ partition: 'dya' }, /no column "dya"/],
  ])('refuses %j', async (options, message) => {
    await expect(draftOf({ a: 'n' }, options)).rejects.toThrow(message);
  });
});
