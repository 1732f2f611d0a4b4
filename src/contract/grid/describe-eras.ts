// Some eras in words, with the dates that the contract gives them.
import { listed } from '../../base/words.js';
import { comparePartitionValues } from '../values/partition-value.js';
import { isoTime, timestampText } from '../values/typed-value.js';
import { goesByStarts, type Stretch, stretchesOf } from './era-dates.js';
import type { Era, Grid, Partition } from './grid.js';
import { positionOf } from './homes.js';

/**
 * `era 1 (2025-01-01 to 2025-10-12)`, `eras 2 to 4 (from 2025-09-01)`, `eras 1, 3 to 4`. It tells what the contract
 * says, whether or not a test holds it to that: to reason about dates, use `stretchesOf`.
 */
export function erasText(grid: Grid, eras: readonly Era[]): string {
  const wanted = new Set(eras);
  const runs: Era[][] = [];
  let last = -1;
  for (const position of [...wanted].map((era) => positionOf(grid, era)).sort((a, b) => a - b)) {
    const era = grid.eras[position];
    if (!era) continue;
    if (runs.length > 0 && position === last + 1) runs.at(-1)?.push(era);
    else runs.push([era]);
    last = position;
  }
  const texts = runs.map((run) => {
    const ids = [...new Set([run[0], run.at(-1)])].map((era) => era?.id).join(' to ');
    const stretches = goesByStarts(grid) ? joinedStretches(grid, run) : [outerBounds(run)];
    const dates = listed(stretches.flatMap((stretch) => stretchText(grid.partition, stretch) ?? []));
    return dates ? `${ids} (${dates})` : ids;
  });
  return `${wanted.size === 1 ? 'era' : 'eras'} ${texts.join(', ')}`;
}

/** Eras that go by version or table may overlap, so together they have only a first partition and a last. */
function outerBounds(run: readonly Era[]): Stretch {
  const starts = run[0]?.starts.length === 0 ? [] : run.flatMap((era) => era.starts);
  const ends = run.map((era) => era.ends).filter((end) => end !== undefined);
  return {
    first: starts.sort(comparePartitionValues)[0],
    last: ends.length === run.length ? ends.sort(comparePartitionValues).at(-1) : undefined,
  };
}

function joinedStretches(grid: Grid, run: readonly Era[]): Stretch[] {
  const all = run
    .filter((era) => era.starts.length > 0 || era.stage !== 'planned')
    .flatMap((era) => stretchesOf(grid, era));
  if (all.some(({ first, before }) => (first ?? before) === undefined)) return [];
  const byFirst = (a: Stretch, b: Stretch) =>
    a.first === undefined ? -1 : b.first === undefined ? 1 : comparePartitionValues(a.first, b.first);
  const joined: Stretch[] = [];
  for (const stretch of all.sort(byFirst)) {
    const previous = joined.at(-1);
    if (previous && previous.before === stretch.first)
      joined[joined.length - 1] = { first: previous.first, before: stretch.before };
    else joined.push(stretch);
  }
  return joined;
}

function stretchText({ grain }: Partition, stretch: Stretch): string | undefined {
  const { before } = stretch;
  const [first, last] = [stretch.first, stretch.last ?? (before && partitionBefore(before, grain))].map(
    (value) => (grain === 'month' ? value?.slice(0, 7) : value),
  );
  if (last !== undefined) {
    if (first === undefined) return `up to ${last}`;
    return first === last ? first : `${first} to ${last}`;
  }
  if (before === undefined) return first && `from ${first}`;
  return first === undefined ? `before ${before}` : `from ${first}, before ${before}`;
}

/** Undefined where partitions are no days or hours, so that the one before has no known name. */
function partitionBefore(value: string, grain: Partition['grain']): string | undefined {
  const time = isoTime(value);
  if (time === undefined || (!grain && value.length > 10)) return undefined;
  return timestampText(time - 3_600_000).slice(0, grain === 'hour' ? undefined : 10);
}
