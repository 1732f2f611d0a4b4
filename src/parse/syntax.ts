// SQL reduced to what lineage needs, the same for every warehouse. Names are in lower case, and `at` is an
// offset into the text that was parsed.
import type { RelationName } from '../contract/values/relation-name.js';

export type Expr = Column | Literal | Case | Coalesce | Cast | Call | Subquery | Unknown;

export interface Column {
  readonly kind: 'column';
  /** It ends in `*` for a whole row, as in `hash(t.*)`. */
  readonly path: readonly string[];
  readonly at: number;
  /** Set in the EXCLUDE or EXCEPT of a `*`, which names a column only to drop it. */
  readonly isLeftOut?: boolean;
}

/** A cast or negated literal is a literal too. */
export interface Literal {
  readonly kind: 'literal';
  readonly type: 'string' | 'number' | 'boolean' | 'null';
  readonly value: string;
}

/** CASE, and the functions that spell one: IF, IFF, DECODE, NVL2. */
export interface Case {
  readonly kind: 'case';
  readonly at: number;
  readonly operand?: Expr;
  readonly branches: readonly { readonly when: Expr; readonly then: Expr }[];
  readonly otherwise?: Expr;
}

/** COALESCE and its other spellings, `case when x is null then 'a' else x end` included. */
export interface Coalesce {
  readonly kind: 'coalesce';
  readonly at: number;
  readonly args: readonly Expr[];
}

export interface Cast {
  readonly kind: 'cast';
  readonly at: number;
  /** Whether a bad value becomes null, where a plain cast would raise. */
  readonly lenient: boolean;
  /** The type's name, without its length or precision. */
  readonly type: string;
  /** Its length, or its precision and scale. */
  readonly size?: readonly number[];
  readonly args: readonly [Expr];
}

/** A function, or an operator: `=`, `<>`, `<`, `and`, `or`, `not`, `in`, `like`, `is null`, `||`, `+`... */
export interface Call {
  readonly kind: 'call';
  readonly name: string;
  readonly args: readonly Expr[];
  /** Of a function's name. An operator has none. */
  readonly at?: number;
  /** The part of a date that it takes or counts in, where a keyword says so: `day`. */
  readonly part?: string;
  /** What stands before a dot: a schema or, in DuckDB, the first argument. */
  readonly receiver?: Column;
  readonly isDistinct?: boolean;
  readonly ignoresNulls?: boolean;
  readonly filter?: Expr;
  /** What orders its rows: ORDER BY inside its brackets or its window, and WITHIN GROUP. */
  readonly order?: readonly Expr[];
  /** The PARTITION BY of its window. Absent when it has no window. */
  readonly over?: readonly Expr[];
}

export interface Subquery {
  readonly kind: 'subquery';
  /** What is asked of it: whether it has rows, all its values (as after IN), or its one value. */
  readonly use: 'exists' | 'list' | 'value';
  readonly query: Query;
}

/** Jinja, or a string with Jinja in it. */
export interface Unknown {
  readonly kind: 'unknown';
}

export type Query = Select | Union | With;

export type Clause = 'select' | 'from' | 'join' | 'filter' | 'group' | 'order';

export interface Select {
  readonly kind: 'select';
  readonly at: number;
  readonly items: readonly (Item | Star)[];
  readonly from: readonly From[];
  readonly where?: Expr;
  readonly groupBy?: Grouping | 'all';
  readonly having?: Expr;
  readonly qualify?: Expr;
  /** `true` for DISTINCT, and the keys of DISTINCT ON. */
  readonly distinct?: true | readonly Expr[];
  /** Its ORDER BY, and any subquery in its LIMIT. */
  readonly order?: readonly Expr[];
  /** Whether it keeps only some rows of that order: LIMIT, OFFSET, FETCH or TOP. */
  readonly isLimited?: boolean;
  /** The conditions of a CONNECT BY. */
  readonly connectBy?: readonly Expr[];
}

export interface Grouping {
  readonly keys: readonly Expr[];
  /** Those of ROLLUP, CUBE and GROUPING SETS, by which only some rows are grouped. */
  readonly optionalKeys: readonly Expr[];
}

export interface Item {
  readonly kind: 'item';
  readonly expr: Expr;
  /** Empty when it has none. Absent when Jinja or the warehouse decides its names, and how many they are. */
  readonly name?: string;
  /** Of its alias. */
  readonly at?: number;
}

export interface Star {
  readonly kind: 'star';
  readonly at: number;
  readonly qualifier: readonly string[];
  readonly except: readonly Column[];
  readonly replace: readonly (Item & { readonly name: string })[];
  readonly rename: readonly { readonly from: Column; readonly to: string }[];
}

export interface From {
  readonly table: Table;
  readonly alias?: string;
  /** New names for its first columns. */
  readonly columns: readonly string[];
  readonly join: 'inner' | 'left' | 'right' | 'full' | 'semi' | 'anti';
  readonly on?: Expr;
  readonly using?: readonly Column[] | 'natural';
}

export type Table =
  | { readonly kind: 'named'; readonly path: readonly string[]; readonly at: number }
  /** What Jinja names: one `ref` or `source`, several that a macro unions by name, or none that we can tell. */
  | { readonly kind: 'refs'; readonly refs: readonly RelationName[]; readonly at: number }
  | { readonly kind: 'query'; readonly query: Query }
  /** Joins in brackets. */
  | { readonly kind: 'joined'; readonly from: readonly From[] }
  /** `name` is empty for what has none, such as MATCH_RECOGNIZE, which reads the rows of `from`. */
  | {
      readonly kind: 'function';
      readonly name: string;
      readonly args: readonly Expr[];
      readonly from?: readonly From[];
    }
  /** The columns that it reads are replaced by new ones. An UNPIVOT is written out as a union. */
  | {
      readonly kind: 'pivot';
      readonly from: readonly From[];
      readonly aggregates: readonly Expr[];
      readonly on: readonly Expr[];
      /** The new columns, as most warehouses name them. */
      readonly names: readonly string[];
    };

export interface Union {
  readonly kind: 'union';
  /** After EXCEPT and INTERSECT, the other arms only remove rows of the first. */
  readonly operator: 'union' | 'except' | 'intersect';
  /** Where it stands for an UNPIVOT: the columns that stack the values of others. */
  readonly unpivoted?: readonly string[];
  readonly byName: boolean;
  readonly isDistinct: boolean;
  readonly arms: readonly Query[];
}

export interface With {
  readonly kind: 'with';
  readonly recursive: boolean;
  readonly ctes: readonly {
    readonly name: string;
    readonly columns: readonly string[];
    readonly query: Query;
  }[];
  readonly body: Query;
}

export const call = (name: string, ...args: Expr[]): Call => ({ kind: 'call', name, args });

export const isNull = (expr: Expr | undefined): boolean => expr?.kind === 'literal' && expr.type === 'null';

const hasModifiers = ({ filter, order, over }: Call): boolean => (filter ?? order ?? over) !== undefined;

/** What a call's FILTER, ORDER BY and OVER read. */
export const modifiersOf = ({ filter, order = [], over = [] }: Call): Expr[] => [
  ...(filter ? [filter] : []),
  ...over,
  ...order,
];

/** The expressions directly inside one. Those of a subquery belong to its own scope. */
export function children(expr: Expr): readonly Expr[] {
  switch (expr.kind) {
    case 'case': {
      const parts = expr.operand ? [expr.operand] : [];
      for (const { when, then } of expr.branches) parts.push(when, then);
      if (expr.otherwise) parts.push(expr.otherwise);
      return parts;
    }
    case 'call':
      return hasModifiers(expr) ? [...expr.args, ...modifiersOf(expr)] : expr.args;
    case 'coalesce':
    case 'cast':
      return expr.args;
    default:
      return [];
  }
}

export function columnsIn(expr: Expr): Column[] {
  const found: Column[] = [];
  const visit = (inner: Expr): unknown =>
    inner.kind === 'column' ? found.push(inner) : children(inner).map(visit);
  visit(expr);
  return found;
}

/** Each branch's condition, with the operand of a simple CASE written in. */
export const conditions = ({ operand, branches }: Case): Expr[] =>
  branches.map(({ when }) => (operand ? call('=', operand, when) : when));

/** The parts of a condition that must all hold. */
export const conjuncts = (expr: Expr): Expr[] =>
  expr.kind === 'call' && expr.name === 'and' ? expr.args.flatMap(conjuncts) : [expr];

export const star = (at: number, except: readonly Column[] = []): Star => ({
  kind: 'star',
  at,
  qualifier: [],
  except,
  replace: [],
  rename: [],
});
