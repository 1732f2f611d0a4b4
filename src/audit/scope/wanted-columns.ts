// The stored columns that a finding could rest on. One that is only handed on keeps its nulls, and need not be read.
import type { ManifestNode } from '../../dbt/manifest.js';
import type { Place } from '../../lineage/bind/bound.js';
import { ColumnFlow } from '../../lineage/column-flow.js';
import type { Field, Stored } from '../../lineage/field.js';
import { behaviourOf } from '../../lineage/functions.js';
import type { Lineage } from '../../lineage/lineage.js';
import type { Plan } from '../../lineage/plan.js';
import { deciders, isColumn, readBy } from '../../lineage/uses.js';
import { isNull } from '../../parse/syntax.js';

const together = (all: readonly (readonly Stored[])[]): readonly Stored[] => [...new Set(all.flat())];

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
const decidingFields = (plan: Plan): readonly Field[] =>
  plan.kind === 'aggregate' && plan.calls.length === 0
    ? []
    : deciders(plan).flatMap((one) => (!one ? [] : 'kind' in one ? readBy(one) : one.fields()));

/** Of the nodes that are tables. Load the models first. */
export function wantedColumns(
  lineage: Lineage,
  models: readonly ManifestNode[],
  isTable: (node: ManifestNode) => boolean,
): readonly Stored[] {
  const flow = new ColumnFlow<readonly Stored[]>(lineage, {
    stored: (field, defined) => (isTable(field.node) ? [field] : (defined() ?? [])),
    computed: ({ expr }, read) => together(readBy(expr).map(read)),
    united: (_, arms) => together(arms),
    part: ({ row }, inputs) => (row ? [] : together(inputs)),
    unresolved: (_, candidates) => together(candidates),
  });
  return together(
    models.flatMap((model) => {
      const analysis = lineage.analysis(model);
      if (analysis?.kind !== 'analysed') return [];
      const claiming = analysis.places.filter(isColumn).filter((place) => mayClaim(place, lineage));
      return [
        ...claiming.flatMap(({ expr, project }) => readBy(expr).map(flow.at(model, project.input))),
        ...analysis.operators.flatMap((plan) => decidingFields(plan).map(flow.at(model, plan))),
      ];
    }),
  );
}
