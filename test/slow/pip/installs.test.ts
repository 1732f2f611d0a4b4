// Both ways to install with pip. The git URL gives the last commit, and the wheel is built from the files on disk.
import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { globSync } from 'tinyglobby';
import { beforeAll, describe, expect, test } from 'vitest';
import { root } from '../../../scripts/venv.js';
import { environment, twoEras } from '../../package/pip.js';
import { onEachEngine, postgres } from '../../support/engines.js';
import { dbtProject, folder } from '../../support/folder.js';

async function wheel() {
  const [builder, { dir }] = [environment(), folder()];
  await builder.pip('install', 'build');
  // By way of the source archive, which must then hold all that the build reads.
  expect(await builder.run(root, 'python', '-m', 'build', '--outdir', dir)).toMatchObject({ code: 0 });
  return globSync('*.whl', { cwd: dir, absolute: true })[0];
}

const gitUrl = () => `git+${pathToFileURL(root).href}`;
const init = ['init', 'raw.t', '--partition', 'd'];

describe.each([
  ['wheel', wheel],
  ['git URL', gitUrl],
])('from the %s', (_, source) => {
  let env;
  const installed = (pattern) =>
    globSync(`../lib/*/site-packages/${pattern}`, { cwd: env.bin, absolute: true });
  const textOf = (pattern) => readFileSync(installed(pattern)[0], 'utf8');

  beforeAll(async () => {
    env = environment();
    const dbt = ['-r', join(root, 'example-project/requirements.txt'), 'dbt-postgres'];
    await env.pip('install', '--no-compile', await source(), ...dbt);
  });

  onEachEngine('a project', (engine) => {
    test('is drafted over a direct connection, then generated, built and linted', async () => {
      const shop = await dbtProject(engine, { sql: twoEras });
      const run = (...args) => env.run(shop.dir, ...args);
      expect(await run('erawise', ...init)).toMatchObject({
        code: 0,
        stdout: expect.stringContaining('in 2 eras'),
      });
      expect(await run('erawise', 'generate')).toMatchObject({ code: 0 });
      shop.write({ 'models/wrong.sql': "select coalesce(kind, 'a') as kind from {{ ref('t_reconciled') }}" });
      expect(await run('dbt', 'build')).toMatchObject({ code: 0 });
      expect(await run('erawise', 'lint')).toMatchObject({
        code: 1,
        stdout: expect.stringContaining('default-over-unrecorded'),
      });
      expect(await run('erawise', 'lint', '--explain', 'default-over-unrecorded')).toMatchObject({ code: 0 });

      // With a manifest at hand, only a query through dbt would miss it.
      renameSync(join(env.bin, 'dbt'), join(env.bin, 'hidden'));
      const direct = await run('erawise', ...init, '--name', 'again');
      renameSync(join(env.bin, 'hidden'), join(env.bin, 'dbt'));
      expect(direct).toMatchObject({ code: 0 });
      await shop.close();
    });
  });

  test.skipIf(!postgres.available)(
    'Ctrl-C cancels the query, and ends the program by that signal',
    async () => {
      const shop = await dbtProject(postgres, {
        sql: 'create view raw.t as select current_date as d, 1 as n from pg_sleep(600)',
      });
      const sleeping = () =>
        shop.query(
          "select 1 from pg_stat_activity where wait_event = 'PgSleep' and datname = current_database()",
        );
      const running = env.run(shop.dir, 'erawise', ...init);
      while ((await sleeping()).length === 0 && running.child.exitCode === null) await setTimeout(100);
      running.child.kill('SIGINT');
      expect(await running).toMatchObject({ code: 'SIGINT', stderr: expect.stringContaining('Cancelled.') });
      expect(await sleeping()).toEqual([]);
      await shop.close();
    },
  );

  test('stdin reaches it, and each schema language has its parser', async () => {
    const producer = folder({
      'b.proto':
        'syntax = "proto3"; import "google/protobuf/timestamp.proto"; message R { google.protobuf.Timestamp b = 1; }',
      'c.json': '{"properties": {"c": {"type": "string"}}}',
    });
    const avro = '{"type": "record", "name": "R", "fields": [{"name": "a", "type": "int"}]}';
    const command = 'import /dev/stdin b.proto c.json --name t --relation t --partition d --version-column v';
    // Node's own pipes are sockets, which /dev/stdin cannot open.
    const done = await producer.run(
      'sh',
      '-c',
      `echo "$1" | "$0" ${command}`,
      join(env.bin, 'erawise'),
      avro,
    );
    expect(done).toMatchObject({ code: 0, stdout: expect.stringContaining('3 eras, 3 columns') });
  });

  test('every bundled package has its licence listed, and no tool of the build is among them', () => {
    const notices = textOf('erawise-*.dist-info/extra_metadata/THIRD-PARTY.txt');
    const names = installed('erawise/app/**/node_modules/{*,@*/*}/package.json').map(
      (file) => JSON.parse(readFileSync(file, 'utf8')).name,
    );
    expect(names).toEqual(expect.arrayContaining(['pg', '@duckdb/node-api', 'zod']));
    expect(names).not.toContain('esbuild');
    expect(names.filter((name) => !notices.includes(`==== ${name} `))).toEqual([]);
    expect(notices).toContain('TERMS AND CONDITIONS FOR USE, REPRODUCTION, AND DISTRIBUTION');
    expect(textOf('erawise-*.dist-info/WHEEL')).toMatch(/^Tag: py3-none-(manylinux|musllinux|macosx)_/m);
  });
});
