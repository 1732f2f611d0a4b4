// The eras of a family: one for each schema, and more where columns that its tables have start or stop being filled.
import { groupBy, sum, sumOf } from '../../base/collections.js';
import { comparePartitionValues } from '../../contract/values/partition-value.js';
import type { ColumnProfile, Profile } from '../../profile/profile.js';
import type { Slice } from '../../profile/scan.js';
import { median, pick, within } from '../../profile/statistics.js';
import { findEmptyRuns } from '../../profile/steps/boundaries.js';
import { audible } from '../../profile/steps/muted.js';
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

/** A column's habits show in the whole family. Among a few of its tables, the same gaps would pass for eras. */
function withoutHabits(profile: Profile, tables: readonly Filled[]): Profile {
  const order = tables.flatMap(({ slices }) => slices);
  const columns = profile.columns.map(({ muted, ...column }) => {
    const { habitual } = findEmptyRuns(pick(audible(column.tallies, muted), order));
    const silent = new Set([...(muted?.slices ?? []), ...habitual.flatMap((run) => within(order, run))]);
    const tallies = column.tallies.map((it, slice) => (silent.has(slice) ? { ...it, rows: 0, hits: 0 } : it));
    return { ...column, tallies };
  });
  return { ...profile, columns };
}

/** The slices of a table that are in another era than its bulk for no more than a few rows, with nothing that it lacks. */
function straysIn({ slices, columns }: Profile, table: Filled, eraOf: ReadonlyMap<number, number>): number[] {
  const parts = groupBy(table.slices, (position) => `${eraOf.get(position)}`);
  const middle = middleOf(slices, table.slices);
  const bulk = parts.find((part) => part.includes(middle)) ?? [];
  const rowsIn = (part: readonly number[]) => pick(slices, part).map(({ rows }) => rows);
  const fills = (part: readonly number[], { tallies }: ColumnProfile) =>
    pick(tallies, part).some(({ hits }) => hits > 0);
  return parts
    .filter((part) => sum(rowsIn(part)) < median(rowsIn(bulk)) / 2)
    .filter((part) => columns.every((column) => !fills(part, column) || fills(bulk, column)))
    .flat();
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
  const joinBulk = (table: Filled, positions: readonly number[]) => {
    const era = eraOf.get(middleOf(profile.slices, table.slices)) ?? 0;
    for (const position of positions) eraOf.set(position, era);
  };
  for (const table of tables) joinBulk(table, straysIn(profile, table, eraOf));
  if (!startsSayAll(profile, tables, eraOf)) for (const table of tables) joinBulk(table, table.slices);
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

/** A table with no dated row joins the latest era of the table named before it, or else the first. */
function withUndated(
  eras: readonly Omit<FoundEra, 'id'>[],
  members: readonly Member[],
): Omit<FoundEra, 'id'>[] {
  const joining = eras.map((): Member[] => []);
  let at = 0;
  for (const member of members) {
    const own = eras.findLastIndex((era) => era.members?.includes(member));
    if (own < 0) joining[at]?.push(member);
    else at = own;
  }
  return eras.map((era, index) => ({ ...era, members: [...(era.members ?? []), ...(joining[index] ?? [])] }));
}

/** Each slice's version is the place of its table among `members`. */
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
  const telling = withoutHabits(profile, filled);
  const eras = groupBy(filled, ({ member }) => schemaOf(member))
    .flatMap((tables) =>
      withUndated(
        erasAmong(telling, tables),
        members.filter((member) => schemaOf(member) === schemaOf(tables[0].member)),
      ),
    )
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
    leftOut: members.filter((member) => !eras.some((era) => era.members?.includes(member))),
    current: eras.findIndex((era) => era.slices.includes(last)),
  };
}
