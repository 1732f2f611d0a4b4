import type { Place } from '../../lineage/bind/bound.js';
import { type Field, fieldsIn } from '../../lineage/field.js';
import { assuming, evaluate } from '../../lineage/value-test.js';
import { type Call, type Case, columnsIn, conditions, type Expr, isNull } from '../../parse/syntax.js';
import { branchOffset } from '../../parse/tokens.js';
import { isKind } from '../evidence/sites.js';
import type { Linted, Report, Rule } from '../rule.js';
import { subjectOf } from '../wording.js';

export const whenNull: Rule = {
  id: 'when-null',
  severity: 'warning',
  summary: 'A comparison with null, which no row ever passes.',
  harm: 'Null equals nothing, not even null. A branch for missing values never runs, and a filter drops the rows that it was meant to keep.',
  repair: 'Write "x is null" or "x is not null". In a CASE, that needs the form "case when x is null".',
  fires: [
    'A warning: `case x when null`, `= null`, `<> null`, and a null in the list of an IN or a NOT IN.',
    'A note: the same where it changes nothing, because a null gets that result anyway, or an `is null` beside it does the work.',
  ],
  quiet: ['`is null`, `is distinct from null`, `<=>` and DECODE, all of which do match a null.'],
  *check(linted) {
    yield* deadBranches(linted);
    yield* deadComparisons(linted);
  },
};

function* deadBranches({ node, places, evidence: { lineage } }: Linted): Generator<Report> {
  for (const place of places.filter(isKind('case'))) {
    const { at, operand, branches, otherwise } = place.expr;
    for (const [index, { when, then }] of branches.entries()) {
      if (!operand || !isNull(when)) continue;
      const { compiled, source } = lineage.text(node);
      const [field] = fieldsIn(operand);
      yield {
        at: branchOffset(compiled ?? source, lineage.grammar, at, 'when', index),
        ...(isSameResult(then, otherwise, field) && harmless),
        read: field && { node, place, field },
        subject: field ? subjectOf({ place, field }, 'when null') : 'when null',
        message: `"when null" matches no row, so a null ${otherwise ? 'takes the ELSE' : 'stays null'}.`,
      };
    }
  }
}

const harmless = { severity: 'note', isWeak: true } as const;

/** A comparison has no position of its own, so it is found from the first column in it. */
function* deadComparisons({ node, places }: Linted): Generator<Report> {
  for (const place of places.filter(isKind('column'))) {
    const { field, at } = place.expr;
    let around = place.parent;
    while (around && !comparesNull(around.expr)) around = around.parent;
    if (!field || !around || !comparesNull(around.expr) || columnsIn(around.expr)[0] !== place.expr) continue;
    const { name } = around.expr;
    const isNegated = around.parent?.expr.kind === 'call' && around.parent.expr.name === 'not';
    const message =
      name !== 'in'
        ? `"${name} null" is true of no row, whether it holds a null or not.`
        : isNegated
          ? 'A NOT IN with a null in its list is true of no row at all.'
          : 'The null in this list matches no row, so a null is not among its values.';
    const asksForNull = name !== '<>' && !isNegated;
    yield {
      at,
      read: asksForNull ? { node, place, field } : undefined,
      ...(asksForNull && changesNothing(around, field) && harmless),
      subject: subjectOf({ place, field }, `${name} null`),
      message,
    };
  }
}

const comparesNull = (expr: Expr): expr is Call =>
  expr.kind === 'call' && ['=', '<>', 'in'].includes(expr.name) && expr.args.some(isNull);

/** Whether a null gets what the test was meant to give it. */
function changesNothing(test: Place, field: Field): boolean {
  const matchesNull = (condition: Expr) => evaluate(condition, assuming(field, null)) === true;
  let whole = test;
  while (whole.parent?.expr.kind === 'call' && whole.parent.expr.name === 'or') whole = whole.parent;
  if (matchesNull(whole.expr)) return true;
  if (whole.parent?.expr.kind !== 'case') return false;
  const outer: Case = whole.parent.expr;
  const meant = outer.branches.find(({ when }) => when === whole.expr);
  return (
    conditions(outer).some(matchesNull) ||
    (meant !== undefined && isSameResult(meant.then, outer.otherwise, field))
  );
}

/** Whether a null in `field` gets the same from a branch as from the ELSE. */
function isSameResult(then: Expr, otherwise: Expr | undefined, field?: Field): boolean {
  const result = (expr?: Expr) =>
    expr ? evaluate(expr, (other) => (other === field ? null : undefined)) : null;
  return result(then) !== undefined && result(then) === result(otherwise);
}
