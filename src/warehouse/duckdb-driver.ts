import type * as DuckDb from '@duckdb/node-api';
import knex from 'knex';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import * as z from 'zod';
import type { Output } from '../dbt/profiles.js';
import { standardString } from '../dialects/standard.js';
import { verbatim } from '../sql/fragment.js';
import { sql } from '../sql/sql.js';
import { type Driver, type DriverResult, optional } from './driver.js';

const texts = z.record(z.string(), z.string()).default({});
const ignored = z.unknown().optional();

// Any other key (attach, plugins, secrets, filesystems, remote) changes what dbt sees, so dbt must connect.
const servable = z.strictObject({
  path: z.string().default(':memory:'),
  settings: texts,
  config_options: texts,
  extensions: z.array(z.string().regex(/^\w+$/)).default([]),
  type: ignored,
  database: ignored,
  schema: ignored,
  threads: ignored,
  keep_open: ignored,
  retries: ignored,
  external_root: ignored,
  disable_transactions: ignored,
});

/** The target's database file; undefined for memory, MotherDuck or a URL. */
export function localFile({ path, remote }: Output = {}): string | undefined {
  if (typeof path !== 'string' || remote || /^(:memory:|\w{2,}:|$)/.test(path)) return undefined;
  // DuckDB itself expands it.
  return path.replace(/^~(?=[/\\])/, homedir);
}

interface Handle {
  readonly instance: DuckDb.DuckDBInstance;
  readonly connection: DuckDb.DuckDBConnection;
}

/** knex has no client for DuckDB. */
function clientClass(open: () => Promise<DuckDb.DuckDBInstance>) {
  class DuckDbClient extends knex.Client {
    override initializeDriver(): void {
      // The module is already loaded.
    }
    override async acquireRawConnection(): Promise<Handle> {
      const instance = await open();
      return { instance, connection: await instance.connect() };
    }
    override destroyRawConnection({ instance, connection }: Handle): Promise<void> {
      connection.closeSync();
      instance.closeSync();
      return Promise.resolve();
    }
    async _query({ connection }: Handle, query: { sql: string }): Promise<DriverResult> {
      const result = await connection.runAndReadAll(query.sql);
      const names = result.columnNames();
      // Copies of one row share its shape, which makes a wide result several times faster to build and to read.
      const blank = Object.fromEntries<string | null>(names.map((name) => [name, null]));
      const rows = Array.from({ length: result.currentRowCount }, () => ({ ...blank }));
      for (const [index, values] of result.getColumns().entries()) {
        const name = names[index] ?? '';
        for (const [at, row] of rows.entries()) row[name] = values[at]?.toString() ?? null;
      }
      return { rows };
    }
    processResponse = (result: DriverResult) => result;
    override cancelQuery(handle?: Handle): void {
      handle?.connection.interrupt();
    }
  }
  return Object.assign(DuckDbClient.prototype, { driverName: 'duckdb' }).constructor as typeof knex.Client;
}

export async function duckdbDriver(
  output: Output,
  { workingDir, writable }: { workingDir: string; writable: boolean },
): Promise<Driver | undefined> {
  const { data: profile } = servable.safeParse(output);
  const file = localFile(output);
  if (!profile || (file === undefined && profile.path !== ':memory:')) return undefined;
  const duckdb = await optional(import('@duckdb/node-api'));
  if (!duckdb) return undefined;
  const path = file === undefined ? profile.path : resolve(workingDir, file);
  const readOnly = !writable && existsSync(path);
  const options = { ...profile.config_options, ...(readOnly && { access_mode: 'read_only' }) };
  // Views and external sources name files relative to where dbt runs.
  const settings = { file_search_path: workingDir, ...profile.settings };
  return {
    configs: [{ client: clientClass(() => duckdb.DuckDBInstance.create(path, options)), connection: {} }],
    setup: [
      ...profile.extensions.flatMap((name) => [sql`install ${verbatim(name)}`, sql`load ${verbatim(name)}`]),
      ...Object.entries(settings).map(
        ([name, value]) => sql`set ${verbatim(name)} = ${standardString(value)}`,
      ),
    ],
    explain: (reason) =>
      /lock|being used by another process/i.test(reason.replaceAll(path, ''))
        ? {
            message: `Another program holds the DuckDB file ${path}: ${reason}`,
            help: 'Wait for dbt to finish, or close the shell or editor that has the file open.',
          }
        : {
            message: `Cannot open the DuckDB file ${path}: ${reason}`,
            help: 'Check "path". For a file from another version of DuckDB, set ERAWISE_ROUTE=dbt.',
          },
  };
}
