// Which era some rows look like, by the physical columns that they fill and the size of the numbers in them.
import { liveEras } from '../../contract/grid/cells.js';
import type { Era } from '../../contract/grid/grid.js';
import { mayBeQuantity } from '../../profile/columns/names.js';
import { median, pick } from '../../profile/statistics.js';
import type { Evidence, RawColumn } from '../evidence/evidence.js';

/** Undefined for a column that comes and goes. */
function isWritten({ tallies }: RawColumn, slices: readonly number[]): boolean | undefined {
  const share = pick(tallies, slices).filter(({ hits }) => hits > 0).length / slices.length;
  return share >= 0.5 ? true : share <= 0.1 ? false : undefined;
}

/** Undefined for a column whose numbers, if it has any, are no quantities. */
function magnitudeIn({ name, tallies }: RawColumn, slices: readonly number[]): number | undefined {
  const numeric = pick(tallies, slices).filter(({ numbers, hits }) => numbers >= 10 && numbers > hits / 2);
  return !mayBeQuantity(name) || numeric.length === 0
    ? undefined
    : median(numeric.map(({ magnitude = 0 }) => magnitude));
}

/** The columns that these slices fill and the rest of an era does not, the reverse, and those in another unit. */
function compare({ history, raws: columns, fields }: Evidence, slices: readonly number[], era: Era) {
  const raws = [...columns, ...fields].filter(
    ({ muted }) => muted?.reason !== 'bookkeeping' && muted?.reason !== 'pending',
  );
  const own = new Set(slices);
  const rest = history.inEra(era.id).filter((slice) => !own.has(slice));
  const turned = (to: boolean) =>
    raws
      .filter((raw) => isWritten(raw, slices) === to && isWritten(raw, rest) === !to)
      .map(({ name }) => name);
  const rescaled = raws.filter(
    (raw) => Math.abs((magnitudeIn(raw, slices) ?? NaN) - (magnitudeIn(raw, rest) ?? NaN)) > 0.9,
  );
  return { added: turned(true), dropped: turned(false), rescaled, isComparable: rest.length > 0 };
}

// When one load fails for many columns, each asks about the same slices.
const compared = new WeakMap<Evidence, Map<string, ReturnType<typeof compare>>>();

function differences(evidence: Evidence, slices: readonly number[], era: Era) {
  const known = compared.get(evidence) ?? new Map<string, ReturnType<typeof compare>>();
  const key = JSON.stringify([era.id, slices]);
  const result = known.get(key) ?? compare(evidence, slices, era);
  compared.set(evidence, known.set(key, result));
  return result;
}

/** The eras whose rows look the same, the nearest in time first. */
export function erasLike(evidence: Evidence, slices: readonly number[]): Era[] {
  const [start = 0] = slices;
  const distance = ({ id }: Era) =>
    evidence.history.inEra(id).reduce((least, slice) => Math.min(least, Math.abs(slice - start)), Infinity);
  return liveEras(evidence.grid)
    .filter((era) => {
      const { added, dropped, rescaled, isComparable } = differences(evidence, slices, era);
      return isComparable && added.length + dropped.length + rescaled.length === 0;
    })
    .sort((a, b) => distance(a) - distance(b));
}

/** Another era that has come back. Empty columns alone are no proof, since an outage leaves those too. */
export function returnedEra(evidence: Evidence, slices: readonly number[], era: Era): Era | undefined {
  const { added, rescaled } = differences(evidence, slices, era);
  return added.length + rescaled.length > 0 ? erasLike(evidence, slices)[0] : undefined;
}
