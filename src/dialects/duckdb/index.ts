import { sql } from '../../sql/sql.js';
import type { Dialect } from '../dialect.js';
import { profiling } from './profiling.js';
import { reading } from './reading.js';
import { rewriting } from './rewriting.js';
import { syntax } from './syntax.js';
import { time } from './time.js';

export const duckdb: Dialect = {
  ...syntax,
  limits: { selectItems: 2000, groupingSets: 100, ceilings: [] },
  tablesIn: ({ database, schema }) =>
    sql`select table_name as tablename from system.information_schema.tables
    where lower(table_catalog) = lower(${database === undefined ? sql`current_database()` : syntax.string(database)})
      and lower(table_schema) = lower(${syntax.string(schema)})`,
  time,
  reading,
  profiling,
  rewriting,
};
