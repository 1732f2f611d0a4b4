// What the analysis speaks of: gaps, and the places where SQL makes a claim of one.
import { memo } from '../base/collections.js';
import type { Column, Era, Grid } from '../contract/grid/grid.js';
import { positionOf } from '../contract/grid/homes.js';
import type { ManifestNode } from '../dbt/manifest.js';
import type { Expr } from '../parse/syntax.js';

/** A contract's column that some eras did not record. There is one such object for each. */
export interface Gap {
  readonly grid: Grid;
  readonly column: Column;
}

export const gapOf = (grid: Grid, column: Column): Gap => gapsIn(grid)(column);

const gapsIn = memo((grid: Grid) => memo((column: Column): Gap => ({ grid, column })));

/** `orders.shipping_method`. */
export const originOf = ({ grid, column }: Gap): string => `${grid.name}.${column.name}`;

/** Some eras of one contract: a bit for each, by its place. */
export type Eras = bigint;

export const eraBit = (grid: Grid, era: Era): Eras => 1n << BigInt(positionOf(grid, era));

export const erasIn = (grid: Grid, eras: Eras): Era[] =>
  grid.eras.filter((_, index) => (eras >> BigInt(index)) & 1n);

/** A column of a node that a gap has come through, and the one before it. */
export interface Step {
  readonly node: ManifestNode;
  readonly column?: string;
  readonly previous?: Step;
}

/** A gap, as it reaches some value. */
export interface Source {
  readonly gap: Gap;
  /** Absent: those of the row that holds the value. So rows of many eras can share one value. */
  readonly eras?: Eras;
  readonly via?: Step;
}

export type SiteKind =
  /** A COALESCE with a constant, or with another column. */
  | 'default'
  | 'fallback'
  /** A CASE, whose ELSE or one of whose branches is taken. */
  | 'else'
  | 'branch'
  /** A test that is true or false of a null, or a comparison with a label. */
  | 'test'
  /** A function that passes over a null, or fills it from another row. */
  | 'function'
  /** The default that the warehouse wrote into a raw table. */
  | 'backfilled'
  | 'filter'
  | 'join'
  | 'set operation'
  | 'limit'
  | 'count'
  | 'aggregate'
  | 'ratio'
  /** Rows are grouped by a gap. */
  | 'group'
  /** A figure of a group of nulls is handed on without the null. */
  | 'ungrouped'
  | 'meaning'
  | 'unknown';

/** A place in a model's SQL. There is one such object for each. */
export interface Site {
  readonly node: ManifestNode;
  readonly kind: SiteKind;
  /** For `Lineage.locate`. Of a CASE, its first word. */
  readonly at: number;
  readonly expr?: Expr;
  /** What stands there, in words: `count()`, `WHERE`, `'standard'`. For `unknown`, why. */
  readonly words: string;
}

/** Worst first. */
export const effects = ['invented', 'dropped', 'unknown', 'partial', 'shown'] as const;
export type Effect = (typeof effects)[number];

/** Something that rests on a gap, and does not show it. `mixed` rests on no gap, but on two meanings of its column. */
export interface Claim {
  readonly site: Site;
  readonly source: Source;
  readonly effect: Exclude<Effect, 'shown'> | 'mixed';
  /** A test that a CASE or a filter around it will take the blame for. */
  readonly isPending?: boolean;
  /** It is true of the group of nulls, and so honest in a row that shows that null. */
  readonly isOfNullGroup?: boolean;
}
