// fakesnow: sqlglot turns Snowflake's SQL into DuckDB's, and DuckDB runs it.
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { venvEnv } from '../../../../scripts/venv.js';
import { dialectFor } from '../../../../src/dialects/registry.js';

export const fakesnow = {
  name: 'snowflake',
  dialect: dialectFor('snowflake'),
  async open() {
    const server = spawn('python', [join(import.meta.dirname, 'server.py')], {
      env: venvEnv('.venvs/stand-ins'),
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    const answers = createInterface(server.stdout)[Symbol.asyncIterator]();
    async function query(sql) {
      server.stdin.write(`${JSON.stringify(sql)}\n`);
      const { rows, error } = JSON.parse((await answers.next()).value);
      if (error) throw new Error(`${error.slice(0, 1000)}\n${sql.slice(0, 3000)}`);
      return rows;
    }
    return {
      query,
      columnsOf: (table) =>
        query(`select column_name as name,
          iff(data_type = 'NUMBER', 'NUMBER(' || numeric_precision || ',' || numeric_scale || ')', data_type) as type
          from information_schema.columns where table_name = '${table.name}' order by ordinal_position`),
      close: async () => void server.stdin.end(),
    };
  },
};
