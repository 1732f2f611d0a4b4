// Keeps what a model hands to its readers small, so that the work for a model does not grow with all that lies upstream.
import { groupBy, memo } from '../base/collections.js';
import type { Claim, Eras, Gap } from './gap.js';
import { type Cohort, cohortOf, type Vector } from './rows.js';
import type { StoredStrand } from './stored.js';
import { anything } from './values/known.js';
import { allClaims, derived, oneOf, pinnedClaims, unknownValue, type Value } from './values/value.js';

const mostStrands = 8;

/** A strand lasts while its cohorts can still be told apart to some purpose. What the others claim goes into one. */
export function handedOn(strands: readonly StoredStrand[]): StoredStrand[] {
  const spent = strands.filter(isSpent);
  const kins = groupBy(
    strands.filter((strand) => !spent.includes(strand)).map(condensed),
    ({ grid }) => grid?.name ?? '',
  );
  const live = kins.flatMap((kin) => {
    const distinct = kin.length > 1 ? groupBy(kin, signature).map(([first]) => first) : kin;
    return distinct.length > mostStrands
      ? [...distinct.slice(0, mostStrands - 1), condensed(stacked(distinct.slice(mostStrands - 1)))]
      : distinct;
  });
  return [...live, ...settled(spent)];
}

/** No column says which cohort a row is of, and none holds more than claims that nothing can take back. */
function isSpent({ columns }: StoredStrand): boolean {
  for (const vector of columns.values()) {
    // Beside an invented value, the lesser faults that the same gap may yet cause there add nothing.
    const isInvented = ({ gap }: { gap: Gap }) =>
      vector.some(({ claims }) =>
        claims.some((claim) => claim.source.gap === gap && claim.effect === 'invented'),
      );
    const isFinal = ({ published, shows, claims, total, meaning, cell, keys, isKey }: Value) =>
      !(meaning ?? cell ?? keys ?? isKey ?? published.range ?? published.onlyIn) &&
      (!published.values || claims.length > 0) &&
      shows.length === 0 &&
      (!total ||
        (total.leavesOut.length > 0
          ? total.leavesOut.every(isInvented)
          : vector.some(({ claims }) => claims.length > 0))) &&
      !claims.some((claim) => claim.isOfNullGroup);
    if (!vector.every(isFinal)) return false;
  }
  return true;
}

/** One cohort, whose claims each name their own eras. */
function settled(strands: readonly StoredStrand[]): StoredStrand[] {
  const byColumn = new Map<string, (readonly Claim[])[]>();
  for (const { cohorts, columns } of strands) {
    for (const [name, vector] of columns) {
      const lists = byColumn.get(name) ?? [];
      cohorts.forEach(({ eras, isPublished }, index) => {
        const claims = vector[index]?.claims ?? [];
        if (isPublished && claims.length > 0) lists.push(eras === 0n ? claims : pinnedClaims(claims, eras));
      });
      if (lists.length > 0) byColumn.set(name, lists);
    }
  }
  const columns = new Map(
    [...byColumn].map(([name, lists]) => [name, [derived(anything, [], fewestByGap(lists))]]),
  );
  const cohorts = strands.flatMap((strand) => strand.cohorts);
  const [absent = [], doubted = []] = (['absent', 'doubted'] as const).map((list) =>
    fewestByGap(cohorts.map((cohort) => pinnedClaims(cohort[list], cohort.eras))),
  );
  return absent.length + doubted.length + columns.size > 0
    ? [{ cohorts: [{ ...cohortOf(0n), absent, doubted }], columns }]
    : [];
}

/** Downstream, one claim stands for all that have the same gap and effect. `join` says which of them can. */
function fewestBy(
  lists: readonly (readonly Claim[])[],
  join: (kept: Claim, other: Claim) => Claim | undefined,
): readonly Claim[] {
  const byGap = new Map<Gap, Claim[]>();
  for (const list of lists) {
    for (const claim of list) {
      const kept = byGap.get(claim.source.gap) ?? [];
      const isTaken = kept.some((other, index) => {
        const both =
          other.effect === claim.effect && other.isOfNullGroup === claim.isOfNullGroup && join(other, claim);
        return both && (kept[index] = both);
      });
      if (!isTaken && kept.push(claim) === 1) byGap.set(claim.source.gap, kept);
    }
  }
  return [...byGap.values()].flat();
}

const fewest = (claims: readonly Claim[]): readonly Claim[] =>
  claims.length < 2
    ? claims
    : fewestBy([claims], (kept, other) => (kept.source.eras === other.source.eras ? kept : undefined));

const fewestByGap = (lists: readonly (readonly Claim[])[]): readonly Claim[] =>
  fewestBy(lists, (kept, other) => {
    const eras: Eras = (kept.source.eras ?? 0n) | (other.source.eras ?? 0n);
    return eras === kept.source.eras ? kept : { ...kept, source: { ...kept.source, eras } };
  });

const ids = new WeakMap<object, number>();
let nextId = 0;
const idOf = (gap: Gap): number => ids.get(gap) ?? (ids.set(gap, ++nextId), nextId);

const claimsKey = (claims: readonly Claim[]): string =>
  claims
    .map(
      ({ effect, source, isOfNullGroup }) =>
        `${effect}${idOf(source.gap)}${String(source.eras)}${String(isOfNullGroup)}`,
    )
    .join();

/** Past this many kinds of row for one era, they are taken together, which says less and costs less. */
const mostKinds = 12;

/** Cohorts of which the same is known become one. */
function condensed(strand: StoredStrand): StoredStrand {
  const { cohorts, columns, grid } = strand;
  const vectors = [...columns.values()];
  const stateOf = ({ isPublished, isMixed }: Cohort) => `${String(isPublished)} ${String(isMixed)}`;
  const all = cohorts.map((cohort, index) => ({ cohort, index }));
  // Dates differ from one cohort to the next, and then none can join another.
  const areApart = vectors.some((vector) => new Set(vector).size === vector.length);
  const numbered = memo<unknown, number>(() => ++nextId);
  let groups = areApart
    ? all.map((one): [typeof one] => [one])
    : groupBy(all, ({ cohort, index }) =>
        [
          stateOf(cohort),
          ...[cohort.absent, cohort.doubted, cohort.repeated].map(claimsKey),
          ...vectors.map((vector) => numbered(vector[index])),
        ].join(' '),
      );
  if (groups.length > mostKinds * (grid?.eras.length ?? 1))
    groups = groupBy(all, ({ cohort }) => `${stateOf(cohort)} ${cohort.eras}`);
  const isSlim = (claims: readonly Claim[]) => claims.length < 2;
  if (
    groups.length === cohorts.length &&
    cohorts.every(({ absent, doubted, repeated }) => [absent, doubted, repeated].every(isSlim)) &&
    vectors.every((vector) => vector.every(({ claims }) => isSlim(claims)))
  )
    return strand;
  const merged = groups.map((group): Cohort => {
    const together = (list: 'absent' | 'doubted' | 'repeated') =>
      fewest(allClaims(...group.map(({ cohort }) => cohort[list])));
    const eras = group.reduce((bits, { cohort }) => bits | cohort.eras, 0n);
    return {
      ...group[0].cohort,
      eras,
      absent: together('absent'),
      doubted: together('doubted'),
      repeated: together('repeated'),
    };
  });
  const slim = memo((value: Value) =>
    isSlim(value.claims) ? value : { ...value, claims: fewest(value.claims) },
  );
  const mergedValues = (vector: Vector) =>
    groups.map((group) => slim(oneOf(group.map(({ index }) => vector[index] ?? unknownValue))));
  return {
    ...strand,
    cohorts: merged,
    columns: new Map([...columns].map(([name, vector]) => [name, mergedValues(vector)])),
  };
}

function signature({ cohorts, columns }: StoredStrand): string {
  const ofValue = ({ published, shows, claims, total }: Value) =>
    [
      published.values?.join(),
      published.range?.low,
      published.range?.high,
      published.onlyIn?.era.id,
      shows.map(({ gap, eras }) => `${idOf(gap)}${String(eras)}`),
      claimsKey(claims),
      total?.leavesOut.length,
    ].join('|');
  const ofCohort = ({ eras, isPublished, isMixed, absent, doubted }: Cohort) =>
    [eras, isPublished, isMixed, claimsKey(absent), claimsKey(doubted)].join('|');
  return [
    ...cohorts.map(ofCohort),
    ...[...columns].flatMap(([name, vector]) => [name, ...vector.map(ofValue)]),
  ].join(' ');
}

/** Strands as one. Each cohort keeps what is known of it, though it may now seem to share a group with more. */
function stacked(strands: readonly StoredStrand[]): StoredStrand {
  const names = new Set(strands.flatMap(({ columns }) => [...columns.keys()]));
  const vectorOf = (name: string) =>
    strands.flatMap(({ columns, cohorts }) => columns.get(name) ?? cohorts.map(() => unknownValue));
  return {
    ...strands[0],
    cohorts: strands.flatMap(({ cohorts }) => cohorts),
    columns: new Map([...names].map((name) => [name, vectorOf(name)])),
  };
}
