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
