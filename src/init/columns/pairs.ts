// Pairs of columns that may be one column under two names, as far as the first pass can tell.
import type { Dialect } from '../../dialects/dialect.js';
import {
  areOneKind,
  type ColumnWindow,
  compareWindows,
  holdsNumbers,
} from '../../profile/columns/likeness.js';
import { compareNames } from '../../profile/columns/names.js';
import { likenessScore, namesAgree, type RenameEvidence } from '../../profile/columns/renames.js';
import { numberIn, type Tally, varietyOf } from '../../profile/profile.js';
import { pick } from '../../profile/statistics.js';
import { caseOf, FALSE } from '../../sql/conditions.js';
import type { Sql } from '../../sql/fragment.js';
import { sql } from '../../sql/sql.js';
import type { Physical } from '../survey/physical.js';
import type { Timeline } from '../survey/timeline.js';

/** `newer` may have taken over from `older`. */
export interface Pair extends RenameEvidence {
  readonly older: Physical;
  readonly newer: Physical;
  /** Whether some era records the newer without the older. */
  readonly takesOver: boolean;
  /** The slices of the eras that record both. */
  readonly overlap: readonly number[];
  /** SQL that says of each row whether the two are the `same` or `differ`, or only the `older` or `newer` is there. */
  readonly probe?: Sql;
}

/** The first week of these slices that has values, or more if that holds few. */
function windowOf(column: Physical, slices: readonly number[]): ColumnWindow<Physical> {
  const tallies: Tally[] = [];
  let values = 0;
  for (const slice of slices) {
    const tally = column.tallies[slice];
    if (!tally?.hits) continue;
    tallies.push(tally);
    values += tally.hits;
    if (tallies.length >= 7 && values >= 500) break;
  }
  return { column, tallies };
}

function looksEqual(a: Tally | undefined, b: Tally | undefined): boolean {
  if (!a || !b || Math.abs(a.hits - b.hits) > 0.02 * a.hits) return false;
  if (a.mean === undefined || b.mean === undefined) return a.min === b.min || a.max === b.max;
  return Math.abs(a.mean - b.mean) <= 0.01 * Math.abs(a.mean);
}

/** The slices of the eras that record two columns, and a few of them, evenly spread. */
function overlapOf(older: Physical, newer: Physical, { eras }: Timeline) {
  const overlap = eras.flatMap((era, at) => (older.recorded[at] && newer.recorded[at] ? era.slices : []));
  const spread = [0.1, 0.3, 0.5, 0.7, 0.9].map((share) => Math.floor(share * overlap.length));
  return { overlap, sample: pick(overlap, spread) };
}

type Overlap = ReturnType<typeof overlapOf>;

/** Judged on the sample. Two constants are equal without being twins. */
function mayBeTwins(older: Physical, newer: Physical, { overlap, sample }: Overlap): boolean {
  const equal = sample.filter((slice) => looksEqual(older.tallies[slice], newer.tallies[slice]));
  return equal.length >= 2 && varietyOf(pick(older.tallies, overlap)) > 1;
}

function probeOf(dialect: Dialect, a: ColumnWindow<Physical>, b: ColumnWindow<Physical>): Sql {
  const [older, newer] = [a.column.sql, b.column.sql];
  const asNumbers = a.column.family !== b.column.family && holdsNumbers(a);
  const equal = asNumbers
    ? sql`${numberIn(dialect, a.column)} = ${numberIn(dialect, b.column)}`
    : sql`${older} = ${newer}`;
  return caseOf([
    [a.column.family === 'complex' ? FALSE : equal, sql`'same'`],
    [sql`${older} is not null and ${newer} is not null`, sql`'differ'`],
    [sql`${older} is not null`, sql`'older'`],
    [sql`${newer} is not null`, sql`'newer'`],
  ]);
}

/** Returns a function that pairs an older column with this one, if the timing and the names or values allow. */
function pairingWith(dialect: Dialect, newer: Physical, timeline: Timeline) {
  const { order } = timeline;
  const arrived = newer.recorded.indexOf(true);
  const after = windowOf(newer, order);
  const history = order.slice(0, order.findIndex((slice) => newer.tallies[slice]?.hits) + 1).reverse();
  // Most columns are recorded in the same eras as many others.
  const overlaps = new Map<string, Overlap>();

  return (older: Physical): Pair | undefined => {
    const began = older.recorded.indexOf(true);
    const takesOver = newer.recorded.some((recorded, era) => recorded && !older.recorded[era] && era > began);
    if (began > arrived || (began === arrived && !takesOver)) return undefined;
    const shared = overlaps.get(older.pattern) ?? overlapOf(older, newer, timeline);
    overlaps.set(older.pattern, shared);
    const { overlap } = shared;
    const areTwins = mayBeTwins(older, newer, shared);
    if (!areTwins && (!takesOver || began === arrived)) return undefined;

    const names = compareNames(older.name, newer.name);
    // During a rollout each row is written under one name or the other.
    const fits = (a?: Tally, b?: Tally) => a && b && a.hits + b.hits <= a.rows;
    const followsOn =
      older.recorded[arrived - 1] &&
      overlap.every((slice) => fits(older.tallies[slice], newer.tallies[slice]));
    if (!areTwins && !followsOn && !namesAgree(names)) return undefined;
    const before = windowOf(older, history);
    const values = compareWindows(before, after);
    const isPromising = areTwins || (followsOn && (names.grade !== 'none' || values.grade === 'alike'));
    const probe =
      isPromising && overlap.length > 0 && areOneKind(before, after)
        ? probeOf(dialect, before, after)
        : undefined;
    return { older, newer, names, values, takesOver, overlap, probe };
  };
}

// Each probe costs the second scan as much as a column does.
const mostPerColumn = 4;

/** For each column, the likeliest few that it may have taken over from. */
export function candidatePairs(dialect: Dialect, columns: readonly Physical[], timeline: Timeline): Pair[] {
  const filled = columns.filter(
    ({ tallies, muted }) => muted?.reason !== 'bookkeeping' && tallies.some(({ hits }) => hits > 0),
  );
  const changing = filled.filter(({ recorded }) => recorded.includes(false));
  return filled.flatMap((newer) => {
    const pair = pairingWith(dialect, newer, timeline);
    return (newer.recorded.includes(false) ? filled : changing)
      .flatMap((older) => pair(older) ?? [])
      .sort((a, b) => likenessScore(b) - likenessScore(a))
      .slice(0, mostPerColumn);
  });
}
