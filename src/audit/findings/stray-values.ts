// An ELSE is often meant for all the values that its CASE does not name. These are the ones that it was not meant for.
import { recordedCells } from '../../contract/grid/cells.js';
import { assuming, evaluate } from '../../lineage/value-test.js';
import type { Read } from '../../lint/evidence/evidence.js';
import { isAmong } from '../../lint/evidence/placeholder.js';
import { conditions } from '../../parse/syntax.js';
import { wordsOf } from '../../profile/columns/names.js';
import { findEmptyRuns } from '../../profile/steps/boundaries.js';
import { mergeValueCounts } from '../../profile/value-counts.js';
import type { Setting } from './counts.js';

/** Those that first came well after the column did. */
function lateValues(read: Read, { evidence, tables }: Setting): string[] {
  return evidence.facts(read).contracted.flatMap(({ grid, column }) => {
    const names = recordedCells(column).flatMap(({ source }) =>
      source.kind === 'column' ? source.column : [],
    );
    const surveyed = tables
      .find((table) => table.grid === grid)
      ?.drafted?.survey.columns.filter(({ name }) => isAmong(name, names));
    return (surveyed ?? []).flatMap(({ tallies, valueCounts = [] }) =>
      [...mergeValueCounts(valueCounts).keys()].filter((value) => {
        const series = tallies.map(({ hits }, at) => ({
          rows: hits,
          hits: valueCounts[at]?.get(value) ?? 0,
        }));
        return findEmptyRuns(series.filter(({ rows }) => rows > 0)).emptyRuns[0]?.start === 0;
      }),
    );
  });
}

/** All but its own, where its answer is that of one value or of a branch. Otherwise those that came late. */
export function strayValues(read: Read, setting: Setting): string[] {
  const { place, field } = read;
  const { expr } = place;
  if (expr.kind !== 'case' || expr.otherwise?.kind !== 'literal') return [];
  const answer = expr.otherwise.value;
  const values = setting.evidence.facts(read).category?.values ?? [];
  const isAnswer = (value: string) => wordsOf(value).join() === wordsOf(answer).join();
  const results = expr.branches.flatMap(({ then }) => (then.kind === 'literal' ? then.value : []));
  const suspects = [...values, ...results].some(isAnswer) ? values : lateValues(read, setting);
  const isUnnamed = (value: string) =>
    conditions(expr).every((test) => evaluate(test, assuming(field, value)) === false);
  return values.filter((value) => isAmong(value, suspects) && !isAnswer(value) && isUnnamed(value));
}
