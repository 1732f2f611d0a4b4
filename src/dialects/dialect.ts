import type { ColumnType } from '../contract/values/column-type.js';
import type { Sql } from '../sql/fragment.js';
import type { Limits } from './limits.js';
import type { CatalogName, Profiling } from './profiling.js';
import type { Reading } from './reading.js';
import type { Rewriting } from './rewriting.js';
import type { Time } from './time.js';

/** How a warehouse spells names, literals and types. */
export interface Syntax {
  readonly name: string;
  /** The dbt adapters that speak it. */
  readonly adapters: readonly string[];
  /** Quotes a name exactly as given. */
  readonly quote: (name: string) => Sql;
  /** The name that an unquoted identifier stands for. */
  readonly fold: (name: string) => string;
  readonly string: (text: string) => Sql;
  /** A plain decimal, as a literal that is exact for the type. */
  readonly number: (decimal: string, type: ColumnType) => Sql;
  /** A literal to compare with a column whose type is not known: a date, a number or a text. */
  readonly looseLiteral: (text: string) => Sql;
  /** Where a literal that does not fit `column` would become null and match nothing: one that raises instead. */
  readonly checkedLiteral?: (literal: Sql, column: Sql) => Sql;
  readonly typeName: (type: ColumnType) => Sql;
  /**
   * Any scalar as text: dates and times in ISO order, numbers with every digit. Give the type where it is known:
   * Redshift needs it for a boolean, Snowflake for a double's or a timestamp's last digits, and others for nested values.
   */
  readonly asText: (expression: Sql, type?: ColumnType) => Sql;
  /** Columns that a table may have though no catalog lists them, and whose names no view may use. */
  readonly pseudoColumns?: readonly PseudoColumn[];
  /** Set where a query may give a type that a view may not: a pattern for its native name, and the way out. */
  readonly refusedInViews?: { readonly types: RegExp; readonly help: string };
}

export interface PseudoColumn {
  readonly name: string;
  readonly nativeType: string;
  readonly outputName: string;
  /** Set where it is null in a row that has been streamed in, until the row is given a partition. */
  readonly isNullWhileBuffered?: boolean;
}

/** Everything that differs between warehouses. Other code asks a dialect, and never compares its name. */
export interface Dialect extends Syntax {
  readonly limits: Limits;
  /** The dbt config of a generated view, unless its contract says otherwise. */
  readonly viewConfig?: Readonly<Record<string, boolean>>;
  /** Set where `information_schema.tables` will not do: a query whose `tablename` lists a schema's tables and views. */
  readonly tablesIn?: (schema: Pick<CatalogName, 'database' | 'schema'>) => Sql;
  readonly time: Time;
  readonly reading: Reading;
  readonly profiling: Profiling;
  readonly rewriting: Rewriting;
}
