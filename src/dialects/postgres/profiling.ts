import { sql } from '../../sql/sql.js';
import { type CatalogName, classifyType, type Profiling } from '../profiling.js';
import { standardPattern, standardString as string } from '../standard.js';
import { compositeFields, structs } from './composites.js';
import { keys } from './keys.js';

// information_schema leaves out materialized views, and does not name array types.
const relation = ({ database, schema, name }: CatalogName) =>
  sql`select c.oid, c.relkind, c.reltuples, c.relpages from pg_catalog.pg_class c
  join pg_catalog.pg_namespace n on n.oid = c.relnamespace
  where n.nspname = ${string(schema)} and c.relname = ${string(name)} and c.relkind in ('r', 'p', 'f', 'v', 'm')
    ${database === undefined ? sql`` : sql`and current_database() = ${string(database)}`}`;

const number = '^ *[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][+-]?[0-9][0-9]?)? *$';

export const profiling: Profiling = {
  catalog: {
    kind: (table) =>
      sql`select case when relkind in ('v', 'm') then 'view' else 'table' end as kind,
        case when reltuples > 0 then cast(reltuples as bigint) end as row_count,
        nullif(greatest(relpages, 0), 0) * cast(current_setting('block_size') as bigint) as bytes,
        pg_catalog.pg_get_partkeydef(oid) as partitioning
      from (${relation(table)}) r`,
    columns: (table) =>
      sql`select a.attname as name, format_type(a.atttypid, a.atttypmod) as type,
        case t.typtype when 'e' then 'enum' when 'd' then format_type(t.typbasetype, t.typtypmod) end as base,
        ${compositeFields(sql`a.atttypid`)} as fields
      from (${relation(table)}) r
      join pg_catalog.pg_attribute a on a.attrelid = r.oid and a.attnum > 0 and not a.attisdropped
      join pg_catalog.pg_type t on t.oid = a.atttypid
      order by a.attnum`,
  },
  classify: classifyType,
  structs,
  beginRead: sql`begin isolation level repeatable read read only`,
  keys,
  transactionSettings: [
    // Compiling a query of a thousand aggregates takes far longer than running it.
    sql`set local jit = off`,
    // How values are written as text. The time zone stays dbt's, since it changes what views and models compute.
    sql`set local datestyle = iso`,
    sql`set local extra_float_digits = 3`,
    sql`set local intervalstyle = postgres`,
    sql`set local bytea_output = hex`,
  ],
  valueBits: (value) => sql`bit_or(1::bigint << ((hashtext(cast(${value} as text)) & 2147483647) % 63))`,
  looseNumber: (text) =>
    sql`case when ascii(${text}) < 58 and octet_length(${text}) < 100 and ${text} ~ ${standardPattern(number)} then cast(${text} as double precision) end`,
};
