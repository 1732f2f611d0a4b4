import { isTellingAbsence, pick, pooled, shareOf, within } from '../../profile/statistics.js';
import { type EmptyRuns, findEmptyRuns } from '../../profile/steps/boundaries.js';
import type { Profiled } from './survey-column.js';
import type { Timeline } from './timeline.js';

/** A column of the table, and when it was written. Its empty runs are places in the timeline's `order`. */
export interface Physical extends Profiled, EmptyRuns {
  /** For each era. */
  readonly recorded: readonly boolean[];
  /** The same, as a key. */
  readonly pattern: string;
}

export function physicalOf(column: Profiled, timeline: Timeline): Physical {
  const { emptyRuns, habitual } = findEmptyRuns(pick(column.tallies, timeline.order));
  const counts = timeline.eras.map((era) => pooled(pick(column.tallies, era.slices)));
  const inEmptyRun = new Set(emptyRuns.flatMap((emptyRun) => within(timeline.order, emptyRun)));
  const isFilled = counts.map(({ hits }) => hits > 0);
  const written = pooled(counts.filter(({ hits }) => hits > 0));
  const recorded = timeline.eras.map((era, index) => {
    if (isFilled[index]) return true;
    // A sparse column, such as a promotion's code, may well rest for a while between values.
    const isHole = isFilled.indexOf(true) < index && index < isFilled.lastIndexOf(true);
    if (isHole && era.version === undefined && shareOf(written) < 0.5) return true;
    const rows = counts[index]?.rows ?? 0;
    const isTelling = isTellingAbsence(rows, { rows: written.rows + rows, hits: written.hits });
    return !era.slices.every((slice) => inEmptyRun.has(slice)) && !(isTelling && habitual.length === 0);
  });
  return { ...column, emptyRuns, habitual, recorded, pattern: recorded.join() };
}
