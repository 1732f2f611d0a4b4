// The propagation, for analyses that know something of each column and nothing of rows. Values are worked out when
// they are asked for, since nobody knows all the columns of a source.
import { memo } from '../base/collections.js';
import type { ManifestNode } from '../dbt/manifest.js';
import type { Expr } from '../parse/syntax.js';
import { deepMemo } from './deep-memo.js';
import type { Computed, Field, Part, Stored, United, Unresolved } from './field.js';
import type { Lineage } from './lineage.js';
import { isUnder, type Join, type Plan } from './plan.js';
import { type Operators, Propagation, type Walk } from './propagate.js';

/** What is known of each field, in some rows. */
export type Columns<Value> = (field: Field) => Value;

export interface Domain<Value> {
  /** `defined` gives what the node's own SQL makes of the column, where there is any. */
  readonly stored: (field: Stored, defined: () => Value | undefined) => Value;
  /** `read` gives the fields of its expression. */
  readonly computed: (field: Computed, read: Columns<Value>) => Value;
  /** Of the arms that have the column. */
  readonly united: (field: United, arms: readonly Value[]) => Value;
  readonly part: (field: Part, inputs: readonly Value[]) => Value;
  readonly unresolved: (field: Unresolved, candidates: readonly Value[]) => Value;
  /** In the rows that meet a condition, whose fields `read` gives. Absent: a filter changes nothing. */
  readonly filtered?: (value: Value, field: Field, condition: Expr, read: Columns<Value>) => Value;
  /** On the `side` of an outer join that may find no row. Absent: that changes nothing. */
  readonly optional?: (value: Value, side: Plan) => Value;
}

export class ColumnFlow<Value> {
  readonly #propagation: Propagation<Columns<Value>>;
  readonly #walks = new Map<ManifestNode, Walk<Columns<Value>>>();
  readonly #walkOf = memo((node: ManifestNode) => {
    const walk = this.#propagation.walk(node);
    const analysis = this.lineage.analysis(node);
    // Inputs come first, so a long chain of CTEs is not visited by recursion.
    if (analysis?.kind === 'analysed') analysis.operators.forEach(walk.of);
    return walk;
  }, this.#walks);

  constructor(
    private readonly lineage: Lineage,
    private readonly domain: Domain<Value>,
  ) {
    this.#propagation = new Propagation(lineage, {
      operators: (node) => this.#operators(node),
      node: () =>
        deepMemo((field: Field) => domain.stored(field as Stored, () => this.defined(field as Stored))),
      isLazy: true,
    });
  }

  /** A column of a node. Load the node first. */
  stored(field: Stored): Value {
    return this.#propagation.ofNode(field.node)(field);
  }

  /** The fields in the rows of one of a node's operators. */
  at(node: ManifestNode, plan: Plan): Columns<Value> {
    return this.#walkOf(node).of(plan);
  }

  /** What a node's own SQL makes of one of its columns, where it has any. */
  defined({ node, definition }: Stored): Value | undefined {
    const analysis = this.lineage.analysis(node);
    return definition && analysis?.kind === 'analysed' ? this.at(node, analysis.plan)(definition) : undefined;
  }

  release(node: ManifestNode): void {
    this.#walks.delete(node);
    this.#propagation.release(node);
  }

  #operators(node: ManifestNode): Operators<Columns<Value>> {
    const { domain } = this;
    /** `own` is asked only for a field that some operator under the plan makes. */
    const columns = (plan: Plan, own: (field: Field & { owner: Plan }) => Value): Columns<Value> => {
      const read: Columns<Value> = (plan.kind === 'scan' ? deepMemo : memo)((field: Field) => {
        if (field.kind === 'stored') return this.#propagation.ofNode(field.node)(field);
        if (field.kind === 'unresolved') return domain.unresolved(field, field.candidates.map(read));
        if (field.kind === 'part' && (!field.owner || field.owner === plan))
          return domain.part(field, field.inputs.map(read));
        const owned = field as Field & { owner: Plan };
        if (isUnder(owned.owner, plan)) return own(owned);
        // An alias that its own SELECT uses, or a field of the query around a subquery.
        return field.kind === 'computed' && isUnder(plan, field.owner)
          ? domain.computed(field, read)
          : elsewhere(field);
      });
      return read;
    };
    /** An operator's range may hold a subquery that is no input of it, but is joined further up. */
    const elsewhere = (field: Field) => this.at(node, (field as Field & { owner: Plan }).owner)(field);
    const passing = (plan: Plan, [input = elsewhere]: readonly Columns<Value>[]) => columns(plan, input);
    const filtered = (read: Columns<Value>, field: Field, condition?: Expr) =>
      condition && domain.filtered ? domain.filtered(read(field), field, condition, read) : read(field);
    const joined = (plan: Join, [fromLeft = elsewhere, fromRight = elsewhere]: readonly Columns<Value>[]) => {
      const { how, left, right, on } = plan;
      const paired = columns(plan, (field) => (isUnder(field.owner, right) ? fromRight : fromLeft)(field));
      return (field: Field & { owner: Plan }) => {
        const isRight = isUnder(field.owner, right);
        const isOuter = how === 'full' || (isRight ? how === 'left' || how === 'subquery' : how === 'right');
        const mustMatch = how === 'inner' || how === 'semi' || (isOuter && how !== 'full');
        const kept = filtered(paired, field, mustMatch ? on : undefined);
        return isOuter && domain.optional ? domain.optional(kept, isRight ? right : left) : kept;
      };
    };
    return {
      scan: (plan, [source = elsewhere]) =>
        columns(plan, (field) =>
          field.kind === 'scanned' && field.owner === plan ? source(field.input) : elsewhere(field),
        ),
      // A window has read its rows before QUALIFY drops any, though its call stands in the projection above.
      filter: (plan, [input = elsewhere]) =>
        columns(plan, (field) =>
          filtered(input, field, plan.clause === 'qualify' ? undefined : plan.condition),
        ),
      project: (plan, [input = elsewhere]) =>
        columns(plan, (field) =>
          field.kind === 'computed' && field.owner === plan ? domain.computed(field, input) : input(field),
        ),
      join: (plan, inputs) => columns(plan, joined(plan, inputs)),
      setOp: (plan, arms) =>
        columns(plan, (field) =>
          field.kind === 'united' && field.owner === plan
            ? domain.united(
                field,
                field.arms.flatMap((arm, index) => (arm ? [(arms[index] ?? elsewhere)(arm)] : [])),
              )
            : elsewhere(field),
        ),
      aggregate: passing,
      window: passing,
      pivot: passing,
      limit: passing,
      opaque: passing,
    };
  }
}
