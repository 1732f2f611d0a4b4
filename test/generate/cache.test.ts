// The cache of a large project never changes an answer.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openProject } from '../../src/dbt/project.js';
import { cachedOutcome, inputKey, keepOutcome } from '../../src/generate/cache.js';
import { applyChanges, ownFiles } from '../../src/generate/disk.js';
import { planGeneration } from '../../src/generate/plan.js';
import { folder } from '../support/folder.js';
import { orders } from '../support/orders.js';

const cache = 'target/erawise-generate.cache';
const view = 'models/erawise/orders_reconciled.sql';
const large = `${orders.contract}\n${'# A long note.\n'.repeat(14_000)}`;
const files = {
  'dbt_project.yml': 'name: shop\n',
  'erawise.yml': 'format: 1\nadapter: duckdb\n',
  'eras/orders.yml': large,
};

function answer({ dir }, options) {
  try {
    const { changes, warnings, contracts, tests } = planGeneration(openProject(dir), options);
    return { changes: changes.map(({ kind, path }) => `${kind} ${path}`), warnings, contracts, tests };
  } catch (error) {
    return error.problems;
  }
}

function generated() {
  const shop = folder(files);
  const { changes, folders, keep } = planGeneration(openProject(shop.dir));
  applyChanges(shop.dir, changes, folders);
  keep();
  return shop;
}

const manifest = (nodes, sources = {}) =>
  JSON.stringify({ metadata: { dbt_schema_version: 'manifest/v12' }, nodes, sources });
const source = (name) => ({ resource_type: 'source', name, source_name: 'raw', package_name: 'shop' });
const write = (more) => (shop) => shop.write(more);

test.each([
  ['a contract', write({ 'eras/orders.yml': large.replace('pickup', 'pickup, drone') })],
  ['a broken contract', write({ 'eras/other.yml': 'name: [' })],
  ['the settings', write({ 'erawise.yml': `${files['erawise.yml']}tests: combined\n` })],
  ['the project', write({ 'dbt_project.yml': 'name: shop\nmodels: {+contract: {enforced: true}}\n' })],
  ['a flag', () => ({ adapter: 'postgres' })],
  ['a generated file', (shop) => shop.write({ [view]: `${shop.read(view)}limit 1\n` })],
  ['a deleted file', (shop) => rmSync(join(shop.dir, view))],
  ['a manifest that lacks the source', write({ 'target/manifest.json': manifest({}) })],
  [
    'a model of the same name',
    write({
      'target/manifest.json': manifest({
        'model.other.orders_reconciled': {
          resource_type: 'model',
          name: 'orders_reconciled',
          package_name: 'other',
        },
      }),
    }),
  ],
  [
    'a catalog',
    write({
      'target/manifest.json': manifest(
        {},
        {
          'source.shop.raw.orders': source('orders'),
          'source.shop.raw.partition_metadata': source('partition_metadata'),
        },
      ),
      'target/catalog.json': JSON.stringify({ sources: { 'source.shop.raw.orders': { columns: {} } } }),
    }),
  ],
])('%s changes the answer as it does with no cache', (_, change) => {
  const shop = generated();
  const before = answer(shop);
  const options = change(shop);
  const cached = answer(shop, options);
  rmSync(join(shop.dir, cache));
  expect(cached).toEqual(answer(shop, options));
  expect(cached).not.toEqual(before);
});

test('it holds for one day and only while whole', () => {
  const shop = folder(files);
  const project = openProject(shop.dir);
  const { changes, folders } = planGeneration(project);
  applyChanges(shop.dir, changes, folders);
  const own = [...ownFiles(shop.dir, folders).keys()];
  const key = inputKey(project, new Date('2026-03-01'));
  const outcome = { contracts: 1 };
  keepOutcome(project, key, changes, outcome);
  expect(cachedOutcome(project, key, own)).toEqual(outcome);
  expect(cachedOutcome(project, inputKey(project, new Date('2026-03-02')), own)).toBeUndefined();
  shop.write({ [cache]: shop.read(cache).replace('"contracts":1', '"contracts":2') });
  expect(cachedOutcome(project, key, own)).toBeUndefined();
});

test('only generate writes it, only in a large project, and not where it cannot', async () => {
  const [shop, small, blocked] = [
    folder(files),
    folder({ ...files, 'eras/orders.yml': orders.contract }),
    folder({ ...files, target: '' }),
  ];
  await shop.erawise('generate', '--check');
  expect(shop.has('target')).toBe(false);
  for (const each of [shop, small, blocked]) expect((await each.erawise('generate')).code).toBe(0);
  expect([shop.has(cache), small.has('target')]).toEqual([true, false]);
  expect((await shop.erawise('generate', '--check')).code).toBe(0);
});
