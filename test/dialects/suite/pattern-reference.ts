// A plain reading of the rules for patterns, a character at a time, to compare the engines with.
import { exactUnits } from './reference.js';

export const months =
  'January February March April May June July August September October November December'.split(' ');
export const weekdays = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');

const trimmed = (text) => text.replace(/^[ \t\r\n]+|[ \t\r\n]+$/g, '');
const isNumeric = (piece = '') => /^(%-?[YymdHIMSf]|\d)$/.test(piece);

/** Each way in which one piece of a pattern can begin a text, as [length, value]. */
function beginnings(piece, text, touchesDigits) {
  const digits = (...lengths) =>
    lengths.filter((n) => new RegExp(`^\\d{${n}}`).test(text)).map((n) => [n, text.slice(0, n)]);
  const named = (names) =>
    names.flatMap((name, at) =>
      text.toLowerCase().startsWith(name.toLowerCase()) ? [[name.length, at]] : [],
    );
  const upTo = (most) => Array.from({ length: most }, (_, n) => n + 1);
  const short = (names) => names.map((name) => name.slice(0, 3));
  const ways = {
    '%Y': () => digits(4),
    '%y': () => digits(2),
    '%f': () => digits(...upTo(20)),
    '%b': () => named(short(months)),
    '%B': () => named(months),
    '%a': () => named(short(weekdays)),
    '%A': () => named(weekdays),
    '%p': () => named(['AM', 'PM']),
    '%z': () =>
      upTo(6).flatMap((n) =>
        /^(Z|[+-]\d\d(:?\d\d)?)$/.test(text.slice(0, n)) ? [[n, text.slice(0, n)]] : [],
      ),
    ' ': () => upTo(/^ */.exec(text)[0].length).map((n) => [n]),
  };
  if (ways[piece]) return ways[piece]();
  if (piece.startsWith('%')) return touchesDigits && !piece.includes('-') ? digits(2) : digits(1, 2);
  return text.startsWith(piece) ? [[1]] : [];
}

function fieldsOf(pieces, text, at = 0) {
  if (at === pieces.length) return text === '' ? {} : undefined;
  for (const [length, value] of beginnings(
    pieces[at],
    text,
    isNumeric(pieces[at - 1]) || isNumeric(pieces[at + 1]),
  )) {
    const rest = fieldsOf(pieces, text.slice(length), at + 1);
    if (rest) return pieces[at].startsWith('%') ? { ...rest, [pieces[at].at(-1)]: value } : rest;
  }
  return undefined;
}

/** The microseconds since 1970 that a text stands for, or null. */
export function microsecondsBy(pattern, text, { truncate = false, type = 'timestamp' } = {}) {
  const fields = fieldsOf(pattern.match(/%-?.|./g), trimmed(text));
  if (!fields) return null;
  const { Y, y, m = 1, b, B, d = 1, H = 0, I, p, M = 0, S = 0, f = '', z = 'Z' } = fields;
  const [year, month] = [Y ?? Number(y) + (y < 69 ? 2000 : 1900), b ?? B ?? m - 1];
  const [, sign = '+', hours = 0, minutes = 0] = /([+-])(\d\d):?(\d\d)?/.exec(z) ?? [];
  const time = new Date(0);
  time.setUTCFullYear(Number(year), month, Number(d));
  if (year < 1 || time.getUTCMonth() !== month || time.getUTCDate() !== Number(d)) return null;
  if (H > 23 || I < 1 || I > 12 || M > 59 || S > 59 || hours > 15 || minutes > 59) return null;
  if (!truncate && /[1-9]/.test(f.slice(6))) return null;
  const clock =
    ((I ? (I % 12) + 12 * p : H) * 3600 + M * 60 + Number(S)) * 1e6 + Number(f.padEnd(6, '0').slice(0, 6));
  const offset = Number(`${sign}1`) * (hours * 60 + Number(minutes)) * 6e7;
  if (type === 'date' && (clock !== 0 || offset !== 0)) return null;
  return BigInt(time.getTime()) * 1000n + BigInt(clock - offset);
}

/** The same for the text that an engine makes of a date or a timestamp. */
export function microsecondsIn(text) {
  const [, day, clock = '00:00:00', fraction = ''] = /^(\S{10})(?:[ T](.{8})\.?(\d*))?/.exec(text);
  return BigInt(Date.parse(`${day}T${clock}Z`)) * 1000n + BigInt(fraction.padEnd(6, '0').slice(0, 6));
}

/** As `exactUnits`, for a number with marked thousands. */
export function groupedUnits(pattern, text, type, scale) {
  const [, sign, unsigned] = /^([+-]?)(.*)$/s.exec(trimmed(text));
  const [whole, fraction, ...more] = unsigned.split(pattern[5]);
  const [first, ...thousands] = whole.split(pattern[1]);
  const isWhole =
    thousands.length > 0
      ? /^[1-9]\d?\d?$/.test(first) && thousands.every((part) => /^\d{3}$/.test(part))
      : /^\d*$/.test(first);
  if (!isWhole || more.length > 0 || !/^\d+$/.test(fraction ?? first)) return null;
  return exactUnits(`${sign}${first}${thousands.join('')}.${fraction ?? ''}`, type, scale);
}
