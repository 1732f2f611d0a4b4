// Which steps in the size of a column's numbers may be changes of unit.
import { mayBeQuantity } from '../columns/names.js';
import { type Tally, varietyOf } from '../profile.js';
import { median } from '../statistics.js';
import { findMagnitudeSteps, type MagnitudeStep, unitFactor } from './magnitude-steps.js';

/** A few giants make its mean, as with the sizes of fires or of files, and whether any are there moves all of it. */
const isHeavyTailed = (tallies: readonly Tally[]): boolean =>
  median(
    tallies.flatMap(({ mean, magnitude }) =>
      mean && magnitude !== undefined ? Math.log10(Math.abs(mean)) - magnitude : [],
    ),
  ) > 1;

/** Small whole numbers, such as months, leave no room for two units. From December to January is no step. */
const isSmallCount = (tallies: readonly Tally[]): boolean =>
  tallies.every(
    ({ numbers, min, max }) =>
      numbers === 0 || [min, max].map(Number).every((end) => Number.isInteger(end) && Math.abs(end) <= 31),
  );

/** The range of a slice's values, as a share of their size. NaN where it is not known. */
const breadthOf = (tallies: readonly Tally[]): number =>
  median(
    tallies.flatMap(({ min, max, mean = NaN }) =>
      Number(min) < mean && mean < Number(max) ? (Number(max) - Number(min)) / Math.abs(mean) : [],
    ),
  );

/**
 * A new unit multiplies every value. A setting that goes from 80 to 8080 was not multiplied, nor ids that jump ahead,
 * nor several values that give way to one.
 */
function multiplies(tallies: readonly Tally[], { index, factor }: MagnitudeStep): boolean {
  const filled = (some: readonly Tally[]) => some.filter(({ magnitude }) => magnitude !== undefined);
  const [before, after] = [
    filled(tallies.slice(0, index)).slice(-7),
    filled(tallies.slice(index)).slice(0, 7),
  ];
  const size = Math.max(factor, 1 / factor);
  if (varietyOf([...before, ...after]) <= 5 && !(breadthOf(before) > 0))
    return Math.abs(size / (unitFactor(size) ?? NaN) - 1) < 0.002;
  const [fewer = 0, more = 0] = [varietyOf(before), varietyOf(after)].sort((a, b) => a - b);
  if (fewer === 1 && more > 1) return false;
  const [narrower = 0, wider = 0] = [breadthOf(before), breadthOf(after)].sort((a, b) => a - b);
  return !(narrower < 0.1 && wider / narrower > Math.sqrt(size));
}

/** Oldest first. `names` are those that the column goes by. */
export function findUnitChanges(names: readonly string[], tallies: readonly Tally[]): MagnitudeStep[] {
  if (!names.every(mayBeQuantity) || isSmallCount(tallies) || isHeavyTailed(tallies)) return [];
  return findMagnitudeSteps(tallies).filter((step) => multiplies(tallies, step));
}
