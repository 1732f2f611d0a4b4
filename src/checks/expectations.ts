// What eras expect of a column, grouped so that SQL says each thing once.
import { isEraDependent, recordedCells } from '../contract/grid/cells.js';
import type { Bounds, Cell, Column, Era } from '../contract/grid/grid.js';
import { groupCells } from '../contract/grid/runs.js';
import type { ColumnType } from '../contract/values/column-type.js';
import type { Dialect } from '../dialects/dialect.js';
import { anyOf, type Branch, caseOf, FALSE, TRUE } from '../sql/conditions.js';
import { type Sql, verbatim } from '../sql/fragment.js';
import { sql } from '../sql/sql.js';
import { byId } from '../views/era.js';

export interface Expectation<T> {
  readonly eras: readonly Era[];
  /** Whether it holds whatever a row's era, so that SQL need not ask. */
  readonly everywhere: boolean;
  readonly expectation: T;
}

/** The eras that record a column, grouped by what they expect. */
export function expectations<T>(column: Column, pick: (cell: Cell) => T | undefined): Expectation<T>[] {
  if (column.cells.every((cell) => pick(cell) === undefined)) return [];
  const keyOf = (cell: Cell) => {
    const expectation = pick(cell);
    return expectation === undefined ? undefined : JSON.stringify(expectation);
  };
  return groupCells(recordedCells(column), keyOf).flatMap((alike) => {
    const expectation = pick(alike[0]);
    const everywhere = alike.length === column.cells.length && !isEraDependent(column);
    return expectation === undefined ? [] : { eras: alike.map(({ era }) => era), everywhere, expectation };
  });
}

/** A value that follows a row's `era`. Null in an era whose expectation gives none; undefined when none does. */
export function byExpectation<T>(
  dialect: Dialect,
  groups: readonly Expectation<T>[],
  valueOf: (expectation: T) => Sql | undefined,
): Sql | undefined {
  const branches = groups.flatMap(({ eras, expectation }): Branch[] => {
    const value = valueOf(expectation);
    return value ? [[groups.length > 1 ? byId(dialect)(eras) : TRUE, value]] : [];
  });
  return branches.length > 0 ? caseOf(branches) : undefined;
}

export function boundsText({ min, max }: Bounds): string {
  if (min === undefined) return `of at most ${max ?? ''}`;
  return max === undefined ? `of at least ${min}` : `from ${min} to ${max}`;
}

export const outside = (value: Sql, { min, max }: Bounds, literal: (bound: string) => Sql = verbatim): Sql =>
  anyOf([
    min === undefined ? FALSE : sql`${value} < ${literal(min)}`,
    max === undefined ? FALSE : sql`${value} > ${literal(max)}`,
  ]);

export const anyDecimal: ColumnType = { kind: 'numeric', precision: 38, scale: 18 };
