// Pushes a question about a model's rows down through the plans, until it is one about the rows of a table.
import { memo } from '../../base/collections.js';
import type { ManifestNode } from '../../dbt/manifest.js';
import { optionalParts } from '../../gaps/hidden.js';
import { startOf } from '../../gaps/values/evaluate.js';
import { type Field, fieldsIn, referenceTo } from '../../lineage/field.js';
import type { Lineage } from '../../lineage/lineage.js';
import { isUnder, type Plan } from '../../lineage/plan.js';
import { children, conjuncts, type Expr } from '../../parse/syntax.js';

export interface Question {
  /** The value that it is about. Its columns lead the way. */
  readonly subject: Expr;
  /** What is asked of a row. */
  readonly test: Expr;
  /** What a row must meet to get there. */
  readonly conditions: readonly Expr[];
}

/** Its columns are the node's own, and whatever came from elsewhere is unknown. */
export interface Trail extends Question {
  readonly node: ManifestNode;
}

const unknown: Expr = { kind: 'unknown' };

function replaced(expr: Expr, by: (field: Field) => Expr | undefined): Expr {
  const inside = (child: Expr) => replaced(child, by);
  switch (expr.kind) {
    case 'column':
      return expr.field ? (by(expr.field) ?? expr) : unknown;
    case 'cast':
      return { ...expr, args: [inside(expr.args[0])] };
    case 'call':
      return {
        ...expr,
        args: expr.args.map(inside),
        filter: expr.filter && inside(expr.filter),
        order: undefined,
        over: expr.over && [],
      };
    case 'coalesce':
      return { ...expr, args: expr.args.map(inside) };
    case 'case':
      return {
        ...expr,
        operand: expr.operand && inside(expr.operand),
        branches: expr.branches.map(({ when, then }) => ({ when: inside(when), then: inside(then) })),
        otherwise: expr.otherwise && inside(expr.otherwise),
      };
    case 'literal':
      return expr;
    default:
      return unknown;
  }
}

/** Unions of unions double the ways, and so does each expression that reads a column twice. */
const mostSteps = 100_000;

const holds = (outer: Expr, inner: Expr): boolean =>
  outer === inner || children(outer).some((child) => holds(child, inner));

/** One for each way from a table to the rows of `plan`, or none where they are too many. No condition holds `site`. */
export function trailsOf(
  lineage: Lineage,
  isTable: (node: ManifestNode) => boolean,
  start: Trail & { readonly plan: Plan },
  site: Expr,
): Trail[] {
  const isOptional = memo((node: ManifestNode) => optionalParts(lineage, node));
  const trails: Trail[] = [];
  let steps = 0;
  const through = (
    { subject, test, conditions }: Question,
    by: (field: Field) => Expr | undefined,
  ): Question => {
    const counting = (field: Field) => (++steps > mostSteps ? unknown : by(field));
    return {
      subject: replaced(subject, counting),
      test: replaced(test, counting),
      conditions: conditions.map((condition) => replaced(condition, counting)),
    };
  };
  const waiting = [start];
  for (let next; (next = waiting.pop());) {
    const { node, plan } = next;
    // A SELECT may use its own aliases in any clause.
    const inlined = (field: Field): Expr | undefined =>
      field.kind === 'computed' && isUnder(plan, field.owner) && ++steps < mostSteps
        ? replaced(field.expr, inlined)
        : undefined;
    const question = through(next, inlined);
    const go = (to: Plan, asked = question, reader = node) => {
      if (fieldsIn(asked.subject).length > 0) waiting.push({ ...asked, node: reader, plan: to });
    };
    const meeting = (condition: Expr | undefined, at: number): Question => ({
      ...question,
      conditions: [
        ...question.conditions,
        ...(condition ? conjuncts(condition) : []).filter(
          (part) => !holds(part, site) && !isOptional(node)(startOf(part, at), at),
        ),
      ],
    });
    const to = (field?: Field) => (field ? referenceTo(field, 0) : unknown);
    switch (plan.kind) {
      case 'scan': {
        const own = through(question, (field) =>
          to(field.kind === 'scanned' && field.owner === plan ? field.input : undefined),
        );
        if (!plan.source || fieldsIn(own.subject).length === 0) break;
        if ('cte' in plan.source) go(plan.source.cte, own);
        else if (isTable(plan.source.node)) trails.push({ ...own, node: plan.source.node });
        else {
          const analysis = lineage.analysis(plan.source.node);
          const defined = through(own, (field) => to(field.kind === 'stored' ? field.definition : undefined));
          if (analysis?.kind === 'analysed') go(analysis.plan, defined, plan.source.node);
        }
        break;
      }
      case 'filter':
        go(plan.input, meeting(plan.condition, plan.at));
        break;
      case 'join':
        for (const side of ['left', 'right'] as const) {
          const isKept = plan.how === 'full' || plan.how === side || (plan.how === 'anti' && side === 'left');
          go(plan[side], isKept ? question : meeting(plan.on, plan.at));
        }
        break;
      case 'setOp':
        plan.arms.forEach((arm, index) => {
          const isOwn = (field: Field) => field.kind === 'united' && field.owner === plan;
          go(
            arm.plan,
            through(question, (field) =>
              to(field.kind === 'united' && isOwn(field) ? field.arms[index] : undefined),
            ),
          );
        });
        break;
      default:
        if (plan.input) go(plan.input);
    }
    if (steps > mostSteps) return [];
  }
  return trails;
}
