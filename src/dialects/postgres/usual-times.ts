// to_date and to_timestamp are many times faster than rewriting a text as ISO, but they raise and they guess. So they
// get only texts of plain numbers that they cannot misread.
import type { ColumnType } from '../../contract/values/column-type.js';
import { type Directive, isField, type Token } from '../../contract/values/pattern.js';
import { anyOf, type Branch } from '../../sql/conditions.js';
import type { Sql } from '../../sql/fragment.js';
import { sql } from '../../sql/sql.js';
import { standardPattern } from '../standard.js';
import { matches } from './matches.js';

type ByDirective = Partial<Record<Directive, string>>;

const templates: ByDirective = { Y: 'YYYY', y: 'YY', m: 'MM', d: 'DD', H: 'HH24', M: 'MI', S: 'SS' };

/** `0?` is a zero that a short field may lack. Postgres takes the year 69 for 2069. */
const everyMonth: ByDirective = {
  Y: '[12][0-9][0-9][0-9]',
  y: '[0-57-9][0-9]|6[0-8]',
  m: '0?[1-9]|1[0-2]',
  d: '0?[1-9]|1[0-9]|2[0-8]',
  H: '0?[0-9]|1[0-9]|2[0-3]',
  M: '0?[0-9]|[1-5][0-9]',
  S: '0?[0-9]|[1-5][0-9]',
};

/** Only 29 February is left over. */
const monthEnds: readonly ByDirective[] = [
  { ...everyMonth, d: '29|30', m: '0?[13-9]|1[0-2]' },
  { ...everyMonth, d: '31', m: '0?[13578]|1[02]' },
];

const shapeOf = (tokens: readonly Token[], shapes: ByDirective): string =>
  tokens
    .map((token) => {
      if (!isField(token)) return token.replace('.', '[.]');
      const shape = `(?:${shapes[token.directive] ?? ''})`;
      return token.mayBeShort ? shape : shape.replace('0?', '0');
    })
    .join('');

export function usualTimes(text: Sql, tokens: readonly Token[], { kind }: ColumnType): Branch | undefined {
  const pieces = tokens.map((token) =>
    isField(token) ? templates[token.directive] : /[-/.: T]/.exec(token)?.[0].replace('T', '"T"'),
  );
  // Postgres passes over spaces and takes a dash for a sign, unless one separator stands between two fields.
  const isPlain = tokens.every(
    (token, at) =>
      isField(token) || [tokens[at - 1], tokens[at + 1]].every((next) => next !== undefined && isField(next)),
  );
  if (!isPlain || pieces.includes(undefined)) return undefined;
  const tries = pieces.includes('DD') ? [[everyMonth], monthEnds] : [[everyMonth]];
  const isUsual = anyOf(
    tries.map((days) => matches(text, `(?:${days.map((shapes) => shapeOf(tokens, shapes)).join('|')})`)),
  );
  const template = pieces.join('');
  if (kind === 'date')
    return pieces.includes('HH24')
      ? undefined
      : [isUsual, sql`to_date(${text}, ${standardPattern(template)})`];
  // Without an offset it would be read in the session's zone, where some hours do not exist.
  const instant = sql`to_timestamp(${text} || ' +00', ${standardPattern(`${template} TZH`)})`;
  if (kind === 'timestamptz') return [isUsual, instant];
  return kind === 'timestamp' ? [isUsual, sql`timezone('UTC', ${instant})`] : undefined;
}
