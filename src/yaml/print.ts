// YAML for dbt, which reads version 1.1, where more bare words are booleans and numbers.
// The text is what the library would print. It takes ten times as long, so it is asked only about what is not ordinary.
import { stringify } from 'yaml';
import { isRecord } from '../base/collections.js';

const options = { version: '1.1', lineWidth: 0, aliasDuplicateObjects: false } as const;

const word = /^(?!(?:y|n|yes|no|true|false|on|off|null|e\d+)$)[a-z_]\w{0,999}$/i;
const oddCharacter = /[^\n -~\u00A0-\uD7FF]/;

/** Undefined unless it is a flag, a count, a word, a sentence, or lines with no white space around them. */
function scalar(value: unknown, indent: string): string | undefined {
  if (typeof value === 'boolean' || (typeof value === 'number' && Number.isSafeInteger(value) && value > 0))
    return String(value);
  if (typeof value !== 'string') return undefined;
  if (word.test(value)) return value;
  if (oddCharacter.test(value) || !/^(?:- |\p{L})/u.test(value) || /[\s:]$/.test(value)) return undefined;
  if (value.includes('\n')) return `|-\n${indent}${value.replaceAll(/\n+/g, `$&${indent}`)}`;
  if (!/^- |: | #/.test(value)) return /[ (]/.test(value) ? value : undefined;
  return /["\\]/.test(value) ? undefined : `"${value}"`;
}

/** The lines of a list or mapping, the first with no indent. Undefined for an empty one, and for any other value. */
function block(value: unknown, indent: string): string | undefined {
  const inner = `${indent}  `;
  const lines: string[] = [];
  if (Array.isArray(value)) {
    for (const item of value) {
      const text = scalar(item, inner) ?? block(item, inner);
      lines.push(text === undefined ? byLibrary([item], indent) : `- ${text}`);
    }
  } else if (isRecord(value) && Object.getPrototypeOf(value) === Object.prototype) {
    for (const [key, item] of Object.entries(value)) {
      if (item === undefined) continue;
      const text = word.test(key) ? afterKey(item, inner) : undefined;
      lines.push(text === undefined ? byLibrary({ [key]: item }, indent) : `${key}:${text}`);
    }
  }
  return lines.length > 0 ? lines.join(`\n${indent}`) : undefined;
}

function afterKey(value: unknown, indent: string): string | undefined {
  const text = scalar(value, indent);
  if (text !== undefined) return ` ${text}`;
  const lines = block(value, indent);
  return lines && `\n${indent}${lines}`;
}

/** A list or mapping of one entry. It is printed under a key, since the top level has rules of its own. */
const byLibrary = (entry: object, indent: string): string =>
  stringify({ key: entry }, options).slice('key:\n  '.length, -1).replaceAll('\n  ', `\n${indent}`);

/** A whole file. Its own keys are plain words. */
export const dbtYaml = (file: Readonly<Record<string, unknown>>): string => `${block(file, '') ?? '{}'}\n`;
