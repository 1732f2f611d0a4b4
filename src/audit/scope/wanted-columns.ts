// The stored columns that a finding could rest on. One that is only handed on keeps its nulls, and need not be read.
import { groupBy } from '../../base/collections.js';
import type { ManifestNode } from '../../dbt/manifest.js';
import type { Place } from '../../lineage/bind/bound.js';
import { ColumnFlow, type Columns } from '../../lineage/column-flow.js';
import { referenceTo } from '../../lineage/field.js';
import { behaviourOf } from '../../lineage/functions.js';
import type { Lineage } from '../../lineage/lineage.js';
import { pathRead, wholePath } from '../../lineage/paths.js';
import type { Plan } from '../../lineage/plan.js';
import { deciders, isColumn, readBy } from '../../lineage/uses.js';
import { children, type Expr, isNull } from '../../parse/syntax.js';

export interface Wanted {
  readonly node: ManifestNode;
  /** In lower case. */
  readonly column: string;
  /** The keys inside it. */
  readonly path: readonly string[];
}

type Roots = readonly Wanted[];

const together = (all: readonly Roots[]): Roots =>
  groupBy(all.flat(), ({ node, column, path }) => [node.id, column, ...path].join('\0')).map(
    ([first]) => first,
  );

const inside = (roots: Roots, keys: readonly string[]): Roots =>
  keys.length > 0 ? roots.map((root) => ({ ...root, path: [...root.path, ...keys] })) : roots;

function rootsOf(expr: Expr, read: Columns<Roots>): Roots {
  const { of, keys } = wholePath(expr);
  const isLeaf = of.kind === 'column' || of.kind === 'subquery' || (of.kind === 'call' && of.receiver);
  return inside(
    together(isLeaf ? readBy(of).map(read) : children(of).map((child) => rootsOf(child, read))),
    keys,
  );
}

/** A column, with the keys that are read from it there. */
const withKeys = (place: Place): Place =>
  place.parent && (place.parent.expr.kind === 'cast' || pathRead(place.parent.expr))
    ? withKeys(place.parent)
    : place;

/** Whether something around it may turn a null into a value. */
function mayClaim({ parent }: Place, lineage: Lineage): boolean {
  if (!parent) return false;
  const { expr } = parent;
  const behaviour = expr.kind === 'call' && !expr.args.some(isNull) && behaviourOf(expr, lineage.grammar);
  if (behaviour === 'hashes') return false;
  return (
    (expr.kind !== 'cast' && behaviour !== 'strict' && behaviour !== 'holds') || mayClaim(parent, lineage)
  );
}

/** DISTINCT shows every null that it groups by. */
const deciding = (plan: Plan): readonly Expr[] =>
  plan.kind === 'aggregate' && plan.calls.length === 0
    ? []
    : deciders(plan).flatMap((one) =>
        !one ? [] : 'kind' in one ? one : one.fields().map((field) => referenceTo(field, 0)),
      );

export interface Reads {
  readonly wanted: Roots;
  /** For each union, the tables whose rows it stacks. */
  readonly unions: readonly (readonly ManifestNode[])[];
}

/** Of the nodes that are tables. Load the models first. */
export function readsOf(
  lineage: Lineage,
  models: readonly ManifestNode[],
  isTable: (node: ManifestNode) => boolean,
): Reads {
  const flow = new ColumnFlow<Roots>(lineage, {
    stored: ({ node, name }, defined) =>
      isTable(node) ? [{ node, column: name, path: [] }] : (defined() ?? []),
    computed: ({ expr }, read) => rootsOf(expr, read),
    united: (_, arms) => together(arms),
    part: ({ row, owner, name }, inputs) => (row ? [] : inside(together(inputs), owner ? [] : [name])),
    unresolved: (_, candidates) => together(candidates),
  });
  const wanted: Roots[] = [];
  const unions: ManifestNode[][] = [];
  for (const model of models) {
    const analysis = lineage.analysis(model);
    if (analysis?.kind !== 'analysed') continue;
    for (const place of analysis.places.filter(isColumn).map(withKeys))
      if (mayClaim(place, lineage)) wanted.push(rootsOf(place.expr, flow.at(model, place.project.input)));
    for (const plan of analysis.operators) {
      wanted.push(...deciding(plan).map((expr) => rootsOf(expr, flow.at(model, plan))));
      if (plan.kind !== 'setOp' || plan.operator !== 'union') continue;
      const arms = plan.arms.map((arm) => arm.output.fields().map(flow.at(model, arm.plan)));
      unions.push([...new Set(arms.flat(2).map(({ node }) => node))]);
      // Where one arm has a constant, that may be a default for what the others read.
      for (const [place, { name }] of (plan.arms[0]?.output.fields() ?? []).entries()) {
        const roots = plan.arms.map((arm) => {
          const field = plan.byName ? arm.output.find(name)?.field : arm.output.fields()[place];
          const isPadding = field?.kind === 'computed' && isNull(field.expr);
          return field && !isPadding ? flow.at(model, arm.plan)(field) : undefined;
        });
        if (roots.some((own) => own?.length === 0)) wanted.push(...roots.map((own) => own ?? []));
      }
    }
  }
  return { wanted: together(wanted), unions };
}
