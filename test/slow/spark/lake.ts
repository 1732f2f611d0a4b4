// The example's orders as a lake keeps them: a Parquet folder for each day, with only the columns of its version.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { duckdb } from '../../support/engines.js';
import { folder } from '../../support/folder.js';
import { orders } from '../../support/orders.js';

// Some of each era and of the rollback, and a day that each fault touches.
const days =
  `2025-01-11 2025-01-12 2025-08-31 2025-09-01 2025-10-06 2025-10-28 2025-11-15 2026-01-05 2026-03-01
  2026-04-10 2026-05-05 2026-08-01 2026-09-07 2026-12-02 2026-12-21`.split(/\s+/);

/** Makes those days of the example in DuckDB or Postgres. */
export const fewOrders = orders.sql.replace(
  ') days;',
  `) days where d in (${days.map((day) => `date '${day}'`).join(', ')});`,
);

export const newSchema = () => `lake_${randomUUID().slice(0, 8)}`;

/** Copies a DuckDB database's `raw` tables into a new schema of Spark, and returns its name. */
async function lakeOf(database, spark) {
  const [schema, { dir }] = [newSchema(), folder()];
  const days = await database.query(
    'select partition_key, count(columns(* exclude partition_key)) from raw.orders group by all',
  );
  for (const { partition_key: day, ...counts } of days) {
    const written = Object.keys(counts).filter((column) => counts[column] !== '0');
    await database.query(`copy (select partition_key, ${written} from raw.orders where partition_key = '${day}')
      to '${join(dir, 'orders')}' (format parquet, partition_by partition_key, append)`);
  }
  await database.query(`copy raw.partition_metadata to '${join(dir, 'partition_metadata')}'
    (format parquet, per_thread_output)`);

  await spark.query(`create schema ${schema}`);
  for (const table of ['orders', 'partition_metadata']) {
    await spark.query(
      `create table ${schema}.${table} using parquet options (path '${join(dir, table)}', mergeSchema true)`,
    );
  }
  await spark.query(`msck repair table ${schema}.orders`);
  return schema;
}

/** The same rows in DuckDB, where `dir` keeps them in a file, and in Spark. */
export async function twins(spark, { sql = '', dir = undefined } = {}) {
  const database = await duckdb.open(dir);
  await database.query(fewOrders + sql);
  const schema = await lakeOf(database, spark);
  // Spark lists the columns in the order in which it met them.
  const columns = (await spark.query(`show columns in ${schema}.orders`)).map((row) => row.col_name);
  await database.query(`create or replace table raw.orders as select ${columns} from raw.orders`);
  return { database, schema };
}
