// What counts as a number, a date or a time. Every engine's own cast takes more than this, and each takes
// something different, so a text must match here first. The patterns mean the same in POSIX, RE2 and Java.
import { allOf } from '../../sql/conditions.js';
import type { Sql } from '../../sql/fragment.js';
import { macro } from '../../sql/macros.js';
import { sql } from '../../sql/sql.js';
import type { Reading } from '../reading.js';

/** Lets a value stand among spaces, tabs and line ends. */
export const padded = (pattern: string): string => String.raw`[ \t\r\n]*${pattern}[ \t\r\n]*`;

export const number = '[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][+-]?[0-9]{1,3})?';

/** No text longer than this is a number. */
const longestNumber = 400;

export const isNumberText = (matches: Reading['matches'], text: Sql): Sql =>
  macro('is_number', ['text'], 'Whether a text is a number, with or without a sign and an exponent.', (it) =>
    allOf([matches(it, padded(number)), sql`length(${it}) <= ${longestNumber}`]),
  )(text);

/** A number whose thousands are all marked, or none. */
export const groupedNumber = ({ group, point }: { readonly group: string; readonly point: string }): string =>
  `[+-]?(([0-9]+|[1-9][0-9]{0,2}([${group}][0-9]{3})+)([${point}][0-9]+)?|[${point}][0-9]+)`;

export const year = '(000[1-9]|00[1-9][0-9]|0[1-9][0-9]{2}|[1-9][0-9]{3})';

/** The shape of a date, for engines whose lenient cast then refuses 30 February. */
export const dateShape = `${year}-[0-9]{2}-[0-9]{2}`;

const anyYear = '(0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31';
const fourth = '0[48]|[2468][048]|[13579][26]';

/** Only days that exist, for engines whose cast would raise. A lookahead would cost Postgres its fast matcher. */
export const realDate = `(${year}-(${anyYear})|([0-9]{2}(${fourth})|(${fourth})00)-02-29)`;

/** What may follow a date without being lost in it. */
export const midnight = '([T ]00:00(:00([.]0+)?)?(Z|[+]00(:?00)?)?)?';

/** Down to microseconds: a finer time would be rounded. */
export const clock = '[T ]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,6}0{0,6})?)?';

export const zone = '(Z|[+-](0[0-9]|1[0-5])(:?[0-5][0-9])?)';

export const offset = ` ?${zone}`;

/** Any of some lower-case words, in any case. */
export const anyWord = (words: readonly string[]): string =>
  `(${words.map((word) => word.replaceAll(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`)).join('|')})`;

/** The years 1 to 9999, in units of ten to the `power` microseconds. */
export const epochLimits = (power: number): string[] =>
  [-62_135_596_800_000_000n, 253_402_300_799_999_999n].map((limit) => String(limit / 10n ** BigInt(power)));
