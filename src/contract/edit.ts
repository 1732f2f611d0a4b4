// Writes contracts: a new draft, or small edits to a file that belongs to the user.
import { InputError } from '../base/problem.js';
import { parseYamlFile } from '../yaml/file.js';
import {
  blockText,
  Commented,
  commentLines,
  flowText,
  plain,
  toTree,
  type Tree,
  type Value,
} from '../yaml/layout.js';
import { patchYaml, sameTree, treeOf } from '../yaml/patch.js';
import { selectEras } from './resolve/selector.js';

export type { Value };
export type Keys = Readonly<Record<string, Value>>;
type Path = readonly (string | number)[];

/** Puts a comment above the key or list item that holds `value`. */
export const commented = (value: Value, comment: string | undefined): Value =>
  comment ? new Commented(value, comment) : value;

/** Whether two values would be written alike, but for the order of keys. */
export const sameValue = (a: unknown, b: unknown): boolean => sameTree(toTree(a), toTree(b));

/** Keys on one line, for a person to paste. */
export const keysText = (keys: Keys): string => flowText(toTree(keys)).slice(1, -1).trim();

/** The text of a new contract. Give `columns` as a Map, so that a name like `2020` keeps its place. */
export function draftContract(contract: Keys, header?: string): string {
  const body = blockText(toTree(contract)).replaceAll(/(?<=^|\n)(#.*\n)*(eras|columns):/g, '\n$&');
  return `${header ? `${commentLines(header)}\n` : ''}${body}\n`;
}

/** The text with the edits made. Other lines, and other users of a shared anchor, keep what they had. */
export function editContract(file: string, text: string, edit: (contract: ContractEditor) => void): string {
  const yaml = parseYamlFile(file, text);
  const tree = treeOf(yaml.document.contents, yaml);
  edit(new ContractEditor(tree));
  const edited = patchYaml(yaml, tree);
  if (readsAs(file, edited, tree)) return edited;
  throw new InputError({
    code: 'cannot-edit',
    at: { file },
    message: 'The file is laid out in a way that erawise cannot edit safely, so it is unchanged.',
    help: 'Write "eras" and "columns" as plain indented YAML, and try again.',
  });
}

const entriesOf = (tree: Tree | undefined): ReadonlyMap<string, Tree> => {
  const value = plain(tree ?? null);
  return value instanceof Map ? value : new Map();
};

function changedKeys(left: Tree | undefined, right: Tree | undefined): string[] {
  const [a, b] = [entriesOf(left), entriesOf(right)];
  return [...new Set([...a.keys(), ...b.keys()])].filter(
    (key) => a.has(key) !== b.has(key) || !sameTree(a.get(key), b.get(key)),
  );
}

/** Tries many edits on one text, which is parsed once. Unlike `editContract` it does not check what it writes. */
export function previewer(file: string, text: string) {
  const yaml = parseYamlFile(file, text);
  const before = treeOf(yaml.document.contents, yaml);
  return (edit: (contract: ContractEditor) => void) => {
    const after = toTree(before);
    edit(new ContractEditor(after));
    return {
      text: patchYaml(yaml, after, before),
      keys: changedKeys(before, after),
      columns: changedKeys(entriesOf(before).get('columns'), entriesOf(after).get('columns')),
    };
  };
}

function readsAs(file: string, text: string, tree: Tree): boolean {
  try {
    const yaml = parseYamlFile(file, text);
    return sameTree(treeOf(yaml.document.contents, yaml), tree);
  } catch {
    return false;
  }
}

export class ContractEditor {
  constructor(private readonly root: Tree) {}

  /** Sets a key, making the mappings above it if need be. `undefined` removes it. */
  set(path: Path, value: Value): void {
    const [above, key] = [path.slice(0, -1), path.at(-1) ?? ''];
    const parent = this.get(above);
    if (Array.isArray(parent)) parent[Number(key)] = toTree(value);
    else if (parent instanceof Map && value === undefined) parent.delete(String(key));
    else if (parent instanceof Map) parent.set(String(key), toTree(value));
    else if (value !== undefined) this.set(above, { [key]: value });
  }

  /** Adds to a list, which may be absent or a lone item so far. */
  append(path: Path, ...items: Value[]): void {
    const list = this.get(path);
    if (Array.isArray(list)) list.push(...items.map(toTree));
    else this.set(path, list === null ? items : [list, ...items]);
  }

  addEra(era: Keys, comment?: string): void {
    this.append(['eras'], commented(era, comment));
  }

  /** Sets keys of an era, which may be a bare id so far. */
  setEra(id: string, keys: Keys): void {
    const path = ['eras', this.eraIds().indexOf(id)];
    if (typeof this.get(path) === 'string') this.set(path, { id });
    for (const [key, value] of Object.entries(keys)) this.set([...path, key], value);
  }

  addColumn(name: string, settings: Keys, comment?: string): void {
    const isEmpty = Object.values(settings).every((value) => value === undefined);
    this.set(['columns', name], commented(isEmpty ? null : settings, comment));
  }

  /**
   * Sets cell keys of a column for the eras that `selector` names: `3`, `2..3`, `3..` or `..2`.
   * Any other selector gives up those keys for those eras. An `undefined` key is only given up, so the
   * column's own value applies there. Add a new era before naming it here.
   */
  override(column: string, selector: string, keys: Keys, comment?: string): void {
    const path = ['columns', column, 'eras'];
    const [first, last] = this.span(selector);
    const existing = this.get(path);
    for (const [other, cell] of existing instanceof Map ? [...existing] : []) {
      const [from, to] = this.span(other);
      const settings = plain(cell);
      if (!(settings instanceof Map) || to < first || from > last) continue;
      const contested = new Map([...settings].filter(([key]) => key in keys));
      if (contested.size === 0) continue;
      for (const key of contested.keys()) settings.delete(key);
      if (settings.size === 0) this.set([...path, other], undefined);
      for (const [key, value] of contested) {
        if (from < first) this.set([...path, this.selector(from, first - 1), key], value);
        if (to > last && last + 1 < this.eraIds().length)
          this.set([...path, this.selector(last + 1, to), key], value);
      }
    }
    for (const [key, value] of Object.entries(keys)) this.set([...path, selector, key], value);
    const [cell, all] = [this.get([...path, selector]), this.get(path)];
    if (cell !== null && comment) this.set([...path, selector], commented(cell, comment));
    if (all instanceof Map && all.size === 0) this.set(path, undefined);
  }

  private get(path: Path): ReturnType<typeof plain> {
    let tree = plain(this.root);
    for (const step of path) {
      if (tree instanceof Map) tree = plain(tree.get(String(step)) ?? null);
      else tree = Array.isArray(tree) ? plain(tree[Number(step)] ?? null) : null;
    }
    return tree;
  }

  private eraIds(): string[] {
    const eras = this.get(['eras']);
    return (Array.isArray(eras) ? eras : []).map((era, index) => {
      const id = typeof era === 'string' ? era : this.get(['eras', index, 'id']);
      return typeof id === 'string' ? id : '';
    });
  }

  /** Positions in the list of eras. An open end is infinite, since it takes in eras yet to come. */
  private span(selector: string): [number, number] {
    const selection = selectEras(selector, this.eraIds());
    if (selection.kind !== 'eras') throw new RangeError(`${selector} names no eras of the contract.`);
    return [selection.first, selector.trimEnd().endsWith('..') ? Infinity : selection.last];
  }

  private selector(first: number, last: number): string {
    const ids = this.eraIds();
    return first === last ? (ids[first] ?? '') : `${ids[first] ?? ''}..${ids[last] ?? ''}`;
  }
}
