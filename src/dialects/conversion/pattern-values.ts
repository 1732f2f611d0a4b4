// What the SQL of a pattern makes of a text, for commands that have the text in hand.
import { memo } from '../../base/collections.js';
import { plainDecimal } from '../../contract/values/decimal.js';
import { type Directive, patternOf, type Token } from '../../contract/values/pattern.js';
import { isoTime } from '../../contract/values/typed-value.js';
import { clock, dateShape, epochLimits, groupedNumber, offset, padded } from './patterns.js';
import { firstShortYear, groupsOf, monthNames, shapeOf } from './strftime.js';

/** Digits past the microsecond. */
export const finerDigits = /(?<=[.,]\d{6})\d+/;

const whole = (pattern: string) => new RegExp(`^${pattern}$`);
const existing = (day: string) => (isoTime(day) === undefined ? undefined : day);

function dayReader(tokens: readonly Token[]): (text: string) => string | undefined {
  const { pattern, fields } = groupsOf(tokens);
  const [shape, groups] = [whole(shapeOf(tokens, '[0-9]*')), new RegExp(pattern)];
  return (text) => {
    const found = shape.test(text) ? groups.exec(text)?.slice(1) : undefined;
    if (!found) return undefined;
    const field = (wanted: Directive) =>
      found[fields.findIndex(({ directive }) => directive === wanted)]?.toLowerCase();
    const year = field('Y') ?? `${Number(field('y')) < firstShortYear ? 20 : 19}${field('y') ?? ''}`;
    const named = monthNames.findIndex((name) => name === field('B') || name.slice(0, 3) === field('b'));
    const month = field('m') ?? ((field('b') ?? field('B')) ? String(named + 1) : '1');
    return existing(`${year}-${month.padStart(2, '0')}-${(field('d') ?? '1').padStart(2, '0')}`);
  };
}

const readerOf = memo((name: string): ((text: string) => string | undefined) => {
  const pattern = patternOf(name);
  switch (pattern.kind) {
    case 'strftime':
      return dayReader(pattern.tokens);
    case 'iso': {
      const shape = whole(padded(`${dateShape}(${clock}(${offset})?)?`));
      return (text) =>
        shape.test(text.replace(finerDigits, '')) ? existing(text.trim().slice(0, 10)) : undefined;
    }
    case 'epoch': {
      const [least = 0, most = 0] = epochLimits(pattern.power).map(Number);
      return (text) => {
        const count = Number(plainDecimal(text.trim()));
        return count >= least && count <= most
          ? new Date(count * 10 ** (pattern.power - 3)).toISOString().slice(0, 10)
          : undefined;
      };
    }
    case 'number': {
      const shape = whole(padded(groupedNumber(pattern)));
      return (text) =>
        shape.test(text)
          ? plainDecimal(text.trim().replaceAll(pattern.group, '').replace(',', '.'))
          : undefined;
    }
  }
});

/** A plain decimal, or the day of a time as it was written. Undefined where the pattern does not read it, even with `truncate`. */
export const readBy = (pattern: string, text: string): string | undefined => readerOf(pattern)(text);
