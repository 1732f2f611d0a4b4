// A field is a column of some relation: a model, a CTE, a subquery. Each points at what it is made from,
// so following fields upstream is following lineage.
import type { ManifestNode } from '../dbt/manifest.js';
import { type Call, type Cast, children, type Expr } from './syntax.js';

export type Field = { readonly name: string } & (
  | {
      /** A column of a model, source, seed or snapshot. There is one such object for each. */
      readonly kind: 'stored';
      readonly node: ManifestNode;
      /** Absent where lineage ends: at a source, a seed, a generated model, or one that was not analysed. */
      readonly definition?: Field;
    }
  /** A select item. `filters` are the conditions that every row of its SELECT met. */
  | { readonly kind: 'computed'; readonly expr: Expr; readonly filters: readonly Expr[] }
  /** Handed on by `*`, or renamed by a list of aliases. */
  | { readonly kind: 'passed'; readonly input: Field; readonly filters: readonly Expr[] }
  /** From the side of an outer join that may find no row. */
  | { readonly kind: 'optional'; readonly input: Field }
  | { readonly kind: 'union'; readonly arms: readonly Field[] }
  /** A field of a struct, an element of an array, a pivoted value. */
  | { readonly kind: 'part'; readonly inputs: readonly Field[] }
  /** It is one of the `candidates`, or comes from somewhere that we cannot see. */
  | { readonly kind: 'unresolved'; readonly reason: string; readonly candidates: readonly Field[] }
);

export const unresolved = (name: string, reason: string, candidates: readonly Field[] = []): Field => ({
  kind: 'unresolved',
  name,
  reason,
  candidates,
});

const keepsValues = new Set(['lower', 'upper', 'trim', 'ltrim', 'rtrim', 'btrim', 'lcase', 'ucase']);

/** Whether it hands on its first argument with the meaning intact: cast, trimmed or in another case. */
export const isWrapper = (expr: Expr): expr is Cast | Call =>
  expr.kind === 'cast' || (expr.kind === 'call' && keepsValues.has(expr.name));

/** The expression inside any wrappers. */
export function unwrapped(expr: Expr): Expr {
  const inner = isWrapper(expr) ? expr.args[0] : undefined;
  return inner ? unwrapped(inner) : expr;
}

/** The field that an expression hands on, bare or in wrappers. */
export function fieldOf(expr: Expr | undefined): Field | undefined {
  const inner = expr && unwrapped(expr);
  return inner?.kind === 'column' ? inner.field : undefined;
}

/** The fields one step upstream whose values this one carries. Empty at an origin. */
export function carriedFrom(field: Field): readonly Field[] {
  switch (field.kind) {
    case 'stored':
      return field.definition ? [field.definition] : [];
    case 'computed': {
      const input = fieldOf(field.expr);
      return input ? [input] : [];
    }
    case 'passed':
    case 'optional':
      return [field.input];
    case 'union':
      return field.arms;
    case 'part':
    case 'unresolved':
      return [];
  }
}

/** Every field that an expression reads. */
export function fieldsIn(expr: Expr): Field[] {
  if (expr.kind === 'column' || expr.kind === 'subquery') return expr.field ? [expr.field] : [];
  return children(expr).flatMap(fieldsIn);
}

/** Caches a function of an object. Lineage is a graph of diamonds, which a plain recursion walks many times. */
export function memo<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const cache = new Map<Key, Value>();
  return (key) => {
    const known = cache.get(key);
    if (known !== undefined || cache.has(key)) return known as Value;
    const value = compute(key);
    cache.set(key, value);
    return value;
  };
}

/** A function that gives the fields at which a field's values begin. */
export function originFinder(): (field: Field) => readonly Field[] {
  const origins: (field: Field) => readonly Field[] = memo((field: Field) => {
    const inputs = carriedFrom(field);
    if (inputs.length > 1) return [...new Set(inputs.flatMap(origins))];
    return inputs[0] ? origins(inputs[0]) : [field];
  });
  return origins;
}
