// A column that is nearly always null gets its values in bursts. The rows of one burst are one event, not many.
import { sum } from '../../base/collections.js';
import { type Count, lengthOf, type Run, runsOf } from '../statistics.js';

/**
 * Of the stretches between a column's empty runs, those that are too brief or too scattered to be a time when the
 * schema had it. `total` is the length of the series.
 */
export function burstsAmong(stretches: readonly Run[], total: number): Run[] {
  const [first, last] = [stretches[0], stretches.at(-1)];
  const filled = sum(stretches.map(lengthOf));
  if (!first || !last || filled > total / 4) return [];
  // Among a few dozen partitions, one may be a year.
  const isBrief =
    first.start > 0 && last.end < total && filled <= Math.min(6, (total - 30) / 10) * stretches.length;
  const [longest = 0, next = 0] = stretches.map(lengthOf).sort((a, b) => b - a);
  const isScattered = stretches.length > 1 && filled - longest < (last.end - first.start - longest) / 3;
  if (!isBrief && !isScattered) return [];
  // A launch stands out from the trials before it.
  return stretches.filter((run) => lengthOf(run) < Math.max(7, 3 * next + 1));
}

/** Whether the bursts in `written` could by chance all have missed so many other slices. */
export function couldRest(written: readonly Count[], slices: number): boolean {
  const bursts = runsOf(written, ({ hits }) => hits > 0);
  const isSteady = sum(bursts.map(lengthOf)) >= written.length / 2;
  return bursts.length > 0 && !isSteady && bursts.length * Math.log(1 + slices / written.length) < 7;
}
