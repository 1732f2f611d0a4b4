import { isTellingAbsence, pick, pooled, shareOf, within } from '../../profile/statistics.js';
import { type EmptyRuns, findEmptyRuns } from '../../profile/steps/boundaries.js';
import { couldRest } from '../../profile/steps/bursts.js';
import { audible } from '../../profile/steps/muted.js';
import { storedIn } from '../family/member.js';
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
  const tallies = audible(column.tallies, column.muted);
  const { emptyRuns, habitual } = findEmptyRuns(pick(tallies, timeline.order));
  const counts = timeline.eras.map((era) => pooled(pick(tallies, era.slices)));
  const inEmptyRun = new Set(emptyRuns.flatMap((emptyRun) => within(timeline.order, emptyRun)));
  const isFilled = timeline.eras.map((era) => pooled(pick(column.tallies, era.slices)).hits > 0);
  const written = pooled(counts.filter(({ hits }) => hits > 0));
  const inFilledEras = timeline.eras.flatMap((era, index) =>
    isFilled[index] ? pick(column.tallies, era.slices) : [],
  );
  const mayRest = couldRest(inFilledEras, timeline.order.length - inFilledEras.length);
  const recorded = timeline.eras.map((era, index) => {
    if (era.members && !storedIn(era, column)) return false;
    const own = pick(column.tallies, era.slices);
    if (own.every(({ inSchema }) => inSchema === false)) return false;
    // One file may hold the rows of several versions.
    if (era.version === undefined && own.some(({ inSchema }) => inSchema)) return true;
    if (isFilled[index] || mayRest) return true;
    // A sparse column, such as a promotion's code, may well rest for a while between values.
    const isHole = isFilled.indexOf(true) < index && index < isFilled.lastIndexOf(true);
    if (isHole && era.version === undefined && shareOf(written) < 0.5) return true;
    const rows = counts[index]?.rows ?? 0;
    const isTelling = isTellingAbsence(rows, { rows: written.rows + rows, hits: written.hits });
    return !era.slices.every((slice) => inEmptyRun.has(slice)) && !(isTelling && habitual.length === 0);
  });
  return { ...column, emptyRuns, habitual, recorded, pattern: recorded.join() };
}
