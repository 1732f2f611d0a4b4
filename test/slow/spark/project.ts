import { inject } from 'vitest';
import { parse, stringify } from 'yaml';
import { exampleProject } from '../example.js';
import { newSchema, twins } from './lake.js';

const profile = (output) => stringify({ shop: { target: 'dev', outputs: { dev: output } } });

/** The example twice, on the same rows. `sql` changes them first. Each project has `query`. */
export async function twinProjects(spark, sql?) {
  const [onDuckdb, onSpark] = [exampleProject('.venv'), exampleProject(inject('spark').venv)];
  const { database, schema: raw } = await twins(spark, { sql, dir: onDuckdb.dir });
  onDuckdb.write({ 'profiles.yml': profile(database.output) });

  const schema = newSchema();
  const sources = parse(onSpark.read('models/sources.yml'));
  sources.sources[0].schema = raw;
  onSpark.write({
    'profiles.yml': profile({ ...spark.output, schema }),
    'models/sources.yml': stringify(sources),
    // dbt-spark has no delete+insert.
    'models/marts/fct_orders.sql': onSpark
      .read('models/marts/fct_orders.sql')
      .replace(
        /'delete\+insert'.*\)/,
        "'insert_overwrite', partition_by='order_date', file_format='parquet')",
      ),
  });
  return {
    onDuckdb: Object.assign(onDuckdb, { query: database.query, raw: 'raw', schema: 'main' }),
    onSpark: Object.assign(onSpark, { query: spark.query, raw, schema }),
  };
}
