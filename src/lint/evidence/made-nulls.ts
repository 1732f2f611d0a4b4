// The nulls that a project's own SQL makes, and what each column holds in the rows where one is made.
import { memo } from '../../base/collections.js';
import type { ManifestNode } from '../../dbt/manifest.js';
import { ColumnFlow, type Columns } from '../../lineage/column-flow.js';
import { fieldsIn } from '../../lineage/field.js';
import { behaviourOf, isAggregate } from '../../lineage/functions.js';
import type { Lineage } from '../../lineage/lineage.js';
import { evaluate, type Value } from '../../lineage/value-test.js';
import { type Call, type Case, children, conditions, type Expr, isNull } from '../../parse/syntax.js';
import { unwrapped } from '../../parse/wrappers.js';
import type { Declarations } from './declarations.js';
import { isExhaustive } from './ranges.js';

/** `source`: the table itself, where its rows are at hand to count. */
export type Maker = 'source' | 'join' | 'cast' | 'nullif' | 'case' | 'lag';

/** One way for a null to arise. Columns that share it are null together, so a test of one speaks for all. */
interface Cause {
  readonly maker: Maker;
}

export interface Outcome {
  readonly cause: Cause;
  /** What the column holds in those rows. */
  readonly value: Exclude<Value, undefined>;
  /** The model that makes the null, where that is upstream. */
  readonly node?: ManifestNode;
}

export interface MadeNulls {
  readonly outcomes: readonly Outcome[];
  /** Whether it is a count or a sum, of which a null means that there was nothing to add up. */
  readonly isTally?: boolean;
  /** Whether it counts the rows of a group, and so is never 0. */
  readonly isPositive?: boolean;
}

type Read = Columns<MadeNulls>;

const none: MadeNulls = { outcomes: [] };

/** A CASE repeats its subject in every branch, so expressions of one kind over one field share a cause. */
const causes = new WeakMap<object, (maker: Maker) => Cause>();

function causeAt(place: object, maker: Maker): Cause {
  const byMaker = causes.get(place) ?? memo((kind: Maker) => ({ maker: kind }));
  causes.set(place, byMaker);
  return byMaker(maker);
}

export const madeNullFlow = (lineage: Lineage, declarations: Declarations): ColumnFlow<MadeNulls> =>
  new ColumnFlow<MadeNulls>(lineage, {
    stored(field, defined) {
      const { notNull: isTested, contracted } = declarations.of(field);
      const known: MadeNulls = contracted?.isCounted
        ? { outcomes: [{ cause: causeAt(field, 'source'), value: null }] }
        : (defined() ?? none);
      const outcomes = known.outcomes.filter(({ value }) => !isTested || value !== null);
      return { ...known, outcomes: outcomes.map((outcome) => ({ node: field.node, ...outcome })) };
    },
    computed: ({ expr }, read) => ({
      outcomes: outcomesOf(expr, read),
      isTally: isTally(expr, read),
      isPositive: isPositive(expr, read),
    }),
    united: (_, arms) => ({
      outcomes: distinct(arms.flatMap(({ outcomes }) => outcomes)),
      isTally: arms.some((arm) => arm.isTally),
    }),
    part: () => none,
    unresolved: () => none,
    filtered: (known, _, condition, read) => ({
      ...known,
      outcomes: known.outcomes.filter(({ cause }) => !fails(condition, cause, read)),
    }),
    optional: (known, side) => ({
      ...known,
      outcomes: [{ cause: causeAt(side, 'join'), value: null }, ...known.outcomes],
    }),
  });

/** The nulls that reach an expression's rows, or that it makes, for which it has a known value. */
export function outcomesOf(expr: Expr, read: Read): readonly Outcome[] {
  if (expr.kind === 'column') return expr.field ? read(expr.field).outcomes : [];
  return distinct(candidates(expr, read)).flatMap((outcome) => {
    const value = valueUnder(expr, outcome.cause, read);
    return value === undefined ? [] : [{ ...outcome, value }];
  });
}

/** Whether no row with this null meets the condition. */
export function fails(condition: Expr, cause: Cause, read: Read): boolean {
  if (condition.kind === 'call' && condition.name === 'and')
    return condition.args.some((part) => fails(part, cause, read));
  if (condition.kind === 'call' && condition.name === 'or')
    return condition.args.every((part) => fails(part, cause, read));
  const value = valueUnder(condition, cause, read);
  return value === null || value === false;
}

/** An expression's value in the rows where this null is made. */
export function valueUnder(expr: Expr, cause: Cause, read: Read): Value {
  if (expr.kind === 'column')
    return expr.field && read(expr.field).outcomes.find((outcome) => outcome.cause === cause)?.value;
  if (makerOf(expr) === cause.maker && causeOf(expr, read) === cause) return null;
  if (expr.kind === 'case') return chosen(expr, cause, read);
  if (!('args' in expr)) return evaluate(expr, () => undefined);
  const values = expr.args.map((arg) => valueUnder(arg, cause, read));
  const [first] = values;
  if (expr.kind === 'cast') return first;
  if (expr.kind === 'call') {
    if (expr.over) return undefined;
    if (isAggregate(expr)) return first === null ? ofNoValues(expr, cause) : undefined;
    if (first !== undefined && /^is (true|false)$/.test(expr.name)) return expr.name === `is ${first}`;
  }
  return evaluate({ ...expr, args: values.map(asLiteral) }, () => undefined);
}

/** A group may well have no match, or no row of some kind. That every value in it fails a cast is far-fetched. */
function ofNoValues(call: Call, { maker }: Cause): Value {
  if (maker !== 'join' && maker !== 'case') return undefined;
  return behaviourOf(call) !== 'counts' ? null : call.name.includes('count') ? '0' : undefined;
}

function chosen(expr: Case, cause: Cause, read: Read): Value {
  const possible = new Set<Value>();
  const result = (then?: Expr) => (then ? valueUnder(then, cause, read) : null);
  const isSettled = conditions(expr).some((test, index) => {
    if (fails(test, cause, read)) return false;
    possible.add(result(expr.branches[index]?.then));
    return possible.size > 1 || valueUnder(test, cause, read) === true;
  });
  if (!isSettled) possible.add(result(expr.otherwise));
  return possible.size === 1 ? [...possible][0] : undefined;
}

const asLiteral = (value: Value): Expr =>
  value === undefined
    ? { kind: 'unknown' }
    : {
        kind: 'literal',
        type: value === null ? 'null' : typeof value === 'boolean' ? 'boolean' : 'string',
        value: String(value),
      };

function makerOf(expr: Expr): Maker | undefined {
  if (expr.kind === 'cast') return expr.lenient ? 'cast' : undefined;
  if (expr.kind === 'case') return !expr.otherwise || isNull(expr.otherwise) ? 'case' : undefined;
  if (expr.kind !== 'call') return undefined;
  if (expr.name === 'nullif' || expr.name === 'nullifzero') return 'nullif';
  return (expr.name === 'lag' || expr.name === 'lead') && expr.args.length < 3 ? 'lag' : undefined;
}

function causeOf(expr: Expr, read: Read): Cause | undefined {
  const maker = makerOf(expr);
  const [field] = maker ? fieldsIn(expr) : [];
  if (!maker || !field) return undefined;
  if (expr.kind === 'case') return isExhaustive(expr) ? undefined : causeAt(expr, maker);
  // `nullif(count(id), 0)` guards a division against what cannot happen.
  const isIdle = maker === 'nullif' && 'args' in expr && isPositive(expr.args[0], read);
  return isIdle ? undefined : causeAt(field, maker);
}

function candidates(expr: Expr, read: Read): readonly Outcome[] {
  if (expr.kind === 'column') return outcomesOf(expr, read);
  const cause = causeOf(expr, read);
  const inner = children(expr).flatMap((child) => candidates(child, read));
  return cause ? [...inner, { cause, value: null }] : inner;
}

function distinct(outcomes: readonly Outcome[]): Outcome[] {
  const seen = new Set<Cause>();
  return outcomes.filter(({ cause }) => !seen.has(cause) && seen.add(cause));
}

export function isTally(expr: Expr, read: Read): boolean {
  if (expr.kind === 'column') return expr.field !== undefined && read(expr.field).isTally === true;
  if (expr.kind === 'case') return expr.branches.some(({ then }) => isTally(then, read));
  if (expr.kind === 'call' && ['counts', 'adds'].includes(behaviourOf(expr) ?? '')) return true;
  const [first, second] = 'args' in expr ? expr.args : [];
  const isRatio = expr.kind === 'call' && /\/|div/.test(expr.name) && second?.kind !== 'literal';
  return first !== undefined && !isRatio && isTally(first, read);
}

function isPositive(wrapped: Expr | undefined, read: Read): boolean {
  const expr = wrapped && unwrapped(wrapped);
  if (expr?.kind === 'column') return expr.field !== undefined && read(expr.field).isPositive === true;
  if (expr?.kind !== 'call' || expr.filter) return false;
  const [first] = expr.args;
  if (expr.name === 'sum') return isPositive(first, read);
  return expr.name === 'count' && !(first && outcomesOf(first, read).some(({ value }) => value === null));
}
