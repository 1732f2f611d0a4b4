import { sql } from '../../sql/sql.js';
import type { Dialect } from '../dialect.js';
import { postgresCeilings } from '../limits.js';
import { profiling } from './profiling.js';
import { reading } from './reading.js';
import { rewriting } from './rewriting.js';
import { syntax } from './syntax.js';
import { time } from './time.js';

export const redshift: Dialect = {
  ...syntax,
  limits: {
    selectItems: 1600,
    groupingSets: 64,
    ceilings: [...postgresCeilings, { of: 'query', most: 16 * 2 ** 20, unit: 'bytes' }],
  },
  // Only a late-binding view may read a Spectrum table, and nothing in a contract says which tables those are.
  viewConfig: { bind: false },
  // This list has Spectrum's tables too.
  tablesIn: ({ schema }) =>
    sql`select table_name as tablename from svv_tables where table_schema = ${syntax.string(schema.toLowerCase())}`,
  time,
  reading,
  profiling,
  rewriting,
};
