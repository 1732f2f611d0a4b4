// Which columns are categorical, and the values of each era.
import { sum } from '../../base/collections.js';
import { quoted, someOf } from '../../base/display.js';
import { isInteger } from '../../contract/values/column-type.js';
import { isIdentifier, suggestsCategory } from '../../profile/columns/names.js';
import { isTellingAbsence, pick } from '../../profile/statistics.js';
import { findEmptyRuns } from '../../profile/steps/boundaries.js';
import { mergeValueCounts, type ValueCounts } from '../../profile/value-counts.js';
import type { Observation } from '../observation.js';
import { isEraEdge, type Timeline, whenText } from '../survey/timeline.js';
import { isInDoubt } from '../survey/typed-text.js';
import type { Holding, MergedColumn } from './merged-column.js';

const mostValues = 30;

const countsOf = (holdings: readonly Holding[]): ValueCounts =>
  mergeValueCounts(holdings.flatMap(({ counts }) => counts ?? []));
const rowsOf = (counts: ValueCounts): number => sum([...counts.values()]);

/** A small count is no category, and calling it one would make the lint object to `coalesce(quantity, 0)`. */
function mayBeCategory({ main, members, type, parses }: MergedColumn): boolean {
  // A list of texts would stand in the way of an answer that gives the column a type.
  if (members.some(({ typedText }) => typedText && isInDoubt(typedText))) return false;
  if (parses || isIdentifier(main.name) || members.some(({ valueCounts }) => !valueCounts)) return false;
  if (!type) return main.family === 'text' || (main.type.kind === 'other' && /^enum/i.test(main.type.name));
  return type.kind === 'text' || (isInteger(type) && suggestsCategory(main.name));
}

/** Few short values that each come back, and that are not just the partition under another name. */
function isClosedSet(all: ValueCounts, holdings: readonly Holding[]): boolean {
  const values = [...all.keys()];
  const seenOnce = [...all.values()].filter((rows) => rows === 1).length;
  const mixed = holdings.filter(({ hits }) => hits >= 5);
  const marksTime = all.size > 3 && mixed.length > 0 && mixed.every(({ counts }) => counts?.size === 1);
  return (
    all.size > 0 &&
    rowsOf(all) >= 10 * all.size &&
    seenOnce <= 0.01 * rowsOf(all) &&
    !marksTime &&
    values.every((value) => value.length <= 64 && !/^\d{4}-\d\d|^[[{\s]+"|.@.+\../s.test(value))
  );
}

/** For each era that records the column. An era leaves a value out only if chance cannot explain its absence. */
export function valuesByEra(
  merged: MergedColumn,
  holdings: readonly Holding[],
  { eras, order, unknown, slices }: Timeline,
): (string[] | undefined)[] | undefined {
  const known = pick(holdings, order);
  const all = mayBeCategory(merged) ? countsOf(known) : undefined;
  if (!all || !isClosedSet(all, known)) return undefined;
  const valueCounts = eras.map((era) => countsOf(pick(holdings, era.slices)));
  const isAbsent = (value: string, counts: ValueCounts) => {
    const rows = sum(valueCounts.filter((other) => other.has(value)).map(rowsOf)) + rowsOf(counts);
    return !counts.has(value) && isTellingAbsence(rowsOf(counts), { rows, hits: all.get(value) ?? 0 });
  };
  // Rows with no era are tested too, if the column reads alike in all.
  const homeless = mergeValueCounts(pick(merged.main.valueCounts ?? [], [...unknown, slices.length]));
  const values = [...mergeValueCounts([all, homeless]).keys()].sort(
    new Intl.Collator('en', { numeric: true }).compare,
  );
  if (values.length > mostValues) return undefined;
  return valueCounts.map((counts, at) => {
    if (merged.readings[at]?.sources.length === 0) return undefined;
    return values.filter((value) => !isAbsent(value, counts) || homeless.has(value));
  });
}

/** Values that arrive or go out of use inside an era, which its one list cannot say. */
export function valueChanges(holdings: readonly Holding[], timeline: Timeline): Observation[] {
  const series = pick(holdings, timeline.order);
  const filled = [...series.keys()].filter((place) => series[place]?.hits);
  const changes = [...countsOf(series).keys()].flatMap((value) => {
    const counts = pick(series, filled).map(({ hits, counts }) => ({
      rows: hits,
      hits: counts?.get(value) ?? 0,
    }));
    const { emptyRuns, habitual } = findEmptyRuns(counts);
    // A rare value needs a while to show itself, so one that does so soon after an era opens came with that era.
    const isNearEdge = (from: number, step: number) =>
      [0, 1, 2, 3].some((offset) => isEraEdge(timeline, (filled[from] ?? 0) + step * offset));
    return emptyRuns.flatMap(({ start, end }) => {
      if (habitual.length > 0 || (start > 0 && end < counts.length)) return [];
      const [edge, verb, step] = start === 0 ? [end, 'begins', -1] : [start, 'stops', 1];
      return isNearEdge(edge, step)
        ? []
        : `${quoted(value)} ${verb} ${whenText(timeline, filled[edge] ?? 0)}`;
    });
  });
  if (changes.length === 0) return [];
  const message = `Values change inside an era: ${someOf(changes).join('; ')}. If one replaced another, use "map".`;
  return [{ kind: 'value_change', message }];
}
