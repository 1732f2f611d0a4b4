// Each CASE and each COALESCE with a literal default, with what is known of the column that it reads.
import type { Cell } from '../../contract/grid/grid.js';
import type { ManifestNode } from '../../dbt/manifest.js';
import type { Site as GapSite } from '../../gaps/gap.js';
import type { Place } from '../../lineage/bind/bound.js';
import { type Field, fieldOf, fieldsIn } from '../../lineage/field.js';
import { isAggregate } from '../../lineage/functions.js';
import { assuming, evaluate, type ValueTest, valueTest } from '../../lineage/value-test.js';
import {
  type Call,
  type Case,
  type Coalesce,
  conditions,
  type Expr,
  isNull,
  type Literal,
} from '../../parse/syntax.js';
import { isWrapper } from '../../parse/wrappers.js';
import type { Claimed } from './claims.js';
import type { Category } from './declarations.js';
import type { Evidence, Read } from './evidence.js';
import { type Facts, respelled } from './facts.js';

interface Site<Kind extends Expr> extends Read {
  readonly place: Place<Kind>;
  /** In the rows that reach this expression. */
  readonly facts: Facts;
  /** Set where it reads a contract's column, and rows of an era that did not record it take the default. */
  readonly unrecorded?: Claimed;
}

/** What sites are found in. */
export interface Searched {
  readonly node: ManifestNode;
  /** Set for a contract's `sql`. */
  readonly cell?: Cell;
  readonly places: readonly Place[];
  readonly claimed: readonly Claimed[];
  readonly evidence: Evidence;
}

/** A CASE whose conditions all read one column, and no other. */
export interface CaseSite extends Site<Case> {
  /** Set where they only compare it with literals, or test it for null. */
  readonly test?: ValueTest;
  /** Absent for `else null` too. */
  readonly otherwise?: Expr;
}

/** A COALESCE has one for each column before its default. */
export interface CoalesceSite extends Site<Coalesce> {
  readonly fallback: Literal;
}

export function caseSites({ node, places, claimed, evidence }: Searched): CaseSite[] {
  return places.filter(isKind('case')).flatMap((place) => {
    const tests = conditions(place.expr);
    const [field, ...others] = tests.flatMap(fieldsIn);
    if (!field || others.some((other) => other !== field)) return [];
    const facts = evidence.facts({ node, place, field });
    if (facts.isMarker) return [];
    const unrecorded = takesDefault(claimed, place, facts);
    const otherwise = isNull(place.expr.otherwise) ? undefined : place.expr.otherwise;
    return [{ node, place, field, facts, unrecorded, test: valueTest(tests), otherwise }];
  });
}

export function coalesceSites({ node, cell, places, claimed, evidence }: Searched): CoalesceSite[] {
  return places.filter(isKind('coalesce')).flatMap((place) => {
    const args = flatArgs(place.expr);
    const fallback = args.find((arg): arg is Literal => arg.kind === 'literal' && !isNull(arg));
    if (!fallback || isKind('coalesce')(place.parent)) return [];
    return args.slice(0, args.indexOf(fallback)).flatMap((arg): CoalesceSite[] => {
      const value = arg.kind === 'call' && arg.name === 'nullif' ? (arg.args[0] ?? arg) : arg;
      const field = fieldOf(value);
      if (!field) return [];
      let facts = respelled(evidence.facts({ node, place, field }), value, field);
      // What a contract's `sql` yields is the contract's column, whatever it reads.
      if (cell?.values && !outside(place))
        facts = { ...facts, category: { by: 'its contract', values: cell.values } };
      return facts.isMarker
        ? []
        : [{ node, place, field, facts, unrecorded: takesDefault(claimed, place, facts), fallback }];
    });
  });
}

/** `nvl(a, nvl(b, 'x'))` is one COALESCE. */
export const flatArgs = ({ args }: Coalesce): Expr[] =>
  args.flatMap((arg) => (arg.kind === 'coalesce' ? flatArgs(arg) : [arg]));

export const isKind =
  <Kind extends Expr['kind']>(kind: Kind) =>
  (place: Place | undefined): place is Place<Extract<Expr, { kind: Kind }>> =>
    place?.expr.kind === kind;

const takesDefault = (claimed: readonly Claimed[], { expr }: Place, { contracted }: Facts) =>
  claimed.find(
    ({ site, gaps }) =>
      site.expr === expr &&
      (site.kind === 'default' || site.kind === 'else') &&
      gaps.some(({ gap }) => contracted.some(({ column }) => column === gap.column)),
  );

export const isClaimedAt = (claimed: readonly Claimed[], { expr }: Place, kind: GapSite['kind']): boolean =>
  claimed.some(({ site, isPartial }) => site.expr === expr && site.kind === kind && !isPartial);

/** Where a site's expression stands. Only some kinds of expression are noted, but each has a column under it. */
export function placeOf({ expr }: GapSite, places: readonly Place[]): Place | undefined {
  for (const place of expr ? places : [])
    for (let around: Place | undefined = place; around; around = around.parent)
      if (around.expr === expr) return around;
  return undefined;
}

/** The nearest place around this one that is more than a cast, a trim or a change of case. */
export function outside(place: Place): Place | undefined {
  return place.parent && isWrapper(place.parent.expr) ? outside(place.parent) : place.parent;
}

/** The accepted values of the model's column that a site's result becomes, with nothing but wrappers on the way. */
export const acceptedResult = ({ node, place }: Read, evidence: Evidence): Category | undefined =>
  place.item && !outside(place) ? evidence.acceptedOutput(node, place.item) : undefined;

const categoryName =
  /(status|type|category|(^|_)(state|kind|segment|tier|stage|channel|method|class|plan|level|source|medium|reason|role|gender|priority))(_?(id|code|cd))?$/;

export const suggestsCategory = ({ name }: Field): boolean => categoryName.test(name);

const isInside = ({ parent }: Place, test: (expr: Expr) => boolean): boolean =>
  parent !== undefined && (test(parent.expr) || isInside(parent, test));

const keyMakers =
  /^(\|\||concat\w*|md5\w*|sha\d*(_\w+)?|\w*hash\w*|\w*fingerprint|checksum|crc32|array_to_string|array_join|format(_string)?|printf)$/;

/** SQL Server joins strings with `+`. */
const joinsStrings = ({ name, args }: Call): boolean =>
  name === '+' &&
  args.some((arg) => arg.kind === 'literal' && arg.type === 'string' && !/\d/.test(arg.value));

/** In a hash or a concatenation a default only keeps a null from spreading. */
export const isInKey = (place: Place): boolean =>
  isInside(place, (expr) => expr.kind === 'call' && (keyMakers.test(expr.name) || joinsStrings(expr)));

export const isInAggregate = (place: Place): boolean =>
  isInside(place, (expr) => expr.kind === 'call' && isAggregate(expr));

/** A CASE with two branches or more that turns values of a declared column into literals. */
export function isMapping(site: CaseSite): boolean {
  const { place, test, facts } = site;
  return (
    Boolean(test && facts.category && literalResults(site)) &&
    place.expr.branches.length > 1 &&
    !isInAggregate(place)
  );
}

/** The accepted values that reach a CASE and match none of its branches. */
export const unmatchedValues = ({ place, field, facts }: CaseSite): string[] =>
  (facts.category?.arriving ?? []).filter((value) =>
    conditions(place.expr).every((test) => evaluate(test, assuming(field, value)) === false),
  );

/** The results other than null, ELSE last, where all are literals. */
export function literalResults({ place: { expr } }: { readonly place: Place<Case> }): Literal[] | undefined {
  const results = [...expr.branches.map(({ then }) => then), ...(expr.otherwise ? [expr.otherwise] : [])];
  return results.every((result) => result.kind === 'literal')
    ? results.filter(({ type }) => type !== 'null')
    : undefined;
}
