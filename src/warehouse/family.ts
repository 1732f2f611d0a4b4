// The tables that a name with a * stands for.
import { typeText } from '../contract/values/column-type.js';
import type { TableDescription } from './warehouse.js';

/** Equal for two tables with the same columns of the same types, in any order or case. */
export const layoutOf = ({ columns }: Pick<TableDescription, 'columns'>): string =>
  JSON.stringify(columns.map(({ name, type }) => [name.toLowerCase(), typeText(type)]).sort());
