import { sql } from '../../sql/sql.js';
import { classifyType, type Profiling } from '../profiling.js';
import { keys } from './keys.js';
import { reading } from './reading.js';
import { syntax } from './syntax.js';

// dbt's adapter lists the columns, since it knows those of late-binding views. It finds no Spectrum table.
export const profiling: Profiling = {
  // The types have Glue's names, where a float has four bytes.
  externalColumns: ({ schema, name }) =>
    sql`select columnname as name, case when external_type = 'float' then 'real' else external_type end as type
      from svv_external_columns
      where schemaname = ${syntax.string(schema.toLowerCase())} and tablename = ${syntax.string(name.toLowerCase())}
      order by columnnum`,
  classify: classifyType,
  lowersTableNames: true,
  keys,
  // The session is a dbt call's own, and ends with it.
  transactionSettings: [sql`set datestyle to 'ISO, YMD'`, sql`set extra_float_digits to 2`],
  valueBits: (value) =>
    sql`bit_or(cast(1 as bigint) << cast((fnv_hash(${value}) & 2147483647) % 63 as integer))`,
  looseNumber: (text) =>
    sql`case when ${reading.matches(text, ' *[-+.0-9][-+.0-9eE]* *')} then try_cast(${text} as double precision) end`,
};
