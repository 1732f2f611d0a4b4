// Literals that Snowflake, BigQuery, Redshift and Trino spell alike. In the first three a backslash is an escape.
import { type Sql, verbatim } from '../sql/fragment.js';
import { sql } from '../sql/sql.js';

const escapes: Partial<Record<string, string>> = {
  '\t': '\\t',
  '\n': '\\n',
  '\r': '\\r',
  "'": "\\'",
  '\\': '\\\\',
};

const octal = (char: string) => `\\${char.charCodeAt(0).toString(8).padStart(3, '0')}`;

/**
 * Past ASCII an octal escape is a byte to some and a character to others, so those stay as they are.
 * dbt's SQL splitter takes a backslash before the closing quote for an escape, even a doubled one.
 */
const escaped = (text: string): string =>
  `'${text.replaceAll(/['\\]|(?=\p{ASCII})\p{Cc}/gu, (char, at: number) => (char === '\\' && at === text.length - 1 ? undefined : escapes[char]) ?? octal(char))}'`;

export const escapedString = (text: string): Sql => verbatim(escaped(text));

/** The literal itself turns \t, \r and \n into characters, which POSIX brackets would not do. */
export const escapedPattern = (pattern: string): Sql =>
  verbatim(escaped(pattern).replaceAll(/\\(\\[trn])/g, '$1'));

export const escapedReplace = (text: Sql, pattern: string, template: string): Sql =>
  sql`regexp_replace(${text}, ${escapedPattern(pattern)}, ${escapedString(template)})`;

/** Written in full, a very large or small double would be an exact number of more digits than any type has. */
export const doubleLiteral = (decimal: string): string =>
  decimal.length <= 18 ? decimal : Number(decimal).toExponential();
