// The draft's eras, and the rows that have none.
import { sum } from '../base/collections.js';
import { someOf } from '../base/display.js';
import type { Problem } from '../base/problem.js';
import { counted, listed } from '../base/words.js';
import { isParsed } from '../contract/grid/homes.js';
import { isInteger } from '../contract/values/column-type.js';
import { type Span, spanText } from '../contract/values/partition-span.js';
import { canBeDated, eraSpans } from '../profile/era-spans.js';
import { pick } from '../profile/statistics.js';
import { type Whereabouts, whereaboutsOf } from './family/era-keys.js';
import type { Damage } from './observation.js';
import type { Survey, SurveyRequest } from './survey/survey.js';
import { spansOf } from './survey/timeline.js';

export interface DraftEra {
  readonly id: string;
  readonly version?: string;
  /** More than one where another era interrupted it. */
  readonly spans: readonly Span[];
  /** For an era with a version, as far as the rows show. */
  readonly dates: { readonly starts?: string; readonly ends?: string };
  readonly whereabouts?: Whereabouts;
  /** It was written again after a newer era. */
  readonly cameBack: boolean;
  readonly rows: number;
  /** The physical columns that it writes and the era before did not, and the reverse. */
  readonly began: readonly string[];
  readonly ended: readonly string[];
}

/** An era may also have rows in the partitions that were not read, so the bound on that side is left out. */
function datesOf(
  { timeline: { slices, eras } }: Survey,
  { partition, range }: SurveyRequest,
): DraftEra['dates'][] {
  const owners = new Map(eras.flatMap((era, at) => era.slices.map((slice) => [slice, at])));
  const known = slices.flatMap((slice, index) => {
    const era = owners.get(index);
    return era === undefined ? [] : { partition: slice.partition, era };
  });
  const isNumeric = partition.type !== undefined && isInteger(partition.type);
  if (
    !canBeDated(
      known.map((it) => it.partition),
      isNumeric,
    )
  )
    return [];
  const spans = eraSpans(known, range);
  return eras.map((_, at) => {
    const { first, last, isOver } = spans.get(at) ?? {};
    return { starts: range.first === undefined ? first : undefined, ends: isOver ? last : undefined };
  });
}

export function draftEras(survey: Survey, request: SurveyRequest): DraftEra[] {
  const { timeline } = survey;
  const columns = [...survey.timeColumns, ...survey.columns];
  const whereabouts = request.arrangement?.time && whereaboutsOf(survey, request);
  const dates = request.versioning ? datesOf(survey, request) : [];
  // A partition with no version does not interrupt an era.
  const known = timeline.order.toSorted((a, b) => a - b);
  const places = new Map(known.map((slice, place) => [slice, place]));
  const unbroken = { slices: pick(timeline.slices, known) };
  return timeline.eras.map(({ id, version, slices, members }, at) => {
    const turned = (to: boolean) =>
      columns
        .filter(({ recorded }) => recorded[at] === to && recorded[at - 1] === !to)
        .map(({ name }) => name);
    // A stray date in one table interrupts no other.
    const spans = spansOf(
      unbroken,
      slices.map((slice) => places.get(slice) ?? 0),
      members && 1,
    );
    const newer = new Set(timeline.eras.slice(at + 1).flatMap((era) => era.slices));
    const cameBack =
      spans.length > 1 && slices.some((slice) => newer.has(known[(places.get(slice) ?? 0) - 1] ?? -1));
    return {
      ...{ id, version, spans, began: turned(true), ended: turned(false) },
      rows: sum(pick(timeline.slices, slices).map(({ rows }) => rows)),
      dates: dates[at] ?? {},
      whereabouts: whereabouts?.[at],
      cameBack,
    };
  });
}

/** `a and b begin; c ends.` */
export function changeText({ began, ended }: DraftEra): string | undefined {
  const clause = (names: readonly string[], verb: string) =>
    names.length === 0 ? [] : [`${listed(someOf(names))} ${verb}${names.length === 1 ? 's' : ''}`];
  const clauses = [...clause(began, 'begin'), ...clause(ended, 'end')];
  return clauses.length > 0 ? `${clauses.join('; ')}.` : undefined;
}

export function extentText({ rows, spans, cameBack, whereabouts }: DraftEra): string {
  const tables = whereabouts?.relation ? ` in ${counted(whereabouts.relation.length, 'table')}` : '';
  const again = cameBack ? ' It came back: a rollback, or the end of an outage.' : '';
  return `${counted(rows, 'row')}${tables}, ${listed(someOf(spans.map(spanText), 4))}.${again}`;
}

/** These rows stay in the reconciled model, with a null era. */
export function rowsWithoutEra(
  { timeline, unpartitioned }: Survey,
  { partition, range, arrangement }: SurveyRequest,
): { damage: Damage[]; warnings: Problem[] } {
  const spans = spansOf(timeline, timeline.unknown, 20);
  const damage = spans.map((span): Damage => ({
    check: 'known_era',
    ...span,
    reason: 'No version, or more than one.',
  }));
  const warnings: Problem[] = [];
  const help =
    'They have an unknown era, so columns that differ by era are null there. The draft acknowledges this.';
  if (spans.length > 0) {
    const rows = sum(pick(timeline.slices, timeline.unknown).map((slice) => slice.rows));
    const message = `There is no single version for ${counted(rows, 'row')}, in ${listed(someOf(spans.map(spanText), 4))}.`;
    warnings.push({ code: 'no-version', message, help });
  }
  const last = timeline.slices[0]?.partition;
  const readings = arrangement?.readings ?? timeline.eras.flatMap(({ members }) => members?.[0]?.time ?? []);
  const lacks = `${partition.column} is null${isParsed({ partition: readings }) ? ', or cannot be read,' : ''} in`;
  if (unpartitioned > 0) {
    warnings.push({
      code: 'null-partition',
      message: `${lacks} ${counted(unpartitioned, 'row')}.`,
      help,
    });
    damage.unshift({ check: 'known_era', last, reason: `${lacks} some rows.` });
  }
  const leftOut = (timeline.leftOut ?? []).map(({ relation }) => relation);
  if (leftOut.length > 0) {
    warnings.push({
      code: 'table-left-out',
      message: `The draft does not read ${listed(someOf(leftOut))}, where ${partition.column} dates no row that was read, and whose columns are no era's.`,
      help: 'To read such a table, add an era with that "relation".',
    });
  }
  if (range.first !== undefined)
    damage.unshift({ check: 'known_era', last, reason: 'Earlier partitions were not read.' });
  return { damage, warnings };
}
