// The suite's Spark, in the shape of test/support/engines.ts.
import { describe, inject } from 'vitest';
import { spark as dialect } from '../../../src/dialects/spark/index.js';

const { host, thrift, queries } = inject('spark');

/** `settings` are those of the session, for queries and for dbt alike. query(sql) takes one statement. */
export function sparkWith(settings = {}) {
  async function query(sql) {
    const body = JSON.stringify({ sql, settings });
    const { rows, error } = await (await fetch(`http://${host}:${queries}`, { method: 'POST', body })).json();
    if (error) throw new Error(`${error}\n\n${sql}`);
    return rows.map((row) =>
      Object.fromEntries(Object.entries(row).map(([name, value]) => [name, value?.toString() ?? null])),
    );
  }
  const connection = { type: 'spark', method: 'thrift', host, port: thrift, poll_interval: 0 };
  const output = { ...connection, server_side_parameters: settings };
  return {
    name: 'spark',
    dialect,
    settings,
    query,
    output,
    open: async () => ({ output, query, close() {} }),
  };
}

/** ANSI mode is on in Spark 4 and Databricks SQL, and off in Spark 3. */
export const modes = {
  on: sparkWith({ 'spark.sql.ansi.enabled': 'true' }),
  off: sparkWith({ 'spark.sql.ansi.enabled': 'false' }),
};

export function inEachMode(title, suite) {
  for (const [mode, spark] of Object.entries(modes))
    describe(`${title}, ANSI ${mode}`, () => suite(spark, mode));
}
