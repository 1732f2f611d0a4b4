// What depends on some columns: the fields that are made from them, and the models whose rows they decide.
import { descendants, type ManifestNode } from '../dbt/manifest.js';
import { children, type Column, type Expr } from '../parse/syntax.js';
import type { Place } from './bind/bound.js';
import { ColumnFlow } from './column-flow.js';
import { type Field, fieldsCarriedBy, fieldsIn, type Stored } from './field.js';
import type { Lineage } from './lineage.js';
import type { Plan } from './plan.js';
import type { Relation } from './relation.js';
import { unseenMacroCalls } from './unseen.js';

/** The names are in lower case. */
export type Targets = readonly Pick<Stored, 'node' | 'name'>[];

export const isColumn = (place: Place): place is Place<Column> => place.expr.kind === 'column';

const isAmong = (targets: Targets, field: Stored): boolean =>
  targets.some(({ node, name }) => node === field.node && name === field.name);

/** Whether a field holds a target's values, perhaps renamed, cast, trimmed or in another case. */
export const carryingFlow = (lineage: Lineage, targets: Targets): ColumnFlow<boolean> =>
  new ColumnFlow(lineage, {
    stored: (field, defined) => isAmong(targets, field) || defined() === true,
    computed: ({ expr }, read) => fieldsCarriedBy(expr).some(read),
    united: (_, arms) => arms.includes(true),
    part: () => false,
    unresolved: () => false,
  });

/** Whether a field is computed from a target, or may be. */
export const dependingFlow = (lineage: Lineage, targets: Targets): ColumnFlow<boolean> =>
  new ColumnFlow(lineage, {
    stored: (field, defined) => isAmong(targets, field) || defined() === true,
    computed: ({ expr }, read) => readBy(expr).some(read),
    united: (_, arms) => arms.includes(true),
    part: ({ row }, inputs) => inputs.includes(true) || targets.some(({ node }) => row?.starred.has(node)),
    unresolved: (_, candidates) => candidates.includes(true),
  });

/** EXISTS reads no value. What stands before a dot may be a column. */
export function readBy(expr: Expr): readonly Field[] {
  if (expr.kind === 'subquery' && expr.use === 'exists') return [];
  if (expr.kind === 'subquery' || expr.kind === 'column') return fieldsIn(expr);
  const receiver = expr.kind === 'call' && expr.receiver ? [expr.receiver] : [];
  return [...receiver, ...children(expr)].flatMap(readBy);
}

/** What decides which rows an operator gives. Of a relation, every column does. */
export function deciders(plan: Plan): readonly (Expr | Relation | undefined)[] {
  switch (plan.kind) {
    case 'filter':
      return [plan.condition];
    case 'join':
      return [plan.on];
    case 'aggregate':
      return [...plan.keys, ...plan.optionalKeys, plan.keyedBy];
    case 'setOp':
      return plan.operator === 'union' ? [] : plan.arms.map(({ output }) => output);
    // The warehouse names a pivot's columns, so they cannot be followed one by one.
    case 'pivot':
      return [...plan.on, ...plan.aggregates, plan.keyedBy];
    case 'limit':
      return [...plan.per, ...plan.order];
    case 'opaque':
      return plan.args;
    case 'scan':
    case 'project':
    case 'window':
      return [];
  }
}

/** `rows`: the targets decide which rows it has. `unknown`: some of its SQL was not seen. */
export type Use = 'columns' | 'rows' | 'unknown';

/** The models and snapshots that use the targets. Lineage stops at generated models: see their grid. */
export async function usesOf(lineage: Lineage, targets: Targets): Promise<Map<ManifestNode, Use>> {
  const tables = [...new Set(targets.map(({ node }) => node))];
  const below = new Set(tables.flatMap(({ id }) => descendants(lineage.manifest, id)));
  const models = [...below].filter((node) => lineage.hasSql(node));
  await lineage.load([...tables, ...models]);
  const flow = dependingFlow(lineage, targets);
  // Without a catalog, the columns that `*` takes from a source are known only when asked for.
  const columnsOf = (relation: Relation) => [
    ...relation.fields(),
    ...targets.flatMap(({ name }) => relation.find(name)?.field ?? []),
  ];
  const useIn = (model: ManifestNode): Use | undefined => {
    const analysis = lineage.analysis(model);
    if (analysis?.kind !== 'analysed') return 'unknown';
    const isUnplaced = analysis.unplaced.some((parent) => below.has(parent) || tables.includes(parent));
    if (isUnplaced || analysis.isPartial || unseenMacroCalls(lineage, model).length > 0) return 'unknown';
    const decidesRows = (plan: Plan) =>
      deciders(plan).some(
        (one) => one && ('kind' in one ? readBy(one) : columnsOf(one)).some(flow.at(model, plan)),
      );
    if (analysis.operators.some(decidesRows)) return 'rows';
    const isHandedOn = analysis.readings.some(({ plan, output }) =>
      columnsOf(output).some(flow.at(model, plan)),
    );
    return isHandedOn ? 'columns' : undefined;
  };
  return new Map(
    models.flatMap((model) => {
      const use = useIn(model);
      return use ? [[model, use] as const] : [];
    }),
  );
}
