// The package as a user gets it: packed, and installed outside the checkout with no optional driver.
import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { root } from '../../scripts/venv.js';
import { duckdb } from '../support/engines.js';
import { dbtProject, folder } from '../support/folder.js';
import { argumentsOf, installs } from './installs.js';

let shop;
let copy;
const installed = (...args) => shop.run(join(shop.dir, 'node_modules/.bin/erawise'), ...args);

beforeAll(async () => {
  // Packing rebuilds dist, which other tests are running.
  copy = folder();
  const sources = [
    'src',
    'scripts',
    'macros-templates',
    'docs',
    'package.json',
    'tsconfig.json',
    'contract.schema.json',
  ];
  for (const name of sources) cpSync(join(root, name), join(copy.dir, name), { recursive: true });
  symlinkSync(join(root, 'node_modules'), join(copy.dir, 'node_modules'));
  expect(await copy.run('npm', 'pack')).toMatchObject({ code: 0 });

  shop = await dbtProject(duckdb, {
    sql: `create table raw.t as
      select date '2024-01-01' + cast(i // 200 as int) as d, case when i >= 1000 then ['a', 'b'][i % 2 + 1] end as kind
      from range(2000) as numbers(i)`,
    files: { 'package.json': '{"type": "module"}' },
  });
  expect(
    await shop.run(
      'npm',
      ...argumentsOf(installs.npm, copy.dir),
      '--no-audit',
      '--no-fund',
      '--prefer-offline',
    ),
  ).toMatchObject({ code: 0 });
});

test('the installed bin drafts a contract through dbt, generates and lints', async () => {
  expect(shop.has('node_modules/@duckdb')).toBe(false);
  expect(await installed('init', 'raw.t', '--partition', 'd')).toEqual({
    code: 0,
    stdout: expect.stringContaining('eras/t.yml'),
    stderr: expect.not.stringContaining('error'),
  });
  expect(await installed('generate')).toMatchObject({ code: 0 });
  shop.write({ 'models/wrong.sql': "select coalesce(kind, 'a') as kind from {{ ref('t_reconciled') }}" });
  await shop.dbt('parse');
  expect(await installed('lint')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('default-over-unrecorded'),
  });
  expect(await installed('lint', '--explain', 'categorical-else')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('else'),
  });
});

test('its exports load, and are laid out as tools expect', async () => {
  const script = `import * as erawise from 'erawise';
    console.log(JSON.stringify([Object.keys(erawise), erawise.validateContract('format: 2')[0].at]))`;
  const { stdout } = await shop.run(process.execPath, '--input-type=module', '-e', script);
  expect(JSON.parse(stdout)).toEqual([
    ['contractJsonSchema', 'validateContract'],
    { file: 'contract.yml', line: 1, column: 1 },
  ]);
  expect(shop.has('node_modules/erawise/contract.schema.json')).toBe(true);
  const tarball = `erawise-${JSON.parse(copy.read('package.json')).version}.tgz`;
  expect(await copy.run(join(root, 'node_modules/.bin/publint'), '--strict', tarball)).toMatchObject({
    code: 0,
  });
});
