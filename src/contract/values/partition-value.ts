import type { Grain, Partition } from '../grid/grid.js';
import { isoTime, timestampText, typedValue } from './typed-value.js';

const examples: Record<Grain, string> = { hour: '2026-03-01 13:00', day: '2026-03-01', month: '2026-03' };

/** How to write a value that `readPartitionValue` refused. */
export function partitionValueHelp({ grain }: Partition): string {
  if (grain) return `Write the start of one ${grain}, such as ${examples[grain]}, with no offset.`;
  return 'Write a value of the partition column. A date is a real day, written as 2026-03-01.';
}

/**
 * A partition as a user typed it, spelled as the warehouse prints it. Undefined when it can be none.
 * With `edge: 'last'`, a day stands for its last hour in a table of hours.
 */
export function readPartitionValue(
  partition: Partition,
  text: string,
  edge: 'first' | 'last' = 'first',
): string | undefined {
  const { grain, type } = partition;
  if (!grain) {
    if (type) return typedValue(type, text);
    // A warehouse would read 2026-3-1 as a date, but it does not sort as one; 01/03/2026 depends on the session.
    const looksLikeDate =
      /^(\d{4}\p{Pd}\d\d?\p{Pd}\d\d?|\d\d?[/.-]\d\d?[/.-]\d{4}|\d\d?\/\d\d?\/\d\d)$/u.test(text);
    return text === '' || (looksLikeDate && isoTime(text) === undefined) ? undefined : text;
  }
  const whole =
    grain === 'month' && /^\d{4}-\d\d$/.test(text) ? `${text}-01` : text.replace(/[T ]\d\d$/, '$&:00');
  const time =
    /:\d\d ?[+-]/.test(whole) || (whole.endsWith('Z') && partition.timezone) ? undefined : isoTime(whole);
  if (time === undefined) return undefined;
  const start = timestampText(time);
  if (!start.endsWith({ hour: ':00:00', day: ' 00:00:00', month: '-01 00:00:00' }[grain])) return undefined;
  if (grain !== 'hour') return start.slice(0, 10);
  return edge === 'last' && text.length === 10 ? `${text} 23:00:00` : start;
}

const printedTime = /^\d{4}-\d\d-\d\d(?: \d\d:00:00)?$/;

/** Orders two partition values as their column would: numbers by size, times by time, the rest as text. */
export function comparePartitionValues(a: string, b: string): number {
  // Nearly always two days or two hours, which sort as text and are slow to parse.
  if (a.length === b.length && printedTime.test(a) && printedTime.test(b)) return a < b ? -1 : Number(a > b);
  const places = Math.max(...[a, b].map((text) => text.split('.')[1]?.length ?? 0));
  const key = (text: string) => {
    const [, whole, fraction = ''] = /^(-?\d+)(?:\.(\d+))?$/.exec(text) ?? [];
    return whole === undefined ? isoTime(text) : BigInt(whole + fraction.padEnd(places, '0'));
  };
  const [left, right] = [key(a), key(b)];
  const [x, y] = left === undefined || right === undefined ? [a, b] : [left, right];
  return x < y ? -1 : Number(x > y);
}

/** The local start of the partition after this one. */
export function nextPartition(grain: Grain, value: string): string {
  const date = new Date(isoTime(value) ?? Number.NaN);
  if (grain === 'month') return timestampText(date.setUTCMonth(date.getUTCMonth() + 1));
  return timestampText(date.getTime() + (grain === 'day' ? 24 : 1) * 3_600_000);
}

/** The first instant, in UTC, at which the clocks of a time zone have reached a local time. */
export function utcInstant(local: string, timeZone = 'UTC'): string {
  const wall = isoTime(local) ?? Number.NaN;
  if (timeZone === 'UTC') return timestampText(wall);
  // Swedish dates are ISO dates.
  const clock = new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'medium' });
  const offsetAt = (instant: number) => (isoTime(clock.format(instant)) ?? instant) - instant;
  // The offset may change near this time, so try the one before and the one after.
  const candidates = [-1, 1].map((days) => wall - offsetAt(wall + days * 86_400_000));
  return timestampText(Math.min(...candidates.filter((instant) => instant + offsetAt(instant) >= wall)));
}

export function isTimeZone(timeZone: string): boolean {
  try {
    // An offset is refused too: Postgres reads its sign the other way round.
    return /^[A-Za-z]/.test(new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone);
  } catch {
    return false;
  }
}
