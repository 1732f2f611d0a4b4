// Pieces of Markdown, in which users' text stays text.

/** An underscore inside a word means nothing to Markdown, and names are full of them. */
export const escape = (text: string): string =>
  text.replaceAll(/\s+/g, ' ').replaceAll(/[\\`*[\]<>|~&$]|(?<![a-z\d])_|_(?![a-z\d])|#(?=\d)/gi, '\\$&');

export const row = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;
export const bullets = (items: readonly string[]): string => items.map((item) => `- ${item}`).join('\n');
