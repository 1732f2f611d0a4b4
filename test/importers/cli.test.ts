import { expect, test } from 'vitest';
import { duckdb } from '../support/engines.js';
import { dbtProject, folder } from '../support/folder.js';
import { field, record } from './support.js';

const flags = ['--name', 'orders', '--relation', 'raw.orders', '--partition', 'day', '--version-column', 'v'];
const status = (...symbols) => ({ type: 'enum', name: 'Status', symbols });
const shared = {
  ship: record({ city: 'string', weight: ['null', 'float'] }, 'Address'),
  tags: ['null', { type: 'array', items: 'string' }],
};
const schemas = {
  'v1.avsc': JSON.stringify(record({ id: 'int', name: 'string', status: status('NO'), ...shared })),
  'v2.avsc': JSON.stringify(
    record({
      id: 'string',
      full_name: field('string', { aliases: ['name'] }),
      status: status('NO', 'PAID'),
      ...shared,
      method: field('string', { default: 'standard' }),
    }),
  ),
};

test('drafts a contract outside any dbt project, for compat to judge', async () => {
  const producer = folder(schemas);
  const { code, stdout } = await producer.erawise('import', 'v1.avsc', 'v2.avsc', ...flags);
  expect([code, stdout.split('\n')[0]]).toEqual([0, 'Wrote eras/orders.yml: 2 eras, 7 columns.']);
  await expect(producer.read('eras/orders.yml')).toMatchFileSnapshot('expected/drafted.txt');
  expect((await producer.erawise('compat')).code).toBe(1);
});

test('reports every bad file, and writes nothing', async () => {
  const producer = folder({ ...schemas, 'cut.avsc': schemas['v2.avsc'].slice(0, 60) });
  const refused = async (...args) => {
    const { code, stderr } = await producer.erawise('import', ...args);
    expect([code, producer.has('eras')]).toEqual([2, false]);
    return stderr;
  };
  expect(await refused('v1.avsc', 'cut.avsc', 'absent.avsc', ...flags)).toMatch(
    /^cut\.avsc:1: error.*^absent\.avsc: error/ms,
  );
  expect(await refused('v1.avsc', '--name', 'orders')).toContain(
    'needs --relation, --partition and --version-column',
  );
  expect(await refused('v1.avsc', ...flags, '--name', 'my orders')).toContain('is not a name for models');
});

test('an imported contract builds, and reads history rightly', async () => {
  const project = await dbtProject(duckdb, {
    files: schemas,
    sql: `create table raw.orders (day date, v int, id text, name text, full_name text, status text,
              ship struct(city text, weight real), tags text[], method text);
            insert into raw.orders values
              ('2026-01-01', 1, '7', 'Ada', null, 'NO', {city: 'Oslo', weight: 1.5}, ['a'], null),
              ('2026-01-02', 2, 'A-7', null, 'Bo', 'PAID', {city: 'Rome', weight: null}, null, 'express')`,
  });
  expect((await project.erawise('import', 'v1.avsc', 'v2.avsc', ...flags)).code).toBe(0);
  expect((await project.erawise('generate')).code).toBe(0);
  await project.dbt('build', '--warn-error');
  const rows = await project.query(
    'select id, full_name, status, ship_city, ship_weight, tags[1] as tag, method__state from orders_reconciled order by day',
  );
  expect(rows.map((row) => Object.values(row).join())).toEqual([
    '7,Ada,NO,Oslo,1.5,a,not_recorded',
    'A-7,Bo,PAID,Rome,,,recorded',
  ]);
});
