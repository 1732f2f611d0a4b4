// How much two columns' names and values say for a rename. init and drift merge them on the same evidence.
import { groupBy, memo } from '../../base/collections.js';
import type { Likeness } from './likeness.js';
import { areOpposed, changesMeaning, type NameLikeness } from './names.js';

export interface RenameEvidence {
  readonly names: NameLikeness;
  readonly values: Likeness;
}

const nameScores = { same: 4, contains: 2, share: 1, none: 0 };
const valueScores = { alike: 3, possible: 0.5, unlike: -4 };

/** From `sure` up a pair is merged. From `notable` it is worth a question. */
const [sure, notable] = [3, 1];

export const namesAgree = ({ grade }: NameLikeness): boolean => grade === 'same' || grade === 'contains';

export const likenessScore = ({ names, values }: RenameEvidence): number =>
  nameScores[names.grade] + valueScores[values.grade] - (areOpposed(names) ? 3 : 0);

/** `isAtOdds`: some rows have both columns, and they are not known to be equal. */
export function renameScore({ names, values }: RenameEvidence, isAtOdds = false): number {
  // Merging pounds with kilograms would give wrong numbers that look right.
  if (changesMeaning(names)) {
    if (names.grade !== 'none' && !names.isOtherThing) return notable;
    if (isAtOdds) return 0;
    return values.grade === 'alike' ? notable : names.grade === 'none' ? 0 : notable / 2;
  }
  if (isAtOdds || values.grade === 'unlike') return namesAgree(names) ? notable : 0;
  const score = likenessScore({ names, values });
  return areOpposed(names) ? Math.max(notable / 2, Math.min(notable, score)) : score;
}

export interface Candidate extends RenameEvidence {
  readonly older: { readonly name: string };
  readonly newer: { readonly name: string };
  readonly score: number;
  /** Both were written, with equal values. */
  readonly isDualWrite?: boolean;
}

/** Values that are only a little nearer prove nothing: a start station's are near to any station's. */
function tellsApart(pair: Candidate, rival: Candidate): boolean {
  if (pair.isDualWrite) return pair.score > rival.score;
  const lead = nameScores[pair.names.grade] - nameScores[rival.names.grade];
  if (rival.isDualWrite || (lead < 0 && namesAgree(rival.names))) return false;
  return (lead > 0 && namesAgree(pair.names)) || rival.values.grade === 'unlike';
}

/**
 * Each column gets at most one successor and one predecessor, and only where the evidence rules out every other.
 * What is `open` is worth a question, the likeliest first. `isCommon`: see `isOneOfACrowd`.
 */
export function settleRenames<T extends Candidate>(
  candidates: readonly T[],
  isCommon: (newer: T['newer']) => boolean,
): { sure: T[]; open: T[] } {
  const isInCrowd = memo(isCommon);
  const restsOnCommonValues = (pair: T) =>
    !pair.isDualWrite && !namesAgree(pair.names) && isInCrowd(pair.newer);
  const open = new Set(candidates.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score));
  const index = (side: 'older' | 'newer') =>
    new Map(groupBy(open, (pair) => pair[side].name).map((pairs) => [pairs[0][side].name, pairs]));
  const [byOlder, byNewer] = [index('older'), index('newer')];
  const rivalsOf = ({ older, newer }: T) =>
    [...(byOlder.get(older.name) ?? []), ...(byNewer.get(newer.name) ?? [])].filter(
      (other) => open.has(other) && (other.older.name !== older.name || other.newer.name !== newer.name),
    );
  const chosen: T[] = [];
  // Each choice may free another from its rival.
  for (let before = -1; chosen.length > before;) {
    before = chosen.length;
    for (const pair of open) {
      if (pair.score < sure) break;
      const rivals = rivalsOf(pair);
      if (restsOnCommonValues(pair) || !rivals.every((rival) => tellsApart(pair, rival))) continue;
      chosen.push(pair);
      const reverse =
        byOlder.get(pair.newer.name)?.filter(({ newer }) => newer.name === pair.older.name) ?? [];
      for (const closed of [pair, ...rivals, ...reverse]) open.delete(closed);
    }
  }
  // A weak pair is asked about if it is one of a few, or the other answer to a likely one.
  const isAsked = (pair: T) => {
    const rivals = rivalsOf(pair);
    if (restsOnCommonValues(pair))
      return pair.values.grade === 'alike' && (pair.names.grade === 'share' || rivals.length === 0);
    // In a crowd of like columns, such as each bookmaker's odds, like values say nothing.
    if (!namesAgree(pair.names) && rivals.filter(({ score }) => score >= notable).length > 6) return false;
    if (pair.score >= notable) return true;
    return rivals.length <= 2 || rivals.some(({ score }) => score >= sure);
  };
  return { sure: chosen, open: [...open].filter(isAsked) };
}
