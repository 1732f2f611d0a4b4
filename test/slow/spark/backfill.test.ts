// backfill and period from start to end, through dbt, on a Delta table. Each test goes on from the one before.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, inject, test } from 'vitest';
import { stringify } from 'yaml';
import { venvEnv } from '../../../scripts/venv.js';
import { folder } from '../../support/folder.js';
import { modes } from './engine.js';
import { newSchema } from './lake.js';

const spark = modes.on;
const schema = newSchema();
const side = ['--side-schema', `${schema}_side`];
const range = ['--partition', 'day', '--first', '2024-01-02', '--last', '2024-01-03'];

const model = (amount) => ({
  'models/sales.sql': `{{ config(materialized='incremental', file_format='delta', incremental_strategy='merge',
      unique_key='id', partition_by='day') }}
    select id, date_add(date '2024-01-01', int(id)) as day, ${amount} as amount from range(4)`,
});

let project;
let plan;

beforeAll(async () => {
  project = folder({
    'dbt_project.yml': 'name: shop\nprofile: shop\n',
    'profiles.yml': stringify({ shop: { target: 'dev', outputs: { dev: { ...spark.output, schema } } } }),
    ...model('id'),
  });
  project.env = { PATH: venvEnv(inject('spark').venv).PATH };
  await project.dbt('run');
});

async function erawise(code, ...args) {
  const done = await project.erawise(...args);
  expect(done.code, done.stdout + done.stderr).toBe(code);
  return done.stdout;
}

const amounts = async () =>
  (await spark.query(`select amount from ${schema}.sales order by id`)).map(({ amount }) => Number(amount));

/** As a person does it: the command writes a script, and records the result once that has been run. */
async function byScript(command) {
  const before = await amounts();
  await erawise(0, 'backfill', command, plan);
  expect(await amounts()).toEqual(before);
  const script = project.read(plan.replace(/yml$/, `${command}.sql`));
  for (const statement of script.split(';\n').slice(0, -1)) await spark.query(statement);
  await erawise(0, 'backfill', command, plan);
}

test('a closed period tells of a model that would restate it', async () => {
  await erawise(0, 'period', 'close', 'sales', ...range);
  project.write(model('id * 10'));
  expect(await erawise(1, 'period', 'verify', '--recompute', ...side)).toContain('amount');
});

test('publish replaces the range alone, and the closed period follows', async () => {
  await erawise(0, 'backfill', 'plan', 'sales', ...range, ...side);
  plan = `backfills/${readdirSync(join(project.dir, 'backfills'))[0]}`;
  project.write({ [plan]: project.read(plan).replaceAll(/^( +reason:).*/gm, "$1 It's in dimes.") });
  await byScript('publish');
  expect(await amounts()).toEqual([0, 10, 20, 3]);
  await erawise(0, 'period', 'verify');
});

test('rollback restores it, and clean drops the side tables', async () => {
  await byScript('rollback');
  expect(await amounts()).toEqual([0, 1, 2, 3]);
  await erawise(0, 'backfill', 'clean', plan);
  expect(await spark.query(`show tables in ${side[1]}`)).toMatchObject([{ tableName: 'erawise_log' }]);
});
