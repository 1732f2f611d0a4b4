// Where each era's rows lie, as far as the contract says and a test holds it to that.
import { weakMemo } from '../../base/collections.js';
import { comparePartitionValues } from '../values/partition-value.js';
import type { Era, Grid } from './grid.js';
import { erasByTable } from './homes.js';

/** Partition values. `before` is the first that is no longer in it, and `last` the last that is. Absent: no limit. */
export interface Stretch {
  readonly first?: string;
  readonly last?: string;
  readonly before?: string;
}

/** Whether the table has the test `era_dates`. */
export const hasDatedEras = (grid: Grid): boolean => grid.eras.some((era) => era.ends !== undefined);

/** Whether `starts` alone tells the eras apart. If a version or a table does, dates only say where the rows lie. */
export const goesByStarts = ({ version, family }: Grid): boolean => version.kind === 'starts' && !family;

const timelineOf = weakMemo((grid: Grid) => {
  const starts = grid.eras.flatMap((era) => era.starts).sort(comparePartitionValues);
  return {
    isDated: hasDatedEras(grid),
    firstStart: starts[0],
    nextStarts: new Map(starts.map((start, index) => [start, starts[index + 1]])),
    alone: new Set(erasByTable(grid, grid.eras).flatMap(([, eras]) => (eras.length === 1 ? eras : []))),
  };
});

/** One for each time that the era was written. With nothing known, it is one with no limits. */
export function stretchesOf(grid: Grid, era: Era): Stretch[] {
  const { isDated, firstStart, nextStarts, alone } = timelineOf(grid);
  const own = era.starts.toSorted(comparePartitionValues);
  if (!goesByStarts(grid)) return [isDated ? { first: own[0], last: era.ends } : {}];
  // An era with a table of its own has every row of it, whatever the dates.
  if (era.relations && alone.has(era)) return [{}];
  if (own.length === 0) return [{ before: firstStart }];
  return own.map((first) => ({ first, before: nextStarts.get(first) }));
}
