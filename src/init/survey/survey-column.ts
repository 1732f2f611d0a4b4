// What init looks at: a physical column, or a key inside one.
import { listed } from '../../base/words.js';
import type { Dialect } from '../../dialects/dialect.js';
import { variantsOf, variantSql } from '../../profile/columns/variants.js';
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
  /** An expression that reads it, where other columns hold some of its values. */
  readonly sql?: Sql;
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

/** A column and its variants are one column of text, which is then typed by its values as any text is. */
export function withVariants(dialect: Dialect, columns: readonly SurveyColumn[]): SurveyColumn[] {
  const variants = new Map(columns.map((column) => [column, variantsOf(column, columns)]));
  const merged = new Set([...variants.values()].flat());
  return columns
    .filter((column) => !merged.has(column))
    .map((column) => {
      const own = variants.get(column) ?? [];
      if (own.length === 0) return column;
      const sql = variantSql(dialect, [column, ...own]);
      const nativeType = String(dialect.typeName({ kind: 'text' }));
      const message = `Read with ${listed(own.map(({ name }) => name))}, where dlt put the values that did not fit ${column.nativeType.toLowerCase()}.`;
      return {
        ...{ name: column.name, nativeType, ...dialect.profiling.classify(nativeType), sql },
        source: { ...column.source, sql },
        notes: [{ kind: 'variant', message }],
      };
    });
}
