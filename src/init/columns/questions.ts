// What init noticed about a column and leaves to a person, each with its evidence.
import { sum } from '../../base/collections.js';
import { roughly, someOf } from '../../base/display.js';
import { counted, listed } from '../../base/words.js';
import { spanText } from '../../contract/values/partition-span.js';
import { lengthOf, median, pick, pooled, shareOf, within } from '../../profile/statistics.js';
import { type EmptyRun, findEmptyRuns, isSharp } from '../../profile/steps/boundaries.js';
import { couldRest } from '../../profile/steps/bursts.js';
import { type MagnitudeStep, unitFactor } from '../../profile/steps/magnitude-steps.js';
import { findUnitChanges } from '../../profile/steps/unit-changes.js';
import type { Syncs } from '../../profile/syncs.js';
import type { Observation } from '../observation.js';
import { spansOf, startEraText, type Timeline, whenText } from '../survey/timeline.js';
import { defaultInHistory, resync } from './defaults.js';
import type { Holding, MergedColumn } from './merged-column.js';
import { spellingQuestions } from './spellings.js';
import { possibleRecodes } from './successions.js';

/** A column's holdings in the timeline's `order`. */
type Series = readonly Holding[];

function describeStep(
  { index, factor, before, after }: MagnitudeStep,
  series: Series,
  timeline: Timeline,
): string {
  const size = Math.max(factor, 1 / factor);
  const unit = unitFactor(size);
  const rows = (start: number) => median(within(series, { start, end: start + 7 }).map((each) => each.rows));
  const growth = rows(index) / rows(index - 7);
  const seen =
    `Change of unit? Values become about ${roughly(unit ?? size)} times ${factor > 1 ? 'larger' : 'smaller'} ` +
    `${whenText(timeline, index)}, typically from ${roughly(before)} to ${roughly(after)}.`;
  if (Math.max(growth, 1 / growth) >= 3) {
    return `${seen} Partitions go from ${roughly(rows(index - 7))} to ${roughly(rows(index))} rows then, so what a row stands for may have changed.`;
  }
  const scale = unit ? `scale: ${unit}` : '"scale"';
  return `${seen} If so, ${startEraText(timeline, index)}give the eras with the smaller values ${scale}.`;
}

function unitChanges(
  { main, members, parses }: MergedColumn,
  series: Series,
  timeline: Timeline,
): Observation[] {
  const tallies = series.map(({ tally }) => tally);
  const isQuantity =
    main.family === 'text'
      ? parses || sum(tallies.map(({ numbers }) => numbers)) > 0.9 * pooled(tallies).hits
      : true;
  const names = members.map(({ name }) => name);
  return (isQuantity ? findUnitChanges(names, tallies) : []).map((step) => ({
    kind: 'unit_change',
    message: describeStep(step, series, timeline),
  }));
}

/** An era that would not record the column, but for a handful of rows. */
function strayValues(series: Series, { eras, order }: Timeline): Observation | undefined {
  const places = new Map(order.map((slice, place) => [slice, place]));
  const counts = eras.map(({ id, slices }) => ({
    id,
    ...pooled(
      pick(
        series,
        slices.flatMap((slice) => places.get(slice) ?? []),
      ),
    ),
  }));
  const nearlyEmpty = counts.filter((count) => count.hits > 0 && shareOf(count) < 0.01);
  if (nearlyEmpty.length === 0 || !counts.some((count) => shareOf(count) >= 0.5)) return undefined;
  const where = listed(someOf(nearlyEmpty.map(({ id }) => id)));
  const message = `Not recorded in era ${where}? Only ${counted(pooled(nearlyEmpty).hits, 'row')} there had a value. If so, set "since" or "until", and acknowledge null_rate for those.`;
  return { kind: 'gap', message };
}

/** Stretches with no value that are not an era of their own. */
function emptyStretches({ main, readings }: MergedColumn, series: Series, timeline: Timeline): Observation[] {
  const { eras, order } = timeline;
  if (pooled(series).hits === 0) return [{ kind: 'never_filled', message: 'It is null in every row.' }];
  if (main.muted?.reason === 'pending') {
    const from = timeline.slices[Math.min(...main.muted.slices)]?.partition ?? '';
    const message = `It is empty from ${from} on, and looks as if it is filled later in a row's life. If it was dropped, start an era there and set "until".`;
    return [{ kind: 'filled_later', message }];
  }
  const strays = strayValues(series, timeline);
  if (strays) return [strays];
  const found = findEmptyRuns(
    series.map((holding, place) =>
      main.muted?.slices.has(order[place] ?? -1) ? { rows: 0, hits: 0 } : holding,
    ),
  );
  if (found.habitual.length > 0) {
    const message = `It is empty for a while ${found.habitual.length} times, which looks like a habit and not like eras.`;
    return shareOf(pooled(series)) >= 0.5 ? [{ kind: 'gap', message }] : [];
  }
  // A sparse column rests between its values. Only a rest before the first or after the last may be more than that.
  const isNotable = (run: EmptyRun) =>
    isSharp(run) ||
    ((run.start === 0 || run.end === series.length) &&
      !couldRest([...series.slice(0, run.start), ...series.slice(run.end)], lengthOf(run)));
  const recorded = new Set(eras.flatMap((era, at) => (readings[at]?.sources.length ? era.slices : [])));
  const empty = found.emptyRuns.filter(isNotable).flatMap((emptyRun) => {
    const slices = within(order, emptyRun).filter((slice) => recorded.has(slice));
    const rows = pooled(
      within(series, emptyRun).filter((_, at) => recorded.has(order[emptyRun.start + at] ?? -1)),
    ).rows;
    // What is left of an empty run once the unrecorded eras are taken out may be no more than chance.
    return rows * shareOf(pooled(series.filter(({ hits }) => hits > 0))) > 14 ? slices : [];
  });
  if (empty.length === 0) return [];
  const where = listed(someOf(spansOf(timeline, empty).map(spanText), 4));
  const why = found.emptyRuns.some(isSharp)
    ? 'That is an outage, or a change that no version announced.'
    : 'It is too sparse for that to count as a boundary; if it was not written then, add an era.';
  return [{ kind: 'gap', message: `It is empty for ${where}. ${why}` }];
}

export function questionsAbout(
  merged: MergedColumn,
  holdings: readonly Holding[],
  timeline: Timeline,
  syncs: Syncs | undefined,
): Observation[] {
  const series = pick(holdings, timeline.order);
  const resynced = resync(merged, timeline, syncs);
  return [
    ...possibleRecodes(merged, series, timeline),
    ...spellingQuestions(merged),
    ...defaultInHistory(series, timeline, syncs),
    ...unitChanges(merged, series, timeline),
    ...(resynced.length > 0 ? resynced : emptyStretches(merged, series, timeline)),
  ];
}
