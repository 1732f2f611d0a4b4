// The patterns that a text may have been written by, from its looks.
import { parsePattern } from '../../contract/values/pattern.js';
import { finerDigits, readBy } from '../../dialects/conversion/pattern-values.js';
import { monthNames, weekdayNames } from '../../dialects/conversion/strftime.js';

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

export const isFinerThanMicroseconds = (text: string): boolean =>
  /[1-9]/.test(finerDigits.exec(text)?.[0] ?? '');

export const isReadBy = (form: TimeForm, text: string): boolean =>
  readBy(form.pattern, text) !== undefined && (form.pattern !== 'iso' || form.isDate !== text.includes(':'));

/** Equal for two patterns that may both read one text. */
export const shapeKey = (pattern: string): string => pattern.replaceAll(/%[dmy]/g, '%d').replace('%B', '%b');

/** From 1995 to 2099. */
const epochs = [
  { pattern: 'epoch_s', isDate: false, least: 8e8, most: 4.1e9 },
  { pattern: 'epoch_ms', isDate: false, least: 8e11, most: 4.1e12 },
];

export const epochsLike = (text: string): TimeForm[] =>
  epochs.filter(({ least, most }) => Number(text) >= least && Number(text) < most);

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
  const iso = [isoDate, isoTimestamp].filter((form) => isReadBy(form, text));
  if (iso.length > 0) return iso;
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
      parsePattern(one).kind === 'strftime'
        ? { pattern: one, isDate: !time, order: first && { first, separator } }
        : [],
    );
  });
}
