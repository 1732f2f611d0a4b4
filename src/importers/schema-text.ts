// Schema files on disk: their text as data, and where to look for the files that they name.
import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { LineCounter, parseDocument } from 'yaml';
import { messageOf } from '../diagnostics/problem.js';
import { schemaError, type SchemaOptions } from './schema.js';

const stringOrComment = /"(?:[^"\\\n]|\\.)*"|(?<!:)\/\/[^\n]*|\/\*[\s\S]*?\*\//g;

/** JSON, with the comments and trailing commas that people leave in it, or YAML. YAML's parser reads both. */
export function parseData(file: string, text: string): unknown {
  const isJson = /^\s*[{[/]/.test(text);
  const blank = (match: string) => (match.startsWith('"') ? match : match.replaceAll(/[^\n]/g, ' '));
  const source = isJson
    ? text.replaceAll(stringOrComment, blank).replaceAll(/^\s+/gm, (space) => space.replaceAll('\t', ' '))
    : text;
  const lineCounter = new LineCounter();
  const document = parseDocument(source, { lineCounter, merge: true, prettyErrors: false });
  const invalid = `This is not valid ${isJson ? 'JSON' : 'JSON or YAML'}`;
  const [error] = document.errors;
  if (error) {
    const help =
      error.code === 'DUPLICATE_KEY'
        ? 'Keep one of the two.'
        : 'Check the commas, quotes and brackets up to here.';
    throw schemaError(file, `${invalid}: ${error.message}.`, help, lineCounter.linePos(error.pos[0]).line);
  }
  try {
    return document.toJS();
  } catch (cause) {
    throw schemaError(file, `${invalid}: ${messageOf(cause)}.`, 'Check its aliases.');
  }
}

const upwards = (dir: string): string[] => (dirname(dir) === dir ? [] : [dir, ...upwards(dirname(dir))]);

/** Where `name` exists: under `--include`, then beside the file or above it, since imports start at a root. */
export const findFiles = (name: string, from: string, { include }: SchemaOptions): string[] =>
  [...include, ...upwards(dirname(resolve(from)))]
    .map((dir) => resolve(dir, name))
    .filter((path) => existsSync(path) && statSync(path).isFile());
