import { type ColumnType, integerBits, isInteger, isNumber } from './column-type.js';
import { digitsOf, plainDecimal } from './decimal.js';

export const trueWords = ['true', 't', 'yes', 'y', '1'];
export const falseWords = ['false', 'f', 'no', 'n', '0'];

/** The milliseconds of an ISO date or time, read as UTC where it has no offset. Undefined if there is no such time. */
export function isoTime(text: string): number | undefined {
  const match = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:\d\d)?)?$/.exec(text);
  if (!match) return undefined;
  const [, day = '', time = '00:00', offset = 'Z'] = match;
  const milliseconds = Date.parse(`${day}T${time}${offset}`);
  // Date.parse rolls 30 February over into March.
  return Number.isNaN(milliseconds) || !new Date(day).toISOString().startsWith(day)
    ? undefined
    : milliseconds;
}

/** `2026-03-01 13:00:00`, in UTC. */
export const timestampText = (milliseconds: number): string =>
  new Date(milliseconds)
    .toISOString()
    .replace('T', ' ')
    .replace(/(\.000)?Z/, '');

/** The one spelling of a value written in a contract, or undefined when the type cannot hold it exactly. */
export function typedValue(type: ColumnType, text: string): string | undefined {
  if (isNumber(type)) {
    const decimal = plainDecimal(text);
    return decimal !== undefined && fits(type, decimal) ? decimal : undefined;
  }
  switch (type.kind) {
    case 'boolean':
      if (trueWords.includes(text.toLowerCase())) return 'true';
      return falseWords.includes(text.toLowerCase()) ? 'false' : undefined;
    case 'date':
      return text.length === 10 && isoTime(text) !== undefined ? text : undefined;
    case 'timestamp':
    case 'timestamptz': {
      const time = isoTime(text);
      // Milliseconds are all that a Date holds, so the fraction is taken from the text.
      return time === undefined
        ? undefined
        : timestampText(time).slice(0, 19) + (/\.\d+/.exec(text)?.[0] ?? '');
    }
    default:
      return text;
  }
}

function fits(type: ColumnType, decimal: string): boolean {
  const { whole, fraction } = digitsOf(decimal);
  if (type.kind === 'numeric') return fraction <= type.scale && whole <= type.precision - type.scale;
  if (!isInteger(type)) return Number.isFinite(Number(decimal));
  return fraction === 0 && BigInt.asIntN(integerBits[type.kind], BigInt(decimal)) === BigInt(decimal);
}
