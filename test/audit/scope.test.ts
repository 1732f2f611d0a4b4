// What audit reads, and what it does where the project is not as it should be.
import { beforeAll, describe, expect, test } from 'vitest';
import { audit } from '../../src/audit/audit.js';
import { parsedProject } from '../../src/audit/scope/project.js';
import { scopeOf } from '../../src/audit/scope/scope.js';
import { dryRunJson } from '../../src/cli/audit/json.js';
import { duckdb, onEachEngine } from '../support/engines.js';
import { audited, day, inSession, projectOn, tableOf } from './support.js';

const method = "case when d >= 80 then case when i % 5 = 0 then 'express' else 'standard' end end as method";
const orders = tableOf(
  'orders',
  `${day} as created_on, date '2026-01-01' as loaded_on, ${day} + 1 as paid_on, ${method}`,
);
const filter = (from) => `select id from ${from} where method = 'express'`;
const scoped = (project, select?) =>
  inSession(project, async (session, queries) => ({
    ...dryRunJson(await scopeOf(session, await parsedProject(session), select)),
    queries,
  }));

describe('--select', () => {
  let project;
  beforeAll(async () => {
    project = await projectOn(duckdb, {
      sql: orders + tableOf('visits', method),
      models: {
        stg: 'select * from $orders',
        fast: filter('#stg'),
        top: 'select * from #fast',
        seen: filter('$visits'),
      },
      nodes: {
        fast: { tags: ['daily'] },
        seen: { tags: ['daily'], original_file_path: 'models/web/seen.sql' },
      },
      files: { 'models/web/seen.sql': filter("{{ source('raw', 'visits') }}") },
      exposures: { 'exposure.shop.board': { name: 'board', depends_on: { nodes: ['model.shop.fast'] } } },
    });
  });

  test.each([
    ['fast', 'fast'],
    ['+fast', 'stg fast'],
    ['fast+', 'fast top'],
    ['stg+1', 'stg fast'],
    ['*t', 'fast'],
    ['tag:daily', 'fast seen'],
    ['path:models/web', 'seen'],
    ['models/web/seen.sql', 'seen'],
    ['source:raw.orders', 'stg fast top'],
    ['source:raw+', 'stg fast top seen'],
    ['exposure:board', 'stg fast'],
    ['+exposure:board', 'stg fast'],
    ['top seen', 'top seen'],
    ['tag:daily,stg+', 'fast'],
  ])('%s', async (selector, names) => {
    expect((await scoped(project, [selector])).models).toEqual(
      names.split(' ').map((name) => `model.shop.${name}`),
    );
  });

  test.each([
    ['fats', /"fats" matches nothing/],
    ['fast tag:none', /"tag:none" matches nothing/],
    ['top,seen', /selects no model/],
    ['state:modified', /does not know the selector/],
    ['', /does not know the selector/],
  ])('"%s" is refused', (selector, message) => expect(scoped(project, [selector])).rejects.toThrow(message));

  test('it takes the tables of the selected models, and a dry run scans none', async () => {
    expect(await scoped(project, ['fast'])).toMatchObject({
      tables: [{ relation: 'raw.orders', columns: ['method'], rows: 10_000 }],
      queries: [],
    });
  });
});

describe('the time column', () => {
  const timeOf = async (options) => {
    const { tables, wrong } = await audited(
      await projectOn(duckdb, { sql: orders, models: { fast: filter('$orders') }, ...options }),
    );
    return [tables[0].partition, tables[0].partition_by, wrong('fast')];
  };
  const setting = (text) => ({ files: { 'erawise.yml': `audit: {time_columns: {${text}}}` } });
  const loadedAt = { nodes: { orders: { loaded_at_field: 'cast(paid_on as timestamp)' } } };

  test('is not a load time that has one value', async () => {
    expect(await timeOf({})).toEqual(['created_on', 'name', [4000]]);
  });

  test('is the loaded_at_field, unless the settings overrule it', async () => {
    expect(await timeOf(loadedAt)).toEqual(['paid_on', 'loaded_at_field', [4000]]);
    expect(await timeOf({ ...loadedAt, ...setting('raw.orders: created_on') })).toEqual([
      'created_on',
      'settings',
      [4000],
    ]);
    expect(await timeOf(setting('raw.orders: none'))).toEqual([null, null, []]);
  });

  test('a setting that names nothing is refused', async () => {
    await expect(timeOf(setting('raw.order: created_on'))).rejects.toThrow('no source, seed or snapshot');
    await expect(timeOf(setting('raw.orders: made_on'))).rejects.toThrow('has no column "made_on"');
  });
});

onEachEngine('a partitioned table', (engine) => {
  test('goes by its partition key where the catalog has one, and has its size', async () => {
    const partitioned = `create table raw.parts (like raw.orders) partition by range (paid_on);
      create table raw.part partition of raw.parts default; insert into raw.parts select * from raw.orders; analyze`;
    const isPostgres = engine.name === 'postgres';
    const sql = orders + (isPostgres ? partitioned : 'create table raw.parts as from raw.orders');
    const project = await projectOn(engine, { sql, models: { fast: filter('$parts') } });
    expect((await scoped(project)).tables).toMatchObject([
      { partition: isPostgres ? 'paid_on' : 'loaded_on', rows: 10_000 },
    ]);
    await project.close();
  });
});

test('a contract that exists wins, and a broken one stops nothing', async () => {
  const contract = `format: 1\nname: orders\nrelation: raw.orders\npartition: paid_on
eras: [{id: old}, {id: new, starts: 2025-01-12}]\ncolumns:\n  method: {since: new, type: text}\n`;
  const report = await audited(
    await projectOn(duckdb, {
      sql: orders + tableOf('visits', `${day} as day, ${method}`),
      models: {
        orders_reconciled: 'select * from $orders',
        notes_by_era: 'select * from $visits',
        of_view: "select coalesce(method, 'standard') as m from #orders_reconciled",
        of_table: filter('$orders'),
        of_broken: filter('#notes_by_era'),
        seen: filter('$visits'),
      },
      files: { 'eras/orders.yml': contract, 'eras/notes.yml': 'name: notes\neras: [' },
    }),
  );
  expect(['of_view', 'of_table', 'seen', 'of_broken'].map(report.wrong)).toEqual([[4000], [500], [4000], []]);
  expect(report.tables[0]).toMatchObject({ partition: 'paid_on', contract: 'eras/orders.yml', rows: 10_000 });
  expect(report.skipped).toMatchObject([{ relation: 'eras/notes.yml' }]);
  expect(report.coverage.unanalysed).toMatchObject([{ model: 'model.shop.of_broken' }]);
});

test.each(['direct', 'dbt'])('a table that cannot be read stops no other, on the %s route', async (route) => {
  const project = await projectOn(duckdb, {
    sql: `${orders} ${tableOf('base', `${day} as day, ${method}`)}
      create view raw.failing as select id, day, cast(method as int) as method from raw.base;
      create table raw.lost as from raw.base; create view raw.unbound as from raw.lost; drop table raw.lost;
      create table raw.empty as from raw.base limit 0;
      create table raw.odd as select id, day, [1] as method from raw.base`,
    models: Object.fromEntries(
      ['orders', 'failing', 'unbound', 'empty', 'odd', 'gone'].map((name) => [
        `of_${name}`,
        filter(`$${name}`),
      ]),
    ),
  });
  const { findings, skipped } = await inSession(project, async (direct) => {
    const session = { ...direct, warehouse: { ...direct.warehouse, route } };
    return audit(session, await scopeOf(session, await parsedProject(session)));
  });
  expect(findings.map(({ name, rows }) => [name, rows])).toEqual([['of_orders', 4000]]);
  expect(skipped.map(({ relation }) => relation).sort()).toEqual([
    'raw.empty',
    'raw.failing',
    'raw.gone',
    'raw.unbound',
  ]);
});
