// CASE and COALESCE: where a null most often becomes a claim.
import { literalText } from '../../parse/literal-text.js';
import { type Case, type Coalesce, columnsIn, conditions, type Expr } from '../../parse/syntax.js';
import type { Claim, Source } from '../gap.js';
import type { Setting } from './evaluate.js';
import { isTrue, mayBeNull, mayBeTrue, withoutNull } from './known.js';
import {
  allClaims,
  allSources,
  claimsOn,
  derived,
  isNull,
  nullValue,
  oneOf,
  restsOnGap,
  showsNull,
  sourcesOf,
  sourcesOfClaims,
  type Value,
} from './value.js';

type Evaluate = (expr: Expr) => Value;

const wordsOf = (expr?: Expr): string => (expr?.kind === 'literal' ? literalText(expr) : 'another value');

const saysSo = ({ published: { values } }: Value, setting: Setting): boolean =>
  values?.every((value) => typeof value === 'string' && setting.saysNotRecorded(value)) ?? false;

/** A result that is taken because of a gap. It is honest only if it is null or says so. */
function takenFor(
  value: Value,
  sources: readonly Source[],
  claims: () => readonly Claim[],
  setting: Setting,
): Value {
  if (sources.length === 0) return value;
  if (isNull(value) || value.inWords || saysSo(value, setting)) {
    return { ...value, shows: allSources(value.shows, sources), inWords: !isNull(value) };
  }
  return derived(value.published, [value], claims());
}

export function coalesceValue(expr: Coalesce, evaluate: Evaluate, setting: Setting): Value {
  const results: Value[] = [];
  let passed: readonly Source[] = [];
  // Where an earlier argument is a claim that may be null, the later ones rest on it too.
  let inherited: readonly Claim[] = [];
  const cells: Value['cell'][] = [];
  for (const [index, arg] of expr.args.entries()) {
    const found = evaluate(arg);
    // Once the cell has been read under one name, its other name is only empty.
    const isSpare =
      isNull(found) && found.shows.length > 0 && found.shows.every(({ gap }) => cells.includes(gap.column));
    const value = isSpare ? nullValue : found;
    if (value.cell) cells.push(value.cell);
    const isLast = index === expr.args.length - 1 || !mayBeNull(value.published);
    // The same cell under its older name is the value that was recorded.
    passed = passed.filter(({ gap }) => gap.column !== value.cell);
    if (isLast || !isNull(value)) {
      const own = isLast
        ? value
        : { ...value, published: withoutNull(value.published), shows: value.inWords ? value.shows : [] };
      const kind = columnsIn(arg).length > 0 || arg.kind === 'subquery' ? 'fallback' : 'default';
      const claims = () => claimsOn(passed, setting.site(expr, kind, expr.at, wordsOf(arg)), 'invented');
      const taken = takenFor(own, passed, claims, setting);
      results.push(inherited.length > 0 ? derived(taken.published, [taken], inherited) : taken);
    }
    if (isLast) break;
    if (showsNull(value)) passed = allSources(passed, value.shows);
    inherited = allClaims(inherited, value.claims);
  }
  return oneOf(results);
}

export function caseValue(expr: Case, evaluate: Evaluate, setting: Setting): Value {
  const tests = conditions(expr);
  const arms = [
    ...expr.branches.map(({ then }, index) => ({ test: tests[index], then })),
    { test: undefined, then: expr.otherwise },
  ];
  const results: Value[] = [];
  /** The conditions so far that might have turned out otherwise, and the results that might then have been taken. */
  const doubted: Value[] = [];
  const rivals = new Set<string | undefined>();
  const constant = (then?: Expr) => (then?.kind === 'literal' ? `${then.type} ${then.value}` : undefined);
  let isOver = false;
  let isByEra = false;
  let meaning: Value['meaning'];
  const taken: { value: Value; then?: Expr; isElse: boolean; after: readonly Value[] }[] = [];
  for (const { test, then } of arms) {
    const condition = test && evaluate(test);
    meaning ??= condition?.meaning;
    const isFree = !condition || !restsOnGap(condition);
    isByEra ||=
      isFree && condition !== undefined && (!mayBeTrue(condition.published) || isTrue(condition.published));
    if (isFree && condition && !mayBeTrue(condition.published)) continue;
    if (!isFree || doubted.length > 0) rivals.add(constant(then));
    if (!isOver && (!condition || mayBeTrue(condition.published))) {
      // A condition that is true with an honest null is true whatever was recorded.
      const own = condition?.claims.length ? [{ ...condition, shows: [] }] : [];
      taken.push({
        value: then ? evaluate(then) : nullValue,
        then,
        isElse: !test,
        after: [...doubted, ...own],
      });
      isOver = !condition || isTrue(condition.published);
    }
    if (condition && !isFree) doubted.push(condition);
    if (isFree && (!condition || isTrue(condition.published))) break;
  }
  const isAllOne = rivals.size === 1 && !rivals.has(undefined);
  for (const { value, then, isElse, after } of taken) {
    const standing = after.flatMap(({ claims }) => claims.filter((claim) => !claim.isPending));
    const blamed = allSources(
      ...after.map(({ shows, claims }) =>
        allSources(shows, sourcesOfClaims(claims.filter((claim) => claim.isPending))),
      ),
    );
    const claims = () => [
      ...standing,
      ...claimsOn(blamed, setting.site(expr, isElse ? 'else' : 'branch', expr.at, wordsOf(then)), 'invented'),
    ];
    // To work a value over in some eras alone is to bring it to the meaning of the others.
    const isConverted = isByEra && value.meaning && taken.length === 1 && then?.kind !== 'column';
    const own = isConverted
      ? { ...value, meaning: undefined }
      : after.length > 0 && value.folds
        ? { ...value, folds: undefined }
        : value;
    results.push(isAllOne ? own : takenFor(own, allSources(...after.map(sourcesOf)), claims, setting));
  }
  const value = oneOf(results);
  return meaning && !isNull(value) ? { ...value, meaning } : value;
}
