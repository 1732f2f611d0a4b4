// A table's partitions in order, and the era of the rows in each.
import { groupBy, sum } from '../../base/collections.js';
import { today } from '../../base/display.js';
import type { Era, Grid } from '../../contract/grid/grid.js';
import type { CheckName } from '../../contract/grid/names.js';
import { isWithin } from '../../contract/values/partition-span.js';
import { comparePartitionValues } from '../../contract/values/partition-value.js';
import type { Slice } from '../../profile/scan.js';
import { pick, runsOf } from '../../profile/statistics.js';
import { dayOf } from '../../profile/syncs.js';
import type { PartitionRange } from '../../views/partition.js';
import type { Extent } from '../finding.js';

/** The rows of one era in one partition. `version` is set only where the era is unknown. */
export interface EraSlice extends Slice {
  readonly era?: Era;
}

/** Something in one partition, or with none in an era as a whole or in rows with a null partition. */
export interface Place {
  readonly partition?: string;
  readonly era?: string;
}

interface ScanResult {
  /** Each one's version is `era ID` or `version TEXT`. */
  readonly slices: readonly Slice[];
  readonly unpartitioned: number;
  readonly firstOpen: string;
  readonly range: PartitionRange;
}

/** Slices are named by their positions in `slices`. */
export class History {
  readonly slices: readonly EraSlice[];
  readonly partitions: readonly string[];
  readonly unpartitioned: number;
  readonly range: PartitionRange;
  private readonly places: ReadonlyMap<string, number>;
  private readonly firstOpen: string;
  private readonly byEra: ReadonlyMap<string | undefined, number[]>;

  constructor(
    private readonly grid: Grid,
    { slices, unpartitioned, firstOpen, range }: ScanResult,
  ) {
    const eras = new Map(grid.eras.map((era) => [`era ${era.id}`, era]));
    this.slices = slices.map((slice) => {
      const era = eras.get(slice.version ?? '');
      return { ...slice, era, version: era ? null : (slice.version?.replace(/^version /, '') ?? null) };
    });
    this.partitions = [...new Set(slices.map(({ partition }) => partition))];
    this.places = new Map(this.partitions.map((partition, index) => [partition, index]));
    const idOf = (slice: number) => this.slices[slice]?.era?.id;
    this.byEra = new Map(groupBy(slices.keys(), (at) => idOf(at) ?? '').map((all) => [idOf(all[0]), all]));
    this.unpartitioned = unpartitioned;
    this.firstOpen = firstOpen;
    this.range = range;
  }

  /** With no id, the slices of unknown era. */
  inEra(id: string | undefined): readonly number[] {
    return this.byEra.get(id) ?? [];
  }

  /** The era of the newest rows that have one. After a rollback it is not the last. */
  get currentEra(): Era | undefined {
    return this.slices.findLast((slice) => slice.era)?.era;
  }

  partitionOf(slice: number | undefined): string {
    return this.slices[slice ?? -1]?.partition ?? '';
  }

  /** How many partitions come before this one; -1 if it has no rows. */
  placeOf(partition: string): number {
    return this.places.get(partition) ?? -1;
  }

  isClosed(partition: string): boolean {
    const canBeOpen = this.grid.partition.grain !== undefined || /^\d{4}-\d\d-\d\d$/.test(partition);
    return !canBeOpen || partition < this.firstOpen;
  }

  /** Whether the slice was there when the contract was drafted, or last reviewed. */
  wasReviewed(slice: number | undefined): boolean {
    const { reviewed, seenThrough } = this.grid;
    if (seenThrough !== undefined) return isWithin({ last: seenThrough }, this.partitionOf(slice));
    // Partitions that are no dates, or lie in the future, do not say when they were written.
    const isDated = dayOf(this.partitions.at(-1)) <= dayOf(today()) + 7;
    return reviewed !== undefined && (!isDated || dayOf(this.partitionOf(slice)) <= dayOf(reviewed));
  }

  /** Whether the contract has not yet acknowledged damage there. */
  isJudged(slice: number, check: CheckName, column: string): boolean {
    return !this.grid.acknowledge.some(
      (entry) => entry.check === check && entry.column === column && isWithin(entry, this.partitionOf(slice)),
    );
  }

  rowsIn(slices: readonly number[]): number {
    return sum(pick(this.slices, slices).map(({ rows }) => rows));
  }

  slicesAt(places: readonly Place[]): number[] {
    const wanted = new Set(places.map(({ partition, era }) => JSON.stringify([partition, era])));
    return this.slices.flatMap(({ partition, era }, index) =>
      wanted.has(JSON.stringify([partition, era?.id])) ? index : [],
    );
  }

  extentOf(slices: readonly number[]): Extent {
    return this.extentAt(
      pick(this.slices, slices).map(({ partition, era }) => ({ partition, era: era?.id })),
    );
  }

  extentAt(places: readonly Place[]): Extent {
    const wanted = new Set(places.flatMap(({ partition }) => partition ?? []));
    const empty = [...wanted].filter((partition) => !this.places.has(partition));
    const all =
      empty.length > 0 ? [...this.partitions, ...empty].sort(comparePartitionValues) : this.partitions;
    const runs = runsOf(all, (partition) => wanted.has(partition));
    const newestClosed = all.findLastIndex((partition) => this.isClosed(partition));
    const eras = new Set(places.map(({ era }) => era));
    return {
      spans: runs.map(({ start, end }) => ({ first: all[start] ?? '', last: all[end - 1] ?? '' })),
      partitions: wanted.size,
      isOngoing: this.range.last === undefined && (runs.at(-1)?.end ?? -1) > newestClosed,
      eras: this.grid.eras.map(({ id }) => id).filter((id) => eras.has(id)),
      hasUnpartitioned: places.some(({ partition }) => partition === undefined),
    };
  }
}
