import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { duckdb } from '../support/engines.js';
import { dbtProject } from '../support/folder.js';
import { imported, refusal } from './support.js';

const fixture = (version) =>
  readFileSync(join(import.meta.dirname, `fixtures/orders-${version}.odcs.yaml`), 'utf8');
const history = { 'v10.yaml': fixture('1.10'), 'v9.yaml': fixture('1.9') };
const noFlags = { name: undefined, relation: undefined, partition: undefined, versionColumn: undefined };
const versioned = { ...noFlags, versionColumn: 'v' };

const day = { name: 'd', logicalType: 'date', partitioned: true };
const contract = (properties, more = {}, table = {}) => ({
  ...{ apiVersion: 'v3.1.0', kind: 'DataContract', version: '1.0.0' },
  schema: [{ name: 't', properties: [day, ...properties], ...table }],
  ...more,
});
const text = { name: 'a', logicalType: 'string' };

async function read(document, options = {}) {
  const result = await imported({ 'v.json': document }, { ...noFlags, ...options });
  return { ...result, yaml: parse(result.text), left: result.unexpressed.map(({ what }) => what) };
}

test('a history needs no flag but its version column, and builds', async () => {
  const shop = await dbtProject(duckdb, {
    files: history,
    sql: `create table raw.orders (day date, v text, oid int, order_id bigint, customer text, buyer text, status text,
        quantity text, paid_at timestamptz, ship struct(town text));
      insert into raw.orders values (current_date - 9, '1.9', 7, null, 'Ada', null, '01', '2', null, null),
        (current_date - 1, '1.10', null, 8, null, 'Bo', 'sent', '3', now(), {town: 'Oslo'})`,
  });
  const done = await shop.erawise(
    'import',
    ...Object.keys(history),
    '--version-column',
    'v',
    '--format',
    'json',
  );
  expect(JSON.parse(done.stdout)).toMatchObject({
    file: 'eras/orders.yml',
    eras: [
      { id: '1', file: 'v9.yaml', version: '1.9' },
      { id: '2', file: 'v10.yaml', version: '1.10' },
    ],
    not_expressed: expect.arrayContaining([{ file: 'v9.yaml', what: 'classification', names: ['customer'] }]),
  });
  expect(done.stderr).toContain('Not in the contract (the quality rule rowCount): the table.');
  await expect(shop.read('eras/orders.yml')).toMatchFileSnapshot('expected/odcs.txt');
  expect((await shop.erawise('generate')).code).toBe(0);
  await shop.dbt('build', '--warn-error');
  const rows = await shop.query(
    'select order_id, buyer, status, quantity, ship_city, paid_at__state from orders_reconciled order by day',
  );
  expect(rows.map((row) => Object.values(row).join())).toEqual([
    '7,Ada,01,2,,not_recorded',
    '8,Bo,sent,3,Oslo,recorded',
  ]);
});

test.each([versioned, noFlags])(
  'one file at a time gives the same changes and terms, and again gives nothing: %j',
  async (flags) => {
    const atOnce = await imported(history, flags);
    const first = await imported({ 'v9.yaml': history['v9.yaml'] }, flags);
    expect(parse(first.text)).toMatchObject({ owner: { team: 'bo' }, guarantees: { freshness: '2d' } });
    const inTurn = await imported({ 'v10.yaml': history['v10.yaml'], 'eras/orders.yml': first.text }, flags);
    const facts = ({ grid: { owner, key, guarantees, columns }, kinds }) => [
      ...[owner, key, guarantees, columns.map(({ type }) => type)],
      kinds.flat().map((kind) => kind.split(' ')[1]),
    ];
    expect(facts(inTurn)).toEqual(facts(atOnce));
    expect(inTurn.said).toContain('The new file replaces guarantees.freshness "2d" with "36h".');
    for (const { text } of [atOnce, inTurn])
      expect(await imported({ ...history, 'eras/orders.yml': text }, flags)).toMatchObject({
        text,
        said: [],
      });
  },
);

test('with no version column, later eras wait for their starts', async () => {
  const { grid, warnings } = await imported(history, noFlags);
  expect(grid.eras.map(({ stage }) => stage)).toEqual([undefined, 'planned']);
  expect(warnings.map(({ code }) => code)).toContain('no-starts');
});

test("a file that adds no era leaves the user's terms, and says how they differ", async () => {
  const edited = (await imported(history, versioned)).text.replace('36h', '3d');
  const { text, said } = await imported({ ...history, 'eras/orders.yml': edited }, versioned);
  expect([text, said]).toEqual([
    edited,
    ['It has guarantees.freshness "36h", which eras/orders.yml has not.'],
  ]);
});

const options = (logicalType, logicalTypeOptions) => ({ logicalType, logicalTypeOptions });
const rule = (more) => ({ logicalType: 'integer', quality: [more] });

test.each([
  [{ logicalType: 'number', physicalType: 'NUMBER(10, 2)' }, { type: 'numeric(10,2)' }],
  [{ logicalType: 'number', physicalType: 'numeric' }, { type: 'numeric' }],
  [{ logicalType: 'integer', physicalType: 'NUMBER' }, { type: 'bigint' }],
  [{ logicalType: 'date', physicalType: 'timestamp(3) with time zone' }, { type: 'timestamptz' }],
  [
    { logicalType: 'date', physicalType: 'string' },
    { type: 'date', stored: 'text' },
  ],
  [
    { ...options('date', { format: 'dd/MM/yyyy' }), physicalType: 'string' },
    { type: 'text' },
    /logicalType.*format/,
  ],
  [{ logicalType: 'timestamp', physicalType: 'bigint' }, { type: 'bigint' }, /logicalType/],
  [{ logicalType: 'string', physicalType: 'varchar[15]' }, { type: 'text' }, /brackets/],
  [{ logicalType: 'string', physicalType: 'bytea' }, { imported: { shape: 'bytea' } }, /whole/],
  [options('date', { format: 'yyyy-MM-dd HH:mm:ss' }), { type: 'timestamp' }],
  [options('date', { exclusiveMaximum: '2024-03-01' }), { type: 'date', range: { max: '2024-02-29' } }],
  [options('number', { exclusiveMinimum: 0.5 }), { type: 'double', range: { min: 0.5 } }, /bound itself/],
  [options('date', { minimum: 'soon' }), { type: 'date' }, /does not fit/],
  [rule({ metric: 'nullValues', mustBeLessThan: 1 }), { type: 'bigint', required: true }],
  [
    rule({ metric: 'nullValues', mustBeLessThan: 1, unit: 'percent' }),
    { type: 'bigint', null_rate: { max: 0.01 } },
  ],
  [rule({ metric: 'nullValues', mustBeLessThan: 9 }), { type: 'bigint' }, /allows some/],
  [rule({ metric: 'nullValues', mustBeGreaterThan: 0 }), { type: 'bigint' }, /nullValues/],
  [rule({ rule: 'validValues', validValues: [1], mustBeLessThan: 5 }), { type: 'bigint' }, /allows some/],
  [rule({ rule: 'validValues', validValues: ['x'] }), { type: 'bigint' }, /invalidValues/],
  [
    rule({ metric: 'invalidValues', arguments: { pattern: '1+' }, mustBe: 0 }),
    { type: 'bigint' },
    /invalidValues/,
  ],
  [rule({ type: 'sql', query: 'select 0', mustBe: 0 }), { type: 'bigint' }, /rule sql/],
  [
    { logicalType: 'boolean', requried: true, tags: [], criticalDataElement: false },
    { type: 'boolean' },
    /^requried$/,
  ],
])('%j becomes %j', async (property, column, listed = /^$/) => {
  const { yaml, left } = await read(contract([{ name: 'a', ...property }]));
  expect([yaml.columns.a, left.join()]).toEqual([column, expect.stringMatching(listed)]);
});

test.each([
  [{ value: 'PT12H' }, '12h'],
  [{ value: '1 week', element: 'd' }, '7d'],
  [{ value: 90, unit: 'minutes' }, '2h', /rounded up/],
  [{ value: 1, unit: 'd', element: 't.a' }, '1d', /goes by the partition/],
  [{ value: 3, unit: 'm' }, undefined, /no clear span/],
  [{ value: 1, unit: 'd', element: 'other.d' }, undefined, /of other.d/],
])('a latency of %j is a freshness of %s', async (latency, freshness, listed = /^other tables$/) => {
  const document = contract([text], { slaProperties: [{ property: 'latency', ...latency }] });
  document.schema.push({ name: 'other', properties: [day] });
  const { yaml, left } = await read(document, { table: 't' });
  expect([yaml.guarantees?.freshness, left.join()]).toEqual([freshness, expect.stringMatching(listed)]);
});

test('the key is the primary key in its order, or else what must be unique', async () => {
  const part = (name, primaryKeyPosition) => ({ ...text, name, primaryKey: true, primaryKeyPosition });
  const primary = await read(
    contract([part('b', 2), { ...part('c', 1), physicalName: 'cc' }, { ...text, unique: true }]),
  );
  expect([primary.yaml.key, primary.left]).toEqual([['c', 'b'], ['uniqueness besides the key']]);
  const quality = [{ metric: 'duplicateValues', mustBe: 0, arguments: { properties: ['a', 'd'] } }];
  expect((await read(contract([text], {}, { quality }))).yaml).toMatchObject({
    key: ['a', 'd'],
    guarantees: { unique: true },
  });
});

test('flags outrank the file, and may give logical names', async () => {
  const when = { name: 'when', physicalName: 'w', logicalType: 'date' };
  const { grid, left } = await read(contract([text, when]), {
    name: 'mine',
    relation: 'a.b',
    partition: 'when',
  });
  expect([grid.name, grid.relation.table, grid.partition.column, left]).toEqual([
    'mine',
    'b',
    'w',
    ['partitioned'],
  ]);
});

const several = contract([text]);
several.schema.push({ name: 'u', properties: [day, text] });

test.each([
  [
    { apiVersion: 'v2.2.2', kind: 'DataContract', type: 'tables', dataset: [] },
    'This is ODCS v2.2.2, and only version 3',
  ],
  [{ kind: 'virtualDataset', quantumName: 'q', dataset: [] }, 'This is ODCS 2, and only'],
  [{ dataContractSpecification: '1.1.0' }, 'This is the Data Contract Specification'],
  [contract([], { apiVersion: undefined }), 'has no "apiVersion"'],
  [contract([], { schema: [] }), 'describes no table'],
  [contract([], {}, { properties: [] }), 'lists no properties'],
  [contract([text, text]), 'Two properties are both a'],
  [contract([{ ...text, required: 'maybe' }]), /^\d+: "maybe" is not a boolean/],
  [contract([{ ...day, name: 'e' }]), 'needs --partition'],
  [several, 'several tables: t and u'],
])('is refused: %j', async (document, reason) => {
  expect(await refusal({ 'v.json': document }, noFlags)).toMatch(reason);
});

test('--name chooses among tables, and files of two tables are no history', async () => {
  expect((await read(several, { name: 'u' })).yaml.relation).toBe('u');
  const files = {
    'va.json': contract([text], { id: 'a' }),
    'vb.json': contract([text], { id: 'b' }, { name: 'u' }),
  };
  expect(await refusal(files, noFlags)).toContain('under another id');
});
