// The one walk over plans, through the graph of models. An analysis says only what it knows of some rows, and what each
// operator makes of that.
import type { ManifestNode } from '../dbt/manifest.js';
import type { Lineage } from './lineage.js';
import { inputsOf, isUnder, type Plan } from './plan.js';

/** For each operator: from what is known of its inputs to what is known of its rows. A scan's input is its source. */
export type Operators<Rows> = {
  readonly [Kind in Plan['kind']]: (
    plan: Extract<Plan, { kind: Kind }>,
    inputs: readonly Rows[],
    walk: Walk<Rows>,
  ) => Rows;
};

export interface Walk<Rows> {
  /** Each operator is visited once. */
  readonly of: (plan: Plan) => Rows;
  /** Visits a subquery afresh, as for one row of the query around it. The CTEs that it reads from outside stay as they are. */
  readonly again: (plan: Plan, operators: Operators<Rows>) => Rows;
}

export interface Analysis<Rows> {
  /** Those for the plans of one node. */
  readonly operators: (node: ManifestNode) => Operators<Rows>;
  /** What a node's readers find in it. Its parents are done by then. `walk` is over its own plans. */
  readonly node: (node: ManifestNode, walk: Walk<Rows>) => Rows;
  /** Set when `node` reads nothing until it is asked for a column, so that its parents need not be done first. */
  readonly isLazy?: boolean;
}

export class Propagation<Rows> {
  readonly #nodes = new Map<ManifestNode, Rows>();

  constructor(
    private readonly lineage: Lineage,
    private readonly analysis: Analysis<Rows>,
  ) {}

  /** Load the node first. */
  ofNode(wanted: ManifestNode): Rows {
    if (!this.#nodes.has(wanted)) {
      const order = this.analysis.isLazy
        ? [wanted]
        : this.lineage.parentsFirst([wanted], (other) => this.#nodes.has(other));
      for (const node of order) {
        this.#nodes.set(node, this.analysis.node(node, this.walk(node)));
      }
    }
    return this.#nodes.get(wanted) as Rows;
  }

  /** Undefined for a node that the propagation has not reached. */
  done(node: ManifestNode): Rows | undefined {
    return this.#nodes.get(node);
  }

  release(node: ManifestNode): void {
    this.#nodes.delete(node);
  }

  /** A new walk over the plans of a node. */
  walk(node: ManifestNode): Walk<Rows> {
    let operators: Operators<Rows> | undefined;
    return this.#walk(() => (operators ??= this.analysis.operators(node)));
  }

  #walk(
    operators: () => Operators<Rows>,
    within?: { readonly root: Plan; readonly outer: Walk<Rows> },
  ): Walk<Rows> {
    const done = new Map<Plan, Rows>();
    const visit = (plan: Plan): Rows => {
      if (within && !isUnder(plan, within.root)) return within.outer.of(plan);
      const node =
        plan.kind === 'scan' && plan.source && 'node' in plan.source ? plan.source.node : undefined;
      const inputs = node ? [this.ofNode(node)] : inputsOf(plan).map(walk.of);
      const operator = operators()[plan.kind] as (
        plan: Plan,
        inputs: readonly Rows[],
        walk: Walk<Rows>,
      ) => Rows;
      return operator(plan, inputs, walk);
    };
    const walk: Walk<Rows> = {
      of(plan) {
        // A chain of CTEs can be longer than the call stack.
        for (const waiting = [plan]; !done.has(plan);) {
          const next = waiting.at(-1) ?? plan;
          const isOwn = !within || isUnder(next, within.root);
          const inputs = isOwn ? inputsOf(next).filter((input) => !done.has(input)) : [];
          for (const input of inputs.reverse()) waiting.push(input);
          if (inputs.length > 0) continue;
          waiting.pop();
          if (!done.has(next)) done.set(next, visit(next));
        }
        return done.get(plan) as Rows;
      },
      again: (root, others) => this.#walk(() => others, { root, outer: walk }).of(root),
    };
    return walk;
  }
}
