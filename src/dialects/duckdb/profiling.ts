import { verbatim } from '../../sql/fragment.js';
import { sql } from '../../sql/sql.js';
import { classifyType, type Profiling } from '../profiling.js';
import { standardString as string } from '../standard.js';
import { dottedMember, fieldsInType } from '../structs.js';
import { keys } from './keys.js';
import { parquet } from './parquet.js';
import { syntax } from './syntax.js';

export const profiling: Profiling = {
  catalog: {
    kind: ({ database, schema, name }) =>
      sql`select case when table_type = 'VIEW' then 'view' else 'table' end as kind, estimated_size as row_count
      from system.information_schema.tables
      left join (select database_name as table_catalog, schema_name as table_schema, table_name, estimated_size from system.main.duckdb_tables()) sized
        using (table_catalog, table_schema, table_name)
      where lower(table_catalog) = lower(${database === undefined ? sql`current_database()` : string(database)})
        and lower(table_schema) = lower(${string(schema)}) and lower(table_name) = lower(${string(name)})`,
    // The catalog holds a view's columns as they were when it was made; DESCRIBE binds it afresh.
    columns: (table) =>
      sql`select column_name as name, column_type as type from (describe select * from ${verbatim(table.sql)})`,
  },
  // FLOAT has four bytes here.
  classify: (nativeType) => classifyType(nativeType.replace(/^float$/i, 'real')),
  beginRead: sql`begin transaction read only`,
  structs: {
    fieldsIn: fieldsInType(' '),
    member: dottedMember(syntax.quote),
    firstOf: (list, item, pick) => sql`list_any_value([${pick} for ${item} in ${list}])`,
  },
  keys,
  parquet,
  transactionSettings: [],
  // hash(null) is not null.
  valueBits: (value) =>
    sql`bit_or(case when ${value} is not null then 1::ubigint << (hash(${value}) % 63::ubigint) end)`,
  // A cast that fails is slow, and the first character rules out most words. DuckDB alone reads 1_000.
  looseNumber: (text) =>
    sql`case when ${text} < ':' and not contains(${text}, '_') then try_cast(${text} as double) end`,
};
