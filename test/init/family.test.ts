// A table for each period, from init to drift, in process.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { reconciledSql } from '../../src/checks/quarantine.js';
import { subjectOf } from '../../src/cli/init/subject.js';
import { defaultLabels } from '../../src/contract/grid/names.js';
import { readContract } from '../../src/contract/read.js';
import { relationText } from '../../src/contract/values/relation-name.js';
import { readNewcomers } from '../../src/drift/evidence/newcomers.js';
import { describeTables } from '../../src/drift/evidence/tables.js';
import { investigate } from '../../src/drift/investigate.js';
import { draftFrom } from '../../src/init/draft.js';
import { isDecision } from '../../src/init/observation.js';
import { surveyTable } from '../../src/init/survey/survey.js';
import { verbatim } from '../../src/sql/fragment.js';
import { sql } from '../../src/sql/sql.js';
import { byEraSql } from '../../src/views/by-era.js';
import { relationsOf } from '../../src/warehouse/relations.js';
import { onEachEngine } from '../support/engines.js';
import { readerOn } from '../support/reader.js';

onEachEngine('a family', (engine) => {
  const { dialect } = engine;
  let database;
  beforeAll(async () => void (database = await engine.open()));
  afterAll(() => database?.close());
  const reader = readerOn(dialect, { query: (text) => database.query(text) });

  /** A project whose source `raw` declares these tables. */
  function sessionWith(names) {
    const nodes = names.map((name) => ({
      ...{ id: `source.shop.raw.${name}`, kind: 'source', sourceName: 'raw', name, identifier: name },
      ...{ schema: 'raw', relationName: `raw.${name}`, package: 'shop', dependsOn: [] },
    }));
    const manifest = {
      projectName: 'shop',
      nodes: new Map(nodes.map((node) => [node.id, node])),
      named: new Map(nodes.map((node) => [node.name, [node]])),
      children: new Map(),
    };
    const relations = relationsOf(dialect, {}, { fresh: true, parse: async () => manifest });
    return { ...relations, warehouse: reader, progress: () => undefined };
  }

  /** 28 days of 20 rows. Expressions see the `day`, its number `d` from 0, and `i`. */
  const month = (n, columns) => `select ${columns} from (
    select date '2024-0${n}-01' + cast(d as int) as day, d, i
    from generate_series(0, 27) a(d), generate_series(0, 19) b(i)) grid`;
  const create = (tables) =>
    database.query(
      Object.entries(tables)
        .map(([name, query]) => `create table raw.${name} as ${query}`)
        .join(';'),
    );

  async function init(tables, flags, relation = 'raw.t_*') {
    await database.query('drop schema if exists raw cascade; create schema raw');
    await create(tables);
    const subject = await subjectOf(sessionWith(Object.keys(tables)), relation, flags);
    const request = {
      ...(await subject.request()),
      range: {},
      name: 't',
      labels: defaultLabels,
      today: '2026-01-01',
    };
    const { text, columns } = draftFrom(dialect, await surveyTable(reader, request), request);
    const observations = columns.flatMap((column) =>
      column.observations.map(({ kind }) => `${column.name} ${kind}`),
    );
    const questions = columns.flatMap((column) =>
      column.observations
        .filter((it) => !isDecision(it))
        .map(({ message }) => `${column.name}: ${message.split('?')[0]}`),
    );
    return {
      name: subject.name,
      text,
      observations,
      questions,
      contract: parse(text, { schema: 'failsafe' }),
    };
  }

  async function drift(text, declared) {
    const [grid, session] = [readContract('t.yml', text), sessionWith(declared)];
    const tables = await describeTables(reader, session.resolve, [grid]);
    const newcomers = await readNewcomers(reader, session, grid);
    return investigate(reader, { grid, text }, { tables, newcomers, range: {}, verify: true });
  }

  function view(text) {
    const context = {
      grid: readContract('t.yml', text),
      dialect,
      relation: (it) => verbatim(relationText(it)),
    };
    return `(${reconciledSql(context, defaultLabels, sql`(${byEraSql(context)}) by_era`)}) reconciled`;
  }
  const counts = async (text, by) =>
    (
      await database.query(
        `select ${by} as k, count(*) as n from ${view(text)} group by 1 order by 1 nulls last`,
      )
    ).map(({ k, n }) => `${k} ${n}`);

  const slashed = (first, second) =>
    `extract(${first} from day) || '/' || extract(${second} from day) || '/2024'`;
  const old = `${slashed('month', 'day')} || ' 9:05' as start_time, cast(300 + i as text) as "Duration", i as id`;
  const newer = "day + interval '9 hours' as started_at, 300 + i as duration, i as id, 'e' || i % 2 as bike";
  const trips = { t_1: month(1, old), t_2: month(2, old), t_3: month(3, newer), t_10: month(4, newer) };
  const partition = 'started_at,start_time';

  test('tables of one schema share an era, and drift has nothing to say of the draft', async () => {
    const { name, text, contract } = await init(trips, { partition });
    expect([name, contract.relation]).toEqual(['t', 'raw.t_*']);
    expect(contract.eras).toMatchObject([
      {
        ...{ relation: ['raw.t_1', 'raw.t_2'], starts: '2024-01-01', ends: '2024-02-28' },
        partition: { column: 'start_time', pattern: '%m/%d/%Y %H:%M' },
      },
      { relation: ['raw.t_3', 'raw.t_10'], starts: '2024-03-01' },
    ]);
    expect(await counts(text, "era || ' ' || bike__state || ' ' || duration__state")).toEqual([
      '1 not_recorded recorded 1120',
      '2 recorded recorded 1120',
    ]);
    expect((await drift(text, Object.keys(trips))).findings).toEqual([]);
  });

  test('drift says which era a new table fits, and lists it once dbt knows it', async () => {
    const { text } = await init(trips, { partition });
    await create({
      t_11: month(5, newer),
      t_12: month(6, "day + interval '9 hours' as started_at, 300 + i as duration, i as id, i % 7 as gears"),
      t_13: month(7, "day + interval '9 hours' as started_at, 300 + i as duration, i as id, i % 7 as gears"),
      t_14: 'select 1 as n where false',
    });
    const undeclared = await drift(text, Object.keys(trips));
    expect(
      undeclared.findings.map(({ kind, message, edit }) => [kind, message.split('. ')[1], edit]),
    ).toEqual([
      ['new_member', 'It fits era 2.', undefined],
      ['new_member', 'It fits none: against era 2, it adds gears; lacks bike.', undefined],
      ['new_member', 'It fits none: against era 2, it adds gears; lacks bike.', undefined],
    ]);
    expect(undeclared.notes.map(({ kind }) => kind)).toContain('empty_member');

    const { edited, remaining } = await drift(text, [...Object.keys(trips), 't_11', 't_12', 't_13']);
    expect(remaining).toEqual([]);
    expect(await counts(edited.text, "era || ' ' || bike__state || ' ' || gears__state")).toEqual([
      '1 not_recorded not_recorded 1120',
      '2 recorded not_recorded 1680',
      '3 not_recorded recorded 1120',
    ]);
    const ignoring = `${text}ignore: [raw.t_11, raw.t_12, raw.t_13]\n`;
    expect((await drift(ignoring, Object.keys(trips))).findings).toEqual([]);
  });

  test('a column that every table has, and that is filled from the middle of one, parts that table', async () => {
    const columns = "day, i as id, case when day >= date '2024-02-15' then 500 + i % 7 end as fee";
    const tables = { t_1: month(1, columns), t_2: month(2, columns), t_3: month(3, columns) };
    const { text, contract } = await init(tables, { partition: 'day' });
    expect(contract.eras).toMatchObject([
      { relation: ['raw.t_1', 'raw.t_2'], ends: '2024-02-14' },
      { relation: ['raw.t_2', 'raw.t_3'], starts: '2024-02-15' },
    ]);
    expect(await counts(text, 'fee__state')).toEqual(['not_recorded 840', 'recorded 840']);
    expect((await drift(text, Object.keys(tables))).findings).toEqual([]);
  });

  test('stray dates and an empty table move no boundary', async () => {
    const stray = "case when d + i = 0 then date '2001-01-01' else day end as day, i as id";
    const tables = {
      t_1: month(1, 'day, i as id, cast(null as bigint) as fee'),
      t_2: month(2, `${stray}, cast(i as bigint) as fee`),
      t_3: `${month(3, 'day, i as id, cast(i as bigint) as fee')} where false`,
    };
    const { text, contract } = await init(tables, { partition: 'day' });
    expect(contract.eras.map(({ relation }) => relation)).toEqual(['raw.t_1', ['raw.t_2', 'raw.t_3']]);
    expect((await drift(text, Object.keys(tables))).findings).toEqual([]);
  });

  test('a column that a table lacks is not recorded there, however sparse it is elsewhere', async () => {
    const sparse = "day, i as id, case when d + i = 0 then 'x' end as note";
    const tables = { t_1: month(1, sparse), t_2: month(2, 'day, i as id'), t_3: month(3, sparse) };
    const { text } = await init(tables, { partition: 'day' });
    expect(await counts(text, 'note__state')).toEqual(['missing 1118', 'not_recorded 560', 'recorded 2']);
  });

  test('a column takes the type of the tables that fill it, and text is parsed only where it is text', async () => {
    const tables = {
      t_1: month(1, `day, cast(null as text) as goals, ${slashed('day', 'month')} as seen`),
      t_2: month(2, "day, cast(i as int) as goals, day + interval '1 hour' as seen"),
    };
    const { text, contract, observations } = await init(tables, { partition: 'day' });
    expect(contract.columns).toMatchObject({
      goals: { type: 'integer', since: '2' },
      seen: { type: 'timestamp', eras: { 1: { stored: 'text', pattern: '%d/%m/%Y' } } },
    });
    expect(observations).toEqual(['seen time_as_text']);
    expect(await counts(text, 'seen__state')).toEqual(['recorded 1120']);
  });

  test('of a schema that is replaced whole, it asks only about the columns that could be one', async () => {
    const tables = {
      t_1: month(
        1,
        `day, ${slashed('month', 'day')} || ' 9:' || (10 + i) as stoptime,
        case when i < 16 then 'Subscriber' else 'Customer' end as usertype,
        case when i < 13 then 1 when i < 17 then 2 else 0 end as gender`,
      ),
      t_2: month(
        2,
        `day, day + i * interval '1 minute' as ended_at, substring(md5(d || ' ' || i), 1, 14) as token,
        case when i < 16 then 'member' else 'casual' end as member_casual`,
      ),
    };
    const { questions } = await init(tables, { partition: 'day' });
    expect(questions).toEqual([
      'ended_at: Renamed from stoptime',
      'member_casual: Renamed from usertype, and recoded',
    ]);
  });

  test('a crowd of like columns that gives way to another raises no questions', async () => {
    const odds = (names) => names.map((name, at) => `2 + (i * ${at + 3} + d) % 19 / 10.0 as ${name}`);
    const tables = {
      t_1: month(1, `day, ${odds(['ash', 'elm', 'oak', 'fir', 'yew'])}`),
      t_2: month(2, `day, ${odds(['cod', 'ray', 'dab', 'gar', 'koi', 'tope'])}`),
    };
    const { contract, questions } = await init(tables, { partition: 'day' });
    expect([Object.keys(contract.columns).length, questions]).toEqual([11, []]);
  });

  test('a habit of the whole family makes no era among a few of its tables', async () => {
    const aces = 'case when d not in (9, 20) then i end as aces';
    const tables = Object.fromEntries(
      [1, 2, 3, 4].map((n) => [`t_${n}`, month(n, `day, ${aces}, d + i as c${n}`)]),
    );
    const { contract, text } = await init(tables, { partition: 'day' });
    expect(contract.eras.map(({ relation }) => relation)).toEqual(
      Object.keys(tables).map((it) => `raw.${it}`),
    );
    expect((await drift(text, Object.keys(tables))).findings).toEqual([]);
  });

  test('a column that is filled later has not ended, in the last of several schemas', async () => {
    const tables = {
      t_1: month(1, 'day, day + 2 as shipped_at'),
      t_2: month(2, 'day, case when d < 25 then day + 2 end as shipped_at, i as id'),
    };
    const { contract, observations } = await init(tables, { partition: 'day' });
    expect([contract.eras.length, observations]).toEqual([2, ['shipped_at filled_later']]);
  });

  test('a mistyped date does not part a table, and a table with no dates stays beside its neighbour', async () => {
    const none = 'cast(null as integer) as detail';
    const tables = {
      t_1: month(1, `cast(null as date) as day, ${none}`),
      t_2: month(2, `day, ${none}`),
      t_3: `${month(3, 'day, i as detail')} union all select date '2002-03-01', null`,
    };
    const { contract, text } = await init(tables, { partition: 'day' });
    expect(contract.eras.map(({ relation }) => [relation].flat().sort())).toEqual([
      ['raw.t_1', 'raw.t_2'],
      ['raw.t_3'],
    ]);
    expect((await drift(text, Object.keys(tables))).findings).toEqual([]);
  });

  test('a table with no rows and columns of its own is left out, with a warning', async () => {
    const tables = {
      t_1: month(1, 'day, i as id'),
      t_2: `${month(2, 'day, i as id, d as more')} where d < 0`,
    };
    const { text, contract } = await init(tables, { partition: 'day' });
    expect(text).toContain('Warning: The draft does not read raw.t_2');
    expect(Object.keys(contract.columns)).toEqual(['id']);
    expect((await drift(text, Object.keys(tables))).findings).toEqual([]);
  });

  test('where day and month could be either, it asks', async () => {
    const t = `${month(1, `${slashed('day', 'month')} as played, i as id`)} where d < 12`;
    await expect(init({ t }, { partition: 'played' }, 'raw.t')).rejects.toMatchObject({
      problems: [
        {
          code: 'bad-partition',
          help: expect.stringMatching(/--pattern '%d\/%m\/%Y'.*--pattern '%m\/%d\/%Y'/),
        },
      ],
    });
    const { text } = await init({ t }, { partition: 'played', pattern: ['%d/%m/%Y'] }, 'raw.t');
    expect(await counts(text, 'extract(month from played)')).toEqual(['1 240']);
  });

  test('a time column that was renamed in one table makes an era, and junk in it is acknowledged', async () => {
    const columns = `case when d + i = 0 then 'soon' when d < 14 then ${slashed('day', 'month')} end as played,
      case when d >= 14 then day end as day, i as id`;
    const { text, contract } = await init({ t: month(1, columns) }, { partition: 'day,played' }, 'raw.t');
    expect(Object.keys(contract.columns)).toEqual(['id']);
    expect(await counts(text, 'era')).toEqual(['1 279', '2 280', 'null 1']);
    expect((await drift(text, ['t'])).findings).toEqual([]);
  });

  test('versions are found by load, where a day holds two', async () => {
    const tables = {
      t: month(
        1,
        "day, 'load ' || cast(floor((d * 20 + i) / 30) as int) as _dlt_load_id, case when d * 20 + i >= 270 then 500 + i % 7 end as fee",
      ),
      loads: `select 'load ' || n as load_id, case when n < 9 then 'Zq3+old/hash/0123456789=' else 'Aa1+new/hash/0123456789=' end as schema_version_hash
        from generate_series(0, 18) a(n)`,
    };
    const { text, contract } = await init(tables, { partition: 'day', versionTable: 'raw.loads' }, 'raw.t');
    expect(contract.version).toEqual({
      table: 'raw.loads',
      column: 'schema_version_hash',
      partition: 'load_id',
      on: '_dlt_load_id',
    });
    expect(await counts(text, "era || ' ' || fee__state")).toEqual(['1 not_recorded 270', '2 recorded 290']);
    expect((await drift(text, Object.keys(tables))).findings).toEqual([]);
  });

  test.each([
    ['raw.t_*', { partition: 'started_at' }, /t_1 has no column "started_at"/],
    ['raw.t_*', { partition: `${partition},begun` }, /has no column "begun"/],
    ['raw.t_*', { partition, versionColumn: 'id' }, /takes no version/],
    ['raw.t_*', { partition, pattern: ['%Q'] }, /"%Q" is not a pattern/],
    ['raw.u_*', { partition }, /no table that fits raw.u_\*/],
  ])('%s with %j is refused', async (relation, flags, message) => {
    await expect(init(trips, flags, relation)).rejects.toThrow(message);
  });
});
