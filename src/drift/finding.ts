import type { ContractEditor } from '../contract/edit.js';
import type { Grid } from '../contract/grid/grid.js';
import type { CheckName } from '../contract/grid/names.js';
import type { Span } from '../contract/values/partition-span.js';

/** What happened to the table. These reach JSON and the violation log, and never change. */
export type FindingKind =
  | 'empty_table'
  | 'missing_column'
  | 'missing_path'
  | 'type_change'
  | 'new_version'
  | 'planned_era_began'
  | 'no_version'
  | 'conflicting_versions'
  | 'no_era'
  | 'new_era'
  | 'rollback'
  | 'outside_dates'
  | 'empty_era'
  | 'new_member'
  | 'new_column'
  | 'renamed_column'
  | 'possible_rename'
  | 'possible_recode'
  | 'variant_column'
  | 'resync'
  | 'column_began'
  | 'column_ended'
  | 'column_resumed'
  | 'default_in_history'
  | 'stray_values'
  | 'outage'
  | 'placeholder'
  | 'more_nulls'
  | 'fewer_nulls'
  | 'new_value'
  | 'respelled_value'
  | 'value_out_of_era'
  | 'many_new_values'
  | 'unparseable'
  | 'twins_differ'
  | 'out_of_range'
  | 'default_flood'
  | 'distinct_count'
  | 'unit_change'
  | 'mean_shift'
  | 'stale'
  | 'volume'
  | 'missing_partitions'
  | 'repeated_keys';

/** Where something was seen. */
export interface Extent {
  /** Oldest first. Empty for what has no date, such as a column's type. */
  readonly spans: readonly Span[];
  readonly partitions: number;
  /** It reaches the newest closed partition. */
  readonly isOngoing: boolean;
  readonly eras: readonly string[];
  /** Some of the rows have a null partition. */
  readonly hasUnpartitioned: boolean;
}

export const nowhere: Extent = {
  spans: [],
  partitions: 0,
  isOngoing: false,
  eras: [],
  hasUnpartitioned: false,
};

/** Each step is given the grid as the steps before it left it. */
export type EditStep = (contract: ContractEditor, grid: Grid) => void;

export interface Edit {
  /** Only `describes` leaves the contract as strict as it was. `acknowledges` repairs nothing. */
  readonly effect: 'describes' | 'loosens' | 'acknowledges';
  readonly summary: string;
  /** What it changes about how rows are read. What else was found may be only a symptom of that. */
  readonly rereads?: 'eras' | 'cells';
  readonly steps: readonly EditStep[];
}

export interface DriftFinding {
  readonly kind: FindingKind;
  /** The check that fails for it, or would if the contract asked. */
  readonly check?: CheckName;
  /** An output column; for a new column, the physical one. */
  readonly column?: string;
  /** The value or version that it is about. */
  readonly value?: string;
  readonly extent: Extent;
  /** Unknown where the table was not read. */
  readonly rows?: number;
  readonly message: string;
  /** A guess from the evidence. */
  readonly cause: string;
  /** What would put it right, where an edit cannot. */
  readonly repair?: string;
  readonly edit?: Edit;
}

/** Worth knowing, and no reason to fail. */
export interface Note {
  readonly kind:
    'unread_columns' | 'step_between_eras' | 'possible_unit_change' | 'undated_eras' | 'empty_member';
  readonly message: string;
  /** The lines that `--update` changes for it. */
  readonly diff?: readonly string[];
}
