// The `pattern` of a cell: how a stored text spells a time or a number.
import { listed } from '../../base/words.js';
import { type ColumnType, isNumber, isTime } from './column-type.js';

/** What each directive of strftime says. */
const parts = {
  Y: 'year',
  y: 'year',
  m: 'month',
  b: 'month',
  B: 'month',
  d: 'day',
  H: 'hour',
  I: 'hour',
  M: 'minute',
  S: 'second',
  f: 'fraction',
  p: 'half of the day',
  z: 'offset',
  a: 'weekday',
  A: 'weekday',
} as const;

export type Directive = keyof typeof parts;

export interface Field {
  readonly directive: Directive;
  /** Whether a day, month, hour, minute or second may have one digit. Beside other digits it has two, unless `%-d`. */
  readonly mayBeShort: boolean;
}

/** A field, or one character that stands for itself. */
export type Token = Field | string;

export type Pattern =
  | { readonly kind: 'strftime'; readonly tokens: readonly Token[] }
  | { readonly kind: 'iso' }
  /** Its unit is ten to the `power` microseconds. */
  | { readonly kind: 'epoch'; readonly power: number }
  | { readonly kind: 'number'; readonly group: string; readonly point: string };

/** Why a text is no pattern. */
interface Refusal {
  readonly kind: 'refused';
  readonly why: string;
  readonly help: string;
}

const namedPatterns = new Map<string, Pattern>([
  ['iso', { kind: 'iso' }],
  ['epoch_s', { kind: 'epoch', power: 6 }],
  ['epoch_ms', { kind: 'epoch', power: 3 }],
  ['1.234,5', { kind: 'number', group: '.', point: ',' }],
  ['1,234.5', { kind: 'number', group: ',', point: '.' }],
]);

const synonyms: Partial<Record<string, string>> = {
  '%F': '%Y-%m-%d',
  '%D': '%m/%d/%y',
  '%T': '%H:%M:%S',
  '%R': '%H:%M',
  '%e': '%-d',
  '%k': '%-H',
  '%l': '%-I',
  '%P': '%p',
  '%:z': '%z',
};

const insteadOf: Partial<Record<string, string>> = {
  '%Z': 'The name of a zone may mean several offsets. Use %z, or write UTC itself in the pattern.',
  '%s': 'Write epoch_s.',
};

/** A field makes no sense without the one that it counts in. */
const needs: readonly (readonly [(typeof parts)[Directive], (typeof parts)[Directive]])[] = [
  ['day', 'month'],
  ['hour', 'day'],
  ['minute', 'hour'],
  ['second', 'minute'],
  ['fraction', 'second'],
  ['offset', 'hour'],
];

// None of these is special in a SQL string or in Jinja, so a pattern may stand in a shared macro.
const isLiteral = (char: string): boolean => char.length === 1 && /[\p{L}0-9 /.,:_()+@|%-]/u.test(char);

const isDirective = (letter: string): letter is Directive => Object.hasOwn(parts, letter);

export const isField = (token: Token): token is Field => typeof token !== 'string';

const refused = (why: string, help: string): Refusal => ({ kind: 'refused', why, help });

const hasDigits = (piece = ''): boolean => /^(\d|%-?[YymdHIMSf])$/.test(piece);

export function parsePattern(text: string): Pattern | Refusal {
  const named = namedPatterns.get(text);
  if (named) return named;
  if (!text.includes('%')) {
    const names = [...namedPatterns.keys()].map((name) => (/\d/.test(name) ? `'${name}'` : name));
    return refused(
      'it has no field',
      `Write strftime's fields, as in '%d/%m/%Y', or ${listed(names, 'or')}.`,
    );
  }
  const piece = /%[-:]?.|./gsu;
  const pieces = text.replaceAll(piece, (found) => synonyms[found] ?? found).match(piece) ?? [];
  const tokens: Token[] = [];
  for (const [at, found] of pieces.entries()) {
    const letter = found.replace(/^%(-(?=[mdHIMS]))?/, '');
    if (found.startsWith('%') && isDirective(letter)) {
      const standsAlone = !hasDigits(pieces[at - 1]) && !hasDigits(pieces[at + 1]);
      const mayBeShort = 'mdHIMS'.includes(letter) && (standsAlone || found.includes('-'));
      tokens.push({ directive: letter, mayBeShort });
    } else if (found.startsWith('%') && found !== '%%') {
      const known = Object.keys(parts).map((directive) => `%${directive}`);
      return refused(`${found} cannot be read`, insteadOf[found] ?? `Use ${listed(known, 'or')}.`);
    } else if (isLiteral(letter)) tokens.push(letter);
    else {
      const help = 'Between its fields a pattern may hold letters, digits, spaces and - / . , : _ ( ) + @ |.';
      return refused(`it holds ${JSON.stringify(found)}`, help);
    }
  }
  return missingField(tokens.filter(isField)) ?? ambiguity(tokens) ?? { kind: 'strftime', tokens };
}

function missingField(fields: readonly Field[]): Refusal | undefined {
  const said = fields.map(({ directive }) => parts[directive]);
  const twice = said.find((part, at) => said.indexOf(part) < at);
  if (twice)
    return refused(`it gives the ${twice} twice`, 'Mind the case: %m is the month, and %M the minute.');
  if (!said.includes('year')) return refused('it has no year', 'Add %Y, or %y for two digits.');
  const [part, within] = needs.find(([inner, outer]) => said.includes(inner) && !said.includes(outer)) ?? [];
  if (part && within) {
    const help = 'Mind the case: %m is the month, and %M the minute. In full it is %Y-%m-%d %H:%M:%S.%f%z.';
    return refused(`it gives the ${part} but no ${within}`, help);
  }
  const has = (wanted: Directive) => fields.some(({ directive }) => directive === wanted);
  return has('I') === has('p')
    ? undefined
    : refused('%I and %p go together', 'Write %I with %p for AM and PM, or %H alone.');
}

/** Whether each token has digits of a fixed count (`f`), of a varying count (`v`), or none (a space). */
export const widths = (tokens: readonly Token[]): string =>
  tokens
    .map((token) => {
      if (!isField(token)) return hasDigits(token) ? 'f' : ' ';
      if (token.mayBeShort || token.directive === 'f') return 'v';
      // An offset starts with its sign.
      if (token.directive === 'z') return ' v';
      return hasDigits(`%${token.directive}`) ? 'f' : ' ';
    })
    .join('');

/** Under `%-d%-m%Y`, 1112020 would be 1 November as well as 11 January. */
const ambiguity = (tokens: readonly Token[]): Refusal | undefined =>
  /vf*v/.test(widths(tokens))
    ? refused(
        'two fields of varying width have no separator, so a text could be split in two ways',
        'Write %d and %m, which take two digits each where they touch.',
      )
    : undefined;

/** A pattern that a contract has accepted. */
export function patternOf(text: string): Pattern {
  const pattern = parsePattern(text);
  if (pattern.kind === 'refused') throw new Error(`${text} is no pattern: ${pattern.why}.`);
  return pattern;
}

/** A value that is typed already has a text of the warehouse's own: the double 1.234 would be read as 1234. */
export const isPastPatterns = (stored: ColumnType, patterns: readonly string[]): boolean =>
  isTime(stored) ||
  stored.kind === 'boolean' ||
  (isNumber(stored) && patterns.some((text) => parsePattern(text).kind === 'number'));

/** `'%d/%m/%Y' or '%d/%m/%y'`. */
export const patternText = (patterns: readonly string[]): string =>
  listed(
    patterns.map((pattern) => (/^\w+$/.test(pattern) ? pattern : `'${pattern}'`)),
    'or',
  );

/** As a contract writes it: a lone pattern needs no list. */
export const patternKey = (patterns: readonly string[] = []): string | readonly string[] | undefined =>
  patterns.length > 1 ? patterns : patterns[0];
