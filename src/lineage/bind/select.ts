// A SELECT as operators, in the order in which SQL applies its clauses.
import { children, type Clause, type Expr, type Item, type Select, type Star } from '../../parse/syntax.js';
import { type Computed, type Field, referenceTo, unresolved, wholeRow } from '../field.js';
import type { Aggregate, Filter, Limit, Opaque, Plan, Project, Window } from '../plan.js';
import {
  edited,
  listedRelation,
  openRelation,
  type Relation,
  sideBySide,
  unknownRelation,
} from '../relation.js';
import { begin, type Context, over, type Planned } from './bound.js';
import { bindExpr, type Block, withSubqueries } from './expression.js';
import { bindFrom } from './from.js';
import { Scope } from './scope.js';

export function bindSelect(select: Select, context: Context): Planned {
  const { at, where, groupBy, having, qualify, distinct, order = [], connectBy } = select;
  const { plan: project, end } = begin<Project>(context);
  const subqueries = { beforeGrouping: [], afterGrouping: [] };
  const scope = new Scope(context.outer);
  const block: Block = {
    context: { ...context, inUnion: false },
    scope,
    project,
    at,
    aggregates: [],
    windows: [],
    subqueries,
  };
  let rows = bindFrom(select.from, block);
  const output = bindItems(select, block, context.inUnion ?? false);

  const later = (clause: Clause, exprs: readonly Expr[], isAfterGrouping = true) =>
    exprs.map((expr) => {
      bindExpr(expr, { clause, aliases: 'last', isAfterGrouping }, block);
      return byPosition(expr, select, output);
    });
  if (where) bindExpr(where, { clause: 'filter' }, block);
  const linked = later('filter', connectBy ?? [], false);
  const grouping = groupBy === 'all' ? undefined : groupBy;
  const keys = later('group', grouping?.keys ?? [], false);
  const optionalKeys = later('group', grouping?.optionalKeys ?? [], false);
  const per = later('group', distinct === true ? [] : (distinct ?? []));
  for (const condition of [having, qualify]) if (condition) later('filter', [condition]);
  const sorted = later('order', order);

  const filter = (clause: Filter['clause'], condition?: Expr) => {
    if (condition) rows = over<Filter>(context, rows, { kind: 'filter', input: rows, condition, clause, at });
  };
  const { aggregates: calls, windows } = block;
  rows = withSubqueries(rows, block.subqueries.beforeGrouping, block);
  if (connectBy)
    rows = over<Opaque>(context, rows, { kind: 'opaque', name: 'CONNECT BY', input: rows, args: linked, at });
  filter('where', where);
  if (groupBy ?? calls.length > 0) {
    const keyedBy = groupBy === 'all' ? withoutAggregates(output, block) : undefined;
    rows = over<Aggregate>(context, rows, {
      kind: 'aggregate',
      input: rows,
      keys,
      optionalKeys,
      keyedBy,
      calls,
      at,
    });
  }
  rows = withSubqueries(rows, block.subqueries.afterGrouping, block);
  filter('having', having);
  if (windows.length > 0) rows = over<Window>(context, rows, { kind: 'window', input: rows, calls: windows });
  filter('qualify', qualify);

  let plan: Plan = end({ kind: 'project', input: rows });
  if (distinct === true) {
    plan = over<Aggregate>(context, plan, {
      kind: 'aggregate',
      input: plan,
      keys: [],
      optionalKeys: [],
      keyedBy: output,
      calls: [],
      at,
    });
  }
  if (select.isLimited === true || per.length > 0)
    plan = over<Limit>(context, plan, { kind: 'limit', input: plan, order: sorted, per, at });
  context.noted.selects.push({ select, scope, project, plan, output });
  return { plan, output };
}

/** `group by 1`. */
function byPosition(expr: Expr, { items, at }: Select, output: Relation): Expr {
  if (expr.kind !== 'literal' || expr.type !== 'number') return expr;
  const position = Number(expr.value);
  const isKnown =
    output.complete ||
    items.slice(0, position).every((item) => item.kind === 'item' && item.name !== undefined);
  const field = isKnown ? output.fields()[position - 1] : undefined;
  return referenceTo(
    field ?? unresolved('', 'the order of the columns is not known', [wholeRow(output)]),
    at,
  );
}

/** The keys of GROUP BY ALL. */
function withoutAggregates(output: Relation, { aggregates, windows, project }: Block): Relation {
  const holdsOne = (expr: Expr): boolean =>
    expr.kind === 'column'
      ? isAggregated(expr.field)
      : (expr.kind === 'call' && (aggregates.includes(expr) || windows.includes(expr))) ||
        children(expr).some(holdsOne);
  const isAggregated = (field?: Field) =>
    field?.kind === 'computed' && field.owner === project && holdsOne(field.expr);
  return {
    ...output,
    fields: () => output.fields().filter((field) => !isAggregated(field)),
    find: (name) => (isAggregated(output.find(name)?.field) ? undefined : output.find(name)),
  };
}

function bindItems({ items }: Select, block: Block, inUnion: boolean): Relation {
  const parts: (Relation | Field[])[] = [];
  for (const item of items) {
    const run = parts.at(-1);
    if (item.kind === 'star') {
      const relation = bindStar(item, block);
      block.context.noted.stars.push({ at: item.at, project: block.project, relation, inUnion });
      parts.push(relation);
    } else if (item.name === undefined) {
      const field = bindItem(item, block);
      const reason = 'a macro or a function names it';
      parts.push(
        item.expr.kind === 'unknown'
          ? unknownRelation(reason)
          : openRelation((name) => unresolved(name, reason, [field])),
      );
    } else if (Array.isArray(run)) run.push(bindItem(item, block));
    else parts.push([bindItem(item, block)]);
  }
  return sideBySide(parts.map((part) => (Array.isArray(part) ? listedRelation(part) : part)));
}

function bindItem({ expr, name = '', at }: Item, block: Block): Field {
  const item: Computed = { kind: 'computed', name, owner: block.project, expr, at };
  bindExpr(expr, { clause: 'select', item, isAfterGrouping: true }, block);
  block.scope.aliases.set(name, item);
  return item;
}

function bindStar(star: Star, block: Block): Relation {
  const { scope, project } = block;
  const all = scope.star(star.qualifier) ?? bindStruct(star, block);
  const changes = new Map<string, Field | null>();
  for (const expr of [...star.except, ...star.rename.map(({ from }) => from)]) {
    const name = expr.path.join('.');
    expr.field = all.find(name)?.field;
    block.context.noted.places.push({ expr, clause: 'select', project });
    const to = star.rename.find(({ from }) => from === expr)?.to;
    changes.set(name, to && expr.field ? { kind: 'computed', name: to, owner: project, expr } : null);
  }
  for (const item of star.replace) changes.set(item.name, bindItem(item, block));
  return edited(all, changes);
}

/** `address.*`, where `address` is a column. */
function bindStruct({ qualifier, at }: Star, block: Block): Relation {
  const expr: Expr = { kind: 'column', path: qualifier, at };
  bindExpr(expr, { clause: 'select', aliases: 'never' }, block);
  return openRelation((name) => ({ kind: 'part', name, inputs: expr.field ? [expr.field] : [] }));
}
