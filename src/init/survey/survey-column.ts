// What init looks at: a physical column, or a key inside one.
import type { Dialect } from '../../dialects/dialect.js';
import type { ColumnProfile } from '../../profile/profile.js';
import type { Sql } from '../../sql/fragment.js';
import type { TableColumn } from '../../warehouse/warehouse.js';
import type { Observation } from '../observation.js';

/** Where a contract finds a value. */
export interface Source {
  /** As the warehouse stores it. */
  readonly column: string;
  /** The keys that lead to the value inside the column. Empty for the column itself. */
  readonly path: readonly string[];
}

/** Its `name` is a label that no other has, for messages and for the likeness of names. */
export interface SurveyColumn extends TableColumn {
  /** Its value in a row of the scan. */
  readonly sql: Sql;
  readonly source: Source;
  readonly notes?: readonly Observation[];
}

export interface Profiled extends SurveyColumn, ColumnProfile {}

export const surveyColumnOf = (dialect: Dialect, column: TableColumn): SurveyColumn => ({
  ...column,
  sql: dialect.quote(column.name),
  source: { column: column.name, path: [] },
});
