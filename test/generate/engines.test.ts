// What generate writes and says for the sake of one warehouse.
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { defaultLabels } from '../../src/contract/grid/names.js';
import { readContract } from '../../src/contract/read.js';
import { dialectFor } from '../../src/dialects/registry.js';
import { generateFiles } from '../../src/generate/files.js';
import { generated, rendered } from '../dialects/suite/rendered.js';
import { workbench } from '../dialects/suite/workbench.js';
import { duckdb, postgres } from '../support/engines.js';
import { dbtProject, folder } from '../support/folder.js';

const base = {
  format: 1,
  name: 't',
  relation: 'raw.t',
  partition: 'p',
  eras: [{ id: 1 }],
  columns: { x: {} },
};
const text = (keys) => stringify({ ...base, ...keys }, { aliasDuplicateObjects: false });
const gridOf = (keys) => readContract('t.yml', text(keys));
const many = (length, keys) => Object.fromEntries(Array.from({ length }, (_, at) => [`c${at}`, { ...keys }]));
const converted = (length) => ({ columns: many(length, { type: 'bigint', stored: 'text', column: 'x' }) });

const warnings = (adapter, keys, tests = 'separate') =>
  generateFiles([gridOf(keys)], {
    dialect: dialectFor(adapter),
    platform: { adapter },
    labels: defaultLabels,
    tests,
  }).warnings;

describe('limits of size', () => {
  test('generate names the limit and the way out, and still writes the files', async () => {
    const project = folder({
      'dbt_project.yml': 'name: shop\nprofile: shop\n',
      'eras/t.yml': text(converted(250)),
    });
    const { code, stderr } = await project.erawise('generate', '--adapter', 'bigquery');
    expect([code, project.has('models/erawise/t_reconciled.sql')]).toEqual([0, true]);
    expect(stderr.replaceAll(/\s+/g, ' ')).toMatch(
      /t_reconciled would take up to [\d,]+ characters, and a view on bigquery may have 262,144.*at least 2 contracts.*"materialized: table"/,
    );
  });

  test.each(['bigquery', 'athena'])(
    'the size on %s is that of the compiled view, and a little more',
    (adapter) => {
      const files = rendered(gridOf(converted(250)), dialectFor(adapter));
      const actual = files.model('by_era').length + files.model('reconciled').length;
      const [{ message }] = warnings(adapter, converted(250));
      const said = Number(/up to ([\d,]+)/.exec(message)[1].replaceAll(',', ''));
      expect(said / actual).toBeGreaterThan(1);
      expect(said / actual).toBeLessThan(1.03);
      expect(warnings(adapter, converted(150))).toEqual([]);
    },
  );

  test('a table is a way out on BigQuery and Snowflake, and not on Athena', () => {
    const keys = { ...converted(250), materialized: 'table' };
    expect(warnings('bigquery', keys)).toEqual([]);
    expect(warnings('snowflake', keys)).toEqual([]);
    expect(warnings('snowflake', converted(150))).toMatchObject([
      { help: expect.stringContaining('materialized: table') },
    ]);
    expect(warnings('trino', keys)).toEqual([]);
    expect(warnings('athena', keys)).toMatchObject([
      {
        message: expect.stringMatching(/bytes, and a query on athena may have 262,144/),
        help: 'Split its columns between at least 2 contracts on the same relation.',
      },
    ]);
  });

  test('separate tests are a way out where only the combined one is too large', () => {
    const keys = {
      columns: many(300, { type: 'bigint', required: true, range: { min: 0 }, mean: { max: 5 } }),
    };
    expect(warnings('postgres', keys)).toEqual([]);
    expect(warnings('postgres', keys, 'combined')).toMatchObject([
      {
        message: expect.stringContaining('t_combined_error'),
        help: expect.stringContaining('tests: separate'),
      },
    ]);
  });

  describe.skipIf(!postgres.available)('on Postgres', () => {
    const { table, contract } = workbench(postgres);

    test('the warning comes at the very column that the engine refuses', async () => {
      const relation = await table({ p: 'integer', x: 'text' }, [[1, 'a']]);
      const keys = (length) => ({ ...base, relation, columns: many(length, { column: 'x' }) });
      expect(await contract(keys(1660)).rows('c0')).toEqual([['a']]);
      await expect(contract(keys(1661)).rows('c0')).rejects.toThrow('at most 1664 entries');
      const isRefused = (length) =>
        warnings('postgres', keys(length)).some(({ message }) => /1,664\./.test(message));
      expect([1660, 1661].map(isRefused)).toEqual([false, true]);
    });
  });
});

test('a type that no view on Athena may have is named, with the way out', () => {
  const types = [
    'timestamp',
    'timestamptz',
    'timestamp(6)',
    'timestamp(3) with time zone',
    'timestamp(3)',
    'date',
  ];
  const columns = Object.fromEntries(types.map((type, at) => [`c${at}`, { type }]));
  expect(warnings('athena', { columns }).map(({ code, message }) => [code, message.slice(0, 2)])).toEqual(
    ['c0', 'c1', 'c2', 'c3'].map((name) => ['type-not-in-views', name]),
  );
  expect(warnings('athena', { columns, materialized: 'table' })).toEqual([]);
  expect(warnings('trino', { columns })).toEqual([]);
});

test('views on Redshift bind late, unless the contract says otherwise', () => {
  const configs = (adapter, keys = {}) =>
    ['reconciled', 'quarantine'].map((name) => {
      const files = generated(gridOf({ on_violation: 'quarantine', ...keys }), dialectFor(adapter));
      return /config\((.*)\)/.exec(files[`models/t_${name}.sql`])[1];
    });
  const [view, late, table] = [
    "materialized='view'",
    "materialized='view', bind=false",
    "materialized='table'",
  ];
  expect(configs('redshift')).toEqual([late, late]);
  expect(configs('redshift', { dbt: { config: { bind: true } } })).toEqual([view, late]);
  expect(configs('redshift', { materialized: 'table' })).toEqual([table, table]);
  expect(configs('postgres')).toEqual([view, view]);
});

describe('pseudo-columns', () => {
  test.each([
    [{ partition: '_partitiondate' }, ['_PARTITIONDATE']],
    [{ where: "_PARTITIONTIME > '2020-01-01' and x <> '_TABLE_SUFFIX' -- _FILE_NAME" }, ['_PARTITIONTIME']],
    [
      { version: '_TABLE_SUFFIX', columns: { x: { sql: 'lower(_FILE_NAME)' } } },
      ['_TABLE_SUFFIX, _FILE_NAME'],
    ],
    [{ version: { table: 'raw.m', column: 'v', partition: '_PARTITIONDATE' } }, ['_PARTITIONDATE']],
    [{}, []],
  ])('%j asks its relations for %j', (keys, asked) => {
    const model = generated(gridOf(keys), dialectFor('bigquery'))['models/t_by_era.sql'];
    expect([...model.matchAll(/with_pseudo_columns\(.*?\),\s+"(.*?)"/gs)].map(([, names]) => names)).toEqual(
      asked,
    );
  });

  // DuckDB's rowid is one too. With both flags, dbt puts one subquery inside another.
  test('survive dbt build --empty and --sample', async () => {
    const dialect = { ...duckdb.dialect, pseudoColumns: [{ name: 'ROWID', outputName: 'row_id' }] };
    const keys = { partition: 'rowid', materialized: 'table', eras: [{ id: 1 }, { id: 2, starts: 1 }] };
    const project = await dbtProject(duckdb, {
      sql: "create table raw.t as select 1 as x, timestamp '2024-01-01' + to_days(n) as seen from range(3) r(n)",
      files: {
        ...generated(gridOf(keys), dialect),
        'models/sources.yml': stringify({
          sources: [{ name: 'raw', tables: [{ name: 't', config: { event_time: 'seen' } }] }],
        }),
      },
    });
    const built = async (...args) => {
      await project.dbt(...args, '--sample', "{start: '2024-01-02', end: '2024-01-03'}");
      return project.query('select row_id, era from t_reconciled');
    };
    expect(await built('build', '--empty')).toEqual([]);
    expect(await built('run')).toEqual([{ row_id: '1', era: '2' }]);
  });
});
