// A version's place in a list. DuckDB looks it up once for each distinct text, and decides typeof before it runs.
import { caseOf } from '../../sql/conditions.js';
import { bracketed, commaList, type Sql } from '../../sql/fragment.js';
import { macro } from '../../sql/macros.js';
import { sql } from '../../sql/sql.js';
import type { Reading } from '../reading.js';
import { syntax } from './syntax.js';

const wholeText = macro(
  'whole_text',
  ['value'],
  'A value of any type as text, where the number 2.0 is 2.',
  (value) =>
    caseOf(
      [
        [
          sql`typeof(${value}) ~ 'DECIMAL.*|DOUBLE|FLOAT'`,
          sql`regexp_replace(${syntax.asText(value)}, '[.]0*$', '')`,
        ],
        [sql`typeof(${value}) = 'BOOLEAN'`, syntax.asText(sql`try_cast(${value} as integer)`)],
      ],
      syntax.asText(value),
    ),
);

export const versionNumber: NonNullable<Reading['versionNumber']> = (value, versions, { first, coerces }) => {
  const list = bracketed(commaList(versions.map(syntax.string)), ['[', ']']);
  const position = sql`list_position(${list}, ${coerces ? wholeText(value) : syntax.asText(value)})`;
  const number: Sql =
    first === 1 ? position : first === 0 ? sql`${position} - 1` : sql`${position} + ${first - 1}`;
  const isItsOwn = coerces && versions.every((version, index) => version === String(first + index));
  const isInteger = sql`typeof(${value}) ~ '(TINY|SMALL|BIG)INT|INTEGER'`;
  return isItsOwn ? caseOf([[isInteger, sql`try_cast(${value} as bigint)`]], number) : number;
};
