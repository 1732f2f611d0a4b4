// A dbt project on a throwaway DuckDB file or Postgres cluster, for benchmarks of generated SQL.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import pg from 'pg';
import { stringify } from 'yaml';
import { startPostgres } from '../scripts/postgres.js';
import { scratchFolder } from './measure.js';

/** Writes a project whose source `raw` has these tables. `files` maps paths to text, or to YAML's data. */
export function writeProject(dir, output, tables, files) {
  const all = {
    'dbt_project.yml': { name: 'bench', profile: 'bench', flags: { send_anonymous_usage_stats: false } },
    'profiles.yml': { bench: { target: 'dev', outputs: { dev: output } } },
    'models/sources.yml': { version: 2, sources: [{ name: 'raw', tables }] },
    ...files,
  };
  for (const [path, content] of Object.entries(all)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(
      join(dir, path),
      typeof content === 'string' ? content : stringify(content, { aliasDuplicateObjects: false }),
    );
  }
}

/** Calls `work({name, dir, output, connected})` for each engine. `connected(use)` lends a function that runs SQL. */
export async function onEachWarehouse(work) {
  const dir = scratchFolder();
  const path = join(dir, 'bench.duckdb');
  await work({
    name: 'DuckDB',
    dir,
    output: { type: 'duckdb', path },
    async connected(use) {
      const instance = await DuckDBInstance.create(path);
      const connection = await instance.connect();
      await use((sql) => connection.runAndReadAll(sql));
      connection.closeSync();
      instance.closeSync();
    },
  });

  const postgres = await startPostgres();
  if (!postgres) return console.log('  Postgres is not installed: skipped.');
  try {
    await work({
      name: 'Postgres',
      dir: scratchFolder(),
      output: { type: 'postgres', ...postgres.connection, dbname: 'postgres', schema: 'main' },
      async connected(use) {
        const client = new pg.Client({ ...postgres.connection, database: 'postgres' });
        await client.connect();
        await use((sql) => client.query(sql)).finally(() => client.end());
      },
    });
  } finally {
    postgres.stop();
  }
}
