import type { ColumnType } from '../contract/values/column-type.js';
import type { Token } from '../contract/values/pattern.js';
import type { Branch } from '../sql/conditions.js';
import type { Sql } from '../sql/fragment.js';

/** How a stored value becomes a typed one. */
export interface Reading {
  /** Whether a string literal such as '2' takes the type of the column that it is compared with. */
  readonly coercesLiterals: boolean;
  /** Set where that fails for a column whose values each have a type of their own: a number there equals no string. */
  readonly hasDynamicTypes?: boolean;
  /** Set where a product is rounded to this many digits after the point, unless an operand has more. */
  readonly productScale?: number;
  /** Set where an IN list with more items becomes a join, which stays in the plan whether or not it is used. */
  readonly longestList?: number;
  /**
   * Set where to look a version up once is cheaper than to test it against lists: a number that is `first` for the
   * first of `versions`, one more for the next, and none of those for any other value. With `coerces`, 2.0 is 2.
   */
  readonly versionNumber?: (
    value: Sql,
    versions: readonly string[],
    options: { readonly first: number; readonly coerces: boolean },
  ) => Sql;
  /** Set where a column of a subquery is worked out again each time that it is named. */
  readonly repeatsWork?: boolean;
  /** Set where a view that has a WITH is not merged into the query that reads it. */
  readonly keepsWithApart?: boolean;
  /** Whether all of a text matches a pattern from `patterns`, or one as plain. */
  readonly matches: (text: Sql, pattern: string) => Sql;
  /** Replaces each match of such a pattern. In the template, `\1` to `\9` are its groups. */
  readonly replace: (text: Sql, pattern: string, template: string) => Sql;
  /**
   * Set where the engine has a strptime that never raises, and that agrees with ours on every text of a pattern's
   * shape. Undefined for a pattern or type where it does not.
   */
  readonly strptime?: (text: Sql, tokens: readonly Token[], type: ColumnType) => Sql | undefined;
  /** Set where its strptime raises, but is safe for most texts of a pattern: those texts, and their values. */
  readonly usualTimes?: (text: Sql, tokens: readonly Token[], type: ColumnType) => Branch | undefined;
  /** A field inside a struct, JSON or JSON text, as text. Null when it is absent or JSON's null. */
  readonly field: (column: Sql, path: readonly string[]) => Sql;
  /**
   * A text as a value of the type, multiplied by `scale`. It never raises, rounds or wraps: what the type cannot
   * hold exactly is null. Only a double takes the nearest finite value. Undefined when the warehouse has no safe way.
   * Text and boolean are not asked for.
   */
  readonly parse: (text: Sql, type: ColumnType, scale?: string) => Sql | undefined;
  /**
   * Whether the type of a product has the digits of both factors and one more, and that of a rounded number one more
   * again. Past 38 such an engine drops digits after the point, in products and comparisons alike, and says nothing.
   */
  readonly productsGrow?: boolean;
  /** Set where a number may be too large or too small for a double, and a cast would raise. See `asDouble`. */
  readonly nearestDouble?: (value: Sql) => Sql;
  /** A query for the numbers from 0 up to `count` - 1, in a column `n`. */
  readonly series: (count: number) => Sql;
  /** Set where IN costs too much for a query to have hundreds of them. */
  readonly isIn?: (value: Sql, literals: readonly Sql[]) => Sql;
}
