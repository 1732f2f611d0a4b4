import type { Location, Problem } from '../../base/problem.js';
import type { ColumnType } from '../values/column-type.js';
import type { RelationName } from '../values/relation-name.js';
import type { Declaration, SchemaLanguage } from './declaration.js';
import type { CheckName, CompatibilityMode } from './names.js';

/** A resolved contract: a row per column, a column per era, and in each cell how that era recorded it. */
export interface Grid {
  readonly name: string;
  readonly at: Location;
  readonly description?: string;
  /** In a family, the newest table. */
  readonly relation: RelationName;
  /** Set where the contract's `relation` has a `*`. Then every era lists its tables. */
  readonly family?: RelationName;
  readonly where?: string;
  readonly partition: Partition;
  readonly version: VersionSource;
  /** Oldest first, staged ones included. */
  readonly eras: readonly Era[];
  readonly columns: readonly Column[];
  /** Physical columns that are left out on purpose. */
  readonly ignore: readonly string[];
  readonly materialized: 'view' | 'table';
  readonly dbt: DbtProperties;
  readonly acknowledge: readonly Acknowledgement[];
  readonly onViolation: 'reject' | 'pass' | 'quarantine';
  readonly severity: Severities;
  readonly key: readonly string[];
  readonly guarantees: Guarantees;
  readonly compatibility: CompatibilityMode;
  readonly status: 'agreed' | 'observed';
  readonly owner?: { readonly team?: string; readonly channel?: string };
  readonly consumers: readonly Consumer[];
  /** An ISO date. */
  readonly reviewed?: string;
  /** The newest partition that the draft was made from. */
  readonly seenThrough?: string;
  /** What the text says, but was probably not meant to. */
  readonly doubts: readonly Problem[];
}

export type Grain = 'hour' | 'day' | 'month';

/** From a physical column to a value of the partition column. */
export interface PartitionReading {
  readonly column: string;
  readonly quote?: boolean;
  /** Set where the column is converted to the partition's `type`. */
  readonly stored?: ColumnType;
  /** As in a cell. */
  readonly pattern?: readonly string[];
  readonly truncate?: boolean;
}

/** Its `column` names the output. As a reading, it serves the eras that have none of their own. */
export interface Partition extends PartitionReading {
  /** With a grain, the column is a timestamp and a partition is one hour, day or month of it. */
  readonly grain?: Grain;
  /** An IANA name. Absent: UTC. */
  readonly timezone?: string;
  /** Hours after its end for which a partition stays open. Absent: none. */
  readonly settleHours?: number;
  /** The column's type, for warehouses that do not coerce a literal to it. */
  readonly type?: ColumnType;
}

/** How a row finds its era. */
export type VersionSource = (DeclaredVersion & { readonly type?: ColumnType }) | { readonly kind: 'starts' };

type DeclaredVersion =
  | {
      readonly kind: 'table';
      readonly table: RelationName;
      readonly column: string;
      readonly partition: string;
      /** Our column that holds the key. Absent: the partition. */
      readonly on?: string;
      readonly quote?: boolean;
      readonly where?: string;
    }
  | { readonly kind: 'column'; readonly column: string; readonly quote?: boolean }
  | { readonly kind: 'sql'; readonly sql: string };

export interface Era {
  readonly id: string;
  readonly at: Location;
  readonly versions: readonly string[];
  /** Partition values. Empty for a first era that reaches back without limit. */
  readonly starts: readonly string[];
  /** With a version, or in a family: the last partition that may hold its rows. */
  readonly ends?: string;
  /** It says `ends: null`, so that no date is proposed. */
  readonly staysOpen?: boolean;
  /** Set when the era lives in tables of its own, oldest first. */
  readonly relations?: readonly RelationName[];
  /** Equal for the eras that share a table, directly or through others. Empty for the contract's own table. */
  readonly household: string;
  /** Set when it wrote the partition column in its own way. The first that is not null gives the value. */
  readonly partition?: readonly PartitionReading[];
  /** Replaces the contract's `where` in those tables. */
  readonly where?: string;
  readonly note?: string;
  /** Set where its cells have `declared` wherever its schema had anything to declare. */
  readonly imported?: SchemaLanguage;
  readonly breaking?: string;
  /** No SQL reads a staged era, and its rows have an unknown era. */
  readonly stage?: 'planned' | 'expired';
}

export interface Column {
  /** The output name. */
  readonly name: string;
  readonly at: Location;
  readonly quote: boolean;
  readonly type?: ColumnType;
  readonly description?: string;
  readonly since?: string;
  readonly until?: string;
  readonly backfilled?: string;
  /** What held in the eras that did not record it. With it, the column has no gap. */
  readonly implied?: { readonly value: string; readonly reason: string };
  /** Whether the reconciled model has `<name>__state`. */
  readonly hasState: boolean;
  readonly severity: Severities;
  readonly dbt: DbtProperties;
  /** One for each of the grid's eras, in the same order. */
  readonly cells: readonly Cell[];
}

/** Where a value comes from. `column` is a physical column; `path` names a field inside it. */
export type CellSource =
  | {
      readonly kind: 'column';
      readonly column: string;
      readonly quote: boolean;
      readonly path: readonly string[];
    }
  | { readonly kind: 'sql'; readonly sql: string; readonly at: Location };

/** Inclusive. The numbers, dates and times keep their spelling. */
export interface Bounds {
  readonly min?: string;
  readonly max?: string;
}

/** How one era recorded one column. When `recorded` is false, `source` only says where no value should be. */
export interface Cell {
  readonly era: Era;
  readonly recorded: boolean;
  readonly source: CellSource;
  readonly nullIf: readonly string[];
  /** Defaults to the column's type, or to text under `pattern` or `truncate`. */
  readonly stored?: ColumnType;
  /** How the stored text spells a time or a number. The first that reads it counts. Never empty. */
  readonly pattern?: readonly string[];
  /** Digits past the microsecond are cut. */
  readonly truncate?: true;
  /** A plain decimal other than 1. */
  readonly scale?: string;
  readonly map: ReadonlyMap<string, string>;
  readonly dualWrite?: string;
  /** Set by `required: true` and by `null_rate: {max: 0}`. */
  readonly required: boolean;
  readonly nullRate?: Bounds;
  readonly values?: readonly string[];
  readonly distinct?: Bounds;
  readonly range?: Bounds;
  readonly mean?: Bounds;
  readonly meaning?: string;
  readonly declared?: Declaration;
}

export type Severities = Readonly<Partial<Record<CheckName, 'warn' | 'error'>>>;

/** Copied into the generated YAML as it is. */
export type DbtProperties = Readonly<Record<string, unknown>>;

export interface Acknowledgement {
  readonly column?: string;
  readonly check: CheckName;
  readonly first?: string;
  readonly last?: string;
  readonly reason: string;
}

export interface Guarantees {
  readonly freshnessHours?: number;
  readonly volume?: Bounds;
  readonly complete: boolean;
  readonly calendar: 'daily' | 'weekdays';
  readonly unique: boolean;
}

export interface Consumer {
  readonly name: string;
  readonly at: Location;
  readonly contact?: string;
  /** Output names. Empty: the consumer did not say, and may read any. */
  readonly columns: readonly string[];
}
