// Which era each slice of a table belongs to.
import { groupBy } from '../../base/collections.js';
import { InputError } from '../../base/problem.js';
import type { Span } from '../../contract/values/partition-span.js';
import { comparePartitionValues } from '../../contract/values/partition-value.js';
import { freeEraId } from '../../profile/columns/names.js';
import type { Profile } from '../../profile/profile.js';
import type { Slice } from '../../profile/scan.js';
import { lengthOf, pick, type Run, runsOf } from '../../profile/statistics.js';
import { findBoundaries } from '../../profile/steps/boundaries.js';
import { type Member } from '../family/member.js';

export interface FoundEra {
  readonly id: string;
  /** Absent when eras go by `starts`. */
  readonly version?: string;
  /** Positions in the timeline's slices. */
  readonly slices: readonly number[];
  /** In a family: its tables, oldest first, and the partitions at which it begins inside one. */
  readonly members?: readonly Member[];
  readonly starts?: readonly string[];
}

export interface Timeline {
  readonly slices: readonly Slice[];
  /** By first appearance. */
  readonly eras: readonly FoundEra[];
  /** The position of the era that is being written now. After a rollback it is not the last. */
  readonly current: number;
  /** The slices that have no era. */
  readonly unknown: readonly number[];
  /** The order in which to look for a change: by time, or where versions are known, by era and then time. */
  readonly order: readonly number[];
  /** The tables of a family that have no dated row, and no era's schema. */
  readonly leftOut?: readonly Member[];
}

const mostEras = 200;

export function timelineOf(slices: readonly Slice[], eras: readonly FoundEra[], order: number[]): Timeline {
  if (eras.length > mostEras) {
    throw new InputError({
      code: 'limit',
      message: `The table would have ${eras.length} eras, and init drafts at most ${mostEras}.`,
      help: 'Check that the partition is write time and that any version is that of the schema, or read a part with --first.',
    });
  }
  const ends = eras.map((era) => slices[era.slices.at(-1) ?? 0]?.partition);
  const known = new Set(order);
  return {
    slices,
    eras,
    order,
    current: ends.lastIndexOf(slices.findLast((_, index) => known.has(index))?.partition),
    unknown: [...slices.keys()].filter((index) => !known.has(index)),
  };
}

/** `versions` holds each slice's version, or null where it has none. */
export function timelineByVersion(slices: readonly Slice[], versions: readonly (string | null)[]): Timeline {
  const known = [...slices.keys()].filter((index) => versions[index]);
  const groups = groupBy(known, (index) => versions[index] ?? '');
  const arrivals = new Map(slices.map(({ partition }, index) => [partition, index]));
  const arrival = ([first]: [number, ...number[]]) => arrivals.get(slices[first]?.partition ?? '') ?? 0;
  const found = groups
    .map((group) => ({ version: versions[group[0]] ?? '', slices: group, arrival: arrival(group) }))
    .sort((a, b) => a.arrival - b.arrival || comparePartitionValues(a.version, b.version));
  const eras: FoundEra[] = [];
  // A hash tells a reader less than a number does.
  const areHashes = found.every(({ version }) => /^[\w+/=]{20,}$/.test(version) && /\d/.test(version));
  for (const era of found)
    eras.push({
      id: freeEraId(eras, areHashes ? `${eras.length + 1}` : era.version),
      version: era.version,
      slices: era.slices,
    });
  return timelineOf(
    slices,
    eras,
    eras.flatMap((era) => era.slices),
  );
}

/** An era is a set of columns being written. One that comes back is the same era, as after a rollback or an outage. */
export function timelineByBoundaries({ slices, columns }: Profile): Timeline {
  const boundaries = findBoundaries(columns);
  const eras: { signature: string; slices: number[] }[] = [];
  // The columns that are not being written: at first, those whose first turn is to begin.
  const absent = new Set<string>();
  for (const { began, ended } of boundaries.toReversed()) {
    for (const name of began) absent.add(name);
    for (const name of ended) absent.delete(name);
  }
  // A column that is added, and dropped a year later, has not brought the old schema back.
  const lasting = Math.max(30, slices.length / 10);
  [{ index: 0, began: [], ended: [] }, ...boundaries].forEach(({ index: start, began, ended }, at) => {
    for (const name of began) absent.delete(name);
    for (const name of ended) absent.add(name);
    const signature = JSON.stringify([...absent].sort());
    const run = { start, end: boundaries[at]?.index ?? slices.length };
    const positions = Array.from({ length: lengthOf(run) }, (_, offset) => start + offset);
    const earlier = eras.findLast((era) => era.signature === signature);
    const absence = start - (earlier?.slices.at(-1) ?? 0);
    if (earlier && Math.min(absence, lengthOf(run)) < lasting) earlier.slices.push(...positions);
    else eras.push({ signature, slices: positions });
  });
  const found = eras.map((era, index) => ({ id: `${index + 1}`, slices: era.slices }));
  return timelineOf(slices, found, [...slices.keys()]);
}

/** The unbroken spans of partitions that hold these slices. Past `most`, those nearest each other are joined. */
export function spansOf(
  { slices }: Pick<Timeline, 'slices'>,
  positions: readonly number[],
  most = Infinity,
): Span[] {
  const wanted = new Set(pick(slices, positions).map(({ partition }) => partition));
  const partitions = [...new Set(slices.map(({ partition }) => partition))];
  const runs = runsOf(partitions, (partition) => wanted.has(partition));
  const distance = (run: Run, index: number) => run.start - (runs[index - 1]?.end ?? -Infinity);
  const starts = runs
    .map((run, index) => ({ index, distance: distance(run, index) }))
    .sort((a, b) => b.distance - a.distance)
    .slice(0, most)
    .map(({ index }) => index)
    .sort((a, b) => a - b);
  return starts.map((index, at) => ({
    first: partitions[runs[index]?.start ?? 0] ?? '',
    last: partitions[(runs[(starts[at + 1] ?? runs.length) - 1]?.end ?? 0) - 1] ?? '',
  }));
}

/** Where the slice at this place in `order` is: `on 2026-03-01`, or `with era 3 (2026-03-01)` if it opens one. */
export function whenText({ slices, eras, order }: Timeline, place: number): string {
  const position = order[place] ?? 0;
  const partition = slices[position]?.partition ?? '';
  const era = eras.find((candidate) => candidate.slices[0] === position);
  return era ? `with era ${era.id} (${partition})` : `on ${partition}`;
}

/** Whether the era changes between this place in `order` and the one before. */
export function isEraEdge({ eras, order }: Timeline, place: number): boolean {
  const [before, after] = [order[place - 1], order[place]];
  if (before === undefined || after === undefined) return true;
  return !eras.some(({ slices }) => slices.includes(before) && slices.includes(after));
}

/** How the edit for a change at this place in `order` begins. */
export const startEraText = (timeline: Timeline, place: number): string =>
  isEraEdge(timeline, place) ? '' : 'start an era there and ';
