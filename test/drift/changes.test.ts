import { describe, expect, test } from 'vitest';
import { concessions } from '../../src/cli/drift/render.js';
import { cellKeys } from '../../src/contract/grid/cell-keys.js';
import { onEachEngine } from '../support/engines.js';
import { eventsContract, eventsSql, outline, withDatabase } from './support.js';
import { nonEmpty } from '../support/non-empty.js';

const byStarts = eventsContract();
const byVersion = eventsContract('version: v\neras:\n  - id: 1');
const late = "d >= '2020-02-10'";
const set = (assignments, where = late) => `update raw.events set ${assignments} where ${where};`;
const add = (column) => `alter table raw.events add column ${column};`;
const cells = ({ edited }, name) =>
  edited.grid.columns.find((it) => it.name === name).cells.map((cell) => cell.recorded && cellKeys(cell));

onEachEngine('drift', (engine) => {
  const examine = withDatabase(engine, eventsSql);

  /** The edited contract finds nothing more, and has all the comments that it had. */
  async function accepted(contract, change, expected) {
    const drift = await examine(contract, change);
    expect(outline(drift)).toEqual(expected);
    expect(drift.remaining).toEqual([]);
    for (const comment of nonEmpty(contract.match(/#.*/g))) expect(drift.edited.text).toContain(comment);
    return drift;
  }

  describe('where eras go by starts', () => {
    test('a new column opens an era', async () => {
      const drift = await accepted(byStarts, add('gift text') + set("gift = 'x'"), [
        'new_era 2020-02-10',
        'new_column gift 2020-02-10',
      ]);
      expect(drift.edited.grid.eras[1].starts).toEqual(['2020-02-10']);
      expect(cells(drift, 'gift')).toMatchObject([false, { column: 'gift' }]);
    });

    test('a column added with a default is backfilled', async () => {
      const change = add("tier text default 'free'") + set("tier = 'paid'", `${late} and id % 2 = 0`);
      const drift = await accepted(byStarts, change, ['new_era 2020-02-10', 'new_column tier 2020-02-10']);
      expect(drift.edited.grid.columns.at(-1)).toMatchObject({ since: '2', backfilled: 'free' });
    });

    test('a declared column that was empty so far opens an era', async () => {
      const expected = ['new_era 2020-02-10', 'column_began price 2020-02-10'];
      const drift = await accepted(byStarts, set('price = null', `not ${late}`), expected);
      expect(cells(drift, 'price')).toMatchObject([false, { column: 'price' }]);
    });

    test('a rename is one column', async () => {
      const change = add('"Full Name" text') + set('"Full Name" = user_name, user_name = null');
      const drift = await accepted(byStarts, change, [
        'new_era 2020-02-10',
        'renamed_column user_name 2020-02-10',
      ]);
      expect(cells(drift, 'user_name')).toMatchObject([{ column: 'user_name' }, { column: 'Full Name' }]);
      expect(drift.findings[1]).toMatchObject({
        severity: 'error',
        fails: 'user_name_null_rate',
        rows: 2400,
      });
    });

    test('a successor in another unit is not merged', async () => {
      const change = add('price_eur int') + set('price_eur = price / 100, price = null');
      await accepted(byStarts, change, [
        'new_era 2020-02-10',
        'column_ended price 2020-02-10',
        'new_column price_eur 2020-02-10',
      ]);
    });

    test('a successor with a longer name and other values is only named', async () => {
      const change = add('price_tax int') + set('price_tax = price * 0.6, price = null');
      const expected = ['new_era', 'column_ended price', 'new_column price_tax'];
      const { findings } = await accepted(
        byStarts,
        change,
        expected.map((it) => `${it} 2020-02-10`),
      );
      expect(findings[1].cause).toContain('If price_tax replaced it');
    });

    test('alike successors are a question, with the edit for each answer', async () => {
      const change =
        add('buyer text') + add('payer text') + set('buyer = user_name, payer = user_name, user_name = null');
      const expected = ['new_era', 'possible_rename user_name', 'new_column buyer', 'new_column payer'];
      const drift = await accepted(
        byStarts,
        change,
        expected.map((it) => `${it} 2020-02-10`),
      );
      for (const name of ['buyer', 'payer'])
        expect(drift.findings[1].repair).toContain(`for ${name}, eras: {2..: {column: ${name}}}`);
      expect(cells(drift, 'user_name')).toMatchObject([{ column: 'user_name' }, false]);
    });

    test('recoded values are a question, whose map is not applied', async () => {
      const drift = await accepted(byStarts, set("channel = 'store'", `${late} and channel = 'shop'`), [
        'possible_recode channel 2020-02-10',
      ]);
      expect(drift.findings[0].repair).toContain('map: {store: shop}');
      expect(cells(drift, 'channel')).toMatchObject([
        { map: undefined, values: ['web', 'app', 'shop', 'store'] },
      ]);
    });

    test('so are those of a renamed column', async () => {
      const change =
        set("channel = 'web'", "channel = 'shop'") +
        add('via text') +
        set("via = case channel when 'web' then 'browser' else 'phone' end, channel = null");
      const expected = ['new_era', 'possible_recode channel', 'new_column via'];
      const { findings } = await accepted(
        byStarts,
        change,
        expected.map((it) => `${it} 2020-02-10`),
      );
      expect(findings[1].repair).toContain('{column: via, map: {browser: web, phone: app}}');
    });

    test('a change of unit gets a scale, with no check to fail', async () => {
      const drift = await accepted(byStarts, set('price = price * 100'), [
        'new_era 2020-02-10',
        'unit_change price 2020-02-10',
      ]);
      expect(cells(drift, 'price')).toMatchObject([{ scale: undefined }, { scale: '0.01' }]);
    });

    test('one empty day is an outage, not the end of a column', async () => {
      await accepted(byStarts, set('price = null', "d = '2020-02-29'"), ['outage price 2020-02-29']);
    });

    test('a column that rests at weekends has no outage in a short era', async () => {
      const contract = eventsContract('eras:\n  - id: 1\n  - {id: 2, starts: 2020-02-20}');
      await accepted(contract, set('price = null', 'extract(isodow from d) > 5'), []);
    });

    test('a rollback brings its era back', async () => {
      const contract = eventsContract('eras:\n  - id: 1\n  - {id: 2, starts: 2020-01-21}').replace(
        'user_name: {type: text, required: true}',
        'user_name: {type: text, required: true, eras: {2: {column: login}}}',
      );
      const change =
        add('login text') +
        set(
          'login = user_name, user_name = null',
          "d >= '2020-01-21' and d not between '2020-02-10' and '2020-02-12'",
        );
      const { edited } = await accepted(contract, change, ['rollback 2020-02-10']);
      expect(edited.grid.eras.map(({ starts }) => starts)).toEqual([
        ['2020-01-01', '2020-02-10'],
        ['2020-01-21', '2020-02-13'],
      ]);
    });

    test('columns that were always there, or are ignored, fail nothing', async () => {
      const drift = await accepted(
        byStarts,
        add('doc json') + add('tags text[]') + set('v = null', "d < '2020-02-10'"),
        [],
      );
      expect(drift.notes).toMatchObject([
        { kind: 'unread_columns', message: expect.stringContaining('doc and tags.') },
      ]);
    });

    test('JSON and array columns can be new', async () => {
      const change = add('doc json') + add('tags text[1]') + set(`doc = '{"a": 1}', tags = array['a']`);
      await accepted(byStarts, change, [
        'new_era 2020-02-10',
        'new_column doc 2020-02-10',
        'new_column tags 2020-02-10',
      ]);
    });

    test('rows with no partition', async () => {
      const drift = await accepted(
        eventsContract('eras:\n  - id: 1\n  - {id: 2, starts: 2020-02-01}'),
        set('d = null', 'id = 5001'),
        ['no_era'],
      );
      expect(drift.findings[0]).toMatchObject({ rows: 1, extent: { hasUnpartitioned: true } });
    });
  });

  describe('where rows carry a version', () => {
    test('everything that a new version changed is found in one run', async () => {
      const rollout = "d > '2020-02-10' or (d = '2020-02-10' and id % 2 = 0)";
      const change =
        add('gift text') +
        set("v = 2, gift = 'x', note = null, price = price * 1000, channel = 'kiosk'", rollout);
      const expected = [
        'new_version',
        'column_ended note',
        'unit_change price',
        'new_column gift',
        'new_value channel',
      ].map((it) => `${it} 2020-02-10`);
      const drift = await accepted(byVersion, change, expected);
      expect(cells(drift, 'channel').map(({ values }) => values.length)).toEqual([3, 4]);
      expect((await examine(byVersion, change, { verify: false })).edited.text).toBe(drift.edited.text);
    });

    test('a new era reads as the last did, whatever the selectors', async () => {
      const contract = eventsContract('version: v\neras: [0, 1]').replace(
        'price: {type: bigint}',
        'price: {type: bigint, until: 1, eras: {1: {null_if: [-1], mean: {min: 1}}}}',
      );
      const drift = await accepted(contract, set('v = 0', "d < '2020-01-05'") + set('v = 2'), [
        'new_version 2020-02-10',
      ]);
      expect(cells(drift, 'price')[2]).toEqual(cells(drift, 'price')[1]);
    });

    test('of two eras in the newest partition, the later is the current one', async () => {
      const change = set('v = 9', 'true') + set('v = 10', "d = '2020-02-29' and id % 2 = 0");
      const { evidence } = await examine(eventsContract('version: v\neras: [9, 10]'), change);
      expect(evidence.history.currentEra.id).toBe('10');
    });

    test('a planned era that has rows goes live', async () => {
      const contract = eventsContract('version: v\neras:\n  - id: 1\n  - {id: 2, stage: planned}');
      const { edited } = await accepted(contract, set('v = 2'), ['planned_era_began 2020-02-10']);
      expect(edited.grid.eras[1].stage).toBeUndefined();
    });

    test('a rename with no new version reads both names', async () => {
      const change = add('full_name text') + set('full_name = user_name, user_name = null');
      const drift = await accepted(byVersion, change, ['renamed_column user_name 2020-02-10']);
      expect(cells(drift, 'user_name')).toMatchObject([
        { sql: 'coalesce(full_name, user_name)', required: true },
      ]);
    });
  });

  describe('from the catalog', () => {
    test('a type that a plain cast would round', async () => {
      const change =
        'alter table raw.events drop column price;' +
        add('price numeric(10,2)') +
        set('price = 12', 'true') +
        set('price = 12.5', 'id = 7001');
      const drift = await accepted(byStarts, change, ['type_change price', 'unparseable price 2020-01-08']);
      expect(cells(drift, 'price')).toMatchObject([{ stored: 'numeric(10,2)' }]);
    });

    test('a column renamed in place', async () => {
      const drift = await accepted(byStarts, 'alter table raw.events rename column note to order_note', [
        'missing_column note',
      ]);
      expect(cells(drift, 'note')).toMatchObject([{ column: 'order_note' }]);
      expect(concessions(drift)).toMatchObject([{ code: 'rename-guessed' }]);
    });

    test('a dropped column has no edit, and the others are still checked', async () => {
      const drift = await examine(
        byStarts,
        'alter table raw.events drop column note;' + set("channel = 'tv'"),
      );
      expect(outline(drift)).toEqual(['new_value channel 2020-02-10', 'missing_column note']);
      expect(drift.remaining).toMatchObject([{ kind: 'missing_column' }]);
    });

    test('an unknown partition column is a mistake', async () => {
      await expect(examine(byStarts.replace('partition: d', 'partition: dd'))).rejects.toThrow(
        'has no column "dd"',
      );
    });
  });

  describe('in values', () => {
    test('each stays the text that it was', async () => {
      const values = ["it's", '</script>', '{{ x }}', 'NO', 'a: b # c'];
      const change = values.map((value, day) =>
        set(`channel = ${engine.dialect.string(value)}`, `id = ${day}001`),
      );
      const drift = await accepted(
        byStarts,
        change.join(''),
        values.map((_, day) => `new_value channel 2020-01-0${day + 1}`),
      );
      expect(cells(drift, 'channel')[0].values).toEqual(['web', 'app', 'shop', ...values]);
    });

    test('another spelling is mapped, and a placeholder is missing', async () => {
      const change = set("channel = 'WEB '", 'id = 7001') + set("quantity = 'n/a'", 'id = 8001');
      const drift = await accepted(byStarts, change, [
        'respelled_value channel 2020-01-08',
        'placeholder quantity 2020-01-09',
      ]);
      expect(cells(drift, 'channel')).toMatchObject([{ map: { 'WEB ': 'web' } }]);
      expect(cells(drift, 'quantity')).toMatchObject([{ null_if: ['n/a'] }]);
    });

    test('new ones come by partition and then by code point, and NA is one of them', async () => {
      const change = [
        ['b', 7001],
        ['NA', 7002],
        ['a', 7003],
        ['A', 9001],
      ].map(([value, id]) => set(`channel = '${value}'`, `id = ${id}`));
      const { findings } = await examine(byVersion, change.join(''), { verify: false });
      expect(findings.map(({ kind, value }) => `${kind} ${value}`)).toEqual(
        ['NA', 'a', 'b', 'A'].map((it) => `new_value ${it}`),
      );
    });

    test('free text is not accepted value by value', async () => {
      await accepted(byStarts, set('channel = user_name', "d = '2020-01-08'"), [
        'many_new_values channel 2020-01-08',
      ]);
    });

    test('incidents far apart are separate, and only their partitions are acknowledged', async () => {
      const change = set("quantity = '-1'", 'id in (7001, 9001, 40001)');
      const { edited } = await accepted(byStarts, change, [
        'out_of_range quantity 2020-01-08',
        'out_of_range quantity 2020-02-10',
      ]);
      expect(edited.grid.acknowledge.map(({ first, last }) => first === last && first)).toEqual([
        '2020-01-08',
        '2020-01-10',
        '2020-02-10',
      ]);
    });

    test('a lasting null rate loosens the contract', async () => {
      const drift = await accepted(byStarts, set('user_name = null', `${late} and id % 4 = 0`), [
        'more_nulls user_name 2020-02-10',
      ]);
      expect(drift.findings[0]).toMatchObject({ rows: 600, edit: { effect: 'loosens' } });
    });
  });

  describe('in figures', () => {
    const bounded = byStarts.replace(
      'price: {type: bigint}',
      'price: {type: bigint, mean: {min: 100, max: 200}}',
    );

    test('a mean that has moved for good gets new bounds', async () => {
      const drift = await accepted(bounded, set('price = price * 2'), ['mean_shift price 2020-02-10']);
      expect(cells(drift, 'price')).toMatchObject([{ mean: { min: '100', max: '390' } }]);
    });

    test('an outlier is damage', async () => {
      const drift = await accepted(bounded, set('price = 9999999', 'id = 7001'), [
        'mean_shift price 2020-01-08',
      ]);
      expect(drift.findings[0]).toMatchObject({
        cause: expect.stringContaining('outliers'),
        edit: { effect: 'acknowledges' },
      });
    });

    test('a retired column that is filled again opens an era', async () => {
      const contract = eventsContract('eras:\n  - id: 1\n  - {id: 2, starts: 2020-01-21}').replace(
        'note: {type',
        'note: {until: 1, type',
      );
      const drift = await accepted(contract, set('note = null', `d >= '2020-01-21' and not ${late}`), [
        'new_era 2020-02-10',
        'column_resumed note 2020-02-10',
      ]);
      expect(cells(drift, 'note').map(Boolean)).toEqual([true, false, true]);
    });

    test('a dual write that stops opens an era', async () => {
      const contract = byStarts.replace('user_name: {type', 'user_name: {dual_write: login, type');
      const drift = await accepted(contract, add('login text') + set('login = user_name', `not ${late}`), [
        'new_era 2020-02-10',
        'twins_differ user_name 2020-02-10',
      ]);
      expect(cells(drift, 'user_name').map((cell) => cell.dual_write)).toEqual(['login', undefined]);
    });
  });

  describe('against guarantees', () => {
    const promising = (guarantees) => `${byStarts}key: id\nguarantees: {${guarantees}}\n`;

    test('a load that ran twice', async () => {
      const change = "insert into raw.events select * from raw.events where d = '2020-01-08'";
      const drift = await examine(promising('unique: true, volume: {max: 200}'), change);
      expect(outline(drift).sort()).toEqual(['repeated_keys 2020-01-08', 'volume 2020-01-08']);
      expect(drift.remaining).toEqual([]);
    });

    test('no edit makes a stale table fresh', async () => {
      expect((await examine(promising('freshness: 36h'))).remaining).toMatchObject([{ kind: 'stale' }]);
    });

    test('what lies past --last is neither late nor missing', async () => {
      const change = "delete from raw.events where d in ('2020-01-08', '2020-01-09')";
      const drift = await examine(promising('freshness: 36h, complete: true'), change, {
        range: { last: '2020-01-31' },
      });
      expect(drift.findings).toMatchObject([
        { kind: 'missing_partitions', extent: { spans: [{ first: '2020-01-08', last: '2020-01-09' }] } },
      ]);
    });

    test('an empty table is never clean, and never edited', async () => {
      expect(await examine(byStarts, 'delete from raw.events')).toMatchObject({
        remaining: [{ kind: 'empty_table' }],
        edited: { text: byStarts },
      });
    });
  });

  test('eras in tables of their own, by a timestamp', async () => {
    const contract = `# Two tables.
format: 1
name: t
relation: raw.later
partition: {column: seen, grain: day}
eras: [{id: old, relation: raw.earlier}, {id: new, starts: 2020-02-01}]
columns: {id: {type: bigint}, channel: {type: text, values: [web, app, shop]}}
`;
    const rows = "select cast(d as timestamp) + interval '12 hours' as seen, id, channel";
    const change = `create table raw.earlier as ${rows} from raw.events where d < '2020-02-01';
      create table raw.later as ${rows}, case when ${late} then price end as price from raw.events where d >= '2020-02-01';
      update raw.earlier set channel = null where id between 7000 and 7999`;
    await accepted(contract, change, [
      'new_era 2020-02-10',
      'new_column price 2020-02-10',
      'outage channel 2020-01-08',
    ]);
  });

  // Only Postgres limits the length of a select list.
  if (engine.name === 'postgres') {
    test('a table too wide for one query', async () => {
      const names = Array.from({ length: 1000 }, (_, index) => `c${index}`);
      const contract = `# Wide.\nformat: 1\nname: t\nrelation: raw.wide\npartition: d\neras: [1]\ncolumns:\n${names.map((name) => `  ${name}: {required: true}\n`).join('')}`;
      const change = `create table raw.wide as select d, ${names.map((name) => `v as ${name}`).join(', ')} from raw.events where id in (1, 1001);
      update raw.wide set c999 = null where d = '2020-01-02'`;
      expect(outline(await examine(contract, change, { verify: false }))).toEqual([
        'more_nulls c999 2020-01-02',
      ]);
    });
  }
});
