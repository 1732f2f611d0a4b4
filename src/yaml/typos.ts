// Valid YAML that does not say what its writer meant.
import { type Document, isAlias, isNode, isScalar, isSeq, type Scalar, type YAMLMap } from 'yaml';
import { listed } from '../base/words.js';
import { walk } from './walk.js';

export interface Slip {
  readonly code: string;
  readonly offset: number;
  readonly message: string;
  readonly help: string;
}

const oddSpace = String.raw`[\u00A0\u2000-\u200B\u202F\u3000\uFEFF]`;

/** What a word processor or a web page leaves in text, and YAML takes for letters. */
const pastedMarks = [
  {
    pattern: /^[‘“„].*[’”“]$/s,
    message: 'These quotes are curly, so they are read as part of the text.',
    help: 'Retype them as straight quotes. To keep them, put straight ones around them.',
  },
  {
    pattern: new RegExp(`^-?${oddSpace}|${oddSpace}$|:${oddSpace}`),
    message: 'There is a no-break or invisible space here, which is read as part of the text.',
    help: 'Retype it as a plain space. To keep it, put the text in quotes.',
  },
];

export const pastedMark = (text: string) => pastedMarks.find(({ pattern }) => pattern.test(text));

/** The likely cause of a syntax error on this line, where the eye cannot see it. */
export function pastedHelp(line: string): string | undefined {
  if (new RegExp(oddSpace).test(line)) return 'The line has a no-break or invisible space: retype it.';
  if (line.startsWith('```')) return 'Remove the Markdown fence.';
  if (/\r./.test(line)) return 'Save the file with LF or CRLF line ends.';
  return /[‘“]/.test(line) ? 'The line has curly quotes: retype them as straight ones.' : undefined;
}

const prose = /^(description|note|breaking|reason|meaning|doc|title)$/;
const startOf = (node: unknown): number => (isNode(node) ? (node.range?.[0] ?? 0) : 0);

export function pastedSlips(document: Document): Slip[] {
  const slips: Slip[] = [];
  walk(document, (node, pair) => {
    const mark = isScalar(node) && node.type === 'PLAIN' && pastedMark(node.source ?? '');
    if (!mark || (pair && prose.test(String(pair.key)))) return;
    slips.push({ code: 'pasted-text', offset: startOf(node), message: mark.message, help: mark.help });
  });
  return slips;
}

/** The slips of a file that is typed by hand. Files that erawise writes hold data, which may look like one. */
export function typingSlips(document: Document, text: string): Slip[] {
  const slips = pastedSlips(document);
  walk(document, (node, pair) => {
    if (!isScalar(node)) return;
    if (isScalar(pair?.key)) slips.push(...valueSlips(String(pair.key.value), node, text));
    if (!node.tag?.startsWith('!')) return;
    const message = 'YAML reads a word that starts with ! as a tag, and drops it.';
    slips.push({ code: 'yaml-tag', offset: startOf(node), message, help: 'Put the text in quotes.' });
  });
  return slips.sort((a, b) => a.offset - b.offset);
}

const groupedNumber = /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/;

/** Numbers with thousands separators in a [ ] list, where each comma starts another item. */
export function splitNumbers(document: Document, text: string): Slip[] {
  const slips: Slip[] = [];
  walk(document, (node) => {
    if (!isSeq(node) || !node.flow) return;
    // Items with nothing but a comma between them.
    const runs: { start: number; end: number }[] = [];
    for (const item of node.items) {
      const [start = 0, end = 0] = (isNode(item) && item.range) || [];
      const last = runs.at(-1);
      if (last?.end === start - 1) last.end = end;
      else runs.push({ start, end });
    }
    for (const { start, end } of runs) {
      const run = text.slice(start, end);
      // Codes, such as [200,404], in a list that has no spaces.
      if (runs.length === 1 && /^[1-9]\d\d(,[1-9]\d\d)+$/.test(run)) continue;
      const number = groupedNumber.test(run) ? run : /(?<=^|,)-?[1-9]\d{0,2}(,000)+(?=,|$)/.exec(run)?.[0];
      if (number === undefined) continue;
      slips.push({
        code: 'split-number',
        offset: start,
        message: `YAML splits ${number} at each comma, so it is read as ${listed(number.split(','))}.`,
        help: `For one number, write ${number.replaceAll(',', '')}. For several values, put a space after each comma.`,
      });
    }
  });
  return slips;
}

/** Keys that would be lost or changed. The parser can find repeated ones too, but in quadratic time. */
export function* keySlips({ items }: YAMLMap): Iterable<Slip> {
  const seen = new Set<unknown>();
  const quoteIt = 'If you mean the text, put it in quotes.';
  for (const { key } of items) {
    const slip = (message: string, help: string) => ({
      code: 'yaml-key',
      offset: startOf(key),
      message,
      help,
    });
    if (!isNode(key) || isAlias(key)) continue;
    if (!isScalar(key)) {
      yield slip('YAML reads these brackets as a key made of several values.', quoteIt);
      continue;
    }
    if (key.value === null) yield slip('This key is null.', quoteIt);
    else if (key.value === '__proto__') yield slip('No key can be named __proto__.', 'Use another name.');
    else if (seen.has(key.value)) yield slip(`"${key.source ?? ''}" is given twice.`, 'Keep one of the two.');
    seen.add(key.value);
  }
}

const lineComment = /--.*/g;
const withoutStrings = (sql: string): string => sql.replaceAll(/'[^'\n]*'/g, "''");

function* valueSlips(key: string, node: Scalar, text: string): Iterable<Slip> {
  const [offset = 0, end = 0] = node.range ?? [];
  if (
    /^(channel|contact)$/.test(key) &&
    node.value === null &&
    /^[ \t]*#\w/.test(text.slice(end, end + 80))
  ) {
    const message = `YAML reads # as the start of a comment, so "${key}" is empty.`;
    yield { code: 'yaml-comment', offset, message, help: "Put the name in quotes: '#orders'." };
  }
  if (!/^(sql|where)$/.test(key) || typeof node.value !== 'string' || node.type === 'BLOCK_LITERAL') return;
  const lines = text.slice(offset, end).trimEnd().split('\n');
  const [comment] = withoutStrings(lines.slice(0, -1).join('\n')).match(lineComment) ?? [];
  const read = withoutStrings(node.value).match(lineComment)?.[0];
  if (comment !== undefined && read !== undefined && read.trim() !== comment.trim()) {
    const message = 'YAML joins these lines, so the -- comment swallows the SQL below it.';
    yield {
      code: 'folded-sql',
      offset,
      message,
      help: `Start the text with "${key}: |", which keeps lines.`,
    };
  }
}
