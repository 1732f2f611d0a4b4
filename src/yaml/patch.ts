// Makes a YAML file hold a new value by replacing only the stretches of text that differ.
// Printing the whole document again would reflow lines that the user wrote.
import type { Node, Pair, YAMLMap, YAMLSeq } from 'yaml';
import { type Alias, isAlias, isCollection, isMap, isNode, isPair, isScalar, isSeq, visit } from 'yaml';
import type { YamlFile } from './file.js';
import {
  blockText,
  commentLines,
  commentsIn,
  fitsOneLine,
  flowText,
  plain,
  toTree,
  type Tree,
} from './layout.js';

type Entries = Map<string, Tree>;

export const treeOf = (node: unknown, { document }: YamlFile): Tree =>
  toTree(isNode(node) ? node.toJS(document, { mapAsMap: true, maxAliasCount: -1 }) : null);

export function sameTree(left: Tree | undefined, right: Tree | undefined): boolean {
  if (left === right) return true;
  const [a, b] = [plain(left ?? null), plain(right ?? null)];
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => sameTree(item, b[index]));
  }
  if (!(a instanceof Map && b instanceof Map)) return a === b;
  for (const [key, item] of a) if (!b.has(key) || !sameTree(item, b.get(key))) return false;
  return a.size === b.size;
}

const startOf = (node: unknown): number =>
  isPair(node) ? startOf(node.key) : isNode(node) ? (node.range?.[0] ?? 0) : 0;
const isMerge = ({ key }: Pair): boolean => isScalar(key) && key.type === 'PLAIN' && key.source === '<<';
const keyOf = ({ key }: Pair): string => (isScalar(key) && typeof key.value === 'string' ? key.value : '');
const isBlock = (node: unknown): node is YAMLMap | YAMLSeq => isCollection(node) && !node.flow;

export function patchYaml(yaml: YamlFile, wanted: Tree, held = treeOf(yaml.document.contents, yaml)): string {
  const patch = new Patch(yaml);
  patch.change(yaml.document.contents, held, wanted);
  return patch.result();
}

class Patch {
  private readonly splices: { start: number; end: number; text: string }[] = [];
  /** Nodes whose value changes. An alias of one must not follow it. */
  private readonly changed = new Set<unknown>();
  private readonly text: string;

  constructor(private readonly yaml: YamlFile) {
    this.text = yaml.text;
  }

  result(): string {
    this.detachAliases();
    const newline = this.text.includes('\r\n') ? '\r\n' : '\n';
    let [result, position] = ['', 0];
    for (const { start, end, text } of this.splices.toSorted((a, b) => a.start - b.start)) {
      result += this.text.slice(position, start) + text.replaceAll('\n', newline);
      position = end;
    }
    return result + this.text.slice(position);
  }

  /** `pair` is set when the node is a key's value. */
  change(node: unknown, before: Tree, after: Tree, pair?: Pair, inFlow = false): void {
    if (sameTree(before, after)) return;
    this.changed.add(node);
    const value = plain(after);
    const outgrown = pair && !inFlow && this.isSimpleLine(node) && !fitsOneLine(after);
    if (!outgrown && before instanceof Map && value instanceof Map) {
      if (isMap(node) && this.changeMap(node, before, value)) return;
      if (isAlias(node) && this.extendAlias(node, before, value)) return;
    }
    if (!outgrown && isSeq(node) && Array.isArray(before) && Array.isArray(value)) {
      if (this.changeList(node, before, value)) return;
    }
    this.replace(node, after, pair, inFlow);
  }

  private changeList(node: YAMLSeq, before: Tree[], after: Tree[]): boolean {
    if (after.length < before.length || before.length === 0) return false;
    node.items.forEach((item, index) => {
      this.change(item, before[index] ?? null, after[index] ?? null, undefined, node.flow);
    });
    if (after.length > before.length) this.append(node, after.slice(before.length));
    return true;
  }

  private changeMap(node: YAMLMap, before: Entries, after: Entries): boolean {
    const own = node.items.filter((pair) => !isMerge(pair));
    const ownKeys = new Set(own.map(keyOf));
    const isNew = (key: string, item: Tree) => !before.has(key) || !sameTree(before.get(key), item);
    const added = new Map([...after].filter(([key, item]) => !ownKeys.has(key) && isNew(key, item)));
    const gone = own.filter((pair) => !after.has(keyOf(pair)));
    const losesKeys = [...before.keys()].some((key) => !after.has(key));
    if (own.length < node.items.length && losesKeys) return false;
    if (node.items.length === 0 || after.size === 0) return false;
    if (gone.some((pair) => node.flow === true || !this.startsLine(pair))) return false;
    for (const pair of own) {
      const [old, next] = [before.get(keyOf(pair)) ?? null, after.get(keyOf(pair))];
      if (next !== undefined) this.change(pair.value, old, next, pair, node.flow);
    }
    for (const pair of gone) {
      const renamed = [...added].find(([, item]) => sameTree(before.get(keyOf(pair)), item))?.[0];
      if (renamed === undefined) {
        this.forget(pair.value);
        this.splice(this.lineStart(startOf(pair)), this.nextLine(this.endOf(pair)), '');
      } else {
        added.delete(renamed);
        this.splice(startOf(pair), this.endOf(pair.key), flowText(renamed));
      }
    }
    if (added.size > 0) this.append(node, added);
    return true;
  }

  /** `*base` becomes `{<<: *base, key: value}`, so that it goes on following its anchor. */
  private extendAlias(node: Alias, before: Entries, after: Entries): boolean {
    if (this.changed.has(node.resolve(this.yaml.document))) return false;
    if ([...before.keys()].some((key) => !after.has(key))) return false;
    const differing = new Map([...after].filter(([key, item]) => !sameTree(before.get(key), item)));
    this.commentAbove(node, differing);
    this.splice(startOf(node), startOf(node), '{<<: ');
    this.splice(this.endOf(node), this.endOf(node), `, ${flowText(differing).slice(1)}`);
    return true;
  }

  private append(node: YAMLMap | YAMLSeq, entries: Entries | Tree[]): void {
    const end = this.endOf(node.items.at(-1));
    if (node.flow) {
      this.commentAbove(node, entries);
      this.splice(end, end, `, ${flowText(entries).slice(1, -1)}`);
      return;
    }
    const at = this.nextLine(end);
    // With the m flag, ^ would also match after a U+2028 inside a value.
    const lines = blockText(entries).replaceAll(/(?<=^|\n)(?=.)/g, this.indentAt(startOf(node)));
    this.splice(at, at, this.text[at - 1] === '\n' ? `${lines}\n` : `\n${lines}`);
  }

  private replace(node: unknown, after: Tree, pair: Pair | undefined, inFlow: boolean): void {
    this.forget(node);
    if (!pair || inFlow) {
      const [start, lead] = pair ? [this.endOf(pair.key), ': '] : [startOf(node), ''];
      this.commentAbove(pair ?? node, after);
      this.splice(start, this.endOf(pair ?? node), lead + flowText(after));
      return;
    }
    const [end, key] = [this.endOf(pair), keyOf(pair)];
    const [head = '', ...rest] = blockText(new Map([[key, plain(after)]])).split('\n');
    const keyText = blockText(new Map([[key, null]])).slice(0, -1);
    if (after !== plain(after)) this.commentAbove(pair, after, 1);
    this.splice(this.endOf(pair.key), end, head.slice(keyText.length));
    // A comment at the end of the line stays with the key.
    const lineEnd = end + this.text.slice(end).search(/\r?\n|$/);
    this.splice(lineEnd, lineEnd, rest.map((line) => `\n${this.indentAt(startOf(pair))}${line}`).join(''));
  }

  /** Brackets have no room for comments, so they go above the line. */
  private commentAbove(node: unknown, tree: Tree, most?: number): void {
    const at = this.lineStart(startOf(node));
    const indent = /^ */.exec(this.text.slice(at, startOf(node)))?.[0] ?? '';
    for (const comment of commentsIn(tree).slice(0, most)) {
      this.splice(at, at, `${commentLines(comment).replaceAll(/^/gm, indent)}\n`);
    }
  }

  /** Writes out the old value in place of each alias whose anchor has changed. */
  private detachAliases(): void {
    if (![...this.changed].some((node) => isNode(node) && node.anchor)) return;
    const anchors = new Map<string, Node>();
    visit(this.yaml.document, {
      Node: (_, node) => {
        if (!isAlias(node)) {
          if (node.anchor) anchors.set(node.anchor, node);
          return;
        }
        const [start, end] = [startOf(node), this.endOf(node)];
        if (!this.changed.has(anchors.get(node.source))) return;
        if (this.splices.some((splice) => splice.start <= start && end <= splice.end)) return;
        this.splice(start, end, flowText(treeOf(node, this.yaml)));
      },
    });
  }

  private forget(node: unknown): void {
    if (isNode(node)) visit(node, { Node: (_, inner) => void this.changed.add(inner) });
  }

  /** Brackets on one line with no anchor or alias in them, which can be written afresh with no loss. */
  private isSimpleLine(node: unknown): boolean {
    if (!isCollection(node) || !node.flow || node.anchor) return false;
    return !/[\n&*]/.test(this.text.slice(startOf(node), this.endOf(node)));
  }

  /** The end of the last character that belongs to the node, before any comment or line break. */
  private endOf(node: unknown): number {
    if (isBlock(node)) return this.endOf(node.items.at(-1));
    if (isPair(node) && node.value === null) return this.endOf(node.key);
    if (isPair(node) && isScalar(node.value) && node.value.range?.[0] === node.value.range?.[1]) {
      return this.text.indexOf(':', this.endOf(node.key)) + 1;
    }
    if (isPair(node)) return this.endOf(node.value);
    const start = startOf(node);
    return start + this.text.slice(start, isNode(node) ? node.range?.[1] : start).trimEnd().length;
  }

  private splice(start: number, end: number, text: string): void {
    this.splices.push({ start, end, text });
  }

  private lineStart = (offset: number): number => this.text.lastIndexOf('\n', offset - 1) + 1;
  private nextLine = (offset: number): number => this.text.indexOf('\n', offset) + 1 || this.text.length;
  private lineBefore = (offset: number): string => this.text.slice(this.lineStart(offset), offset);
  private indentAt = (offset: number): string =>
    ' '.repeat(this.lineBefore(offset).replace('\uFEFF', '').length);
  private startsLine = (pair: Pair): boolean => this.lineBefore(startOf(pair)).trim() === '';
}
