// Throwaway folders in which the built CLI and real dbt run as a user would run them.
import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { inject } from 'vitest';
import { stringify } from 'yaml';
import { root, venvEnv } from '../../scripts/venv.js';

export const bin = join(root, 'dist/erawise.js');

/** Resolves to { code, stdout, stderr }, whatever the exit code. The promise's `child` takes signals. */
export function run(program, args, { cwd, env } = {}) {
  const child = spawn(program, args, { cwd, env: { ...venvEnv(), NO_COLOR: '1', ...env } });
  const done = new Promise((resolve, reject) => {
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
    child.on('error', reject).on('close', (code, signal) => resolve({ code: code ?? signal, ...output }));
  });
  return Object.assign(done, { child });
}

/** A folder with these files, by path. Its name has a space. Set `env` for the programs that run in it. */
export function folder(files = {}) {
  const dir = realpathSync(mkdtempSync(join(inject('scratch'), 'my project-')));
  const self = {
    dir,
    env: {},
    write(more) {
      for (const [path, content] of Object.entries(more)) {
        mkdirSync(dirname(join(dir, path)), { recursive: true });
        writeFileSync(join(dir, path), content);
      }
    },
    read: (path) => readFileSync(join(dir, path), 'utf8'),
    has: (path) => existsSync(join(dir, path)),
    run: (program, ...args) => run(program, args, { cwd: dir, env: self.env }),
    erawise: (...args) => self.run(process.execPath, bin, ...args),
    /** Throws, with dbt's output, unless dbt succeeds. To expect a failure, use run('dbt', ...). */
    async dbt(...args) {
      const done = await self.run('dbt', ...args);
      if (done.code !== 0) throw new Error(`dbt ${args.join(' ')} failed:\n${done.stdout}${done.stderr}`);
      return done;
    },
  };
  self.write(files);
  return self;
}

/** A dbt project on a new database, whose source `raw` holds the tables that `sql` makes in schema raw. */
export async function dbtProject(engine, { sql = '', files = {} } = {}) {
  const project = folder();
  const database = await engine.open(project.dir);
  await database.query(`create schema if not exists raw; ${sql}`);
  const tables = await database.query(
    "select table_name as name from information_schema.tables where table_schema = 'raw' order by 1",
  );
  project.write({
    'dbt_project.yml': 'name: shop\nprofile: shop\nflags: {send_anonymous_usage_stats: false}\n',
    'profiles.yml': stringify({ shop: { target: 'dev', outputs: { dev: database.output } } }),
    'models/sources.yml': stringify({ version: 2, sources: [{ name: 'raw', tables }] }),
    ...files,
  });
  return Object.assign(project, database);
}
