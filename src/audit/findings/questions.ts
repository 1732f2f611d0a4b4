// Which rows of a model stand behind a finding, as questions to push down to its tables.
import type { Site } from '../../gaps/gap.js';
import type { Place } from '../../lineage/bind/bound.js';
import { fieldsIn, referenceTo } from '../../lineage/field.js';
import type { Lineage } from '../../lineage/lineage.js';
import { wholePath } from '../../lineage/paths.js';
import { assuming, canMeet } from '../../lineage/value-test.js';
import { conditionsAround, type Read } from '../../lint/evidence/evidence.js';
import { flatArgs, placeOf } from '../../lint/evidence/sites.js';
import { call, children, columnsIn, conditions, conjuncts, type Expr } from '../../parse/syntax.js';
import type { Question, Start } from './trail.js';

export const isNullTest = (expr: Expr): Expr => call('is null', expr);

/** A COALESCE of columns alone, which has no value only where none of them has. */
export const isBridge = (expr: Expr): boolean =>
  expr.kind === 'coalesce' && expr.args.every((arg) => columnsIn(arg).length > 0);

/** The columns that an expression reads, each with any keys that it takes from it. A bridge counts as one. */
const operandsIn = (expr: Expr): Expr[] =>
  wholePath(expr).of.kind === 'column' || isBridge(expr) ? [expr] : children(expr).flatMap(operandsIn);

const asksForNull = (expr: Expr): boolean =>
  (expr.kind === 'call' && expr.name === 'is null') || children(expr).some(asksForNull);

/** The arguments of a COALESCE that a row passes on its way to the default. */
function passedArgs(expr: Expr): Expr[] {
  const args = expr.kind === 'coalesce' ? flatArgs(expr) : [];
  const last = args.findIndex((arg) => columnsIn(arg).length === 0 && arg.kind !== 'subquery');
  return last < 0 ? args : args.slice(0, last);
}

/** The rows that take the default of a COALESCE or the ELSE of a CASE for want of a value. Anywhere else, those with none. */
function wanting({ expr }: Place, operands: readonly Expr[], strays: readonly string[]): Question[] {
  const passed = passedArgs(expr);
  if (passed.length > 0)
    return passed.map((subject) => ({
      subject,
      test: isNullTest({ kind: 'coalesce', at: 0, args: passed }),
      conditions: [],
    }));
  const listed = strays.map((value): Expr => ({ kind: 'literal', type: 'string', value }));
  return operands.map((subject) => {
    const field = subject.kind === 'column' ? subject.field : undefined;
    // To leave out the tests that a null is known to fail may spare a scan.
    const isFailed = (test: Expr) =>
      field && fieldsIn(test).every((other) => other === field) && !canMeet([test], assuming(field, null));
    const open = (expr.kind === 'case' ? conditions(expr) : []).filter((test) => !isFailed(test));
    return {
      subject,
      test: call('or', isNullTest(subject), ...(listed.length > 0 ? [call('in', subject, ...listed)] : [])),
      conditions: open.map((test) => call('not', call('is true', test))),
    };
  });
}

const startingAt = (node: Read['node'], place: Place, questions: readonly Question[]): Start[] =>
  questions.map((question) => ({
    ...question,
    conditions: [...conditionsAround(place).flatMap(conjuncts), ...question.conditions],
    ...{ node, plan: place.project.input, site: place.expr },
  }));

export const questionsOfRead = ({ node, place, field }: Read, strays: readonly string[]): Start[] =>
  startingAt(node, place, wanting(place, [referenceTo(field, 0)], strays));

/** The rows that hold a COALESCE's default as a value of their own. */
export function questionsOfHolders({ node, place, field }: Read): Start[] {
  const { expr } = place;
  const fallback = expr.kind === 'coalesce' ? flatArgs(expr)[passedArgs(expr).length] : undefined;
  const subject = referenceTo(field, 0);
  return fallback
    ? [{ node, plan: place.project.input, subject, test: call('=', subject, fallback), conditions: [] }]
    : [];
}

/** `taking` is empty unless the site has a default. `reaching` asks only which rows get there. */
export function questionsOfSite(
  lineage: Lineage,
  site: Site,
  strays: readonly string[],
): { taking: Start[]; reaching: Start[] } {
  const { node, kind, at } = site;
  const analysis = lineage.analysis(node);
  const { places = [], selects = [], operators = [] } = analysis?.kind === 'analysed' ? analysis : {};
  const grouping = operators.find((plan) => kind === 'group' && plan.kind === 'aggregate' && plan.at === at);
  if (grouping?.kind === 'aggregate') {
    const keys = [...grouping.keys, ...(grouping.keyedBy?.fields() ?? []).map((key) => referenceTo(key, 0))];
    const plan = grouping.input;
    return {
      taking: [],
      reaching: keys.map((key) => ({ node, plan, subject: key, test: key, conditions: [] })),
    };
  }
  const place = placeOf(site, places) ?? places.find(({ expr }) => expr.kind === 'column' && expr.at === at);
  if (!place) {
    // A constant that pads an arm of a union reads no column.
    const arm = selects.find(({ output }) =>
      output.fields().some((field) => field.kind === 'computed' && field.at === at),
    );
    const subject = call('tuple');
    const leads = arm?.output.fields().map((field) => referenceTo(field, 0));
    return {
      taking: [],
      reaching: arm ? [{ node, plan: arm.plan, subject, test: subject, conditions: [], leads }] : [],
    };
  }
  const { expr } = place;
  const operands = (expr.kind === 'case' ? conditions(expr) : [expr]).flatMap(operandsIn);
  const distinct = operands.filter(
    (one, index) =>
      one.kind !== 'column' ||
      operands.findIndex((other) => other.kind === 'column' && other.field === one.field) === index,
  );
  // A CASE that asks for the null means its answer for the ordinary ones.
  const isTaken =
    kind === 'default' || (kind === 'else' && !(expr.kind === 'case' && conditions(expr).some(asksForNull)));
  return {
    taking: isTaken ? startingAt(node, place, wanting(place, distinct, strays)) : [],
    reaching: startingAt(
      node,
      place,
      distinct.map((subject) => ({ subject, test: subject, conditions: [] })),
    ),
  };
}
