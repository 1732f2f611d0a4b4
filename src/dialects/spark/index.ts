import { sql } from '../../sql/sql.js';
import type { Dialect } from '../dialect.js';
import { schemaSql } from '../schema-name.js';
import { profiling } from './profiling.js';
import { reading } from './reading.js';
import { rewriting } from './rewriting.js';
import { syntax } from './syntax.js';
import { time } from './time.js';

/** Spark 3.4 and later, and Databricks. No result depends on whether ANSI mode is on. */
export const spark: Dialect = {
  ...syntax,
  limits: { selectItems: 1000, groupingSets: 60, ceilings: [] },
  tablesIn: (schema) => sql`show tables in ${schemaSql(syntax, schema)}`,
  time,
  reading,
  profiling,
  rewriting,
};
