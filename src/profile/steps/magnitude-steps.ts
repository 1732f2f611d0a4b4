// A change of unit leaves no null behind: it shows only as a step in the size of the numbers.
import { memo, sum } from '../../base/collections.js';
import type { Tally } from '../profile.js';
import { median } from '../statistics.js';

export interface MagnitudeStep {
  /** The first slice at the new size. */
  readonly index: number;
  /** The typical size after, over that before. */
  readonly factor: number;
  readonly before: number;
  readonly after: number;
}

// Wide windows see through noise and a partition that straddles the change; narrow ones catch a brief change,
// if it is large.
const scales = [
  { width: 21, factor: 2 },
  { width: 7, factor: 2 },
  { width: 3, factor: 3 },
  { width: 1, factor: 8 },
];
const mostSteps = 6;

/** The split into two flat parts that fits the levels best, and the squared error that it removes. */
function bestSplit(levels: readonly number[]): { at: number; explained: number } {
  const total = sum(levels);
  let [best, left] = [{ at: 1, explained: -Infinity }, 0];
  for (let at = 1; at < levels.length; at++) {
    left += levels[at - 1] ?? 0;
    const explained =
      left ** 2 / at + (total - left) ** 2 / (levels.length - at) - total ** 2 / levels.length;
    if (explained > best.explained) best = { at, explained };
  }
  return best;
}

/** The squared error that a straight line removes. */
function explainedBySlope(levels: readonly number[]): number {
  const offsets = levels.map((_, at) => at - (levels.length - 1) / 2);
  return (
    sum(offsets.map((offset, at) => offset * (levels[at] ?? 0))) ** 2 /
    sum(offsets.map((offset) => offset ** 2))
  );
}

const windowMedians = (levels: readonly number[], width: number): number[] =>
  levels.slice(width - 1).map((_, start) => median(levels.slice(start, start + width)));

/** Jumps that stand out from the noise and have level ground on both sides, which growth does not. */
function jumpsAt(levels: readonly number[], noise: number, { width, factor }: (typeof scales)[number]) {
  const medians = windowMedians(levels, width);
  const least = Math.max(Math.log10(factor), (10 * noise) / Math.sqrt(width));
  const jumps = [];
  for (let at = 2 * width; at + width <= levels.length; at++) {
    const [earlier = 0, before = 0, after = 0] = [-2, -1, 0].map((step) => medians[at + step * width]);
    // The newest partitions have nothing after them yet.
    const later = medians[Math.min(at + width, medians.length - 1)] ?? after;
    const size = Math.abs(after - before);
    const unevenness = Math.max(Math.abs(before - earlier), Math.abs(later - after));
    if (size < least || size < 5 * unevenness) continue;
    const near = levels.slice(at - width, at + width);
    const split = bestSplit(near);
    // Through a wide window, the climb from one season to the next has level ground on both sides too.
    if (width >= 7 && split.explained < explainedBySlope(near) + 15 * noise ** 2) continue;
    jumps.push({ at: at - width + split.at, width, before, after, size });
  }
  return jumps.sort((a, b) => b.size - a.size);
}

type Jump = ReturnType<typeof jumpsAt>[number];

/** The jumps that are well beyond any other move that the column makes, over as many slices or fewer. */
function beyondOwnSpread(levels: readonly number[], jumps: readonly Jump[]): Jump[] {
  // The slice that straddles a jump is at neither level.
  const undone = levels.flatMap((level, index) =>
    jumps.some(({ at }) => index === at || index === at - 1)
      ? []
      : level - sum(jumps.map(({ at, before, after }) => (index >= at ? after - before : 0))),
  );
  const largestMove = memo((width: number) =>
    windowMedians(undone, width).reduce(
      (most, level, at, all) => Math.max(most, Math.abs(level - (all[at + width] ?? level))),
      0,
    ),
  );
  return jumps.filter((jump) =>
    scales.some(
      ({ width }) =>
        width <= jump.width &&
        (width === 1 || 3 * width <= undone.length) &&
        jump.size >= 2.5 * largestMove(width),
    ),
  );
}

// Days and minutes in smaller units; pounds, acres, inches, feet, km/h, gallons, joules and ounces.
const otherRatios = [24, 1440, 60_000, 86_400, 1e5, 1e8, 2.205, 2.471, 2.54, 3.281, 3.6, 3.785, 4.184, 28.35];

const isPlausible = ({ size }: Jump): boolean =>
  unitFactor(10 ** size) !== undefined ||
  otherRatios.some((ratio) => Math.abs(size - Math.log10(ratio)) < 0.03);

/** The steps in a column's magnitude by the ratio of two units, oldest first. Those that recur, as at weekends, are left out. */
export function findMagnitudeSteps(
  tallies: readonly Pick<Tally, 'magnitude' | 'numbers'>[],
): MagnitudeStep[] {
  // A few stray rows are far noisier than the slices around them.
  const fewest = Math.min(30, median(tallies.flatMap(({ numbers }) => numbers || [])) / 5);
  const points = tallies.flatMap(({ magnitude, numbers }, index) =>
    magnitude === undefined || numbers < fewest ? [] : { magnitude, index },
  );
  const levels = points.map(({ magnitude }) => magnitude);
  if (Math.max(...levels) - Math.min(...levels) < Math.log10(2)) return [];
  // For independent noise, the median change between neighbours is about one standard deviation.
  const noise = median(levels.slice(1).map((level, index) => Math.abs(level - (levels[index] ?? 0))));
  const kept: Jump[] = [];
  for (const jump of scales.flatMap((scale) => jumpsAt(levels, noise, scale))) {
    const isKnown = kept.some(
      (other) =>
        Math.abs(other.at - jump.at) <= other.width &&
        other.after > other.before === jump.after > jump.before,
    );
    if (!isKnown) kept.push(jump);
  }
  const usual = kept.length > mostSteps ? 1.5 * median(kept.map(({ size }) => size)) : 0;
  // A narrow window finds the place. The size is better taken from a week on each side.
  const measured = kept
    .sort((a, b) => a.at - b.at)
    .map((jump, index) => {
      const { at, width } = jump;
      const reach = Math.max(7, width);
      const before = median(levels.slice(Math.max(at - reach, kept[index - 1]?.at ?? 0), at));
      const after = median(levels.slice(at, Math.min(at + reach, kept[index + 1]?.at ?? Infinity)));
      return { ...jump, before, after, size: Math.abs(after - before) };
    });
  return beyondOwnSpread(
    levels,
    measured.filter((jump) => jump.size > usual && isPlausible(jump)),
  ).map(({ at, before, after }) => ({
    index: points[at]?.index ?? 0,
    factor: 10 ** (after - before),
    before: 10 ** before,
    after: 10 ** after,
  }));
}

/** The ratio between two common units that a measured factor, or its inverse, is close to. */
export const unitFactor = (factor: number): number | undefined =>
  [10, 60, 100, 1000, 3600, 1e4, 1e6, 1e9].find(
    (unit) => Math.abs(Math.abs(Math.log10(factor)) - Math.log10(unit)) < 0.08,
  );
