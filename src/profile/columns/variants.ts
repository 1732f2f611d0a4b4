// dlt puts a value that does not fit the type of `x` into `x__v_text` or the like, and leaves `x` null.
import type { Dialect } from '../../dialects/dialect.js';
import { identifier } from '../../dialects/identifier.js';
import type { Sql } from '../../sql/fragment.js';
import { sql } from '../../sql/sql.js';
import type { TableColumn } from '../../warehouse/warehouse.js';
import { spelled } from './names.js';

const suffix = /__v_(text|double|bigint|decimal|wei|bool|timestamp|date|time|binary|json|complex)$/i;

/** In the table's order, which is that of their arrival. */
export const variantsOf = <T extends TableColumn>({ name }: TableColumn, columns: readonly T[]): T[] =>
  columns.filter((other) => other.name !== name && other.name.replace(suffix, '') === name);

/** The value from whichever column holds it, as text, which every type fits. */
export function variantSql(dialect: Dialect, columns: readonly TableColumn[]): Sql {
  const texts = columns.map((column) => {
    const { name, quote } = spelled(dialect, column.name);
    const value = identifier(dialect, name, quote);
    return column.family === 'text' ? value : dialect.asText(value, column.type);
  });
  return sql`coalesce(${texts})`;
}
