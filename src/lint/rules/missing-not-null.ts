import { type Field, fieldOf } from '../../lineage/field.js';
import { isUnder, type Plan } from '../../lineage/plan.js';
import { isNull } from '../../parse/syntax.js';
import { isMapping, outside } from '../evidence/sites.js';
import type { Rule } from '../rule.js';
import { subjectOf } from '../wording.js';

export const missingNotNull: Rule = {
  id: 'missing-not-null',
  severity: 'warning',
  summary: 'A mapping turns a new value into null, and no test would notice.',
  harm: 'Leaving out the ELSE helps only if the null that a new value becomes fails something.',
  repair: 'Add a not_null test to the column.',
  fires: [
    'A CASE with two branches or more and no ELSE, or `else null`, that maps a declared column to a column of the model with no `not_null` test or constraint.',
  ],
  quiet: [
    'An input that may rightly be null: no contract requires it, no `not_null` test or filter covers it, or it comes from the outer side of a join.',
    'A mapping with a `then null`, whose result is meant to be null at times.',
  ],
  *check({ node, cell, cases, operators, evidence }) {
    for (const site of cases) {
      const { place, field, facts, otherwise } = site;
      const { item, expr } = place;
      if (cell || !item || !isMapping(site) || otherwise || !facts.notNull || outside(place)) continue;
      if (expr.branches.some(({ then }) => isNull(then))) continue;
      const outputs = evidence.lineage
        .relation(node)
        .fields()
        .filter((output) => output.kind === 'stored')
        .filter(({ definition }) => definition && handsOn(definition, item, operators));
      const [output] = outputs;
      if (!output || outputs.some((other) => evidence.declarations.hasNotNull(other))) continue;
      yield {
        at: expr.at,
        subject: subjectOf(site),
        message: `A new value of ${field.name} would make ${output.name} null, and no test would fail.`,
        help: `Add a not_null test to ${node.name}.${output.name}.`,
      };
    }
  },
};

/** Whether every row of `field` holds the item's value: past an outer join or a union, other nulls may be right. */
function handsOn(field: Field, item: Field, operators: readonly Plan[]): boolean {
  if (field === item) return true;
  if (field.kind === 'scanned') {
    const isOuter = (plan: Plan) =>
      plan.kind === 'join' &&
      (plan.how === 'full'
        ? isUnder(field.owner, plan)
        : (plan.how === 'left' || plan.how === 'right') &&
          isUnder(field.owner, plan[plan.how === 'left' ? 'right' : 'left']));
    return !operators.some(isOuter) && handsOn(field.input, item, operators);
  }
  const input = field.kind === 'computed' ? fieldOf(field.expr) : undefined;
  return input !== undefined && handsOn(input, item, operators);
}
