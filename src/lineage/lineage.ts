// Column lineage over a manifest. Models are parsed when asked for, once each, and bound parents first.
import { groupBy, memo } from '../base/collections.js';
import type { Location } from '../base/problem.js';
import type { Grid } from '../contract/grid/grid.js';
import type { Catalog } from '../dbt/catalog.js';
import { descendants, findNode, type Manifest, type ManifestNode } from '../dbt/manifest.js';
import { type Grammar, grammarFor } from '../dialects/grammars.js';
import { sourceMap } from '../parse/jinja/source-map.js';
import { refsIn } from '../parse/jinja/template.js';
import { parseAll } from '../parse/pool.js';
import type { Parsed, ParseJob } from '../parse/read-model.js';
import { lineAndColumn } from '../parse/tokens.js';
import type { Bound, External, Planned } from './bind/bound.js';
import { bind } from './bind/query.js';
import { type GeneratedModel, generatedModels, type RawColumn, rawColumns } from './contracted.js';
import { fieldsIn } from './field.js';
import { datesIn, projectVars } from './jinja-dates.js';
import { externalParent, modelFile, type ModelText, modelText, type ProjectFiles } from './model-text.js';
import { isNamed, nodeRelation, parentNamed, tablesNamedIn } from './node-relation.js';
import type { Plan } from './plan.js';
import { once, type Relation, unknownRelation } from './relation.js';

export interface LineageInput {
  readonly manifest: Manifest;
  readonly catalog: Catalog;
  readonly grids: readonly Grid[];
  readonly files?: ProjectFiles;
  /** The adapter whose SQL to expect, where it is not the manifest's. */
  readonly adapter?: string;
  /** By unique id: compiled SQL for models that the manifest has none for. */
  readonly compiled?: ReadonlyMap<string, string>;
}

export type Binding =
  | (Bound & {
      readonly kind: 'analysed';
      /** Whether a part that the parser does not know, and that holds no CASE or COALESCE, was left out. */
      readonly isPartial: boolean;
      /** One for each way through its Jinja that was read. The first is the one that gives its columns. */
      readonly readings: readonly Planned[];
      /** Its parents that no scan reads, though it scans a table that could not be told. */
      readonly unplaced: readonly ManifestNode[];
    })
  | { readonly kind: 'unanalysed'; readonly reason: string };

export class Lineage {
  readonly manifest: Manifest;
  readonly catalog: Catalog;
  readonly grammar: Grammar;
  grids: readonly Grid[];
  /** Those of the grids that no file holds, and from which no model was generated. */
  drafts: ReadonlySet<Grid> = new Set();
  readonly generated: ReadonlyMap<ManifestNode, GeneratedModel>;
  raw: ReadonlyMap<ManifestNode, readonly RawColumn[]>;
  private readonly analyses = new Map<ManifestNode, Binding>();
  private readonly texts = new Map<ManifestNode, ModelText>();
  private readonly relations = new Map<ManifestNode, Relation>();
  private readonly sourceMaps = new Map<ManifestNode, (at: number) => number>();

  constructor(private readonly input: LineageInput) {
    this.manifest = input.manifest;
    this.catalog = input.catalog;
    this.grids = input.grids;
    this.grammar = grammarFor(input.adapter ?? input.manifest.adapter);
    this.generated = generatedModels(input.manifest, input.grids);
    this.raw = rawColumns(input.manifest, input.grids);
  }

  /** Adds contracts for tables whose columns the catalog lists, so that no model need be bound again. */
  adopt(drafts: readonly Grid[]): void {
    this.drafts = new Set(drafts);
    this.grids = [...this.input.grids, ...drafts];
    this.raw = rawColumns(this.manifest, this.grids);
  }

  /** The node's file as messages show it. Unlike `text`, it reads nothing. */
  file(node: ManifestNode): string {
    return modelFile(node, this.input.files);
  }

  readonly text = memo(
    (node: ManifestNode): ModelText =>
      modelText(
        node.compiledCode ? node : { ...node, compiledCode: this.input.compiled?.get(node.id) },
        this.grammar,
        this.input.files,
        this.listedParents(node),
      ),
    this.texts,
  );

  /** Those in the manifest, those that the file has gained since, and those whose tables its SQL names outright. */
  readonly parents = memo((node: ManifestNode): ManifestNode[] => {
    const linked = this.linkedParents(node);
    if (!this.hasSql(node)) return linked;
    const { compiled, source } = this.text(node);
    const outright = tablesNamedIn(compiled ?? source)
      .filter((path) => ![node, ...linked].some((known) => isNamed(known, path)))
      .flatMap((path) => this.nodeNamed(path) ?? []);
    return outright.length > 0 ? [...new Set([...linked, ...outright])] : linked;
  });

  /** By `ref` or `source`. */
  private readonly linkedParents = memo((node: ManifestNode): ManifestNode[] => {
    const listed = this.listedParents(node);
    if (!this.hasSql(node)) return listed;
    const { compiled, source } = this.text(node);
    const written = (compiled ? [] : refsIn(source)).flatMap(
      (ref) => findNode(this.manifest, ref, node.package) ?? [],
    );
    return [...new Set([...listed, ...written])].filter((parent) => parent !== node);
  });

  /** A model may name the table of one that is built from it, to read the last run's rows. It still comes first. */
  private readonly earlierParents = memo((node: ManifestNode): ManifestNode[] => {
    const [all, linked] = [this.parents(node), this.linkedParents(node)];
    if (all.every((parent) => linked.includes(parent) || !this.hasSql(parent))) return all;
    const later = new Set(descendants(this.manifest, node.id));
    return all.filter((parent) => linked.includes(parent) || !later.has(parent));
  });

  private listedParents({ dependsOn }: ManifestNode): ManifestNode[] {
    return dependsOn.map((id) => this.manifest.nodes.get(id)).filter((node) => node !== undefined);
  }

  /** Whether it is a model or snapshot that someone wrote. */
  hasSql(node: ManifestNode): boolean {
    return (node.kind === 'model' || node.kind === 'snapshot') && !this.generated.has(node);
  }

  /** What `load` would analyse, in its order. A model under a generated one is not needed, but comes first if it is asked for. */
  unloaded(nodes: readonly ManifestNode[]): ManifestNode[] {
    const isLoaded = (node: ManifestNode) => this.analyses.has(node);
    const needed = new Set(
      this.parentsFirst(nodes, (node) => isLoaded(node) || !(this.hasSql(node) || node.kind === 'test')),
    );
    return this.parentsFirst(nodes, isLoaded).filter((node) => needed.has(node));
  }

  /**
   * Analyses these nodes and all that they are built from. `onBound` gets them in groups, parents first, and can work on
   * each while later ones are parsed.
   */
  async load(
    nodes: Iterable<ManifestNode>,
    onBound?: (nodes: readonly ManifestNode[]) => void,
  ): Promise<void> {
    const order = this.unloaded([...nodes]);
    const jobs = new Map<ManifestNode, ParseJob>();
    for (const node of order.filter(({ language }) => language === 'sql')) {
      const { compiled, source } = this.text(node);
      jobs.set(node, {
        text: compiled ?? source,
        isTemplate: !compiled,
        grammar: this.grammar,
        viaJson: false,
        dates: compiled ? undefined : this.datesIn(node),
      });
    }
    const parsed = new Map<ManifestNode, Parsed>();
    let next = 0;
    const bindReady = () => {
      const first = next;
      for (let node; (node = order[next]) && (parsed.has(node) || !jobs.has(node)); next++) {
        const result = parsed.get(node) ?? { reason: `it is written in ${node.language}, not SQL` };
        parsed.delete(node);
        this.analyses.set(node, this.analyse(node, result));
        this.relations.delete(node);
      }
      onBound?.(order.slice(first, next));
    };
    await parseAll(jobs, (results) => {
      for (const [node, result] of results) parsed.set(node, result);
      bindReady();
    });
    bindReady();
  }

  /** Lets go of a node's plan and text, as if it had not been loaded. Release what is built from it first. */
  release(node: ManifestNode): void {
    for (const kept of [this.analyses, this.relations, this.sourceMaps, this.texts]) kept.delete(node);
  }

  private readonly project = once(() => ({ vars: projectVars(this.input.files) }));

  private datesIn(node: ManifestNode): ReadonlyMap<number, string> | undefined {
    const { source } = this.text(node);
    if (!/\b(var\(|set\s)/.test(source)) return undefined;
    const { vars } = this.project();
    return datesIn(source, vars && ((name) => vars(name, node.package)));
  }

  /** Undefined for a node that has no SQL, or that `load` has not reached. */
  analysis(node: ManifestNode): Binding | undefined {
    return this.analyses.get(node);
  }

  /** The node's columns. Load it first. */
  readonly relation = memo((node: ManifestNode): Relation => {
    const analysis = this.analyses.get(node);
    const generated = this.generated.get(node);
    const listed =
      generated?.role === 'reconciled'
        ? generated.columns
        : this.input.catalog.get(node.id)?.map(({ name }) => name.toLowerCase());
    return nodeRelation(node, {
      query: analysis?.kind === 'analysed' ? analysis.output : undefined,
      listed,
      contracted: this.raw.get(node)?.map(({ name }) => name) ?? [],
    });
  }, this.relations);

  /** Where an offset from the node's analysis lies in its file, or where the macro that made it is called. */
  locate(node: ManifestNode, at: number): Required<Location> {
    const { file, source } = this.text(node);
    return { file, ...lineAndColumn(source, this.toSource(node)(at)) };
  }

  /** The same, as an offset in the file. */
  sourceOffset(node: ManifestNode, at: number): number {
    return this.toSource(node)(at);
  }

  private readonly toSource = memo((node: ManifestNode) => {
    const { source, compiled } = this.text(node);
    return compiled ? sourceMap(source, compiled, this.grammar) : (at: number) => at;
  }, this.sourceMaps);

  /** These and what they are built from, as far up as `isDone`. A chain of models can be longer than the call stack. */
  parentsFirst(nodes: Iterable<ManifestNode>, isDone: (node: ManifestNode) => boolean): ManifestNode[] {
    const order: ManifestNode[] = [];
    const seen = new Set<ManifestNode>();
    const stack = [...nodes].map((node) => ({ node, isReady: false }));
    for (let top; (top = stack.pop());) {
      const { node, isReady } = top;
      if (isReady) order.push(node);
      if (seen.has(node) || isDone(node)) continue;
      seen.add(node);
      stack.push(
        { node, isReady: true },
        ...this.earlierParents(node).map((parent) => ({ node: parent, isReady: false })),
      );
    }
    return order;
  }

  private analyse(node: ManifestNode, parsed: Parsed): Binding {
    if ('reason' in parsed) {
      const where = parsed.at === undefined ? '' : ` at line ${this.locate(node, parsed.at).line}`;
      return { kind: 'unanalysed', reason: parsed.reason + where };
    }
    const external: External = (table) => this.external(node, table);
    try {
      const [main, ...others] = parsed.readings;
      const first = bind(main.query, this.grammar, external);
      const rest = others.map((other) => bind(other.query, this.grammar, external));
      const { plan, output, places, calls, stars, selects, operators } = rest.reduce(withNotesOf, first);
      return {
        kind: 'analysed',
        isPartial: main.isPartial,
        plan,
        output,
        readings: [first, ...rest].map((reading) => ({ plan: reading.plan, output: reading.output })),
        unplaced: unplaced(this.parents(node), operators),
        places,
        calls,
        stars,
        selects,
        operators,
      };
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      return { kind: 'unanalysed', reason: 'its columns pass through too many steps to follow' };
    }
  }

  private external(reader: ManifestNode, table: Parameters<External>[0]): ReturnType<External> {
    const nodes =
      table.kind === 'named'
        ? [
            externalParent(this.listedParents(reader), table.path) ??
              parentNamed(this.parents(reader), table.path) ??
              this.sourceNamed(table.path),
          ]
        : table.refs.map((ref) => findNode(this.manifest, ref, reader.package));
    // A parent that is not yet analysed lies on a cycle.
    return nodes.map((node) =>
      node && (this.analyses.has(node) || !this.hasSql(node))
        ? { node, relation: this.relation(node) }
        : { relation: unknownRelation('its table is not in the manifest') },
    );
  }

  /** A source that the SQL names outright, without `source()`. */
  private sourceNamed(path: readonly string[]): ManifestNode | undefined {
    const node = this.nodeNamed(path);
    return node?.kind === 'source' ? node : undefined;
  }

  private nodeNamed(path: readonly string[]): ManifestNode | undefined {
    return this.byIdentifier()
      .get(path.at(-1) ?? '')
      ?.find((node) => isNamed(node, path));
  }

  private readonly byIdentifier = once(() => {
    const tables = [...this.manifest.nodes.values()].filter(({ kind }) => kind !== 'test');
    const identifier = (node: ManifestNode) => node.identifier.toLowerCase();
    return new Map(groupBy(tables, identifier).map((nodes) => [identifier(nodes[0]), nodes]));
  });
}

const withNotesOf = (bound: Bound, other: Bound): Bound => ({
  ...bound,
  places: bound.places.concat(other.places),
  calls: bound.calls.concat(other.calls),
  stars: bound.stars.concat(other.stars),
  selects: bound.selects.concat(other.selects),
  operators: bound.operators.concat(other.operators),
});

function unplaced(parents: readonly ManifestNode[], operators: readonly Plan[]): ManifestNode[] {
  const isUntold = (plan: Plan) =>
    plan.kind === 'opaque'
      ? !plan.input && plan.args.flatMap(fieldsIn).every(({ kind }) => kind === 'unresolved')
      : plan.kind === 'scan' && plan.isUntold;
  if (!operators.some(isUntold)) return [];
  const scanned = operators.flatMap((plan) =>
    plan.kind === 'scan' && plan.source && 'node' in plan.source ? plan.source.node : [],
  );
  return parents.filter((parent) => !scanned.includes(parent));
}
