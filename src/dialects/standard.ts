// Spellings that several warehouses share.

export const doubleQuoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/**
 * A literal where a backslash is an ordinary character. Control characters are written as chr(), to survive
 * editors and checkouts. So is a backslash before a quote or the end: dbt's SQL splitter takes it for an escape.
 */
export function standardString(text: string): string {
  const parts = text
    .split(/(\p{Cc}|\\(?='|\p{Cc}|\\|$))/u)
    .map((part, index) => (index % 2 ? `chr(${part.charCodeAt(0)})` : `'${part.replaceAll("'", "''")}'`));
  return parts.length === 1 ? parts.join('') : `(${parts.filter((part) => part !== "''").join(' || ')})`;
}

/**
 * For warehouses that give a string literal the type of the column that it is compared with. Small numbers stay
 * numbers, so that a text column is refused where it would otherwise put '10' before '2'.
 */
export const coercedLiteral = (text: string, string = standardString): string =>
  /^(0|-?[1-9]\d{0,2})$/.test(text) ? text : string(text);
