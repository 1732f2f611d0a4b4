import { sql } from '../../sql/sql.js';
import type { Dialect } from '../dialect.js';
import { schemaSql } from '../schema-name.js';
import { profiling } from './profiling.js';
import { reading } from './reading.js';
import { rewriting } from './rewriting.js';
import { syntax } from './syntax.js';
import { time } from './time.js';

export const bigquery: Dialect = {
  ...syntax,
  limits: {
    selectItems: 1600,
    // The engine limits the columns that grouping sets name. No figure for BigQuery was found, so this one is low.
    groupingSets: 48,
    ceilings: [
      { of: 'query', most: 1024 * 1024, unit: 'characters' },
      { of: 'view', most: 256 * 1024, unit: 'characters' },
      { of: 'relation', most: 10_000, unit: 'columns' },
    ],
  },
  tablesIn: (schema) =>
    sql`select table_name as tablename from ${schemaSql(syntax, schema)}.INFORMATION_SCHEMA.TABLES`,
  time,
  reading,
  profiling,
  rewriting,
};
