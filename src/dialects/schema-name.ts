import { joined, type Sql } from '../sql/fragment.js';
import { sql } from '../sql/sql.js';
import type { Syntax } from './dialect.js';
import type { CatalogName } from './profiling.js';

/** A schema's full name, from its parts as the warehouse stores them. */
export const schemaSql = (
  syntax: Syntax,
  { database, schema }: Pick<CatalogName, 'database' | 'schema'>,
): Sql => joined([...(database ? [syntax.quote(database)] : []), syntax.quote(schema)], sql`.`);
