// What a drafted era says of where its rows lie: its tables, its dates, and its name for the partition column.
import { sameValue } from '../../contract/edit.js';
import type { Partition, PartitionReading } from '../../contract/grid/grid.js';
import { partitionKey } from '../../contract/grid/partition-keys.js';
import { isInteger } from '../../contract/values/column-type.js';
import { canBeDated } from '../../profile/era-spans.js';
import { pick } from '../../profile/statistics.js';
import type { Survey, SurveyRequest } from '../survey/survey.js';
import type { FoundEra, Timeline } from '../survey/timeline.js';

export interface Whereabouts {
  readonly relation?: readonly string[];
  readonly partition?: ReturnType<typeof partitionKey>;
  readonly starts?: readonly string[];
  readonly ends?: string;
}

/** Undefined where the contract's own says the same. */
function ownPartition(partition: Partition, readings: readonly PartitionReading[]): Whereabouts['partition'] {
  const folded = (reading: PartitionReading) => ({ ...reading, column: reading.column.toLowerCase() });
  const keyOf = (some: readonly PartitionReading[]) => partitionKey(some.map(folded));
  return readings.length === 0 || sameValue(keyOf(readings), keyOf([partition]))
    ? undefined
    : partitionKey(readings);
}

/** With dates, lint knows which filters leave an era out. They are given only if a test of them would pass. */
function datesOf({ slices, eras, current }: Timeline, { partition, range }: SurveyRequest): Whereabouts[] {
  const spans = eras.map((era) => {
    const own = pick(slices, era.slices).map((slice) => slice.partition);
    const isFirst = (member: unknown) =>
      eras.find(({ members }) => members?.some((it) => it === member)) === era;
    const inner = era.starts ?? [];
    // A start before the one that parts a table would part it there.
    const fits = era.members?.every(isFirst) === true || inner[0] === own[0];
    return { starts: [...new Set([own[0] ?? '', ...inner])], ends: own.at(-1), fits };
  });
  const partitions = slices.map((slice) => slice.partition);
  const isDated =
    eras.length > 1 &&
    (range.first ?? range.last) === undefined &&
    spans.every(({ fits }) => fits) &&
    canBeDated(partitions, partition.type !== undefined && isInteger(partition.type));
  if (!isDated) return eras.map(({ starts }) => ({ starts }));
  return spans.map(({ starts, ends }, at) => ({ starts, ends: at === current ? undefined : ends }));
}

/** For each era. */
export function whereaboutsOf({ timeline, timeColumns }: Survey, request: SurveyRequest): Whereabouts[] {
  const { partition, arrangement } = request;
  const dates = timeline.eras.some(({ members }) => members) ? datesOf(timeline, request) : [];
  const isWritten = (era: FoundEra, { column }: PartitionReading) =>
    timeColumns.every(
      ({ name, tallies }) =>
        name.toLowerCase() !== column.toLowerCase() || pick(tallies, era.slices).some(({ hits }) => hits > 0),
    );
  return timeline.eras.map((era, at) => ({
    relation: era.members?.map(({ relation }) => relation),
    partition: ownPartition(
      partition,
      era.members?.[0]?.time ?? arrangement?.readings?.filter((it) => isWritten(era, it)) ?? [],
    ),
    ...dates[at],
  }));
}
