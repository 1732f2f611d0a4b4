import { type Sql, word } from '../../sql/fragment.js';
import { sql } from '../../sql/sql.js';
import { type CatalogName, classifyType, type Profiling } from '../profiling.js';
import { dottedMember, fieldsInType } from '../structs.js';
import { keys } from './keys.js';
import { syntax } from './syntax.js';

function listed(view: 'tables' | 'columns', { database, schema, name }: CatalogName): Sql {
  const stored = (part: string) => syntax.string(part.toLowerCase());
  return sql`${database === undefined ? sql`` : sql`${syntax.quote(database)}.`}information_schema.${word(view)}
    where table_schema = ${stored(schema)} and table_name = ${stored(name)}`;
}

export const profiling: Profiling = {
  // dbt-athena would give Glue's names for types, which do not say whether a timestamp has a zone.
  catalog: {
    kind: (table) =>
      sql`select if(table_type = 'VIEW', 'view', 'table') as kind from ${listed('tables', table)}`,
    columns: (table) =>
      sql`select column_name as name, data_type as type from ${listed('columns', table)} order by ordinal_position`,
  },
  classify: classifyType,
  structs: {
    fieldsIn: fieldsInType(' '),
    member: dottedMember(syntax.quote),
    firstOf: (list, item, pick) =>
      sql`element_at(filter(transform(${list}, ${item} -> ${pick}), ${item} -> ${item} is not null), 1)`,
  },
  keys,
  transactionSettings: [],
  valueBits: (value) =>
    sql`bitwise_or_agg(bitwise_left_shift(bigint '1', cast(crc32(to_utf8(${syntax.asText(value)})) % 63 as integer)))`,
  // Java would also read 1d, 1f and hexadecimal.
  looseNumber: (text) =>
    sql`if(regexp_like(${text}, '[dDfFxX]'), null, try_cast(${syntax.asText(text)} as double))`,
};
