// What init noticed about a column and leaves to a person, each with its evidence.
import { sum } from '../../base/collections.js';
import { percent, quoted, roughly, someOf } from '../../base/display.js';
import { counted, listed } from '../../base/words.js';
import { spanText } from '../../contract/values/partition-span.js';
import { isCode } from '../../profile/columns/names.js';
import { varietyOf } from '../../profile/profile.js';
import { median, pick, pooled, shareOf, within } from '../../profile/statistics.js';
import { findEmptyRuns } from '../../profile/steps/boundaries.js';
import { findConstantHistory } from '../../profile/steps/constant-history.js';
import { findMagnitudeSteps, type MagnitudeStep, unitFactor } from '../../profile/steps/magnitude-steps.js';
import type { Observation } from '../observation.js';
import { isEraEdge, spansOf, type Timeline, whenText } from '../survey/timeline.js';
import type { Holding, MergedColumn } from './merged-column.js';
import { possibleRecodes } from './successions.js';

/** A column's holdings in the timeline's `order`. */
type Series = readonly Holding[];

const startEra = (timeline: Timeline, place: number): string =>
  isEraEdge(timeline, place) ? '' : 'start an era there and ';

function defaultInHistory(series: Series, timeline: Timeline): Observation[] {
  const valueCounts = series.flatMap(({ counts }) => counts ?? []);
  const found = findConstantHistory(
    series.map(({ tally }) => tally),
    valueCounts.length === series.length ? valueCounts : undefined,
  );
  if (!found) return [];
  const value = quoted(found.value);
  const message =
    `Default written into history? Its first ${counted(found.rows, 'value')} are all ${value}, and others ` +
    `begin ${whenText(timeline, found.index)}. If so, ${startEra(timeline, found.index)}give it "since" that era ` +
    `and backfilled: ${value}.`;
  return [{ kind: 'default_in_history', message }];
}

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
  return `${seen} If so, ${startEra(timeline, index)}give the eras with the smaller values ${scale}.`;
}

function unitChanges({ main, parses }: MergedColumn, series: Series, timeline: Timeline): Observation[] {
  const tallies = series.map(({ tally }) => tally);
  const isQuantity =
    main.family === 'text'
      ? parses || sum(tallies.map(({ numbers }) => numbers)) > 0.9 * pooled(tallies).hits
      : true;
  if (!isQuantity || isCode(main.name)) return [];
  // A setting that goes from 2 to 5 has not changed its unit.
  const isSetting = varietyOf(tallies) <= 5;
  return findMagnitudeSteps(tallies)
    .filter(({ factor }) => !isSetting || unitFactor(factor))
    .map((step) => ({ kind: 'unit_change', message: describeStep(step, series, timeline) }));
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
function emptyStretches({ readings }: MergedColumn, series: Series, timeline: Timeline): Observation[] {
  const { eras, order } = timeline;
  if (pooled(series).hits === 0) return [{ kind: 'never_filled', message: 'It is null in every row.' }];
  const strays = strayValues(series, timeline);
  if (strays) return [strays];
  const found = findEmptyRuns(series);
  if (found.habitual.length > 0) {
    const message = `It is empty for a while ${found.habitual.length} times, which looks like a habit and not like eras.`;
    return [{ kind: 'gap', message }];
  }
  const recorded = new Set(eras.flatMap((era, at) => (readings[at]?.sources.length ? era.slices : [])));
  const empty = found.emptyRuns.flatMap((emptyRun) => {
    const slices = within(order, emptyRun).filter((slice) => recorded.has(slice));
    const rows = pooled(
      within(series, emptyRun).filter((_, at) => recorded.has(order[emptyRun.start + at] ?? -1)),
    ).rows;
    // What is left of an empty run once the unrecorded eras are taken out may be no more than chance.
    return rows * shareOf(pooled(series.filter(({ hits }) => hits > 0))) > 14 ? slices : [];
  });
  if (empty.length === 0) return [];
  const where = listed(someOf(spansOf(timeline, empty).map(spanText), 4));
  const why = found.emptyRuns.some(({ fullBefore, fullAfter }) => fullBefore || fullAfter)
    ? 'That is an outage, or a change that no version announced.'
    : 'It is too sparse for that to count as a boundary; if it was not written then, add an era.';
  return [{ kind: 'gap', message: `It is empty for ${where}. ${why}` }];
}

function possibleNumber({ main, parses }: MergedColumn): Observation[] {
  const { textNumbers } = main;
  if (parses || !textNumbers?.type || isCode(main.name)) return [];
  const share = textNumbers.numbers / (textNumbers.numbers + sum(textNumbers.junk));
  if (share < 0.5 || share === 1) return [];
  const message = `Numbers stored as text? ${percent(share)} of its values are numbers. With a number type and "stored: text", the rest would be unparseable.`;
  return [{ kind: 'possible_number', message }];
}

export function questionsAbout(
  merged: MergedColumn,
  holdings: readonly Holding[],
  timeline: Timeline,
): Observation[] {
  const series = pick(holdings, timeline.order);
  return [
    ...possibleRecodes(merged, series, timeline),
    ...possibleNumber(merged),
    ...defaultInHistory(series, timeline),
    ...unitChanges(merged, series, timeline),
    ...emptyStretches(merged, series, timeline),
  ];
}
