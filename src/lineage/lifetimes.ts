// When each plan of a load can be let go: some time after the last model that is built from it was bound.
import type { ManifestNode } from '../dbt/manifest.js';
import type { Lineage } from './lineage.js';

export class Lifetimes {
  /** By the node whose binding ends them, readers first. */
  readonly #ending = new Map<ManifestNode, ManifestNode[]>();
  readonly #kept = new Set<ManifestNode>();

  /** `order` is that of the load. A plan outlives its last use by `grace` nodes. */
  constructor(
    private readonly lineage: Lineage,
    order: readonly ManifestNode[],
    grace: number,
  ) {
    const lastUse = new Map<ManifestNode, number>();
    for (const [index, node] of [...order.entries()].reverse()) {
      const last = Math.max(index, lastUse.get(node) ?? 0);
      for (const parent of lineage.parents(node))
        lastUse.set(parent, Math.max(last, lastUse.get(parent) ?? 0));
      const end = order[last + grace];
      if (end && !this.#ending.get(end)?.push(node)) this.#ending.set(end, [node]);
    }
  }

  /** These, and all that they are built from, do not end. */
  keep(nodes: readonly ManifestNode[]): void {
    for (const node of this.lineage.parentsFirst(nodes, (other) => this.#kept.has(other)))
      this.#kept.add(node);
  }

  endingAfter(node: ManifestNode): ManifestNode[] {
    return this.#ending.get(node)?.filter((ended) => !this.#kept.has(ended)) ?? [];
  }
}
