// All that the rules may ask of a column, at a place where a model reads it.
import { memo } from '../../base/collections.js';
import type { Grid } from '../../contract/grid/grid.js';
import type { ManifestNode } from '../../dbt/manifest.js';
import type { Settings } from '../../dbt/settings.js';
import type { Gaps } from '../../gaps/gaps.js';
import type { Place } from '../../lineage/bind/bound.js';
import type { ColumnFlow, Columns } from '../../lineage/column-flow.js';
import type { Field } from '../../lineage/field.js';
import type { Lineage } from '../../lineage/lineage.js';
import { originFlow, type Origins } from '../../lineage/origins.js';
import type { Relation } from '../../lineage/relation.js';
import { call, conditions, type Expr, type Literal } from '../../parse/syntax.js';
import { unwrapped } from '../../parse/wrappers.js';
import { type ClosedSet, closedSetFlow, closedWhere } from './closed-set.js';
import { Comparisons } from './comparisons.js';
import { type Category, Declarations } from './declarations.js';
import { type Facts, factsFlow, factsWhere } from './facts.js';
import { fails, madeNullFlow, type MadeNulls, type Outcome, outcomesOf } from './made-nulls.js';
import { placeholderTest } from './placeholder.js';

/** A field, as an expression of a node reads it. */
export interface Read {
  readonly node: ManifestNode;
  readonly place: Place;
  readonly field: Field;
}

export class Evidence {
  readonly declarations: Declarations;
  readonly comparisons: Comparisons;
  readonly isPlaceholder: ReturnType<typeof placeholderTest>;
  readonly #facts: ColumnFlow<Facts>;
  readonly #closedSets: ColumnFlow<ClosedSet | undefined>;
  readonly #madeNulls: ColumnFlow<MadeNulls>;
  readonly #origins: ColumnFlow<Origins>;

  constructor(
    readonly lineage: Lineage,
    readonly gaps: Gaps,
    settings: Pick<Settings, 'lint' | 'labels'>,
  ) {
    this.declarations = new Declarations(lineage, settings.lint.categorical, gaps.audit !== undefined);
    this.#facts = factsFlow(lineage, this.declarations);
    this.#closedSets = closedSetFlow(lineage);
    this.#madeNulls = madeNullFlow(lineage, this.declarations);
    this.#origins = originFlow(lineage);
    this.comparisons = new Comparisons(lineage, this.#origins);
    this.isPlaceholder = placeholderTest([...settings.lint.placeholders, ...Object.values(settings.labels)]);
  }

  /** In the rows that reach the expression. */
  facts(read: Read): Facts {
    return conditionsAround(read.place).reduce(
      (facts, condition) => factsWhere(facts, read.field, condition),
      valueOf(this.#facts, read),
    );
  }

  closedSet(read: Read): ClosedSet | undefined {
    return conditionsAround(read.place).reduce(
      (set, condition) => closedWhere(set, read.field, condition),
      valueOf(this.#closedSets, read),
    );
  }

  /** The project's own nulls that reach a place and bear on `expr`, and what they make of any column there. */
  madeNulls(node: ManifestNode, place: Place, expr: Expr): { arriving: Outcome[]; read: Columns<MadeNulls> } {
    const read = this.#madeNulls.at(node, place.project.input);
    const around = conditionsAround(place);
    const arriving = outcomesOf(expr, read).filter(
      ({ cause }) => !around.some((test) => fails(test, cause, read)),
    );
    return { arriving, read };
  }

  /** The accepted values of the model's column that a select item becomes. */
  acceptedOutput(node: ManifestNode, item: Field): Category | undefined {
    return this.#testedOutputs(this.lineage.relation(node)).find(({ origins }) => origins.includes(item))
      ?.category;
  }

  readonly #testedOutputs = memo(
    (relation: Relation) =>
      relation
        .fields()
        .filter((field) => field.kind === 'stored')
        .flatMap((field) => {
          const category = this.declarations.testCategory(field);
          return category?.values ? [{ category, origins: this.#origins.stored(field).fields }] : [];
        }),
    new WeakMap(),
  );

  origins(read: Read): Origins {
    return valueOf(this.#origins, read);
  }

  /** The strings that CASEs and literals upstream build a field from. */
  builtFrom(read: Read): string[] {
    return this.origins(read).fields.flatMap((origin) =>
      origin.kind === 'computed' ? resultStrings(origin.expr) : [],
    );
  }

  /** Lets go of a model's plan, and of all that was worked out from it. Release what is built from it first. */
  release(node: ManifestNode): void {
    this.comparisons.record(node);
    const flows = [this.#facts, this.#closedSets, this.#madeNulls, this.#origins];
    for (const holder of [...flows, this.gaps, this.lineage]) holder.release(node);
  }

  /** The nodes that a contract's generated models are built from. */
  readonly feeders = memo((grid: Grid) => {
    const { generated, parents } = this.lineage;
    const nodes = new Set([...generated].flatMap(([node, model]) => (model.grid === grid ? [node] : [])));
    for (const node of nodes) for (const parent of parents(node)) nodes.add(parent);
    return nodes;
  });
}

const valueOf = <Value>(flow: ColumnFlow<Value>, { node, place, field }: Read): Value =>
  flow.at(node, place.project.input)(field);

const truth: Literal = { kind: 'literal', type: 'boolean', value: 'true' };

/** What the CASEs and the aggregate's FILTER around an expression ask of a row that reaches it. */
export function conditionsAround(place: Place): Expr[] {
  const found: Expr[] = [];
  for (let inner = place; inner.parent; inner = inner.parent) {
    const { expr } = inner.parent;
    if (expr.kind === 'call' && expr.filter && expr.args.includes(inner.expr)) found.push(expr.filter);
    if (expr.kind !== 'case') continue;
    const index =
      expr.otherwise === inner.expr ? Infinity : expr.branches.findIndex(({ then }) => then === inner.expr);
    conditions(expr).forEach((test, position) => {
      if (position <= index) found.push(position === index ? test : call('is distinct from', test, truth));
    });
  }
  return found;
}

function resultStrings(wrapped: Expr): string[] {
  const expr = unwrapped(wrapped);
  if (expr.kind === 'literal') return expr.type === 'string' ? [expr.value] : [];
  if (expr.kind !== 'case') return [];
  return [...expr.branches.map(({ then }) => then), ...(expr.otherwise ? [expr.otherwise] : [])].flatMap(
    resultStrings,
  );
}
