import { type Document, isCollection, isNode, isPair, type Node, type Pair } from 'yaml';

/**
 * Each node in the order of the text, with the pair whose value it is. The library's `visit` can also change the
 * tree, and for that copies the path to every node.
 */
export function walk(document: Document, onNode: (node: Node, pair?: Pair) => void): void {
  function enter(item: unknown, pair?: Pair): void {
    if (isPair(item)) {
      enter(item.key);
      enter(item.value, item);
    } else if (isNode(item)) {
      onNode(item, pair);
      if (isCollection(item)) for (const child of item.items) enter(child);
    }
  }
  enter(document.contents);
}
