// Where each era's rows lie, as far as the contract says and a test holds it to that.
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

/** One for each time that the era was written. With nothing known, it is one with no limits. */
export function stretchesOf(grid: Grid, era: Era): Stretch[] {
  const own = era.starts.toSorted(comparePartitionValues);
  if (!goesByStarts(grid)) return [hasDatedEras(grid) ? { first: own[0], last: era.ends } : {}];
  // An era with a table of its own has every row of it, whatever the dates.
  const housemates = grid.eras.filter(({ household }) => household === era.household);
  if (era.relations && erasByTable(grid, housemates).some(([, [first, other]]) => first === era && !other))
    return [{}];
  const all = grid.eras.flatMap(({ starts }) => starts).sort(comparePartitionValues);
  if (own.length === 0) return [{ before: all[0] }];
  return own.map((first) => ({ first, before: all[all.indexOf(first) + 1] }));
}
