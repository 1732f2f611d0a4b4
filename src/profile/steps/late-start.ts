// A column that is mostly null makes no boundary by its share. It may by being steady from the day that it begins.
import { type Count, pooled, shareOf } from '../statistics.js';
import { findEmptyRuns, isSharp } from './boundaries.js';

/** Marks the slices before such a start as lacking the column. Any other series comes back as it is. */
export function withLateStart<Each extends Count>(counts: readonly Each[]): readonly Each[] {
  const { emptyRuns, habitual } = findEmptyRuns(counts);
  const [run, other] = emptyRuns;
  if (run?.start !== 0 || other || habitual.length > 0 || isSharp(run)) return counts;
  // A rate that grew from nothing shows in how thin its first stretch is.
  const after = counts.slice(run.end);
  const [early, share] = [
    shareOf(pooled(after.slice(0, Math.max(7, after.length / 10)))),
    shareOf(pooled(after)),
  ];
  const isPlain = early >= Math.max(0.05, share / 2) && early * pooled(counts.slice(0, run.end)).rows >= 50;
  return isPlain ? counts.map((count, at) => ({ ...count, inSchema: at >= run.end })) : counts;
}
