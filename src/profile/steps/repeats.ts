// A feed that lists the same few things day after day, such as the fires now burning, has fewer facts than rows.
import { type ColumnProfile, countBits, type Tally, varietyOf } from '../profile.js';
import { isTellingAbsence, median, pooled, runsOf, shareOf, within } from '../statistics.js';

type Column = Pick<ColumnProfile, 'family' | 'tallies'>;

/** The tallies of a column that names those things: it is unique in a slice, much as in the last one, and changes over time. */
export function repeatedKey(columns: readonly Column[]): readonly Tally[] | undefined {
  const rows = median(columns[0]?.tallies.map((tally) => tally.rows) ?? []);
  // The bits of a larger slice no longer tell its values apart.
  if (!(rows <= 30)) return undefined;
  const isKey = ({ family, tallies }: Column) =>
    ['text', 'scalar', 'number'].includes(family) &&
    shareOf(pooled(tallies)) === 1 &&
    varietyOf(tallies) >= Math.max(20, 4 * rows) &&
    median(tallies.map((tally) => varietyOf([tally]) / tally.rows)) >= 0.9 &&
    median(
      tallies.map(({ bits }, at) => countBits(bits & (tallies[at - 1]?.bits ?? 0n)) / countBits(bits)),
    ) >= 0.9;
  return columns.find(isKey)?.tallies;
}

/** The slices in which a column is empty for so few things that it may be chance. */
export function emptyForFew({ tallies }: Column, key: readonly Tally[]): number[] {
  const things = (some: readonly Tally[]) => Math.min(300, varietyOf(some));
  const filled = tallies.map(({ hits }) => hits > 0);
  const share = shareOf(pooled(tallies.filter((_, at) => filled[at])));
  const others = things(key.filter((_, at) => filled[at]));
  const slices = [...tallies.keys()];
  return runsOf(filled, (isFilled) => !isFilled)
    .filter((run) => {
      const own = things(within(key, run));
      // What only some of them have comes and goes with the kind of thing that is listed.
      const isLull = share < 0.9 && run.start > 0 && run.end < tallies.length;
      return others > 0 && (isLull || !isTellingAbsence(own, { rows: own + others, hits: share * others }));
    })
    .flatMap((run) => within(slices, run));
}
