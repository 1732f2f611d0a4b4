// The parts of sqlparser's tree that we read. The package's own types are written by hand, and lag behind it.
// A variant is an object with one key; what is absent is null or undefined.

type Maybe<T> = T | null | undefined;

export interface Point {
  readonly line: number;
  /** In code points, from 1. */
  readonly column: number;
}
interface Spanned {
  readonly span: { readonly start: Point };
}
export interface Ident extends Spanned {
  readonly value: string;
  readonly quote_style?: Maybe<string>;
}
export type ObjectName = readonly { readonly Identifier?: Ident }[];

export interface AstExpr {
  readonly Identifier?: Ident;
  readonly CompoundIdentifier?: readonly Ident[];
  readonly Value?: AstLiteral;
  readonly TypedString?: { readonly value: AstLiteral };
  readonly Nested?: AstExpr;
  readonly Collate?: { readonly expr: AstExpr };
  readonly BinaryOp?: { readonly left: AstExpr; readonly op: unknown; readonly right: AstExpr };
  readonly UnaryOp?: { readonly op: unknown; readonly expr: AstExpr };
  readonly Cast?: { readonly kind: string; readonly expr: AstExpr; readonly data_type: unknown };
  readonly Convert?: { readonly is_try: boolean; readonly expr: AstExpr; readonly data_type: unknown };
  readonly Trim?: { readonly expr: AstExpr };
  readonly AnyOp?: { readonly compare_op: unknown };
  readonly AllOp?: { readonly compare_op: unknown };
  readonly Case?: AstCase;
  readonly Interval?: { readonly value: AstExpr; readonly leading_field: unknown };
  readonly Extract?: { readonly expr: AstExpr; readonly field: unknown };
  readonly Function?: AstFunction;
  readonly Lambda?: { readonly params: unknown; readonly body: AstExpr };
  readonly JsonAccess?: {
    readonly value: AstExpr;
    readonly path: { readonly path: readonly { readonly Dot?: { readonly key: string } }[] };
  };
  readonly CompoundFieldAccess?: {
    readonly root: AstExpr;
    readonly access_chain: readonly { readonly Dot?: AstExpr; readonly Subscript?: unknown }[];
  };
}

export interface AstLiteral {
  readonly value: AstValue;
  readonly span?: Ident['span'];
}

type AstValue = 'Null' | Readonly<Record<string, unknown>>;

export interface AstArgument {
  readonly Unnamed?: 'Wildcard' | { readonly QualifiedWildcard?: ObjectName };
  readonly Named?: {
    readonly name: Ident;
    readonly arg: { readonly Expr?: AstExpr };
    readonly operator: string;
  };
  readonly ExprNamed?: { readonly name: AstExpr; readonly arg: unknown; readonly operator: string };
}

export interface AstCase {
  readonly case_token: Spanned;
  readonly operand: Maybe<AstExpr>;
  readonly conditions: readonly { readonly condition: AstExpr; readonly result: AstExpr }[];
  readonly else_result: Maybe<AstExpr>;
}

export interface AstFunction {
  readonly name: ObjectName;
  readonly args: {
    readonly Subquery?: AstQuery;
    readonly List?: {
      readonly args: readonly AstArgument[];
      readonly clauses: unknown;
      readonly duplicate_treatment?: Maybe<string>;
    };
  };
  readonly parameters: unknown;
  readonly filter: unknown;
  readonly over: Maybe<AstWindow>;
  readonly null_treatment: Maybe<string>;
  readonly within_group: unknown;
}

export interface AstWindow {
  readonly NamedWindow?: Ident;
  readonly WindowSpec?: {
    readonly window_name: Maybe<Ident>;
    readonly partition_by: unknown;
    readonly order_by: unknown;
  };
}

export interface AstQuery {
  readonly with: Maybe<{
    readonly recursive: boolean;
    readonly cte_tables: readonly { readonly alias: AstAlias; readonly query: AstQuery }[];
  }>;
  readonly body: AstBody;
  readonly order_by: unknown;
  readonly limit_clause: unknown;
  readonly fetch: unknown;
  readonly pipe_operators: readonly unknown[];
}

export interface AstBody {
  readonly Select?: AstSelect;
  readonly Query?: AstQuery;
  readonly SetOperation?: {
    readonly op: string;
    readonly set_quantifier: string;
    readonly left: AstBody;
    readonly right: AstBody;
  };
  readonly Values?: { readonly rows: readonly { readonly content: readonly AstExpr[] }[] };
}

export interface AstSelect {
  readonly select_token: Spanned;
  readonly distinct: unknown;
  readonly top: unknown;
  readonly projection: readonly AstItem[];
  /** Redshift's EXCLUDE, which follows the whole list. */
  readonly exclude: unknown;
  readonly from: readonly AstJoined[];
  readonly lateral_views: readonly {
    readonly lateral_view: AstExpr;
    readonly lateral_view_name: ObjectName;
    readonly lateral_col_alias: readonly Ident[];
    readonly outer: boolean;
  }[];
  readonly selection: Maybe<AstExpr>;
  readonly group_by: {
    readonly Expressions?: readonly [keys: readonly AstExpr[], modifiers: readonly unknown[]];
  };
  readonly having: Maybe<AstExpr>;
  readonly qualify: Maybe<AstExpr>;
  readonly connect_by: unknown;
  readonly named_window: readonly (readonly [Ident, AstWindow])[];
  readonly prewhere: unknown;
  readonly sort_by: unknown;
  readonly cluster_by: unknown;
  readonly distribute_by: unknown;
}

export interface AstItem {
  readonly UnnamedExpr?: AstExpr;
  readonly ExprWithAlias?: { readonly expr: AstExpr; readonly alias: Ident };
  readonly Wildcard?: AstStar;
  readonly QualifiedWildcard?: readonly [{ readonly ObjectName?: ObjectName }, AstStar];
}

export interface AstStar {
  readonly wildcard_token: Spanned;
  readonly opt_ilike?: unknown;
  readonly opt_exclude?: unknown;
  readonly opt_except?: unknown;
  readonly opt_rename?: unknown;
  readonly opt_replace?: Maybe<{
    readonly items: readonly { readonly expr: AstExpr; readonly column_name: Ident }[];
  }>;
}

export interface AstAlias {
  readonly name: Ident;
  readonly columns: readonly { readonly name: Ident }[];
}

export interface AstJoined {
  readonly relation: AstTable;
  readonly joins: readonly { readonly relation: AstTable; readonly join_operator: unknown }[];
}

export interface AstAliased {
  readonly expr?: AstExpr;
  readonly alias?: Maybe<Ident>;
}

/** The fields of all the kinds of table in a FROM, each of which has a few. */
export type AstTable = Readonly<
  Record<
    string,
    {
      readonly alias?: Maybe<AstAlias>;
      readonly name?: ObjectName;
      readonly args?: unknown;
      readonly subquery?: AstQuery;
      readonly table_with_joins?: AstJoined;
      readonly table?: AstTable;
      readonly columns?: readonly AstAliased[];
      readonly value?: unknown;
      readonly null_inclusion?: Maybe<string>;
      readonly aggregate_functions?: readonly AstAliased[];
      readonly value_column?: unknown;
      readonly value_source?: { readonly List?: readonly AstAliased[]; readonly Subquery?: AstQuery };
      readonly default_on_null?: Maybe<AstExpr>;
    }
  >
>;

/** Valid SQL whose lineage we cannot follow. */
export class Unsupported extends Error {}

export const isObject = (value: unknown): value is Readonly<Record<string, unknown>> =>
  typeof value === 'object' && value !== null;

/** A variant's name and content. One with no content is a bare string. */
export function variant(value: unknown): [name: string, content: unknown] {
  if (isObject(value)) for (const name in value) return [name, value[name]];
  return [typeof value === 'string' ? value : '', undefined];
}

const isIdent = (value: object): value is Ident =>
  'span' in value && 'value' in value && typeof value.value === 'string';

/** Every name at any depth, in order. */
export function identsIn(value: unknown, found: Ident[] = []): Ident[] {
  if (!isObject(value)) return found;
  if (isIdent(value)) found.push(value);
  else for (const inner of Object.values(value)) identsIn(inner, found);
  return found;
}
