// The patterns that a text may have been written by, from its looks.
import { memo } from '../../base/collections.js';
import { type Directive, parsePattern } from '../../contract/values/pattern.js';
import { isoTime } from '../../contract/values/typed-value.js';
import { clock, dateShape, offset, padded } from '../../dialects/conversion/patterns.js';
import {
  firstShortYear,
  groupsOf,
  monthNames,
  shapeOf,
  weekdayNames,
} from '../../dialects/conversion/strftime.js';

/** One way to read a time. */
export interface TimeForm {
  readonly pattern: string;
  readonly isDate: boolean;
  /** Set where other orders look the same: the field that comes first, and what parts it from the next. */
  readonly order?: { readonly first: 'day' | 'month' | 'year'; readonly separator: string };
}

/** Only for a text that is a date and no more. */
export const isoDate: TimeForm = { pattern: 'iso', isDate: true };
export const isoTimestamp: TimeForm = { pattern: 'iso', isDate: false };

const whole = (pattern: string) => new RegExp(`^${pattern}$`);
const [isIsoDate, isIsoTime] = [whole(padded(dateShape)), whole(padded(`${dateShape}${clock}(${offset})?`))];

const finer = /(?<=[.,]\d{6})\d+/;

export const isFinerThanMicroseconds = (text: string): boolean => /[1-9]/.test(finer.exec(text)?.[0] ?? '');

const readerOf = memo((pattern: string) => {
  const parsed = parsePattern(pattern);
  if (parsed.kind !== 'strftime') return undefined;
  const { pattern: groups, fields } = groupsOf(parsed.tokens);
  return { shape: whole(shapeOf(parsed.tokens, '[0-9]*')), groups: new RegExp(groups), fields };
});

/** The day that a form reads in a text, as the warehouse would with `truncate`, but before any offset. */
export function dayIn(text: string, { pattern, isDate }: TimeForm): string | undefined {
  const existing = (day: string) => (isoTime(day) === undefined ? undefined : day);
  if (pattern === 'iso')
    return (isDate ? isIsoDate : isIsoTime).test(text.replace(finer, ''))
      ? existing(text.trim().slice(0, 10))
      : undefined;
  const reader = readerOf(pattern);
  const groups = reader?.shape.test(text) ? reader.groups.exec(text) : undefined;
  if (!reader || !groups) return undefined;
  const field = (wanted: Directive) =>
    groups.slice(1)[reader.fields.findIndex(({ directive }) => directive === wanted)]?.toLowerCase();
  const year = field('Y') ?? `${Number(field('y')) < firstShortYear ? 20 : 19}${field('y') ?? ''}`;
  const month =
    field('m') ??
    String(1 + monthNames.findIndex((name) => name === field('B') || name.slice(0, 3) === field('b')));
  return existing(`${year}-${month.padStart(2, '0')}-${(field('d') ?? '1').padStart(2, '0')}`);
}

const anyClock =
  /(?<!\d)\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AP]M)?(?: ?(?:UTC|GMT))?(?: ?(?:Z|[+-]\d\d(?::?\d\d)?(?!\d)))?/i;

const clockPattern = (text: string): string =>
  text
    .replace(/(Z|[+-][\d:]+)$/, '%z')
    .replace(/[.,]\d+/, (fraction) => `${fraction.charAt(0)}%f`)
    .replace(
      /^\d+:\d+(:\d+)?/,
      (_, seconds) => `${/[AP]M/i.test(text) ? '%I' : '%H'}:%M${seconds ? ':%S' : ''}`,
    )
    .replace(/(?<!%)[AP]M/i, '%p');

function wordPattern(word: string): string | undefined {
  const lower = word.toLowerCase();
  const abbreviates = (name: string) => name.slice(0, 3) === lower;
  if (monthNames.some(abbreviates)) return '%b';
  if (monthNames.includes(lower)) return '%B';
  if (weekdayNames.some(abbreviates)) return '%a';
  if (weekdayNames.includes(lower)) return '%A';
  return /^(T|at|[年月日년월일])$/u.test(word) ? word : undefined;
}

/** The fields that a date's runs of digits may be, by the lengths of the runs. */
function fieldOrders(runs: readonly string[], hasMonthName: boolean, separator: string): string[] {
  const lengths = runs.map(({ length }) => length).join('');
  if (hasMonthName)
    return /^[12]4$/.test(lengths)
      ? ['dY']
      : /^4[12]$/.test(lengths)
        ? ['Yd']
        : /^[12]2$/.test(lengths)
          ? ['dy']
          : [];
  if (/^4[12]{2}$/.test(lengths)) return ['Ymd'];
  if (/^[12]{2}4$/.test(lengths)) return ['dmY', 'mdY'];
  // 1.2.10 is a release.
  return (separator === '.' ? /^222$/ : /^[12]{2}2$/).test(lengths) ? ['dmy', 'mdy', 'ymd'] : [];
}

const firstFields: Partial<Record<string, 'day' | 'month' | 'year'>> = { d: 'day', m: 'month', y: 'year' };

/** Every form that looks like the text, whether or not it reads it. */
export function formsLike(stored: string): TimeForm[] {
  const text = stored.trim().replaceAll(/ +/g, ' ');
  if (text.length > 60) return [];
  if (isIsoDate.test(text)) return [isoDate];
  if (isIsoTime.test(text.replace(finer, ''))) return [isoTimestamp];
  const [compact, between, digits, zulu = ''] = /^(?:19|20)\d{6}(?:([T _-]?)(\d{6})(Z)?)?$/.exec(text) ?? [];
  if (compact)
    return [{ pattern: `%Y%m%d${digits ? `${between ?? ''}%H%M%S${zulu}` : ''}`, isDate: !digits }];

  const time = anyClock.exec(text)?.[0];
  const pieces = (time ? text.replace(time, '\0') : text).match(/\d+|\p{L}+|./gsu) ?? [];
  const words = pieces.map((piece) => (/\p{L}/u.test(piece) ? wordPattern(piece) : piece));
  if (words.includes(undefined)) return [];
  const isRun = (piece: string) => /\d/.test(piece);
  const separator = pieces[pieces.findIndex(isRun) + 1] ?? '';
  const hasMonthName = words.includes('%b') || words.includes('%B');
  const orders = fieldOrders(pieces.filter(isRun), hasMonthName, separator);
  // Three numbers among spaces, commas or colons are rarely a date.
  if (!hasMonthName && !/[-/.\p{L}]/u.test(separator)) return [];
  return orders.flatMap((order) => {
    let run = 0;
    const pattern = words
      .map((piece = '') => (isRun(piece) ? `%${order.charAt(run++)}` : piece))
      .join('')
      .replace('\0', clockPattern(time ?? ''));
    const first = orders.length > 1 ? firstFields[order.charAt(0)] : undefined;
    // May is its own abbreviation.
    const spellings = /\bmay\b/i.test(text) ? [pattern, pattern.replace('%b', '%B')] : [pattern];
    return spellings.flatMap((one) =>
      readerOf(one) ? { pattern: one, isDate: !time, order: first && { first, separator } } : [],
    );
  });
}
