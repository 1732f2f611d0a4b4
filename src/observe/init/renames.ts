// Pairs of columns that are one column under two names.
import type { Dialect } from '../../dialects/dialect.js';
import { type Mix, mergeMixes } from '../mixes.js';
import { numberIn, type Tally, varietyOf } from '../profile.js';
import { pooled, sum } from '../statistics.js';
import { areOneKind, compareSides, holdsNumbers, type Likeness, type Side } from './likeness.js';
import { compareNames, isUnitWord, type NameLikeness } from './names.js';
import type { Physical } from './physical.js';
import { pick, type Timeline } from './timeline.js';

/** `newer` may have taken over from `older`. */
export interface Pair {
  readonly older: Physical;
  readonly newer: Physical;
  readonly names: NameLikeness;
  readonly values: Likeness;
  /** The slices of the eras that record both. */
  readonly overlap: readonly number[];
  /** SQL that says of each row whether the two are the `same` or `differ`, or only the `older` or `newer` is there. */
  readonly probe?: string;
}

export interface Link extends Pair {
  /** The probe's result in each slice. */
  readonly agreement: readonly Mix[];
  /** Both were written, with equal values. */
  readonly isDualWrite: boolean;
}

const nearSlices = 7;

/** The older column's last values before the newer one's first. */
function sidesOf(older: Physical, newer: Physical, { order }: Timeline): [Side, Side] {
  const filled = ({ tallies }: Physical, places: readonly number[]) =>
    pick(tallies, places).filter(({ hits }) => hits > 0);
  const arrival = order.findIndex((slice) => newer.tallies[slice]?.hits);
  const near = (tallies: Tally[]) => {
    let values = 0;
    return tallies.filter(({ hits }, index) => (values += hits) - hits < 500 || index < nearSlices);
  };
  return [
    { column: older, tallies: near(filled(older, order.slice(0, arrival + 1)).reverse()) },
    { column: newer, tallies: near(filled(newer, order)) },
  ];
}

/** Whether most slices have the same count and the same values in both, as far as the first pass can tell. */
function lookEqual(older: Physical, newer: Physical, overlap: readonly number[]): boolean {
  const [left, right] = [pick(older.tallies, overlap), pick(newer.tallies, overlap)];
  const matches = left.filter((a, index) => {
    const b = right[index];
    if (!b || Math.abs(a.hits - b.hits) > 0.02 * a.hits) return false;
    if (a.mean === undefined || b.mean === undefined) return a.min === b.min || a.max === b.max;
    return Math.abs(a.mean - b.mean) <= 0.01 * Math.abs(a.mean);
  });
  return varietyOf(left) > 1 && matches.length > left.length / 2;
}

function probeOf(dialect: Dialect, [a, b]: [Side, Side]): string {
  const [older, newer] = [a.column.sql, b.column.sql];
  const asNumbers = a.column.family !== b.column.family && holdsNumbers(a);
  const equal = asNumbers
    ? `${numberIn(dialect, a.column)} = ${numberIn(dialect, b.column)}`
    : `${older} = ${newer}`;
  return `case ${a.column.family === 'complex' ? '' : `when ${equal} then 'same'`}
    when ${older} is not null and ${newer} is not null then 'differ'
    when ${older} is not null then 'older' when ${newer} is not null then 'newer' end`;
}

function pairOf(dialect: Dialect, older: Physical, newer: Physical, timeline: Timeline): Pair | undefined {
  const [began, arrived] = [older.recorded.indexOf(true), newer.recorded.indexOf(true)];
  const takesOver = newer.recorded.some((recorded, era) => recorded && !older.recorded[era] && era > began);
  if (began > arrived || (began === arrived && !takesOver)) return undefined;
  const overlap = timeline.eras.flatMap((era, at) =>
    older.recorded[at] && newer.recorded[at] ? era.slices : [],
  );
  const areTwins = overlap.length > 0 && lookEqual(older, newer, overlap);
  if (!areTwins && (!takesOver || began === arrived)) return undefined;
  const names = compareNames(older.name, newer.name);
  // During a rollout each row is written under one name or the other.
  const [left, right] = [pooled(pick(older.tallies, overlap)), pooled(pick(newer.tallies, overlap))];
  const followsOn = older.recorded[arrived - 1] && left.hits + right.hits <= left.rows;
  const isPlausible = areTwins || followsOn;
  if (!isPlausible && names.grade !== 'same' && names.grade !== 'contains') return undefined;
  const sides = sidesOf(older, newer, timeline);
  const values = compareSides(...sides);
  const isProbed =
    overlap.length > 0 &&
    areOneKind(...sides) &&
    (areTwins || (followsOn && (names.grade !== 'none' || values.grade === 'alike')));
  return { older, newer, names, values, overlap, probe: isProbed ? probeOf(dialect, sides) : undefined };
}

/** The pairs worth a closer look, from the first pass alone. */
export function candidatePairs(dialect: Dialect, columns: readonly Physical[], timeline: Timeline): Pair[] {
  const filled = columns.filter(({ tallies }) => tallies.some(({ hits }) => hits > 0));
  const isSteady = ({ recorded }: Physical) => !recorded.includes(false);
  const changing = filled.filter((column) => !isSteady(column));
  return filled.flatMap((older) =>
    (isSteady(older) ? changing : filled).flatMap(
      (newer) => (older === newer ? undefined : pairOf(dialect, older, newer, timeline)) ?? [],
    ),
  );
}

function linkOf(pair: Pair, agreement: readonly Mix[]): Link {
  const total = mergeMixes(pick(agreement, pair.overlap));
  const [same, differ] = [total.get('same') ?? 0, total.get('differ') ?? 0];
  // Two flags that are nearly always false agree on nearly every row, so for few values nothing less than all will do.
  const tolerance = varietyOf(pick(pair.older.tallies, pair.overlap)) > 2 ? 0.01 : 0;
  return {
    ...pair,
    agreement,
    isDualWrite: same > sum([...total.values()]) / 4 && differ <= tolerance * same,
  };
}

const nameScores = { same: 4, contains: 3, share: 1, none: 0 };
const valueScores = { alike: 3, possible: 0, unlike: -4 };
const sure = 3;

/** From `sure` up the draft merges the two; above zero it only says that they may be one. */
function scoreOf({ names, values, overlap, agreement, isDualWrite }: Link): number {
  if (isDualWrite) return 10 + nameScores[names.grade];
  const isAtOdds =
    overlap.length > 0 &&
    (agreement.length === 0 || pick(agreement, overlap).some((mix) => mix.has('differ')));
  const score = nameScores[names.grade] + valueScores[values.grade];
  // Merging pounds with kilograms would give wrong numbers that look right.
  const isDoubtful = isAtOdds || names.extra.some(isUnitWord) || values.grade === 'unlike';
  if (!isDoubtful) return score;
  return nameScores[names.grade] >= sure ||
    (score > 0 && !isAtOdds) ||
    (names.grade === 'share' && names.extra.some(isUnitWord))
    ? 1
    : 0;
}

/** Each column gets at most one successor and one predecessor: the best, if no other is as good. */
export function chooseLinks(
  pairs: readonly Pair[],
  mixesOf: (sql: string) => readonly Mix[],
): { links: Link[]; doubtful: Link[] } {
  const scored = pairs
    .map((pair) => linkOf(pair, pair.probe === undefined ? [] : mixesOf(pair.probe)))
    .map((link) => ({ link, score: scoreOf(link) }))
    .sort((a, b) => b.score - a.score);
  const [links, doubtful]: [Link[], Link[]] = [[], []];
  const competes = (a: Link, b: Link) => a !== b && (a.older === b.older || a.newer === b.newer);
  const isOpen = (link: Link) =>
    !links.some(
      (chosen) => competes(chosen, link) || (chosen.older === link.newer && chosen.newer === link.older),
    );
  for (const { link, score } of scored) {
    if (score <= 0 || !isOpen(link)) continue;
    const isTied = scored.some(
      (other) => other.score === score && competes(other.link, link) && isOpen(other.link),
    );
    (score >= sure && !isTied ? links : doubtful).push(link);
  }
  return { links, doubtful };
}
