// Eras follow the time at which rows were written. These are the signs that a partition is some other time.
import { percent, quoted, today } from '../../base/display.js';
import { InputError, type Problem } from '../../base/problem.js';
import { counted } from '../../base/words.js';
import type { Partition } from '../../contract/grid/grid.js';
import { wordsOf } from '../../profile/columns/names.js';
import type { Slice } from '../../profile/scan.js';
import { median, pick, pooled, shareOf } from '../../profile/statistics.js';
import { dayOf } from '../../profile/syncs.js';
import type { Physical } from './physical.js';
import type { Timeline } from './timeline.js';

const natural = new Intl.Collator('en', { numeric: true });
const shapeOf = (text: string) => text.replaceAll(/\d+/g, '0');
const finalYear = (text: string) => Number(/^(?!\d{4}).*\D((?:19|20)\d\d)$/.exec(text)?.[1]);

// The day before the year, a part with no leading zero, or a month's name.
const unsortableDates = [
  /^\d\d?[/.-]\d\d?[/.-]\d{4}/,
  /^\d{4}[/.-](\d([/.-]|$)|\d\d[/.-]\d$)/,
  /^[\d\W]*(apr(il)?|aug(ust)?|dec(ember)?|feb(ruary)?)[\d\W]*$/i,
];

/** As `batch_9` after `batch_10`, or `Q2-2024` after `Q1-2025`. */
const goesBack = (before: string, after: string): boolean =>
  (shapeOf(before) === shapeOf(after) && natural.compare(before, after) > 0) ||
  finalYear(before) > finalYear(after);

/** `starts` compares partitions as the warehouse sorts them, so text must sort in the order of time. */
export function checkOrder({ column, type }: Partition, slices: readonly Slice[]): void {
  if (type?.kind !== 'text') return;
  const values = slices.map(({ partition }) => partition);
  const misplaced = values.find(
    (value, index) =>
      value.trim() === '' ||
      unsortableDates.some((pattern) => pattern.test(value)) ||
      goesBack(values[index - 1] ?? value, value),
  );
  if (misplaced === undefined) return;
  throw new InputError({
    code: 'bad-partition',
    message: `${column} is text, and values such as ${quoted(misplaced)} do not sort in the order of time.`,
    help: 'Cast it to a date or a number in a model, and draft a contract for that model.',
  });
}

function notTime({ column }: Partition, { slices }: Timeline): string | undefined {
  const word = slices.find(({ partition }) => !/\d/.test(partition));
  if (word) return `it holds ${quoted(word.partition)}, which is no time`;
  const newest = slices.at(-1)?.partition ?? '';
  if (dayOf(newest) > dayOf(today()) + 400) return `it reaches ${newest}, in the future`;
  const rows = median(slices.map((slice) => slice.rows));
  return rows === 1 && slices.length > 100 && wordsOf(column).at(-1) === 'id'
    ? 'it numbers the rows'
    : undefined;
}

function lateStamp({ name, family, tallies }: Physical, { slices }: Timeline): string | undefined {
  const isStamp = wordsOf(name).some((word) =>
    /^(load|ingest|insert|sync|etl|writ|extract|import|updat|modif|receiv|process)/.test(word),
  );
  if (!isStamp || (family !== 'timestamp' && family !== 'date')) return undefined;
  // Measured from the start of the next partition, so that a month's own days are not late.
  const lags = tallies.flatMap(({ max }, index) => {
    const lag = dayOf(max) - dayOf(slices[index + 1]?.partition);
    return Number.isNaN(lag) ? [] : lag;
  });
  const late = lags.filter((lag) => lag > 7);
  if (late.length <= lags.length / 4) return undefined;
  return `${percent(late.length / lags.length)} of the partitions hold rows whose ${name} is later, typically by ${counted(Math.round(median(late)), 'day')}`;
}

/** A column that is added on one day, but seeps into the partitions before it. */
function seepage({ name, tallies, habitual }: Physical, { order }: Timeline): string | undefined {
  const series = pick(tallies, order);
  const plateau = shareOf(pooled(series.slice(-Math.ceil(series.length / 10))));
  const begins = series.findIndex(({ hits }) => hits > 0);
  const settled = series.findIndex((_, at) => shareOf(pooled(series.slice(at, at + 7))) >= 0.9 * plateau);
  if (plateau < 0.8 || habitual.length > 0 || settled <= begins) return undefined;
  const ramp = pooled(series.slice(begins, settled));
  const isLong = settled - begins >= (begins > 0 ? 7 : Math.max(7, series.length / 5));
  if (!isLong || ramp.rows < 200 || shareOf(ramp) > (begins > 0 ? 0.7 : 0.25) * plateau) return undefined;
  return `${name} does not begin at once: it is ${percent(shareOf(ramp))} filled for ${counted(settled - begins, 'partition')}, and ${percent(plateau)} in the newest`;
}

export function writeTimeWarnings(
  partition: Partition,
  timeline: Timeline,
  columns: readonly Physical[],
): Problem[] {
  // A loader's first sync is late for all of history. What a re-sync did to a column is asked about there.
  const own = columns.filter(({ muted }) => !muted);
  const signs = [
    notTime(partition, timeline),
    ...own.map((column) => lateStamp(column, timeline)),
    ...own.map((column) => seepage(column, timeline)),
  ].filter((sign) => sign !== undefined);
  if (signs.length === 0) return [];
  return [
    {
      code: 'not-write-time',
      message: `${partition.column} does not look like write time: ${signs.slice(0, 2).join('; ')}.`,
      help: 'A row has the schema of the day it was written. Use the load time as --partition, or a version on each row as --version-column.',
    },
  ];
}
