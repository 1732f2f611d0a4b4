// Old rows that hold what they cannot have been written with: a default, or what a loader brought later.
import { quoted } from '../../base/display.js';
import { counted } from '../../base/words.js';
import { pick } from '../../profile/statistics.js';
import { findConstantHistory } from '../../profile/steps/constant-history.js';
import { dayText, filledByResync, type Syncs, wereSyncedSince } from '../../profile/syncs.js';
import type { Observation } from '../observation.js';
import { startEraText, type Timeline, whenText } from '../survey/timeline.js';
import type { Holding, MergedColumn } from './merged-column.js';

/** `series` is in the timeline's `order`. */
export function defaultInHistory(
  series: readonly Holding[],
  timeline: Timeline,
  syncs?: Syncs,
): Observation[] {
  const valueCounts = series.flatMap(({ counts }) => counts ?? []);
  const found = findConstantHistory(
    series.map(({ tally }) => tally),
    valueCounts.length === series.length ? valueCounts : undefined,
  );
  // A column of years holds the first for as long as that lasts.
  if (!found || timeline.slices[0]?.partition.startsWith(`${found.value}-`)) return [];
  const value = quoted(found.value);
  const seen = `Its first ${counted(found.rows, 'value')} are all ${value}, and others begin ${whenText(timeline, found.index)}.`;
  const edit = `${startEraText(timeline, found.index)}give it "since" that era and backfilled: ${value}.`;
  const older = timeline.order.slice(0, found.index).filter((_, at) => series[at]?.hits);
  if (!syncs || !wereSyncedSince(syncs, older, timeline.order[found.index] ?? 0, 'first'))
    return [{ kind: 'default_in_history', message: `Default written into history? ${seen} If so, ${edit}` }];
  const day = dayText(Math.min(...pick(syncs.first, older)));
  const message =
    `${seen} By ${syncs.stamp}, those rows were synced on ${day} or later, so the value is what the source held, ` +
    `and may be real. Only if the source made it up for its old rows, ${edit}`;
  return [{ kind: 'resync', message }];
}

export function resync({ members, main }: MergedColumn, { slices }: Timeline, syncs?: Syncs): Observation[] {
  const found = syncs && members.length === 1 && filledByResync(main.tallies, syncs);
  if (!found) return [];
  const message =
    `It begins on ${slices[found.index]?.partition ?? ''}. Its ${counted(found.rows, 'older value')} came with a ` +
    `re-sync, to judge by ${syncs.stamp}. In the other old rows, a null may only mean that the row was not synced ` +
    `again. To tell each row's schema exactly, draft with --partition ${syncs.stamp}.`;
  return [{ kind: 'resync', message }];
}
