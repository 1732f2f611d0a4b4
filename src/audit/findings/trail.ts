// Pushes a question about a model's rows down through the plans, until it is one about the rows of a table.
import { memo } from '../../base/collections.js';
import type { ManifestNode } from '../../dbt/manifest.js';
import { optionalParts } from '../../gaps/hidden.js';
import { startOf } from '../../gaps/values/evaluate.js';
import { type Field, fieldsIn, referenceTo } from '../../lineage/field.js';
import type { Lineage } from '../../lineage/lineage.js';
import { pathLabel, wholePath } from '../../lineage/paths.js';
import { isUnder, type Plan } from '../../lineage/plan.js';
import { call, children, conjuncts, type Expr } from '../../parse/syntax.js';

export interface Question {
  /** The value that it is about. Its columns lead the way. */
  readonly subject: Expr;
  /** What is asked of a row. */
  readonly test: Expr;
  /** What a row must meet to get there. */
  readonly conditions: readonly Expr[];
  /** More columns to lead the way, where the subject may be a constant. */
  readonly leads?: readonly Expr[];
}

/** Its columns are the node's own, and whatever came from elsewhere is unknown. */
export interface Trail extends Question {
  readonly node: ManifestNode;
}

export interface Start extends Trail {
  /** The operator whose rows it is about. */
  readonly plan: Plan;
  /** A filter that holds this is what the finding is about, and no condition of it. */
  readonly site?: Expr;
}

/** The columns that an expression of a trail reads, and the keys inside them, as `pathLabel` writes them. */
export function labelsIn(expr: Expr): string[] {
  const { of, keys } = wholePath(expr);
  if (of.kind !== 'column') return children(of).flatMap(labelsIn);
  return of.field ? [of.field.name, ...(keys.length > 0 ? [pathLabel(of.field.name, keys)] : [])] : [];
}

const unknown: Expr = { kind: 'unknown' };
const nothing: Expr = { kind: 'literal', type: 'null', value: 'null' };

function replaced(expr: Expr, by: (field: Field) => Expr | undefined): Expr {
  const inside = (child: Expr) => replaced(child, by);
  switch (expr.kind) {
    case 'column': {
      const { field } = expr;
      const [struct] = field?.kind === 'part' && !field.owner && !field.row ? field.inputs : [];
      if (!field || !struct) return field ? (by(field) ?? expr) : unknown;
      return call('access', inside(referenceTo(struct, 0)), {
        kind: 'literal',
        type: 'string',
        value: field.name,
      });
    }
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

const holds = (outer: Expr, inner?: Expr): boolean =>
  outer === inner || children(outer).some((child) => holds(child, inner));

const leadsOn = ({ subject, leads = [] }: Question): boolean =>
  [subject, ...leads].some((expr) => fieldsIn(expr).length > 0);

/** One for each way from a table, or none where they are too many. `followsArms` takes those of a union that pad the subject too. */
export function trailsOf(
  lineage: Lineage,
  isTable: (node: ManifestNode) => boolean,
  start: Start,
  followsArms: boolean,
): Trail[] {
  const isOptional = memo((node: ManifestNode) => optionalParts(lineage, node));
  const trails: Trail[] = [];
  let steps = 0;
  const through = (
    { subject, test, conditions, leads }: Question,
    by: (field: Field) => Expr | undefined,
  ): Question => {
    const counting = (field: Field) => (++steps > mostSteps ? unknown : by(field));
    return {
      subject: replaced(subject, counting),
      test: replaced(test, counting),
      conditions: conditions.map((condition) => replaced(condition, counting)),
      leads: leads?.map((lead) => replaced(lead, counting)),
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
      if (leadsOn(asked)) waiting.push({ ...asked, node: reader, plan: to });
    };
    const meeting = (condition: Expr | undefined, at: number): Question => ({
      ...question,
      conditions: [
        ...question.conditions,
        ...(condition ? conjuncts(condition) : []).filter(
          (part) => !holds(part, start.site) && !isOptional(node)(startOf(part, at), at),
        ),
      ],
    });
    const to = (field?: Field, otherwise = unknown) => (field ? referenceTo(field, 0) : otherwise);
    switch (plan.kind) {
      case 'scan': {
        const own = through(question, (field) =>
          to(field.kind === 'scanned' && field.owner === plan ? field.input : undefined),
        );
        if (!plan.source || !leadsOn(own)) break;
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
        plan.arms.slice(0, plan.operator === 'union' ? undefined : 1).forEach((arm, index) => {
          const own = through(question, (field) =>
            field.kind === 'united' && field.owner === plan ? to(field.arms[index], nothing) : unknown,
          );
          go(arm.plan, followsArms ? { ...own, leads: arm.output.fields().map((field) => to(field)) } : own);
        });
        break;
      default:
        if (plan.input) go(plan.input);
    }
    if (steps > mostSteps) return [];
  }
  return trails;
}
