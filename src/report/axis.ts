// The time axis that a table's charts share: its steps, places on it, and its labels.
import type { Span } from '../contract/values/partition-span.js';
import { comparePartitionValues } from '../contract/values/partition-value.js';
import { lengthOf, type Run } from '../profile/statistics.js';
import { type Html, markup } from './html.js';

/** One position on the axis: a partition, or a few neighbours in a very long history. */
export interface Step extends Span {
  readonly rows: number;
  /** The ids of its eras. Null is an unknown era. */
  readonly eras: readonly (string | null)[];
}

/** Rows of one kind, for each step. Where there are none at all, `counts` may be empty. */
export interface Series {
  readonly label: string;
  readonly counts: readonly number[];
}

export const hasRows = ({ counts }: Series): boolean => counts.some((count) => count > 0);

/** The longest runs of equal keys. */
export function runsBy<T>(keys: readonly T[]): (Run & { readonly key: T })[] {
  const runs: { key: T; start: number; end: number }[] = [];
  keys.forEach((key, start) => {
    const last = runs.at(-1);
    if (last && last.key === key) last.end++;
    else runs.push({ key, start, end: start + 1 });
  });
  return runs;
}

export const percentOf = (steps: readonly Step[], count: number): string =>
  `${Number(((100 * count) / steps.length).toFixed(3))}%`;

export const placed = (steps: readonly Step[], run: Run): string =>
  `left:${percentOf(steps, run.start)};width:${percentOf(steps, lengthOf(run))}`;

/** How many steps pass a test that only the earliest pass. */
function countWhile(steps: readonly Step[], test: (step: Step) => boolean): number {
  let [low, high] = [0, steps.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    const step = steps[middle];
    if (step && test(step)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The steps that a span touches. Where it has no rows, that is an empty run at its place. */
export function runOf(steps: readonly Step[], { first, last }: Partial<Span>): Run {
  // A warehouse may order text in a way of its own, so a partition that is there is found by its name.
  const [from, to] = [steps.findIndex((it) => it.first === first), steps.findIndex((it) => it.last === last)];
  const isBefore = (step: Step) => first !== undefined && comparePartitionValues(step.last, first) < 0;
  const hasBegun = (step: Step) => last === undefined || comparePartitionValues(step.first, last) <= 0;
  const start = from < 0 ? countWhile(steps, isBefore) : from;
  return { start, end: Math.max(start, to < 0 ? countWhile(steps, hasBegun) : to + 1) };
}

/** The starts of years, months or days: the finest of those that are few enough. Other partitions are spaced evenly. */
function ticks(steps: readonly Step[], most: number): { start: number; key: string }[] {
  const isDated = steps.every(({ first }) => /^\d{4}-\d\d-\d\d/.test(first));
  const levels = (isDated ? [4, 7, 10, 16] : [40]).map((length) =>
    runsBy(steps.map(({ first }) => first.slice(0, length))),
  );
  const level = levels.find((runs) => runs.length >= most / 2) ?? levels.at(-1) ?? [];
  const every = [1, 2, 3, 6, 7].find((step) => level.length / step <= most) ?? Math.ceil(level.length / most);
  const kept = level.filter((_, index) => index % every === 0);
  // A history that starts late in a year would put two labels on top of each other.
  return kept.filter(
    ({ start }, index) =>
      (kept[index + 1]?.start ?? steps.length) - start > steps.length / most / 1.6 || kept.length < 3,
  );
}

export function axis(steps: readonly Step[], zoom: number): Html {
  const labels = ticks(steps, 8 * zoom).map(
    ({ start, key }) => markup`<span style="left:${percentOf(steps, start)}">${key}</span>`,
  );
  return markup`<div class="axis zoom-${zoom}">${labels}</div>`;
}
