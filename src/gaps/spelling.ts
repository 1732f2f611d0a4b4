// Names and texts as a suggested repair must write them. Lineage keeps names in lower case, and forgets their quotes.
import { memo } from '../base/collections.js';
import type { Grid } from '../contract/grid/grid.js';
import { labelName, stateName } from '../contract/grid/names.js';
import type { Grammar } from '../dialects/grammars.js';
import { isBare, isPlainIdentifier } from '../dialects/identifier.js';
import type { Lineage } from '../lineage/lineage.js';
import { codeTokens } from '../parse/tokens.js';
import { wayOf } from './effects.js';
import type { Step } from './gap.js';

export const textIn = ({ backslashEscapes }: Grammar, text: string): string =>
  `'${backslashEscapes ? text.replaceAll(/['\\]/g, '\\$&') : text.replaceAll("'", "''")}'`;

const inQuotes = ({ nameQuote }: Grammar, name: string): string => {
  const mark = nameQuote ?? '"';
  return mark + name.replaceAll(mark, mark + mark) + mark;
};

const folded = ({ foldsToUpper }: Grammar, name: string): string =>
  foldsToUpper ? name.toUpperCase() : name.toLowerCase();

/** A name that a contract gives, as the view spells it. */
export function viewName(grammar: Grammar, name: string, keepsCase = false): string {
  if (isBare(name, keepsCase)) return name;
  return inQuotes(grammar, keepsCase || !isPlainIdentifier(name) ? name : folded(grammar, name));
}

const namesIn = memo(({ partition, columns }: Grid) => {
  const names = columns.flatMap(({ name, quote }) =>
    [name, stateName(name), labelName(name)].map((own) => ({ name: own, quote })),
  );
  return new Map(
    [...names, { name: partition.column, quote: partition.quote }].map((one) => [
      one.name.toLowerCase(),
      one,
    ]),
  );
}, new WeakMap());

/** A column of a step's node: as the nearest model on the way writes it, or else as the contract does. */
export function nameAt(lineage: Lineage, grid: Grid, last: Step, column: string): string {
  const { grammar } = lineage;
  const declared = namesIn(grid).get(column);
  const needsQuotes = !isBare(column, declared?.quote);
  const texts = wayOf(last)
    .filter(({ node }) => lineage.hasSql(node))
    .map(({ node }) => lineage.text(node))
    .map(({ compiled, source }) => compiled ?? source.replaceAll(/\{[{%#][^]*?[}%#]\}/g, ' '));
  if (!needsQuotes && !texts.some((sql) => sql.toLowerCase().includes(inQuotes(grammar, column))))
    return column;
  for (const sql of texts.reverse()) {
    const written = writtenIn(sql, grammar, column);
    if (written === inQuotes(grammar, folded(grammar, column)) && isBare(column)) return column;
    if (written) return written;
  }
  return viewName(grammar, declared?.name ?? column, declared?.quote);
}

/** As its last alias, or else where it is last read. */
function writtenIn(sql: string, grammar: Grammar, column: string): string | undefined {
  const spellings = [column, inQuotes(grammar, column)];
  const code = codeTokens(sql, grammar).map(({ text }) => text);
  const isIt = (text: string) => spellings.includes(text.toLowerCase());
  return code.findLast((text, index) => isIt(text) && code[index - 1] === 'as') ?? code.findLast(isIt);
}
