// What a finding over a draft takes on trust, and the signs that a gap is none.
import { groupBy, sumOf } from '../../base/collections.js';
import { listed } from '../../base/words.js';
import { recordedCells } from '../../contract/grid/cells.js';
import type { Grammar } from '../../dialects/grammars.js';
import { type GapEffect, wayOf } from '../../gaps/effects.js';
import { erasIn } from '../../gaps/gap.js';
import { viewName } from '../../gaps/spelling.js';
import type { Source } from '../../init/survey/survey-column.js';
import type { Surveyed } from '../../init/survey/survey.js';
import { pathLabel } from '../../lineage/paths.js';
import type { Claimed } from '../../lint/evidence/claims.js';
import { children, type Expr } from '../../parse/syntax.js';
import { pick, pooled, shareOf } from '../../profile/statistics.js';
import { labelsOf } from '../tables/audited.js';
import type { Drafted } from '../tables/drafts.js';
import type { Count } from './counts.js';
import { labelsIn } from './trail.js';

/** A gap in a table that has a draft. */
interface DraftedGap extends Pick<Count, 'trails'> {
  readonly effect: GapEffect;
  readonly drafted: Drafted;
  readonly column: Surveyed;
  /** Places among the draft's eras. */
  readonly eras: readonly number[];
}

const named = ({ survey }: Drafted, name?: string) =>
  survey.columns.find(({ source }) => pathLabel(source.column, source.path) === name);

export function draftedGaps(claimed: Claimed | undefined, counts: readonly Count[]): DraftedGap[] {
  return (claimed?.gaps ?? []).flatMap((effect) => {
    const { grid } = effect.gap;
    const { table, trails = [] } = counts.find((count) => count.table.grid === grid) ?? {};
    const drafted = table?.drafted;
    // A gap that begins where a union pads it has the name that the union gives it.
    const labels = [wayOf(effect.via)[0]?.column, ...labelsOf(effect.gap.column)];
    const column = drafted && labels.map((label) => named(drafted, label)).find(Boolean);
    const eras = erasIn(grid, effect.eras).map((era) => grid.eras.indexOf(era));
    return drafted && column ? { effect, drafted, column, eras, trails } : [];
  });
}

const coalescesIn = (expr: Expr): Expr[] =>
  expr.kind === 'coalesce' ? [expr] : children(expr).flatMap(coalescesIn);

/** The project's own SQL takes two columns for one, where the draft did not dare to. */
function bridged({ drafted, column, eras, trails }: DraftedGap): string | undefined {
  const partner = trails
    .flatMap(({ test }) => coalescesIn(test))
    .map((expr) => labelsIn(expr).flatMap((label) => named(drafted, label) ?? []))
    .filter((columns) => columns.includes(column))
    .flat()
    .find(({ recorded }) => recorded.includes(false) && eras.every((era) => recorded[era]));
  return partner && `The project reads ${partner.name} where ${column.name} is empty, as after a rename.`;
}

/** Rows come in bunches, so a handful in a row can all be empty. */
function tooFew({ drafted: { draft }, column, eras }: DraftedGap): string | undefined {
  const [rows = 0, all = 0] = [pick(draft.eras, eras), draft.eras].map((some) =>
    sumOf(some, (era) => era.rows),
  );
  return rows < Math.min(30, all / 20)
    ? `The gap has too few rows to show that ${column.name} was not recorded.`
    : undefined;
}

/** Why the finding is only a note. */
export function doubtAbout(gaps: readonly DraftedGap[], claimed?: Claimed): string | undefined {
  const doubts = gaps.map((gap) => bridged(gap) ?? tooFew(gap));
  return doubts.length === claimed?.gaps.length && doubts.every(Boolean) ? doubts[0] : undefined;
}

const sourceText = ({ column, path }: Source): string => [column, ...path].join('.');

/** The names under which the draft finds the column's values in the eras of the gap. */
function otherNames({ effect: { gap }, column, eras }: DraftedGap): Source[] {
  const sources = recordedCells({ cells: pick(gap.column.cells, eras) }).flatMap(({ source }) =>
    source.kind === 'column' ? { column: source.column, path: source.path } : [],
  );
  return groupBy(sources, sourceText)
    .map(([first]) => first)
    .filter((source) => sourceText(source).toLowerCase() !== column.name.toLowerCase());
}

export function guessesOf(gaps: readonly DraftedGap[]): string[] {
  const guesses = gaps.flatMap((gap) => {
    const { time, relation } = gap.drafted;
    const others = otherNames(gap).map(sourceText);
    const isSparse = shareOf(pooled(gap.column.tallies.filter(({ hits }) => hits > 0))) < 0.5;
    return [
      ...(time?.by === 'name' ? [`${time.column.name} says when a row of ${relation} was written.`] : []),
      ...(isSparse
        ? [`${gap.column.name} is mostly null anyway, so that time may truly have had none.`]
        : []),
      ...(others.length > 0 ? [`${gap.column.name} and ${listed(others)} are one column, renamed.`] : []),
    ];
  });
  return [...new Set(guesses)];
}

/** The column that was written all through the gap, where the draft only asks whether the two are one. */
function possibleName({ drafted: { survey }, column, eras }: DraftedGap): Source[] {
  return survey.possibleLinks
    .map(({ older, newer }) => [older, newer])
    .filter((pair) => pair.some(({ name }) => name === column.name))
    .flat()
    .filter(({ recorded }) => eras.every((era) => recorded[era]))
    .map(({ source }) => source)
    .slice(0, 1);
}

/** Where the values may be in the table after all, to read them comes before leaving rows out. */
export function repairOf(gaps: readonly DraftedGap[], grammar: Grammar, help: string): string {
  const reading = (namesOf: (gap: DraftedGap) => Source[]) => {
    const gap = gaps.find((one) => namesOf(one).length > 0);
    if (!gap) return undefined;
    const sources = [gap.column.source, ...namesOf(gap)];
    const both = sources.some(({ path }) => path.length > 0)
      ? listed(sources.map(sourceText))
      : `coalesce(${sources.map(({ column }) => viewName(grammar, column)).join(', ')})`;
    return `If it was renamed, read both where ${gap.drafted.relation} is first read: ${both}.`;
  };
  const possible = reading(possibleName);
  const otherwise = help.replace(/^Instead/, 'If not');
  return reading(otherNames) ?? (possible ? `${possible} Check that their values agree. ${otherwise}` : help);
}
