import { inject } from 'vitest';
import { parse, stringify } from 'yaml';
import { exampleProject } from '../example.js';
import { newSchema, twins } from './lake.js';

const profile = (output) => stringify({ shop: { target: 'dev', outputs: { dev: output } } });

/** The example twice, on the same rows. `sql` changes them first, and `sources` names further raw tables. */
export async function twinProjects(spark, { sql = '', sources = [] } = {}) {
  const [onDuckdb, onSpark] = [exampleProject('.venv'), exampleProject(inject('spark').venv)];
  const { database, schema: raw } = await twins(spark, { sql, dir: onDuckdb.dir });
  const properties = parse(onDuckdb.read('models/sources.yml'));
  const [source] = properties.sources;
  source.tables.push(...sources.map((name) => ({ name })));
  onDuckdb.write({ 'profiles.yml': profile(database.output), 'models/sources.yml': stringify(properties) });

  const schema = newSchema();
  source.schema = raw;
  onSpark.write({
    'profiles.yml': profile({ ...spark.output, schema }),
    'models/sources.yml': stringify(properties),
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
