// The draft's eras, and the rows that have none.
import type { Problem } from '../../diagnostics/problem.js';
import { counted, listed } from '../../diagnostics/words.js';
import { sum } from '../statistics.js';
import type { Damage } from './finding.js';
import type { Survey, SurveyRequest } from './survey.js';
import { pick, type Span, spansOf, spanText } from './timeline.js';
import { someOf } from './wording.js';

export interface DraftEra {
  readonly id: string;
  readonly version?: string;
  /** More than one where the era came back. */
  readonly spans: readonly Span[];
  readonly rows: number;
  /** The physical columns that it writes and the era before did not, and the reverse. */
  readonly began: readonly string[];
  readonly ended: readonly string[];
}

export const draftEras = ({ timeline, columns }: Survey): DraftEra[] =>
  timeline.eras.map(({ id, version, slices }, at) => {
    const turned = (to: boolean) =>
      columns
        .filter(({ recorded }) => recorded[at] === to && recorded[at - 1] === !to)
        .map(({ name }) => name);
    const rows = sum(pick(timeline.slices, slices).map((slice) => slice.rows));
    return { id, version, spans: spansOf(timeline, slices), rows, began: turned(true), ended: turned(false) };
  });

/** `a and b begin; c ends.` */
export function changeText({ began, ended }: DraftEra): string | undefined {
  const clause = (names: readonly string[], verb: string) =>
    names.length === 0 ? [] : [`${listed(someOf(names))} ${verb}${names.length === 1 ? 's' : ''}`];
  const clauses = [...clause(began, 'begin'), ...clause(ended, 'end')];
  return clauses.length > 0 ? `${clauses.join('; ')}.` : undefined;
}

export function extentText({ rows, spans }: DraftEra): string {
  const [first = '', ...later] = someOf(spans.map(spanText), 4);
  const again = later.length > 0 ? `, and back for ${listed(later)}, as after a rollback or an outage` : '';
  return `${counted(rows, 'row')}, ${first}${again}.`;
}

/** These rows stay in the reconciled model, with a null era. */
export function rowsWithoutEra(
  { timeline, unpartitioned }: Survey,
  { partition, range }: SurveyRequest,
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
  if (unpartitioned > 0) {
    warnings.push({
      code: 'null-partition',
      message: `${partition.column} is null in ${counted(unpartitioned, 'row')}.`,
      help,
    });
    damage.unshift({ check: 'known_era', last, reason: `${partition.column} is null in some rows.` });
  }
  if (range.first !== undefined)
    damage.unshift({ check: 'known_era', last, reason: 'Earlier partitions were not read.' });
  return { damage, warnings };
}
