import type { ColumnType } from '../contract/values/column-type.js';
import type { TableStatistics } from '../dbt/catalog.js';
import type { Dialect } from '../dialects/dialect.js';
import type { TypeFamily } from '../dialects/profiling.js';
import type { StructField } from '../dialects/structs.js';
import type { Sql } from '../sql/fragment.js';

/**
 * One row of a result, by lower-cased column name. Counts and booleans (`true`, `false`) read alike on every
 * route. Pass any other value through `dialect.asText` to be sure of its spelling.
 */
export type Row = Readonly<Record<string, string | null>>;

/** A table or view, which need not exist. Its parts are as the warehouse stores them, unquoted. */
export interface Table {
  readonly database?: string;
  readonly schema: string;
  readonly name: string;
  /** The full name, quoted: for SQL and for messages. */
  readonly sql: string;
  /** `sql` reads files, as an external source of dbt-duckdb does, so no catalog lists it. */
  readonly external?: boolean;
}

export interface TableColumn {
  /** As the warehouse stores it: write it with `dialect.quote`. */
  readonly name: string;
  /** The warehouse's own spelling, with any length or precision. */
  readonly nativeType: string;
  readonly type: ColumnType;
  readonly family: TypeFamily;
  /** Set where it holds structs. */
  readonly fields?: readonly StructField[];
}

export interface TableDescription {
  readonly kind: 'table' | 'view';
  readonly columns: readonly TableColumn[];
  readonly statistics?: TableStatistics;
}

export interface Reader {
  readonly dialect: Dialect;
  /**
   * The rows of each query. Reads that start together, as under `Promise.all`, are one batch, and fail together.
   * A batch costs one dbt call on the dbt route, so a function should start its reads before its first `await`.
   */
  read(queries: readonly Sql[]): Promise<Row[][]>;
  /** Each table's columns, in order; undefined for one that does not exist. Also one batch. */
  describe(tables: readonly Table[]): Promise<(TableDescription | undefined)[]>;
}

export interface Writer extends Reader {
  /** Runs statements in order, and stops at the first that fails. Outside a transaction each one commits. */
  execute(statements: readonly Sql[]): Promise<void>;
}

/** It connects on first use. Whatever the warehouse refuses is an InputError with the code `query-failed`. */
export interface Warehouse extends Reader {
  readonly route: 'direct' | 'dbt';
  /** Lets go of the connection, and so of a DuckDB file, which dbt needs to itself. The next call connects again. */
  release(): Promise<void>;
}

export interface WritableWarehouse extends Warehouse, Writer {
  /** Commits when `work` resolves and rolls back when it throws, on one connection. Absent on the dbt route. */
  readonly transaction?: <T>(work: (inside: Writer) => Promise<T>) => Promise<T>;
}

/** Shared by everything that waits for the warehouse or for dbt. */
export interface Supervision {
  /** Cancels the query that is running, and refuses later ones. */
  readonly signal?: AbortSignal;
  /** Is given each wait, to show progress while it lasts. */
  readonly watch?: <T>(wait: Promise<T>) => Promise<T>;
}
