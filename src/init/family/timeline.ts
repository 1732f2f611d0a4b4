// The eras of a family: one for each schema, and more where columns that its tables have start or stop being filled.
import { groupBy, sumOf } from '../../base/collections.js';
import { comparePartitionValues } from '../../contract/values/partition-value.js';
import type { Profile } from '../../profile/profile.js';
import type { Slice } from '../../profile/scan.js';
import { pick } from '../../profile/statistics.js';
import { type FoundEra, type Timeline, timelineByBoundaries, timelineOf } from '../survey/timeline.js';
import { type Member, schemaOf } from './member.js';

/** A member that has rows, and the positions of its slices. */
interface Filled {
  readonly member: Member;
  readonly slices: readonly number[];
}

/** A few rows with a stray date do not move a table in time. */
function middleOf(slices: readonly Slice[], positions: readonly number[]): number {
  let left = sumOf(pick(slices, positions), ({ rows }) => rows) / 2;
  return positions.find((position) => (left -= slices[position]?.rows ?? 0) <= 0) ?? 0;
}

/** Where an era begins inside a table: for each era, those partitions. */
function innerStarts({ slices }: Profile, tables: readonly Filled[], eraOf: ReadonlyMap<number, number>) {
  return tables.flatMap((table) =>
    table.slices.flatMap((position, at) => {
      const [era = 0, before] = [eraOf.get(position), eraOf.get(table.slices[at - 1] ?? position)];
      return era === before ? [] : { era, partition: slices[position]?.partition ?? '' };
    }),
  );
}

/** Whether a contract with those starts would give each slice the era that was found for it. */
function startsSayAll(
  profile: Profile,
  tables: readonly Filled[],
  eraOf: ReadonlyMap<number, number>,
): boolean {
  const starts = innerStarts(profile, tables, eraOf).sort((a, b) =>
    comparePartitionValues(a.partition, b.partition),
  );
  return tables.every(({ slices }) => {
    const eras = new Set(slices.map((position) => eraOf.get(position) ?? 0));
    const own = starts.filter(({ era }) => eras.has(era));
    return slices.every((position) => {
      const partition = profile.slices[position]?.partition ?? '';
      const begun = own.findLast((start) => comparePartitionValues(start.partition, partition) <= 0);
      return (begun?.era ?? Math.min(...eras)) === eraOf.get(position);
    });
  });
}

/** The eras among tables of one schema. If starts cannot part them, each table goes where most of its rows would. */
function erasAmong(profile: Profile, tables: readonly Filled[]): Omit<FoundEra, 'id'>[] {
  const order = tables.flatMap(({ slices }) => slices);
  const found = timelineByBoundaries({
    ...profile,
    slices: pick(profile.slices, order),
    columns: profile.columns.map((column) => ({ ...column, tallies: pick(column.tallies, order) })),
  });
  const eraOf = new Map(
    found.eras.flatMap(({ slices }, era) => pick(order, slices).map((position) => [position, era])),
  );
  for (const { slices } of startsSayAll(profile, tables, eraOf) ? [] : tables) {
    const era = eraOf.get(middleOf(profile.slices, slices)) ?? 0;
    for (const position of slices) eraOf.set(position, era);
  }
  const starts = innerStarts(profile, tables, eraOf);
  return found.eras
    .map((_, era) => ({
      slices: order.filter((position) => eraOf.get(position) === era).sort((a, b) => a - b),
      members: tables
        .filter(({ slices }) => slices.some((it) => eraOf.get(it) === era))
        .map(({ member }) => member),
      starts: [
        ...new Set(starts.filter((start) => start.era === era).map(({ partition }) => partition)),
      ].sort(comparePartitionValues),
    }))
    .filter(({ slices }) => slices.length > 0);
}

/** Each slice's version is the place of its table among `members`. An empty table joins the last era of its schema. */
export function timelineOfFamily(members: readonly Member[], profile: Profile): Timeline {
  const { slices } = profile;
  const filled = groupBy(slices.keys(), (position) => slices[position]?.version ?? '')
    .flatMap((own) => {
      const member = members[Number(slices[own[0]]?.version)];
      return member ? { member, slices: own, middle: slices[middleOf(slices, own)]?.partition ?? '' } : [];
    })
    .sort(
      (a, b) =>
        comparePartitionValues(a.middle, b.middle) || members.indexOf(a.member) - members.indexOf(b.member),
    );
  const places = new Map(filled.map(({ member }, place) => [member, place]));
  const placeOf = (member?: Member) => (member && places.get(member)) ?? 0;
  const eras = groupBy(filled, ({ member }) => schemaOf(member))
    .flatMap((tables) => {
      const empty = members.filter((it) => !places.has(it) && schemaOf(it) === schemaOf(tables[0].member));
      const found = erasAmong(profile, tables);
      return found.map((era) =>
        era === found.at(-1) ? { ...era, members: [...(era.members ?? []), ...empty] } : era,
      );
    })
    .sort((a, b) => placeOf(a.members?.[0]) - placeOf(b.members?.[0]))
    .map((era, index) => ({ ...era, id: `${index + 1}` }));
  const newest = filled.at(-1);
  const last = newest?.slices.at(-1) ?? 0;
  return {
    ...timelineOf(
      slices,
      eras,
      eras.flatMap((era) => era.slices),
    ),
    current: eras.findIndex((era) => era.slices.includes(last)),
  };
}
