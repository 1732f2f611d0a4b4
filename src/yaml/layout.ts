// New YAML text, laid out as a person would write it.
import { Document, isScalar, type Node, Pair, parseDocument, Scalar, YAMLMap, YAMLSeq } from 'yaml';
import { memo } from '../base/collections.js';
import { spelledYaml } from './file.js';
import { pastedMark } from './typos.js';

/** A value with a comment on the lines above its key or list item. */
export class Commented<T = Value> {
  constructor(
    readonly value: T,
    readonly comment: string,
  ) {}
}

/** What callers write. An undefined key is left out. A Map keeps the order of keys that look like numbers. */
export type Value =
  | string
  | number
  | boolean
  | null
  | undefined
  | Commented
  | readonly Value[]
  | ReadonlyMap<string, Value>
  | { readonly [key: string]: Value };

/** A value as it reads back, each scalar a text or null. It shares no part with any other. */
export type Tree = string | null | Tree[] | Map<string, Tree> | Commented<Tree>;

export function toTree(value: unknown): Tree {
  if (value instanceof Commented) return new Commented(toTree(value.value), value.comment);
  if (Array.isArray(value)) return value.map(toTree);
  if (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean') return `${value}`;
  if (typeof value !== 'object' || value === null) return null;
  const entries = value instanceof Map ? (value as Map<string | null, unknown>) : Object.entries(value);
  const tree = new Map<string, Tree>();
  for (const [key, item] of entries) if (item !== undefined) tree.set(key ?? '', toTree(item));
  return tree;
}

export const plain = (tree: Tree): Exclude<Tree, Commented<Tree>> =>
  tree instanceof Commented ? plain(tree.value) : tree;

function children(tree: Tree): Tree[] {
  const value = plain(tree);
  return typeof value === 'object' && value !== null ? [...value.values()] : [];
}

export const commentsIn = (tree: Tree): string[] => [
  ...(tree instanceof Commented ? [tree.comment] : []),
  ...children(tree).flatMap(commentsIn),
];

const lineWidth = 100;
const options = {
  lineWidth: 0,
  singleQuote: true,
  flowCollectionPadding: false,
  doubleQuotedMinMultiLineLength: Infinity,
};
const print = (node: Node): string => {
  const document = new Document(null, spelledYaml);
  document.contents = node;
  return document.toString(options).replace(/\n$/, '');
};

/** Editors and dbt's tools read `NO`, `007` and `1.10` as something else, so those get quotes too. */
const readsAsItself = memo((text: string): boolean => {
  if (/^(\d{4}-\d\d-\d\d|(?!y$|n$|yes$|no$|on$|off$|null$)[a-z_]\w*)$/i.test(text)) return true;
  return (['1.1', '1.2'] as const).every((version) => {
    const { contents } = parseDocument(text, { version });
    return text !== 'null' && isScalar(contents) && String(contents.value) === text;
  });
});

function scalar(text: string): Scalar {
  const node = new Scalar(text);
  if (/\p{Cc}/u.test(text)) node.type = 'QUOTE_DOUBLE';
  else if (!readsAsItself(text) || /^(<<|=)$|[?:]/.test(text) || pastedMark(text)) node.type = 'QUOTE_SINGLE';
  return node;
}

const commentText = (comment: string): string =>
  comment
    .split(/[\p{Cc}\u2028\u2029]+/u)
    .map((line) => ` ${line}`)
    .join('\n');

export const commentLines = (comment: string): string => commentText(comment).replaceAll(/^/gm, '#');

/** Whether a value goes on the line of its key: it is short, has no comments and nests only a little. */
export function fitsOneLine(tree: Tree, room = lineWidth - 20): boolean {
  const nested = children(tree);
  if (nested.length === 0) return true;
  if (nested.some((child) => commentsIn(child).length > 0)) return false;
  const isDeep = (child: Tree) => children(child).some((inner) => plain(inner) instanceof Map);
  const isListOfMaps = Array.isArray(plain(tree)) && nested.some((child) => plain(child) instanceof Map);
  return !isListOfMaps && !nested.some(isDeep) && flowText(tree).length <= room;
}

// These hold one entry a line, however short.
const alwaysBlock = new Set(['columns', 'eras']);

function toNode(tree: Tree, style: 'flow' | 'block' | 'best'): Node {
  const value = plain(tree);
  if (value === null) return Object.assign(new Scalar(null), { source: style === 'flow' ? 'null' : '' });
  if (typeof value === 'string') return scalar(value);
  const flow = style === 'flow' || children(value).length === 0 || (style === 'best' && fitsOneLine(value));
  const withComment = (node: Node, item: Tree) =>
    item instanceof Commented && !flow
      ? Object.assign(node, { commentBefore: commentText(item.comment) })
      : node;
  if (Array.isArray(value)) {
    const items = value.map((item) => withComment(toNode(item, flow ? 'flow' : 'best'), item));
    return Object.assign(new YAMLSeq(), { flow, items });
  }
  const items = [...value].map(([key, item]) => {
    const inner = alwaysBlock.has(key) && children(item).some((child) => typeof plain(child) !== 'string');
    return new Pair(withComment(scalar(key), item), toNode(item, flow ? 'flow' : inner ? 'block' : 'best'));
  });
  return Object.assign(new YAMLMap(), { flow, items });
}

/** One line, without comments, that is safe inside brackets. */
export const flowText = (tree: Tree): string => print(toNode([tree], 'flow')).slice(1, -1);

/** The entries of a mapping or list, one below the other. */
export const blockText = (tree: Tree): string => print(toNode(tree, 'block'));
