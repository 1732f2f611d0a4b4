import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  type ScalarTag,
} from 'yaml';
import { InputError, type Location, messageOf } from '../diagnostics/problem.js';
import { pastedHelp, slipsIn } from './yaml-slips.js';

export type YamlPath = readonly PropertyKey[];

/** A YAML file whose scalars keep their spelling: each is a string, or null. */
export interface YamlFile {
  readonly text: string;
  readonly document: Document;
  readonly data: unknown;
  /** The position of the key at `path`, or of the nearest one above it. */
  readonly locate: (path: YamlPath) => Location;
}

export const yamlLimits = { bytes: 16_000_000, aliases: 100_000 };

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

export function parseYamlFile(file: string, text: string): YamlFile {
  if (text.length > yamlLimits.bytes) {
    const message = `The file is over the limit of ${yamlLimits.bytes / 1e6} MB.`;
    throw new InputError({ code: 'limit', at: { file }, message, help: 'Split it.' });
  }
  const lineCounter = new LineCounter();
  const document = parseDocument(text, {
    ...spelledYaml,
    lineCounter,
    prettyErrors: false,
    uniqueKeys: false,
  });
  const position = (offset: number): Location => {
    const { line, col } = lineCounter.linePos(offset);
    return { file, line, column: col };
  };
  // A last `---` starts a second document, but an empty one.
  const errors = document.errors.filter(
    ({ code, pos }) => code !== 'MULTIPLE_DOCS' || /^(?!---\s*$)[ \t]*[^\s#]/m.test(text.slice(pos[0])),
  );
  if (errors.length > 0) {
    const lines = text.split('\n');
    const problems = errors.map(({ code, pos, message }) => {
      const at = position(pos[0]);
      const help =
        syntaxHelp[code] ??
        pastedHelp(lines[(at.line ?? 1) - 1] ?? '') ??
        'Check the indentation, and put quotes around text that holds ": " or " #".';
      const reason = code === 'MULTIPLE_DOCS' ? 'a second document starts here' : message;
      return { code: 'yaml-syntax', at, message: `This is not valid YAML: ${reason}.`, help };
    });
    // One slip often trips the parser several times on a line.
    throw new InputError(problems.filter(({ at }, index) => at.line !== problems[index - 1]?.at.line));
  }
  const slips = slipsIn(document, text).map(({ offset, ...slip }) => ({ ...slip, at: position(offset) }));
  if (slips.length > 0) throw new InputError(slips);
  try {
    const data: unknown = document.toJS({ maxAliasCount: yamlLimits.aliases });
    JSON.stringify(data); // Throws when an alias is inside its own anchor.
    return { text, document, data, locate: (path) => position(offsetOf(document, path)) };
  } catch (cause) {
    const message = `The YAML aliases cannot be expanded: ${messageOf(cause).split('\n')[0] ?? ''}.`;
    const help = `Define each anchor before its use and outside itself, and stay under ${yamlLimits.aliases} expansions. Text that starts with * needs quotes.`;
    throw new InputError({ code: 'yaml-alias', at: { file }, message, help }, { cause });
  }
}

function offsetOf(document: Document, path: YamlPath): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const step of path) {
    if (isAlias(node)) node = node.resolve(document);
    let marker: unknown;
    if (isMap(node)) {
      const pair = node.items.find(({ key }) => isScalar(key) && key.value === step);
      [marker, node] = [pair?.key, pair?.value];
    } else if (isSeq(node)) {
      marker = node = node.items[Number(step)];
    }
    if (!isNode(marker)) break;
    offset = marker.range?.[0] ?? offset;
  }
  return offset;
}
