// A field is one column at one place in a plan. It passes unchanged through filters, joins and `*`, and is new
// wherever an operator makes it.
import type { ManifestNode } from '../dbt/manifest.js';
import { children, type Column, type Expr } from '../parse/syntax.js';
import { unwrapped } from '../parse/wrappers.js';
import type { Opaque, Pivot, Plan, Project, Scan, SetOp } from './plan.js';
import type { Relation } from './relation.js';

export type Field = Stored | Scanned | Computed | United | Part | Unresolved;

/** A column of a model, source, seed or snapshot. There is one such object for each. No plan holds it: a scan does. */
export interface Stored {
  readonly kind: 'stored';
  readonly name: string;
  readonly node: ManifestNode;
  /** In the node's plan. Absent where lineage ends: at a source, a seed, a generated model, or one not analysed. */
  readonly definition?: Field;
}

export interface Scanned {
  readonly kind: 'scanned';
  readonly name: string;
  readonly owner: Scan;
  /** A stored field, or one of the CTE's. */
  readonly input: Field;
}

/** A select item, or a new name for a column. */
export interface Computed {
  readonly kind: 'computed';
  readonly name: string;
  readonly owner: Project;
  readonly expr: Expr;
  /** Of its alias. */
  readonly at?: number;
}

export interface United {
  readonly kind: 'united';
  readonly name: string;
  readonly owner: SetOp;
  /** One for each arm that gives rows. Absent where a union by name fills in nulls. */
  readonly arms: readonly (Field | undefined)[];
}

/** Made from others in a way that is not followed: a field of a struct, an element of an array, a pivoted value. */
export interface Part {
  readonly kind: 'part';
  readonly name: string;
  readonly inputs: readonly Field[];
  readonly owner?: Pivot | Opaque;
  /** Set when it stands for every column of a table, as in `to_json(t)`. Those that are known are its inputs. */
  readonly row?: Relation;
}

/** It is one of the `candidates`, or comes from somewhere that we cannot see. */
export interface Unresolved {
  readonly kind: 'unresolved';
  readonly name: string;
  readonly reason: string;
  readonly candidates: readonly Field[];
}

export const unresolved = (name: string, reason: string, candidates: readonly Field[] = []): Field => ({
  kind: 'unresolved',
  name,
  reason,
  candidates,
});

declare module '../parse/syntax.js' {
  interface Column {
    /** Set when the model's names are bound. */
    field?: Field;
    /** Set where the SQL means the field without naming it. */
    readonly isImplied?: boolean;
  }
  interface Subquery {
    /** Set when the model's names are bound. `subject` is what an IN looks for among its values. */
    bound?: {
      readonly plan: Plan;
      readonly output: Relation;
      readonly correlated: readonly Field[];
      readonly subject?: Expr;
    };
  }
}

/** A field as an expression, where the SQL means one without naming it: `group by 1`, a NATURAL JOIN. */
export const referenceTo = (field: Field, at: number): Column => ({
  kind: 'column',
  path: [field.name],
  at,
  field,
  isImplied: true,
});

export const wholeRow = (row: Relation): Part => ({ kind: 'part', name: '', inputs: row.fields(), row });

/** The table whose every column a field stands for, or may. */
export function rowOf(field: Field | undefined): Relation | undefined {
  if (field?.kind === 'unresolved') return field.candidates.map(rowOf).find(Boolean);
  return field?.kind === 'part' ? field.row : undefined;
}

/** The field that an expression hands on, bare or in wrappers. */
export function fieldOf(expr: Expr | undefined): Field | undefined {
  const inner = expr && unwrapped(expr);
  return inner?.kind === 'column' ? inner.field : undefined;
}

/** The same, or both sides of a FULL JOIN's USING column. */
export function fieldsCarriedBy(expr: Expr): readonly Field[] {
  const sides = expr.kind === 'call' && expr.name === 'either' ? expr.args : [expr];
  return sides.map(fieldOf).filter((field) => field !== undefined);
}

/** Every field that an expression reads. Of a subquery, those that it selects. */
export function fieldsIn(expr: Expr): readonly Field[] {
  if (expr.kind === 'column') return expr.field ? [expr.field] : [];
  if (expr.kind === 'subquery') return expr.bound?.output.fields() ?? [];
  return children(expr).flatMap(fieldsIn);
}
