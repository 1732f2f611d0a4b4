// A strftime pattern as regular expressions, and its text rewritten as ISO. The engines' own parsers each take
// something different, and several raise.
import { type Directive, type Field, isField, type Token } from '../../contract/values/pattern.js';
import { group, indent, joined, newline, type Sql, verbatim, wrap } from '../../sql/fragment.js';
import { macro, named } from '../../sql/macros.js';
import { chained } from '../../sql/query.js';
import { sql } from '../../sql/sql.js';
import type { Dialect } from '../dialect.js';
import { anyWord, padded, year, zone } from './patterns.js';

export const monthNames =
  'january february march april may june july august september october november december'.split(' ');
export const weekdayNames = 'monday tuesday wednesday thursday friday saturday sunday'.split(' ');

const abbreviated = (names: readonly string[]) => names.map((name) => name.slice(0, 3));

/** What each field may be. `0?` is a zero that a field may lack where it may be short. */
const shapes: Record<Directive, string> = {
  Y: year,
  y: '[0-9]{2}',
  m: '(0?[1-9]|1[0-2])',
  b: '[A-Za-z]{3}',
  B: '[A-Za-z]{3,9}',
  d: '(0?[1-9]|[12][0-9]|3[01])',
  H: '(0?[0-9]|1[0-9]|2[0-3])',
  I: '(0?[1-9]|1[0-2])',
  M: '(0?[0-9]|[1-5][0-9])',
  S: '(0?[0-9]|[1-5][0-9])',
  f: '[0-9]{1,6}',
  p: '[AaPp][Mm]',
  z: zone,
  a: anyWord(abbreviated(weekdayNames)),
  A: anyWord(weekdayNames),
};

/** The same for a text that has passed, with one group for each field that counts: a replacement can name only nine. */
const captures: Partial<Record<Directive, string>> = {
  Y: '([0-9]{4})',
  b: '([A-Za-z]{3})',
  B: '([A-Za-z]+)',
  f: '([0-9]{1,6})[0-9]*',
  p: '([AaPp])[Mm]',
  z: '(Z|[-+][0-9]{2}:?[0-9]{0,2})',
  a: '[A-Za-z]{3}',
  A: '[A-Za-z]{3,6}[Dd][Aa][Yy]',
};

const expression = (tokens: readonly Token[], ofField: (field: Field) => string): string =>
  padded(
    tokens
      .map((token) => (isField(token) ? ofField(token) : token.replace(/[.()+|_%]/, '[$&]')))
      .join('')
      .replaceAll(/ +/g, ' +'),
  );

/** The texts of a pattern, but that days and the names of months may not exist. `finer` may follow a microsecond. */
export const shapeOf = (tokens: readonly Token[], finer: string): string =>
  expression(tokens, ({ directive, mayBeShort }) => {
    const shape = mayBeShort ? shapes[directive] : shapes[directive].replace('0?', '0');
    return directive === 'f' ? shape + finer : shape;
  });

/** An anchored expression for the texts of `shapeOf`, and the field that each of its groups holds. */
export const groupsOf = (tokens: readonly Token[]): { pattern: string; fields: Field[] } => ({
  pattern: `^${expression(tokens, (field) => captures[field.directive] ?? `([0-9]{${field.mayBeShort ? '1,2' : 2}})`)}$`,
  fields: tokens.filter(isField).filter(({ directive }) => !'aA'.includes(directive)),
});

const twoDigits = (number: number): string => String(number).padStart(2, '0');

/** A simple CASE, which names its operand once. Its keys and values are our own. */
function lookUp(value: Sql, pairs: readonly (readonly [string, string])[]): Sql {
  const branches = pairs.map(([from, to]) => verbatim(`when '${from}' then '${to}'`));
  return group([sql`case ${value}`, indent(newline, joined(branches, wrap)), newline, sql`end`]);
}

const monthBy = (name: string, what: string, names: readonly string[]) =>
  macro(name, ['text'], `The two digits of a month, from its English ${what}.`, (text) =>
    lookUp(
      sql`lower(${text})`,
      names.map((month, at) => [month, twoDigits(at + 1)]),
    ),
  );

const monthOfName = monthBy('month_of_name', 'name', monthNames);
const monthOfAbbreviation = monthBy('month_of_abbreviation', 'abbreviation', abbreviated(monthNames));

const hourOfDay = macro('hour_of_day', ['text'], 'The two digits of an hour such as 7P or 12a.', (text) =>
  lookUp(
    sql`lower(lpad(${text}, 3, '0'))`,
    Array.from({ length: 24 }, (_, hour) => [
      `${twoDigits(hour % 12 || 12)}${hour < 12 ? 'a' : 'p'}`,
      twoDigits(hour),
    ]),
  ),
);

/** As in POSIX, two digits are a year from 1969 to 2068. */
export const firstShortYear = 69;

/** A text that matches the pattern's shape, as ISO would write it. */
export function asIso({ reading }: Dialect, text: Sql, tokens: readonly Token[]): Sql {
  const { pattern, fields } = groupsOf(tokens);
  const rewritten = (template: string) => reading.replace(text, pattern, template);
  // A `#` marks a number that may lack its zero.
  const at = (directive: Directive, before = ''): string | undefined => {
    const index = fields.findIndex((field) => field.directive === directive);
    const isMarked = fields[index]?.mayBeShort && directive !== 'I';
    return index < 0 ? undefined : `${before}${isMarked ? '#' : ''}\\${index + 1}`;
  };
  const [short, abbreviation, name, hour] = [at('y'), at('b'), at('B'), at('I')];
  const century = (digits: Sql) => sql`case when ${digits} < '${firstShortYear}' then '20' else '19' end`;
  const clock = `${at('M', ':') ?? ':00'}${at('S', ':') ?? ''}${at('f', '.') ?? ''}${at('z') ?? ''}`;
  const pieces = [
    short && named('century', century(rewritten(short))),
    `${short ?? at('Y') ?? ''}-`,
    abbreviation && named('month', monthOfAbbreviation(rewritten(abbreviation))),
    name && named('month', monthOfName(rewritten(name))),
    (abbreviation ?? name) ? undefined : (at('m') ?? '01'),
    at('d', '-') ?? '-01',
    ...(hour ? [' ', named('hour', hourOfDay(rewritten(`${hour}${at('p') ?? ''}`))), clock] : []),
    at('H', ' ')?.concat(clock),
  ];
  // Templates that follow each other take one pass over the text.
  const merged: (string | Sql)[] = [];
  for (const piece of pieces) {
    const last = merged.at(-1);
    if (typeof piece === 'string' && typeof last === 'string') merged.splice(-1, 1, last + piece);
    else if (piece) merged.push(piece);
  }
  const whole = chained(
    '||',
    merged.map((piece) => {
      if (typeof piece !== 'string') return piece;
      return piece.includes('\\') ? rewritten(piece) : verbatim(`'${piece}'`);
    }),
  );
  if (!merged.some((piece) => typeof piece === 'string' && piece.includes('#'))) return named('iso', whole);
  return named(
    'iso',
    sql`replace(${reading.replace(named('marked', whole), '#([0-9]{2})', '\\1')}, '#', '0')`,
  );
}
