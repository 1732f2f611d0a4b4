// Which pairs are one column, once their rows have been compared.
import { sum } from '../../base/collections.js';
import { isOneOfACrowd } from '../../profile/columns/likeness.js';
import { likenessScore, renameScore, settleRenames } from '../../profile/columns/renames.js';
import { varietyOf } from '../../profile/profile.js';
import { pick } from '../../profile/statistics.js';
import { mergeValueCounts, type ValueCounts } from '../../profile/value-counts.js';
import type { Sql } from '../../sql/fragment.js';
import type { Physical } from '../survey/physical.js';
import type { Pair } from './pairs.js';

export interface Link extends Pair {
  /** The probe's result in each slice. */
  readonly agreement: readonly ValueCounts[];
  /** Both were written, with equal values. */
  readonly isDualWrite: boolean;
}

function linkOf(pair: Pair, agreement: readonly ValueCounts[]): Link {
  const total = mergeValueCounts(pick(agreement, pair.overlap));
  const [same, differ] = [total.get('same') ?? 0, total.get('differ') ?? 0];
  // Two flags that are nearly always false agree on nearly every row, so for few values nothing less than all will do.
  const tolerance = varietyOf(pick(pair.older.tallies, pair.overlap)) > 2 ? 0.01 : 0;
  return {
    ...pair,
    agreement,
    isDualWrite: same > sum([...total.values()]) / 4 && differ <= tolerance * same,
  };
}

function scoreOf(link: Link): number {
  const { overlap, agreement } = link;
  if (link.isDualWrite) return 100 + likenessScore(link);
  if (!link.takesOver) return 0;
  const isAtOdds =
    overlap.length > 0 &&
    (agreement.length === 0 || pick(agreement, overlap).some((counts) => counts.has('differ')));
  return renameScore(link, isAtOdds);
}

export function chooseLinks(
  pairs: readonly Pair[],
  columns: readonly Physical[],
  countsOf: (probe: Sql) => readonly ValueCounts[],
): { links: Link[]; possibleLinks: Link[] } {
  const scored = pairs
    .map((pair) => linkOf(pair, pair.probe === undefined ? [] : countsOf(pair.probe)))
    .map((link) => ({ ...link, score: scoreOf(link) }));
  const { sure, open } = settleRenames(scored, (newer) => isOneOfACrowd(newer, columns));
  return { links: sure, possibleLinks: open.filter(({ takesOver }) => takesOver) };
}
