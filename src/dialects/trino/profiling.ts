import { type CatalogName, classifyType, type Profiling } from '../profiling.js';
import { syntax } from './syntax.js';

function listed(view: 'tables' | 'columns', { database, schema, name }: CatalogName): string {
  const [inSchema, named] = [schema, name].map((part) => syntax.string(part.toLowerCase()));
  return `${database === undefined ? '' : `${syntax.quote(database)}.`}information_schema.${view}
    where table_schema = ${inSchema ?? ''} and table_name = ${named ?? ''}`;
}

export const profiling: Profiling = {
  // dbt-athena would give Glue's names for types, which do not say whether a timestamp has a zone.
  catalog: {
    kind: (table) =>
      `select if(table_type = 'VIEW', 'view', 'table') as kind from ${listed('tables', table)}`,
    columns: (table) =>
      `select column_name as name, data_type as type from ${listed('columns', table)} order by ordinal_position`,
  },
  classify: classifyType,
  transactionSettings: [],
  valueBits: (value) =>
    `bitwise_or_agg(bitwise_left_shift(bigint '1', cast(crc32(to_utf8(${syntax.asText(value)})) % 63 as integer)))`,
  // Java would also read 1d, 1f and hexadecimal.
  looseNumber: (text) =>
    `if(regexp_like(${text}, '[dDfFxX]'), null, try_cast(${syntax.asText(text)} as double))`,
  // A step of a query is compiled to one Java method, whose size is limited.
  limits: { selectItems: 400, groupingSets: 50 },
};
