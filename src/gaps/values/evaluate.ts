// An expression's value in some rows.
import type { Grammar } from '../../dialects/grammars.js';
import type { Field } from '../../lineage/field.js';
import { behaviourOf, isAggregate } from '../../lineage/functions.js';
import { pathRead } from '../../lineage/paths.js';
import { type Call, columnsIn, type Expr, type Subquery } from '../../parse/syntax.js';
import type { Claim, Site, SiteKind } from '../gap.js';
import { caseValue, coalesceValue } from './choices.js';
import {
  anything,
  exactly,
  isOnly,
  type Known,
  mayBeTrue,
  negated,
  orNull,
  truthsOf,
  withoutNull,
} from './known.js';
import { callValue, castValue, literalValue } from './published.js';
import {
  allSources,
  claimsOn,
  derived,
  isNull,
  plain,
  restsOnGap,
  showsNull,
  sourcesOf,
  type Total,
  unknownValue,
  type Value,
  valueAt,
} from './value.js';

/** What has a value in each row: a field, or the result of an aggregate, a window function or a subquery. */
export type Slot = Field | Call | Subquery;

/** What stays the same throughout one model. */
export interface Setting {
  readonly grammar: Grammar;
  readonly today: number;
  /** `owner` is the expression or operator that the site belongs to. */
  readonly site: (owner: object, kind: SiteKind, at: number, words: string) => Site;
  readonly saysNotRecorded: (text: string) => boolean;
  /** Whether it is one of the words that a `__label` has for no value. */
  readonly isLabel: (text: string) => boolean;
  /** Whether Jinja may leave out what stands at an offset, but not the SELECT that begins at `select`. */
  readonly isOptional: (at: number, select: number) => boolean;
}

export interface Row {
  readonly setting: Setting;
  readonly read: (slot: Slot) => Value;
}

export const isSlot = (expr: Expr): boolean =>
  expr.kind === 'subquery' || (expr.kind === 'call' && (expr.over !== undefined || isAggregate(expr)));

/** Where an expression begins, as far as the tree tells. */
export function startOf(expr: Expr, otherwise = 0): number {
  if ('at' in expr && expr.at !== undefined) return expr.at;
  const first = expr.kind === 'call' ? expr.args.find((arg) => startOf(arg, -1) >= 0) : undefined;
  return first ? startOf(first) : (columnsIn(expr)[0]?.at ?? otherwise);
}

export function evaluate(expr: Expr, row: Row): Value {
  switch (expr.kind) {
    case 'literal':
      return plain(literalValue(expr));
    case 'unknown':
      return unknownValue;
    case 'column':
      return expr.field ? row.read(expr.field) : unknownValue;
    case 'subquery':
      return row.read(expr);
    case 'cast': {
      const value = evaluate(expr.args[0], row);
      return value === unknownValue ? value : { ...value, published: castValue(expr, value.published) };
    }
    case 'coalesce':
      return coalesceValue(expr, (arg) => evaluate(arg, row), row.setting);
    case 'case':
      return caseValue(expr, (arg) => evaluate(arg, row), row.setting);
    case 'call':
      return isSlot(expr) ? row.read(expr) : calledValue(expr, row);
  }
}

const nameOf = ({ name, at }: Call): string => (at === undefined ? name.toUpperCase() : `${name}()`);

function calledValue(call: Call, row: Row): Value {
  const { setting } = row;
  const args = call.args.map((arg) => evaluate(arg, row));
  const [first = unknownValue] = args;
  if (call.name === 'exists') return first;
  const path = first.keys && pathRead(call);
  const inside = path && valueAt(first, path.keys);
  if (inside) return inside;
  // The column that a FULL JOIN's USING makes of two.
  if (call.name === 'either')
    return args.find((arg) => !showsNull(arg) && arg !== unknownValue) ?? args.find(restsOnGap) ?? first;
  const receiver = call.receiver?.field ? row.read(call.receiver.field) : unknownValue;
  const behaviour = restsOnGap(receiver) ? undefined : behaviourOf(call, setting.grammar);
  const published = callValue(
    call,
    behaviour,
    args.map((arg) => arg.published),
    setting.today,
  );
  const site = (kind: SiteKind, words = nameOf(call)) => setting.site(call, kind, startOf(call), words);
  if (behaviour === 'hashes') return args.length === 1 && isNull(first) ? first : unknownValue;
  if (!args.some(restsOnGap) && !restsOnGap(receiver))
    return withTotal(call, args, derived(published, args), site);
  if (isDecided(call, behaviour === 'strict', args)) return plain(published);
  if (!behaviour) {
    const sources = allSources(...[receiver, ...args].map(sourcesOf));
    return derived(
      anything,
      args,
      claimsOn(sources, site('unknown', `what ${nameOf(call)} does with a null is not known`), 'unknown'),
    );
  }
  if (args.some((arg) => arg.inWords) && !isOnly(published, null))
    return ofWords(call, args, published, row.setting, site);

  const nulls = allSources(...args.filter(showsNull).map(({ shows }) => shows));
  if (behaviour === 'tests')
    return derived(
      published,
      args,
      claimsOn(nulls, site('test', call.name === 'is null' ? 'null test' : undefined), 'invented', {
        isPending: true,
      }),
    );
  if (behaviour === 'skips') {
    if (/^(greatest|least)/.test(call.name) && args.every(isNull)) return derived(exactly(null), args);
    return derived({ mayBeNull: false }, args, claimsOn(nulls, site('function'), 'invented'));
  }
  // `nullif(a, b)` gives `a` where `b` is null, though the two may have been equal.
  const [, compared] = behaviour === 'nullif' ? args : [];
  const unmatched =
    compared && showsNull(compared) ? claimsOn(compared.shows, site('function'), 'invented') : [];
  const value = derived(published, args, unmatched);
  return withTotal(
    call,
    args,
    value.folds === 'adds' && !addsUp(call, args) ? { ...value, folds: undefined } : value,
    site,
  );
}

/** Whether results made from the totals of two groups still add up to that of both. */
function addsUp({ name }: Call, args: readonly Value[]): boolean {
  const adding = args.filter(({ folds }) => folds === 'adds');
  if (name === '+' || name === '-') return adding.length === args.length;
  return adding.length === 1 && (name === '*' || (/^(\/|nullif|round)$/.test(name) && adding[0] === args[0]));
}

/** Whether an argument that rests on no gap settles the result. */
function isDecided({ name }: Call, isStrict: boolean, args: readonly Value[]): boolean {
  const settles = (known: Known) => {
    if (name === 'and' || name === 'or') return truthsOf(known).every((truth) => truth === (name === 'or'));
    return isStrict && isOnly(known, null);
  };
  return args.some((arg) => !restsOnGap(arg) && settles(arg.published));
}

const keepsWords =
  /^(lower|upper|lcase|ucase|[lrb]?trim|initcap|replace|\|\||concat(_ws)?|nullif|array|tuple|struct)$/;
const matching = /^(=|<>|in|like|is distinct from)$/;

/** A call on a value that says "not recorded". */
function ofWords(
  call: Call,
  args: readonly Value[],
  published: Known,
  setting: Setting,
  site: (kind: SiteKind) => Site,
): Value {
  const { name } = call;
  const sources = allSources(...args.filter((arg) => arg.inWords).map(({ shows }) => shows));
  const others = args.filter((arg) => !arg.inWords);
  // Had it been recorded, it might have been the value that `nullif` takes out.
  const kept = name === 'nullif' ? orNull(published) : published;
  if (keepsWords.test(name)) return { ...derived(kept, others), shows: sources, inWords: true };
  const isNegative = name === '<>' || name === 'is distinct from';
  // To ask for those very words, or for a label that no recorded value is, is to tell the eras apart on purpose.
  const isLabel = ({ published: { values } }: Value) =>
    values?.every((value) => typeof value === 'string' && setting.isLabel(value));
  const isMeant =
    name !== 'like' || others.every(({ published: { values } }) => /not|rec/i.test(String(values)));
  const matches = isMeant && !mayBeTrue(isNegative ? published : negated(published));
  const isNeverNull = name === 'is null' && !args[0]?.published.values?.includes(null);
  if (isNeverNull || (matching.test(name) && (matches || others.every(isLabel))))
    return derived(published, others);
  // They equal no value of another column.
  const answer =
    matching.test(name) && others.some((other) => !other.published.values)
      ? exactly(isNegative)
      : withoutNull(published);
  return derived(answer, others, claimsOn(sources, site('test'), 'invented', { isPending: true }));
}

const divides = /^(\/|div0?|div0null|f?div(ide)?|(safe|try|ieee)_divide|(duck|my) integer divide)$/;

/** Finds a fraction that sets the recorded rows of a group against all of them. */
function withTotal(
  { name }: Call,
  args: readonly Value[],
  value: Value,
  site: (kind: SiteKind, words: string) => Site,
): Value {
  if (!value.total) return value;
  if (name === 'nullif') return { ...value, total: { ...value.total, startsAtZero: false } };
  if (!divides.test(name) && !/^(\*|multiply|safe_multiply)$/.test(name)) {
    const short = args.find(({ total }) => total?.leavesOut.length)?.total;
    if (short) return { ...value, total: short };
    // A total of all rows is one no more when some other column is added to it.
    const isMuddled =
      (name === '+' || name === '-') && args.some(({ total, published }) => !total && !published.values);
    return isMuddled
      ? derived(
          value.published,
          args.map((arg) => ({ ...arg, total: undefined })),
        )
      : value;
  }
  const [left, right] = args.map(({ total }, index): Total | undefined =>
    total && index > 0 && divides.test(name) ? { ...total, isDivisor: !total.isDivisor } : total,
  );
  if (!left || !right) return { ...value, total: left ?? right };
  if (Boolean(left.isDivisor) === Boolean(right.isDivisor)) return value;
  const lacking = (total: Total, other: Total) =>
    total.startsAtZero && !total.isDivisor
      ? []
      : total.leavesOut.filter(({ gap }) => !other.leavesOut.some((source) => source.gap === gap));
  const diluted = claimsOn(
    [...lacking(left, right), ...lacking(right, left)],
    site('ratio', 'ratio'),
    'invented',
  );
  // A count that starts at 0 takes the blame for its own ratio, so that it has one finding.
  const isDiluting = ({ effect, site: { kind }, source }: Claim) =>
    effect === 'partial' &&
    kind === 'count' &&
    [left, right].filter(({ leavesOut }) => leavesOut.some(({ gap }) => gap === source.gap)).length === 1 &&
    [left, right].some(({ startsAtZero, isDivisor }) => startsAtZero && !isDivisor);
  const counts = value.claims.filter(isDiluting).map((claim): Claim => ({ ...claim, effect: 'invented' }));
  return { ...derived(value.published, [value], [...diluted, ...counts]), total: undefined };
}
