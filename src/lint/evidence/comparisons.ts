// The strings that a project compares a column with: its real values, where nothing declares them.
import { indexBy } from '../../base/collections.js';
import type { ManifestNode } from '../../dbt/manifest.js';
import type { ColumnFlow } from '../../lineage/column-flow.js';
import type { Field, Stored } from '../../lineage/field.js';
import type { Lineage } from '../../lineage/lineage.js';
import type { Origins } from '../../lineage/origins.js';
import type { Plan } from '../../lineage/plan.js';
import { isColumn } from '../../lineage/uses.js';
import { valueTest } from '../../lineage/value-test.js';
import { conditions, type Expr } from '../../parse/syntax.js';
import { isWrapper } from '../../parse/wrappers.js';

const comparesString = /(?:[=>]|\bin\s*\(|\bwhen|\bfrom)\s*['"]|['"]\s*(?:!?=|<>)|\bdecode\b/i;

export class Comparisons {
  private readonly byOrigin = new WeakMap<Field, Map<ManifestNode, Set<string>>>();
  private readonly recorded = new Set<ManifestNode>();
  /** The models that count, each with its turn. */
  private gathered = new Map<ManifestNode, number>();

  constructor(
    private readonly lineage: Lineage,
    private readonly origins: ColumnFlow<Origins>,
  ) {}

  /** Reads every model that may compare one of these columns, each given with the model that reads it. */
  async gather(wanted: readonly { readonly node: ManifestNode; readonly origins: Origins }[]): Promise<void> {
    const nodes = new Set(wanted.map(({ node }) => node));
    const upstream = new Set<Stored>(wanted.flatMap(({ origins }) => origins.through));
    for (const field of upstream) {
      nodes.add(field.node);
      for (const input of this.origins.defined(field)?.through ?? []) upstream.add(input);
    }
    const starts = [...nodes];
    for (const node of nodes)
      for (const child of this.lineage.manifest.children.get(node.id) ?? []) nodes.add(child);
    const models = [...nodes].filter((node) => this.mayCompare(node));
    this.gathered = new Map(models.map((model, turn) => [model, turn]));
    await this.loadReaders(starts, new Set(wanted.flatMap(({ origins }) => origins.fields)), models);
    for (const model of models) if (this.lineage.analysis(model)) this.record(model);
  }

  /** Loads those of `models` that a column with one of these origins reaches. It goes down only as far as one is handed on. */
  private async loadReaders(
    starts: readonly ManifestNode[],
    origins: ReadonlySet<Field>,
    models: readonly ManifestNode[],
  ): Promise<void> {
    const { lineage } = this;
    const unread = models.filter((model) => !this.recorded.has(model) && !lineage.analysis(model));
    const onTheWay = lineage.parentsFirst(unread, (node) => !lineage.hasSql(node));
    const readers = indexBy(onTheWay, lineage.parents);
    const carriers = new Set(starts);
    const handsOn = (node: ManifestNode) => {
      const analysis = lineage.analysis(node);
      // One whose plan was let go may hand on anything.
      if (analysis?.kind !== 'analysed') return !analysis;
      const { plan, output } = analysis;
      const originsOf = this.origins.at(node, plan);
      const isWanted = (field: Field) => originsOf(field).fields.some((one) => origins.has(one));
      return (
        output.fields().some(isWanted) ||
        (!output.complete && [...output.starred].some((one) => carriers.has(one)))
      );
    };
    for (let level = starts; level.length > 0;) {
      const next = [...new Set(level.flatMap((node) => readers.get(node) ?? []))].filter(
        (node) => !carriers.has(node),
      );
      await lineage.load(next.filter((node) => !this.recorded.has(node)));
      level = next.filter(handsOn);
      for (const node of level) carriers.add(node);
    }
  }

  /** Those of every column that has one of these origins. */
  of({ fields }: Origins): string[] {
    return fields.flatMap((origin) =>
      [...(this.byOrigin.get(origin) ?? [])]
        .map(([model, strings]) => ({ turn: this.gathered.get(model) ?? -1, strings }))
        .filter(({ turn }) => turn >= 0)
        .sort((a, b) => a.turn - b.turn)
        .flatMap(({ strings }) => [...strings]),
    );
  }

  /** Notes what a loaded model compares, so that `gather` does not need its plan. */
  record(model: ManifestNode): void {
    const analysis = this.lineage.analysis(model);
    if (this.recorded.has(model)) return;
    this.recorded.add(model);
    if (!this.mayCompare(model)) return;
    for (const place of analysis?.kind === 'analysed' ? analysis.places.filter(isColumn) : []) {
      let { parent } = place;
      while (parent && isWrapper(parent.expr)) parent = parent.parent;
      if (!parent) continue;
      const tests = parent.expr.kind === 'case' ? conditions(parent.expr) : [parent.expr];
      for (const test of tests) this.recordTest(test, model, place.project.input);
    }
  }

  private mayCompare(node: ManifestNode): boolean {
    const text = this.lineage.hasSql(node) && this.lineage.text(node);
    return text && comparesString.test(text.compiled ?? text.source);
  }

  private recordTest(condition: Expr, model: ManifestNode, rows: Plan): void {
    const test = valueTest([condition]);
    const strings = test?.literals.filter(({ type }) => type === 'string').map(({ value }) => value) ?? [];
    if (!test || strings.length === 0) return;
    for (const origin of this.origins.at(model, rows)(test.field).fields) {
      const byModel = this.byOrigin.get(origin) ?? new Map<ManifestNode, Set<string>>();
      const known = byModel.get(model) ?? new Set();
      for (const value of strings) known.add(value);
      this.byOrigin.set(origin, byModel.set(model, known));
    }
  }
}
