// The checkout as pip installs it. "npm run test:pip" tries the wheel and the git URL, with a dbt of their own.
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { root, venvBin } from '../../scripts/venv.js';
import { duckdb } from '../support/engines.js';
import { dbtProject } from '../support/folder.js';
import { argumentsOf, installs } from './installs.js';
import { environment, twoEras } from './pip.js';

test('pip gives an erawise that needs no Node, and finds the dbt beside it', async () => {
  const env = environment();
  await env.pip(...argumentsOf(installs.pip, root));
  const shop = await dbtProject(duckdb, { sql: twoEras });
  const erawise = (...args) => env.run(shop.dir, 'erawise', ...args);
  const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  expect(await erawise('--version')).toMatchObject({ code: 0, stdout: `${version}\n` });

  const init = ['init', 'raw.t', '--partition', 'd'];
  expect(await erawise(...init)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Cannot start dbt'),
  });
  symlinkSync(join(venvBin(), 'dbt'), join(env.bin, 'dbt'));
  expect(await erawise(...init)).toMatchObject({ code: 0, stdout: expect.stringContaining('in 2 eras') });
  const [, schema] = /\$schema=(\S+)/.exec(shop.read('eras/t.yml'));
  expect(JSON.parse(shop.read(join('eras', schema))).title).toBe('erawise contract');
});
