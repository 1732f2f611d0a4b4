import type { ColumnType } from '../../contract/values/column-type.js';
import type { ValueCounts } from '../../profile/value-counts.js';
import type { Sql } from '../../sql/fragment.js';

/** One way to read a column's texts. */
export interface TextReading {
  readonly type: ColumnType;
  readonly pattern: readonly string[];
  readonly truncate: boolean;
}

/** Sorts a column's rows into a few kinds in the second pass, and judges from their counts how it can be read. */
export interface Sorter {
  readonly noun: 'number' | 'time';
  /** Null in a row that is none. */
  readonly kind: Sql;
  /** Stand-ins for null, beside the usual ones. */
  readonly placeholders?: readonly string[];
  /** The best first, and then any that the rows do not rule out. Empty if the column is better kept as it is. */
  readonly readings: (kinds: ValueCounts) => TextReading[];
  /** A question to which the answer must be yes, where a reading fits the rows and may still be wrong. */
  readonly doubt?: (reading: TextReading) => string | undefined;
  readonly reads: (reading: TextReading, kind: string) => boolean;
}
