// Follows every gap of every contract through the project's models.
import { memo } from '../base/collections.js';
import { liveEras } from '../contract/grid/cells.js';
import type { Era, Grid } from '../contract/grid/grid.js';
import { erasByTable } from '../contract/grid/homes.js';
import { type Labels } from '../contract/grid/names.js';
import { findNode, type ManifestNode } from '../dbt/manifest.js';
import type { Binding, Lineage } from '../lineage/lineage.js';
import { Propagation, type Walk } from '../lineage/propagate.js';
import type { Expr } from '../parse/syntax.js';
import { effectsOf, type GapEffect } from './effects.js';
import type { Site, SiteKind, Source } from './gap.js';
import { inGenerated } from './generated.js';
import { type Guard, guardFor } from './guard.js';
import { handedOn } from './handed-on.js';
import { hiddenIn, optionalParts } from './hidden.js';
import { operators } from './operators/operators.js';
import { cohortOf, type Frame, nothingKnown, type Rows } from './rows.js';
import { atRawTable, hasGaps } from './start.js';
import { asRows, type Stored, storedFrom, type StoredStrand } from './stored.js';
import { claimsOn, pinnedSources, restsOnGap, sourcesOf } from './values/value.js';

export class Gaps {
  readonly #propagation: Propagation<Rows>;
  /** The output of each node, before it is condensed. */
  readonly #outputs = new Map<ManifestNode, readonly StoredStrand[]>();
  /** The nodes in which some claim was made. */
  readonly #claiming = new Set<ManifestNode>();
  /** The contracts of each raw table, with the eras that it holds. */
  readonly #contracts = new Map<ManifestNode, (readonly [Grid, Era[]])[]>();
  /** The strands that begin at a node. */
  readonly #raw = memo((node: ManifestNode): StoredStrand[] =>
    (this.#contracts.get(node) ?? []).flatMap(([grid, eras]) => atRawTable(grid, node, eras) ?? []),
  );
  readonly #reached = new Map<ManifestNode, boolean>();
  readonly #frames = new Map<ManifestNode, Frame>();

  /** A filter such as "the last 30 days" is taken to run on `today` or later. Only an `audit` has the rows at hand, and its `isHonest` names more words that show a gap. */
  constructor(
    private readonly lineage: Lineage,
    private readonly labels: Labels,
    private readonly today = Date.now(),
    readonly audit?: { readonly isHonest: (text: string) => boolean },
  ) {
    for (const grid of lineage.grids) {
      for (const [node, eras] of this.#homes(grid)) {
        this.#contracts.set(node, [...(this.#contracts.get(node) ?? []), [grid, eras]]);
      }
    }
    this.#propagation = new Propagation(lineage, {
      operators: (node) => operators(this.#frame(node)),
      node: (node, walk) => this.#visit(node, walk),
    });
  }

  /** Whether a gap begins at the node, or at one that it is built from. This parses nothing. */
  mayReach(wanted: ManifestNode): boolean {
    const { lineage } = this;
    for (const node of lineage.parentsFirst([wanted], (other) => this.#reached.has(other))) {
      const grid = lineage.generated.get(node)?.grid;
      const begins = this.#raw(node).length > 0 || (grid !== undefined && hasGaps(grid));
      this.#reached.set(node, begins || lineage.parents(node).some((parent) => this.#reached.get(parent)));
    }
    return this.#reached.get(wanted) ?? false;
  }

  /** Parses what is needed for these nodes. */
  async load(nodes: readonly ManifestNode[]): Promise<void> {
    await this.lineage.load(this.needs(nodes), (bound) => {
      for (const node of bound) this.follow(node);
    });
  }

  /** These and the nodes that they are built from, as far as a gap may reach them. */
  needs(nodes: Iterable<ManifestNode>): ManifestNode[] {
    return this.lineage.parentsFirst(nodes, (node) => !this.mayReach(node));
  }

  /** Does the work for a node now, and not when it is first asked about. Load it first. */
  follow(node: ManifestNode): void {
    if (this.mayReach(node)) this.#propagation.ofNode(node);
  }

  /** What each gap makes of a node's columns and rows. Load it first. */
  effectsIn(node: ManifestNode): readonly GapEffect[] {
    this.follow(node);
    return effectsOf(this.#outputs.get(node) ?? []);
  }

  /** Those of its effects whose site is in the node itself. */
  claimsIn(node: ManifestNode): readonly GapEffect[] {
    this.follow(node);
    return this.#claiming.has(node) ? this.effectsIn(node).filter(({ site }) => site?.node === node) : [];
  }

  /** The latest place on a gap's way where its eras can be left out, and the condition that does it. */
  guardFor(effect: GapEffect): Guard | undefined {
    return guardFor(effect, (node) => this.#storedIn(node), this.lineage);
  }

  /** Lets go of what is known of a node. Release what is built from it first. */
  release(node: ManifestNode): void {
    this.#propagation.release(node);
    this.#outputs.delete(node);
    this.#frames.delete(node);
  }

  #homes(grid: Grid): Map<ManifestNode, Era[]> {
    const homes = new Map<ManifestNode, Era[]>();
    for (const [table, eras] of erasByTable(grid, liveEras(grid))) {
      const node = findNode(this.lineage.manifest, table);
      if (node) homes.set(node, [...(homes.get(node) ?? []), ...eras]);
    }
    return homes;
  }

  #storedIn(node: ManifestNode): readonly StoredStrand[] {
    // On a cycle, a parent is not done yet.
    return (this.#propagation.done(node) as Partial<Stored> | undefined)?.stored ?? [];
  }

  #visit(node: ManifestNode, walk: Walk<Rows>): Rows {
    if (!this.mayReach(node)) return nothingKnown;
    const generated = this.lineage.generated.get(node);
    const own = generated
      ? inGenerated(
          node,
          generated,
          [...this.#homes(generated.grid).keys()].flatMap((home) => this.#storedIn(home)),
          this.labels,
        )
      : this.#modelledOrNot(node, walk);
    const strands = [...own, ...this.#raw(node)];
    this.#outputs.set(node, strands);
    return asRows(handedOn(strands));
  }

  #modelledOrNot(node: ManifestNode, walk: Walk<Rows>): StoredStrand[] {
    try {
      return this.#modelled(node, walk, this.lineage.analysis(node));
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      return this.#modelled(node, walk, {
        kind: 'unanalysed',
        reason: 'its rows pass through too many steps to follow',
      });
    }
  }

  #modelled(node: ManifestNode, walk: Walk<Rows>, binding?: Binding): StoredStrand[] {
    const { lineage } = this;
    const parents = lineage.parents(node);
    if (!lineage.hasSql(node) || parents.every((parent) => this.#storedIn(parent).length === 0)) return [];
    const frame = this.#frame(node);
    const names = () =>
      new Set(
        parents
          .flatMap((parent) => this.#storedIn(parent))
          .flatMap(({ columns }) =>
            [...columns].flatMap(([name, vector]) => (vector.some(restsOnGap) ? name : [])),
          ),
      );
    const hidden = hiddenIn(lineage, node, binding, names).flatMap(
      ({ reason, at, parents: only = parents }): StoredStrand[] => {
        const entering = only.flatMap((parent) => this.#storedIn(parent));
        const doubted = claimsOn(sourcesIn(entering), frame.site({}, 'unknown', at, reason), 'unknown');
        // Whatever was claimed of the rows that it reads still stands.
        const inherited =
          binding?.kind === 'analysed' && only === parents
            ? []
            : entering.map((strand) => ({ ...strand, columns: new Map() }));
        return [
          ...(doubted.length > 0 ? [{ cohorts: [{ ...cohortOf(0n), doubted }], columns: new Map() }] : []),
          ...inherited,
        ];
      },
    );
    const readings = binding?.kind === 'analysed' ? binding.readings : [];
    return [
      ...readings.flatMap(({ plan, output }) =>
        walk.of(plan).strands.map((strand) => storedFrom(strand, output, node, frame)),
      ),
      ...hidden,
    ];
  }

  readonly #frame = memo((node: ManifestNode): Frame => {
    const { lineage, labels, today } = this;
    const sites = memo<object, Map<SiteKind, Site>>(() => new Map());
    const binding = lineage.analysis(node);
    let optional: Frame['isOptional'] | undefined;
    const plain = (text: string) => text.toLowerCase().replaceAll('_', ' ');
    return {
      node,
      grammar: lineage.grammar,
      today,
      start: binding?.kind === 'analysed' ? (binding.selects.at(-1)?.select.at ?? 0) : 0,
      site: (owner, kind, at, words) => {
        this.#claiming.add(node);
        const known = sites(owner);
        const site = known.get(kind) ?? {
          node,
          kind,
          at,
          words,
          expr: 'args' in owner || 'branches' in owner ? (owner as Expr) : undefined,
        };
        known.set(kind, site);
        return site;
      },
      saysNotRecorded: (text) =>
        /\b(not |un)recorded\b/.test(plain(text)) ||
        plain(text) === plain(labels.not_recorded) ||
        this.audit?.isHonest(text) === true,
      isLabel: (text) => Object.values(labels).includes(text),
      isOptional: (at, select) => (optional ??= optionalParts(lineage, node))(at, select),
    };
  }, this.#frames);
}

/** Every gap that some column shows. */
function sourcesIn(strands: readonly StoredStrand[]): readonly Source[] {
  const found = new Map<Source['gap'], Source>();
  for (const { cohorts, columns } of strands) {
    for (const vector of columns.values()) {
      vector.forEach((value, index) => {
        for (const source of pinnedSources(sourcesOf(value), cohorts[index]?.eras ?? 0n)) {
          found.set(source.gap, {
            ...source,
            eras: (found.get(source.gap)?.eras ?? 0n) | (source.eras ?? 0n),
          });
        }
      });
    }
  }
  return [...found.values()];
}
