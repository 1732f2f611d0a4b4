// dbt's own model contracts, on the generated models.
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { openProject } from '../../src/dbt/project.js';
import { applyChanges } from '../../src/generate/disk.js';
import { planGeneration } from '../../src/generate/plan.js';
import { onEachEngine } from '../support/engines.js';
import { dbtProject, folder } from '../support/folder.js';

const enforced = { contract: { enforced: true } };
const contract = (more) =>
  stringify({
    format: 1,
    name: 't',
    relation: 'raw.t',
    partition: 'd',
    eras: [1],
    columns: { a: {} },
    ...more,
  });

function generate({ dir }, adapter) {
  const { changes, folders } = planGeneration(openProject(dir), { adapter });
  applyChanges(dir, changes, folders);
}

const types = ['text', 'boolean', 'tinyint', 'smallint', 'integer', 'bigint', 'double', 'numeric(9,2)'];
const times = ['date', 'timestamp', 'timestamptz'];
const named = (prefix, list, keys) => list.map((type) => [prefix + type.replaceAll(/\W/g, ''), keys(type)]);

const columns = Object.fromEntries([
  ...named('parsed_', [...types, ...times], (type) => ({ type, column: 'nothing', stored: 'text' })),
  ...named('cast_', types.slice(4), (type) => ({ type, column: 'n', stored: 'smallint' })),
  ...named('scaled_', types.slice(4), (type) => ({ type, column: 'n', stored: 'smallint', scale: 10 })),
  ...named('implied_', [...types, ...times], (type) => ({
    type,
    sql: 'cast(null as text)',
    stored: 'text',
    since: 2,
    implied: { value: times.includes(type) ? '2020-01-01' : 1, reason: 'Known.' },
  })),
  ['order', { type: 'text', column: 'kind', since: 2, values: ['a', 'b'] }],
  ['mixedCase', { type: 'integer', column: 'n', stored: 'smallint', map: { 1: 2 } }],
  ['Odd Name', { column: 'kind', map: { a: 'b' } }],
  ['span', { type: 'interval' }],
  ['planned', { type: 'date', since: 3 }],
  [
    'kind',
    { dbt: { data_type: 'varchar(5)', constraints: [{ type: 'not_null', warn_unsupported: false }] } },
  ],
]);

onEachEngine('an enforced contract', (engine) => {
  test('holds for views, tables and quarantines, set in the contract or for the folder', async () => {
    const table = {
      partition: { column: 'd', type: 'date' },
      version: 'v',
      eras: [1, 2, { id: 3, stage: 'planned' }],
      columns,
      on_violation: 'quarantine',
    };
    const shop = await dbtProject(engine, {
      sql: `create table raw.t (d date, v int, n smallint, kind varchar(5), "nothing" text, span interval);
        insert into raw.t values ('2024-01-01', 1, 1, 'a', null, null), ('2024-01-02', 2, 3, 'b', null, null)`,
      files: {
        'eras/t.yml': contract({ ...table, materialized: 'table' }),
        'eras/u.yml': contract({ ...table, name: 'u', dbt: enforced }),
      },
    });
    const models = {
      shop: {
        erawise: { '+contract': { enforced: true }, u_reconciled: { '+contract': { enforced: false } } },
      },
    };
    shop.write({ 'dbt_project.yml': shop.read('dbt_project.yml') + stringify({ models }) });
    generate(shop, engine.name);
    await shop.dbt('run', '--warn-error');
    const { nodes } = JSON.parse(shop.read('target/manifest.json'));
    const held = Object.values(nodes).flatMap(({ name, config }) => (config.contract?.enforced ? name : []));
    expect(held.sort()).toEqual(['t_quarantine', 't_reconciled', 'u_quarantine', 'u_reconciled']);
    expect(
      await shop.query('select "order__label" as label, mixedCase as n from t_reconciled order by d'),
    ).toEqual([
      { label: 'not recorded', n: '2' },
      { label: 'b', n: '3' },
    ]);
    await shop.close();
  });
});

/** The names whose types `generate` asks for, or else the types that it wrote. */
function outcome(more, project = '', adapter = 'duckdb') {
  const shop = folder({ 'dbt_project.yml': `name: shop\n${project}`, 'eras/t.yml': contract(more) });
  try {
    generate(shop, adapter);
  } catch ({ problems }) {
    return problems.map(({ message }) => `needs ${/type of (\w+)/.exec(message)[1]}`);
  }
  return parse(shop.read('models/erawise/t.yml')).models[1].columns.map((column) => column.data_type);
}

test.each([
  [{ dbt: enforced }, ''],
  [{ dbt: { config: enforced } }, ''],
  [{}, 'models: {+contract: {enforced: yes}}'],
  [{}, 'models: {shop: {erawise: {t_reconciled: {contract: {enforced: true}}}}}'],
  [{}, 'model-paths: [./dbt/sql/]\nmodels: {shop: {erawise: {+contract: {enforced: true}}}}'],
  [
    { on_violation: 'quarantine' },
    'models: {shop: {erawise: {t_quarantine: {+contract: {enforced: true}}}}}',
  ],
])('a type that only the table knows is asked for: %j %s', (more, project) => {
  expect(outcome(more, project)).toEqual(['needs d', 'needs a']);
});

test.each([
  [{}, ''],
  [{}, 'models: {shop: {marts: {+contract: {enforced: true}}}}'],
  [{}, 'models: {+contract: {enforced: true}, shop: {erawise: {+contract: {enforced: false}}}}'],
  [{ dbt: { config: { contract: { enforced: false } } } }, 'models: {+contract: {enforced: true}}'],
  [{}, 'on-run-end: ["select\n* from t"]\nvars:\n  a: b: c\n  d: * e'],
])('and is left out where nothing enforces it: %j %s', (more, project) => {
  expect(outcome(more, project)).toEqual([undefined, 'text', undefined]);
});

test("types are in the dialect's words, unless the user gives one, and a numeric needs its digits", () => {
  const dbt = { ...enforced, columns: [{ name: 'd', data_type: 'date' }] };
  const columns = { a: { type: 'double' }, b: { type: 'text', dbt: { data_type: 'string(3)' } } };
  expect(outcome({ dbt, columns }, '', 'bigquery')).toEqual(['date', 'string', 'float64', 'string(3)']);
  expect(outcome({ dbt, columns: { a: { type: 'numeric' } } })).toEqual(['needs a']);
});
