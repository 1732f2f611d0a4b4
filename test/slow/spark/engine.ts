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
  const output = { type: 'spark', method: 'thrift', host, port: thrift, server_side_parameters: settings };
  return { name: 'spark', dialect, query, output, open: async () => ({ output, query, close() {} }) };
}

/** Declares a suite once with ANSI mode on, as in Spark 4 and Databricks SQL, and once with it off, as in Spark 3. */
export function inEachMode(title, suite) {
  for (const mode of ['on', 'off']) {
    describe(`${title}, ANSI ${mode}`, () =>
      suite(sparkWith({ 'spark.sql.ansi.enabled': String(mode === 'on') }), mode));
  }
}
