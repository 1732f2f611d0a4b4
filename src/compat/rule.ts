import type { Cell, Column } from '../contract/grid/grid.js';
import type { Outlines } from './declared/outline.js';
import type { Writers } from './written.js';

export type Bump = 'none' | 'minor' | 'major';

/** One column in an earlier era and in a later one. */
export interface CellPair {
  readonly column: Column;
  readonly before: Cell;
  readonly after: Cell;
  /** Their positions among the eras. */
  readonly from: number;
  readonly to: number;
  readonly writers: Writers;
  readonly outlines: Outlines;
}

/** The id of a rule, or `not-judged`, and a sentence. */
export type Difference = readonly [kind: string, message: string];

/** A kind of schema change, its verdict, and how to find it. Published ids never change. */
export interface Rule {
  readonly id: string;
  readonly summary: string;
  /** A new reader can read old data. */
  readonly backward: boolean;
  /** An old reader can read new data. */
  readonly forward: boolean;
  /** Queries go on running, with other results. */
  readonly silent: boolean;
  readonly bump: Bump;
  /** For the producer: how to make this change without hurting anyone. */
  readonly safeWay: string;
  /** For someone who queries across the change. */
  readonly advice: string;
  /** Yields a sentence for each change of this kind, but for those that only `declared` shows. */
  check?(pair: CellPair): Iterable<string>;
}

export const defineRule = (rule: Rule): Rule => rule;

export const inBothEras = ({ before, after }: CellPair): boolean => before.recorded && after.recorded;

export const highestBump = (bumps: readonly Bump[]): Bump =>
  (['major', 'minor'] as const).find((bump) => bumps.includes(bump)) ?? 'none';

export type DeployFirst = 'either' | 'readers' | 'writers' | 'neither';

export function deployFirst({ backward, forward }: Rule): DeployFirst {
  if (backward) return forward ? 'either' : 'readers';
  return forward ? 'writers' : 'neither';
}
