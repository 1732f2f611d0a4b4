import { type ColumnType, isNumber, parseColumnType } from '../contract/values/column-type.js';
import type { Sql } from '../sql/fragment.js';
import type { JsonKeys } from './keys.js';
import type { Structs } from './structs.js';

/**
 * What SQL can do with a column. `number` is exact and `float` is not. `scalar` is any other type that can be
 * grouped and written as text, such as a UUID. `complex` (JSON, arrays, structs, bytes) can only be tested for null.
 */
export type TypeFamily =
  'text' | 'boolean' | 'number' | 'float' | 'date' | 'timestamp' | 'scalar' | 'complex';

export interface ClassifiedType {
  readonly type: ColumnType;
  readonly family: TypeFamily;
}

/** A table's parts as the warehouse stores them, and its full name in SQL. */
export interface CatalogName {
  readonly database?: string;
  readonly schema: string;
  readonly name: string;
  readonly sql: string;
}

/** Parquet files that a table stands for. */
export interface ParquetFiles {
  /** Their rows, to select from, and the file of each. */
  readonly rows: Sql;
  readonly fileName: Sql;
  /** A query of each `file_name` and its `layout`: JSON of each node's name and count of children, parents first. */
  readonly footers: Sql;
  /** Whether they are read with the columns of all, and if not, the call that would do so. */
  readonly mergesLayouts: boolean;
  readonly merging: string;
}

export interface Parquet {
  /** For a view of all that one thing holds, a row with that thing's SQL as `source`. */
  readonly viewSource: (table: CatalogName) => Sql;
  /** Undefined unless the SQL does nothing but read Parquet files. */
  readonly filesIn: (source: string) => ParquetFiles | undefined;
}

/** How erawise looks at a warehouse's tables. */
export interface Profiling {
  /** Absent: dbt's adapter lists the columns. */
  readonly catalog?: {
    /** One row whose `kind` is `table` or `view`; none when there is no such relation. It may have `row_count`, `bytes` and `partitioning`. */
    readonly kind: (table: CatalogName) => Sql;
    /** `name` and `type` of each column, in order. `base`, if given, is what a user-defined type is made of, and `fields` is for `structs`. */
    readonly columns: (table: CatalogName) => Sql;
  };
  /** With no `catalog`: the `columns` of a table that dbt's adapter does not list. No rows when there is none. */
  readonly externalColumns?: (table: CatalogName) => Sql;
  /** Set where a table's name is stored in lower case however it is written. dbt's adapter finds it only so. */
  readonly lowersTableNames?: boolean;
  readonly classify: (nativeType: string) => ClassifiedType;
  /** Absent where no type names its fields. */
  readonly structs?: Structs;
  readonly keys: JsonKeys;
  /** Absent where a query cannot read footers. */
  readonly parquet?: Parquet;
  /** Opens a transaction that refuses writes. Absent where there is none. */
  readonly beginRead?: Sql;
  /** Run at the start of each transaction. They must not outlive it: a pooler may hand the session on. */
  readonly transactionSettings: readonly Sql[];
  /**
   * An aggregate: the bitwise OR, over the values that are not null, of 1 shifted left by the value's hash
   * modulo 63. Unlike counts of distinct values, these merge across partitions.
   */
  readonly valueBits: (expression: Sql) => Sql;
  /** Text as a double, or null where it is no number. Never raises. */
  readonly looseNumber: (expression: Sql) => Sql;
}

const families: readonly (readonly [RegExp, TypeFamily])[] = [
  [/[[<]|^(struct|map|array|list|union|row)\b/, 'complex'],
  [/^(real|float\d*|double)\b/, 'float'],
  [/^(timestamp|datetime)/, 'timestamp'],
  [/^(n?(var)?char|character|bpchar|citext|name)\b/, 'text'],
  [/^(uuid|time|timetz|interval|inet|cidr|macaddr|money|oid)\b/, 'scalar'],
];

/** Classifies by the names that most warehouses use. A type that is not known is only counted. */
export function classifyType(nativeType: string): ClassifiedType {
  const name = nativeType.trim().toLowerCase();
  if (/^enum\b(?!.*\]$)/.test(name)) return { type: { kind: 'other', name: nativeType }, family: 'scalar' };
  // The precision of a timestamp changes nothing that erawise does.
  const type = parseColumnType(name.startsWith('timestamp') ? name.replace(/\(\d+\)/, '') : nativeType);
  if (type.kind === 'text' || type.kind === 'boolean' || type.kind === 'date') {
    return { type, family: type.kind };
  }
  const family = families.find(([pattern]) => pattern.test(name))?.[1];
  return { type, family: family ?? (isNumber(type) ? 'number' : 'complex') };
}
