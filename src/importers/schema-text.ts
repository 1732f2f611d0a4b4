// Schema files on disk: their text as data, and where to look for the files that they name.
import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { type Document, isScalar, LineCounter, parseDocument, type Scalar, visit } from 'yaml';
import { groupBy } from '../base/collections.js';
import { messageOf } from '../base/problem.js';
import { mustFit, yamlLimits } from '../yaml/file.js';
import { pastedHelp, pastedSlips } from '../yaml/typos.js';
import { schemaError, type SchemaOptions } from './schema.js';

const largestSchema = 4_000_000;

const stringOrComment = /"(?:[^"\\\n]|\\.)*"|(?<!:)\/\/[^\n]*|\/\*[\s\S]*?\*\//g;

const looksLikeJson = (text: string): boolean => /^\s*[{[/]/.test(text);

/** JSON loses its comments and the tabs that indent it, and keeps its lines. */
export function asYaml(text: string): string {
  const blank = (match: string) => (match.startsWith('"') ? match : match.replaceAll(/[^\n]/g, ' '));
  return looksLikeJson(text)
    ? text.replaceAll(stringOrComment, blank).replaceAll(/^\s+/gm, (space) => space.replaceAll('\t', ' '))
    : text;
}

/** JSON, with the comments and trailing commas that people leave in it, or YAML. YAML's parser reads both. */
export function parseData(file: string, text: string): unknown {
  mustFit(file, text, largestSchema);
  const lineCounter = new LineCounter();
  const document = parseDocument(asYaml(text), {
    lineCounter,
    merge: true,
    prettyErrors: false,
    uniqueKeys: false,
  });
  const invalid = `This is not valid ${looksLikeJson(text) ? 'JSON' : 'JSON or YAML'}`;
  const [error] = document.errors;
  const lineOf = (offset = 0) => lineCounter.linePos(offset).line;
  if (error) {
    const line = lineOf(error.pos[0]);
    const help =
      pastedHelp(text.split('\n')[line - 1] ?? '') ?? 'Check the commas, quotes and brackets up to here.';
    throw schemaError(file, `${invalid}: ${error.message}.`, help, line);
  }
  const [slip] = pastedSlips(document);
  if (slip) throw schemaError(file, slip.message, slip.help, lineOf(slip.offset));
  const clash = clashingKey(document);
  if (clash) {
    const message = `"${String(clash)}" is given twice, with different values.`;
    throw schemaError(file, message, 'Keep one of the two.', lineOf(clash.range?.[0]));
  }
  try {
    return document.toJS({ maxAliasCount: yamlLimits.expansions });
  } catch (cause) {
    throw schemaError(file, `${invalid}: ${messageOf(cause)}.`, 'Check its aliases.');
  }
}

/** A key that only repeats itself is harmless, and published schemas have them. */
function clashingKey(document: Document): Scalar | undefined {
  let clash: Scalar | undefined;
  visit(document, {
    Map(_, { items }) {
      for (const [first, ...rest] of groupBy(items, ({ key }) => String(key))) {
        const other = rest.find(({ value }) => JSON.stringify(value) !== JSON.stringify(first.value));
        if (isScalar(other?.key)) clash ??= other.key;
      }
    },
  });
  return clash;
}

const upwards = (dir: string): string[] => (dirname(dir) === dir ? [] : [dir, ...upwards(dirname(dir))]);

/** Where `name` exists: under `--include`, then beside the file or above it, since imports start at a root. */
export const findFiles = (name: string, from: string, { include }: SchemaOptions): string[] =>
  [...include, ...upwards(dirname(resolve(from)))]
    .map((dir) => resolve(dir, name))
    .filter((path) => existsSync(path) && statSync(path).isFile());
