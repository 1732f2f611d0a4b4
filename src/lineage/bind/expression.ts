// Binds the names in an expression, and collects what needs an operator of its own.
import { type Call, children, type Expr, type Subquery } from '../../parse/syntax.js';
import type { Field } from '../field.js';
import { isAggregate } from '../functions.js';
import type { Join, Plan, Project } from '../plan.js';
import { type Context, over, type Place } from './bound.js';
import type { Aliases, Scope } from './scope.js';

/** One SELECT, while it is being bound. */
export interface Block {
  readonly context: Context;
  readonly scope: Scope;
  readonly project: Project;
  readonly at: number;
  readonly aggregates: Call[];
  readonly windows: Call[];
  /** Those that no operator has taken yet. One inside an aggregate or a key is needed before the rows are grouped. */
  readonly subqueries: { readonly beforeGrouping: Subquery[]; readonly afterGrouping: Subquery[] };
}

type Position = Pick<Place, 'clause' | 'item'> & {
  readonly aliases?: Aliases;
  readonly isAfterGrouping?: boolean;
};

export function bindExpr(expr: Expr, position: Position, block: Block, parent?: Place): void {
  const { clause, item } = position;
  const { context, scope, project } = block;
  const place = { expr, parent, clause, project, item };
  let inner = position;
  if (expr.kind === 'column') {
    const lateral = context.grammar.lateralAliases ? 'last' : 'never';
    const aliases = clause === 'order' && !parent ? 'first' : (position.aliases ?? lateral);
    expr.field = scope.resolve(expr.path, aliases, clause === 'filter');
  } else if (expr.kind === 'subquery') {
    const { plan, output, correlated } = correlating(block, () =>
      context.query(expr.query, { ...context, outer: scope }),
    );
    const subject =
      parent?.expr.kind === 'call' && parent.expr.name === 'in' ? parent.expr.args[0] : undefined;
    expr.bound = { plan, output, correlated, subject: subject === expr ? undefined : subject };
    block.subqueries[position.isAfterGrouping ? 'afterGrouping' : 'beforeGrouping'].push(expr);
  } else if (expr.kind === 'call') {
    context.noted.calls.push(expr);
    if (expr.receiver) expr.receiver.field = scope.resolve(expr.receiver.path, 'never');
    if (expr.over) block.windows.push(expr);
    else if (isAggregate(expr)) {
      block.aggregates.push(expr);
      inner = { clause, item, aliases: position.aliases };
    }
  }
  if (expr.kind !== 'call' && 'at' in expr) context.noted.places.push(place);
  for (const child of children(expr)) if (child.kind !== 'literal') bindExpr(child, inner, block, place);
}

/** Binds something, and finds the fields that it reads from what was bound before it. */
export function correlating<T>(
  { context: { counter, noted } }: Block,
  bind: () => T,
): T & { correlated: Field[] } {
  const [start, known] = [counter.next, noted.places.length];
  const bound = bind();
  const outside = (field: Field): readonly Field[] => {
    if (field.kind === 'unresolved') return field.candidates.flatMap(outside);
    if (field.kind === 'part' && !field.owner) return field.inputs.flatMap(outside);
    return field.kind !== 'stored' && field.owner && field.owner.first < start ? [field] : [];
  };
  const read = noted.places
    .slice(known)
    .flatMap(({ expr }) => (expr.kind === 'column' && expr.field ? outside(expr.field) : []));
  return { ...bound, correlated: [...new Set(read)] };
}

/** The rows, with the results of these subqueries. The list is left empty. */
export function withSubqueries(rows: Plan, subqueries: Subquery[], { context, at }: Block): Plan {
  return subqueries.splice(0).reduce((left, subquery) => {
    if (!subquery.bound) return left;
    const { plan: right, correlated } = subquery.bound;
    return over<Join>(context, left, {
      kind: 'join',
      how: 'subquery',
      left,
      right,
      subquery,
      correlated,
      at,
    });
  }, rows);
}
