// The null rate of each era, and the outages that are left out of it.
import type { Keys } from '../../contract/edit.js';
import { nullBounds, shareBounds } from '../../profile/null-bounds.js';
import { pick, pooled, shareOf, within } from '../../profile/statistics.js';
import { findEmptyRuns, isSharp } from '../../profile/steps/boundaries.js';
import type { Damage } from '../observation.js';
import { spansOf, type Timeline } from '../survey/timeline.js';
import { type Holding, isEraDependent, type MergedColumn } from './merged-column.js';
import { mostSpans } from './typing.js';

/** Undefined for a column that needs none. Whatever is empty must be allowed or acknowledged, or drift would report it. */
export function nullRates(
  merged: MergedColumn,
  holdings: readonly Holding[],
  timeline: Timeline,
  isCategorical: boolean,
): { rates: (Keys | undefined)[]; damage: Damage[] } | undefined {
  const eras = timeline.eras.map(({ slices }, at) => {
    const series = pick(holdings, merged.readings[at]?.sources.length ? slices : []);
    return { slices, series, runs: findEmptyRuns(series).emptyRuns };
  });
  const all = eras.flatMap(({ series }) => series);
  const { rows, hits } = pooled(all);
  if (merged.main.muted && hits < rows) return { rates: eras.map(() => ({ max: 1 })), damage: [] };
  // A path with no value in an era fails its test, unless a null rate allows that.
  const mayBeEmpty = hits > 0 || merged.main.source.path.length > 0;
  const hasGaps = mayBeEmpty && eras.some(({ series, runs }) => runs.length > 0 || pooled(series).hits === 0);
  if (!isCategorical && !isEraDependent(merged) && !hasGaps) return undefined;

  const filled = all.filter((holding) => holding.hits > 0);
  const isUsuallyFull = shareOf(pooled(filled)) >= 0.5 && filled.length > all.length / 4;
  const judged = eras.map(({ slices, series, runs }) => {
    if (series.length === 0) return { outages: [] };
    const empty = runs.flatMap((run) => within(slices, run));
    // A few empty stretches are acknowledged, so that they do not loosen the bound for all of the era.
    const areOutages = isUsuallyFull && runs.some(isSharp) && spansOf(timeline, empty).length <= mostSpans;
    if (!areOutages)
      return { outages: [], bounds: runs.length > 0 ? { min: 0, max: 100 } : nullBounds(series) };
    const skipped = new Set(empty);
    return { outages: empty, bounds: nullBounds(series.filter((_, at) => !skipped.has(slices[at] ?? -1))) };
  });
  return {
    rates: shareBounds(judged.map(({ bounds }) => bounds)).map(
      (each) => each && { min: each.min / 100 || undefined, max: each.max / 100 },
    ),
    damage: spansOf(
      timeline,
      judged.flatMap(({ outages }) => outages),
    ).map((span): Damage => ({ check: 'null_rate', ...span, reason: 'It is empty.' })),
  };
}
