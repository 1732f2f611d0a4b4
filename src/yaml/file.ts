import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type Pair,
  parseDocument,
  type ScalarTag,
  type YAMLError,
  type YAMLMap,
} from 'yaml';
import { requireMerged } from '../base/conflicts.js';
import { InputError, type Location, messageOf } from '../base/problem.js';
import { counted } from '../base/words.js';
import { keySlips, pastedHelp, type Slip, typingSlips } from './typos.js';
import { walk } from './walk.js';

export type YamlPath = readonly PropertyKey[];

/** A YAML file whose scalars keep their spelling: each is a string, or null. */
export interface YamlFile {
  readonly text: string;
  readonly document: Document;
  readonly data: unknown;
  /** The position of the key at `path`, or of the nearest one above it. */
  readonly locate: (path: YamlPath) => Location;
  readonly position: (offset: number) => Location;
}

export const yamlLimits = { typedBytes: 2_000_000, bytes: 16_000_000, aliases: 10_000, expansions: 100_000 };

// The failsafe schema reads `1.10`, `007` and `NO` as those texts. This adds back only the bare nulls.
const bareNull: ScalarTag = {
  tag: 'tag:yaml.org,2002:null',
  default: true,
  test: /^(?:~|null)?$/,
  identify: (value) => value == null,
  resolve: () => null,
  stringify: ({ source }) => source ?? 'null',
};

export const spelledYaml = { schema: 'failsafe', customTags: [bareNull], merge: true };

const syntaxHelp: Partial<Record<string, string>> = {
  TAB_AS_INDENT: 'Indent with spaces.',
  MULTIPLE_DOCS: 'Put each document in a file of its own.',
};

export function mustFit(file: string, text: string, bytes: number): void {
  if (text.length <= bytes) return;
  const message = `The file is over the limit of ${bytes / 1e6} MB.`;
  throw new InputError({ code: 'limit', at: { file }, message, help: 'Split it.' });
}

/** `isTyped`: people write this kind of file, so what looks like a slip of theirs is refused. */
export function parseYamlFile(file: string, text: string, { isTyped = false } = {}): YamlFile {
  mustFit(file, text, isTyped ? yamlLimits.typedBytes : yamlLimits.bytes);
  requireMerged(file, text);
  const lineCounter = new LineCounter();
  const options = { ...spelledYaml, lineCounter, prettyErrors: false, uniqueKeys: false };
  const document = parseDocument(text, options);
  const position = (offset: number): Location => {
    const { line, col } = lineCounter.linePos(offset);
    return { file, line, column: col };
  };
  const refuse = (slips: readonly Slip[]) => {
    const problems = slips.map(({ offset, ...slip }) => ({ ...slip, at: position(offset) }));
    // One slip often trips the parser several times on a line.
    if (problems.length > 0)
      throw new InputError(problems.filter(({ at }, index) => at.line !== problems[index - 1]?.at.line));
  };
  refuse(document.errors.flatMap((error) => syntaxSlip(error, text)));
  if (isTyped) refuse(typingSlips(document, text));
  refuse(structureSlips(document));
  try {
    const data: unknown = document.toJS({ maxAliasCount: yamlLimits.expansions });
    JSON.stringify(data); // Throws when an alias is inside its own anchor.
    return { text, document, data, position, locate: (path) => position(offsetOf(document, path)) };
  } catch (cause) {
    const message = `The YAML aliases cannot be expanded: ${messageOf(cause).split('\n')[0] ?? ''}.`;
    const help = `Define each anchor before its use and outside itself, and stay under ${counted(yamlLimits.expansions, 'expansion')}. Text that starts with * needs quotes.`;
    throw new InputError({ code: 'yaml-alias', at: { file }, message, help }, { cause });
  }
}

function syntaxSlip({ code, pos: [offset], message }: YAMLError, text: string): Slip[] {
  const isSecond = code === 'MULTIPLE_DOCS';
  // A last `---` starts a second document, but an empty one.
  if (isSecond && !/^(?!---\s*$)[ \t]*[^\s#]/m.test(text.slice(offset))) return [];
  const line = text.slice(text.lastIndexOf('\n', offset) + 1, text.indexOf('\n', offset) + 1 || undefined);
  const help =
    syntaxHelp[code] ??
    pastedHelp(line.slice(0, 1000)) ??
    'Check the indentation, and put quotes around text that holds ": " or " #".';
  const reason = isSecond ? 'a second document starts here' : message;
  return [{ code: 'yaml-syntax', offset, message: `This is not valid YAML: ${reason}.`, help }];
}

function structureSlips(document: Document): Slip[] {
  const slips: Slip[] = [];
  let aliases = 0;
  walk(document, (node) => {
    if (isMap(node)) for (const slip of keySlips(node)) slips.push(slip);
    // The parser searches all earlier aliases for each one's anchor.
    if (!isAlias(node) || ++aliases !== yamlLimits.aliases + 1) return;
    const message = `The file is over the limit of ${counted(yamlLimits.aliases, 'alias', 'aliases')}.`;
    slips.push({ code: 'limit', offset: node.range?.[0] ?? 0, message, help: 'Split it.' });
  });
  return slips;
}

const indexes = new WeakMap<YAMLMap, ReadonlyMap<unknown, Pair>>();

function pairsOf(map: YAMLMap): ReadonlyMap<unknown, Pair> {
  const index =
    indexes.get(map) ?? new Map(map.items.map((pair) => [isScalar(pair.key) && pair.key.value, pair]));
  indexes.set(map, index);
  return index;
}

function offsetOf(document: Document, path: YamlPath): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const step of path) {
    if (isAlias(node)) node = node.resolve(document);
    let marker: unknown;
    if (isMap(node)) {
      const pair = pairsOf(node).get(step);
      [marker, node] = [pair?.key, pair?.value];
    } else if (isSeq(node)) {
      marker = node = node.items[Number(step)];
    }
    if (!isNode(marker)) break;
    offset = marker.range?.[0] ?? offset;
  }
  return offset;
}
