// Spellings that several warehouses share.
import type { ColumnType } from '../contract/values/column-type.js';
import { type Sql, verbatim } from '../sql/fragment.js';
import { chained } from '../sql/query.js';
import { sql } from '../sql/sql.js';

export const doubleQuoted = (name: string): Sql => verbatim(`"${name.replaceAll('"', '""')}"`);

/**
 * A literal where a backslash is an ordinary character. Control characters are written as chr(), to survive
 * editors and checkouts. So is a backslash before a quote or the end: dbt's SQL splitter takes it for an escape.
 */
export function standardString(text: string): Sql {
  if (!/['\\\p{Cc}]/u.test(text)) return verbatim(`'${text}'`);
  const parts = text
    .split(/(\p{Cc}|\\(?='|\p{Cc}|\\|$))/u)
    .map((part, index) => (index % 2 ? `chr(${part.charCodeAt(0)})` : `'${part.replaceAll("'", "''")}'`));
  if (parts.length === 1) return verbatim(parts.join(''));
  return sql`(${chained('||', parts.filter((part) => part !== "''").map(verbatim))})`;
}

/**
 * For warehouses that give a string literal the type of the column that it is compared with. Small numbers stay
 * numbers, so that a text column is refused where it would otherwise put '10' before '2'.
 */
export const coercedLiteral = (text: string, string = standardString): Sql =>
  /^(0|-?[1-9]\d{0,2})$/.test(text) ? verbatim(text) : string(text);

/** A pattern of our own as a literal, where a backslash is an ordinary character. It holds no quote. */
export const standardPattern = (pattern: string): Sql => verbatim(`'${pattern}'`);

/** `Reading.replace`, where it takes a flag to go on past the first match. */
export const replaceAll = (text: Sql, pattern: string, template: string): Sql =>
  sql`regexp_replace(${text}, ${standardPattern(pattern)}, ${standardPattern(template)}, 'g')`;

/** A plain decimal. A double of more digits than any exact type has gets an exponent. */
export const plainNumber = (decimal: string, { kind }: ColumnType): string =>
  kind === 'double' && decimal.length > 40 ? Number(decimal).toExponential() : decimal;
