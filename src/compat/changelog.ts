import { someOf } from '../base/display.js';
import { listed } from '../base/words.js';
import type { Era, Grid } from '../contract/grid/grid.js';
import { describePartition } from '../contract/grid/partition-keys.js';
import { relationText } from '../contract/values/relation-name.js';
import { type Change, changesIn, pairsOf, unjudgedIn } from './changes.js';
import { type Bump, type CellPair, highestBump } from './rule.js';

export interface ChangelogEntry {
  readonly era: Era;
  /** `from 2026-03-01`, or `version 2`: when the era applies, as far as the contract says. */
  readonly when: string;
  readonly bump: Bump;
  /** Against the era before. Each has a `message`, and `rule.advice` on what a reader should do. */
  readonly changes: readonly Change[];
  /** Other differences in how the era is read. */
  readonly notes: readonly string[];
}

/** A table's history, oldest era first. The first entry has no changes. */
export function changelog(grid: Grid): ChangelogEntry[] {
  const pairAt = pairsOf(grid);
  return grid.eras.map((era, position) => {
    const pairs = position === 0 ? [] : grid.columns.map((column) => pairAt(column, position - 1, position));
    const changes = pairs.flatMap((pair) => changesIn(pair).map((change) => advised(change, pair)));
    const bump = highestBump(changes.map(({ rule }) => rule.bump));
    return { era, when: whenEra(grid, era), bump, changes, notes: pairs.flatMap(unjudgedIn) };
  });
}

/** The usual advice on a column that comes or goes is about its gap, and one with an implied value has none. */
function advised(change: Change, { column: { implied }, before, after }: CellPair): Change {
  if (!implied || before.recorded === after.recorded || !/^(add|remove)-/.test(change.rule.id)) return change;
  const advice = `${after.recorded ? 'Earlier' : 'Later'} rows read as ${JSON.stringify(implied.value)}, with the state "implied": ${implied.reason}`;
  return { ...change, rule: { ...change.rule, advice } };
}

export function whenEra({ version, eras }: Grid, era: Era): string {
  const { starts, ends, versions, relations, partition } = era;
  const parts = [
    starts.length > 0 && `from ${starts.join(', and again from ')}`,
    ends !== undefined && `until ${ends}`,
    version.kind !== 'starts' && `version${versions.length > 1 ? 's' : ''} ${versions.join(', ')}`,
    relations && `in ${listed(someOf(relations.map(relationText), 4))}`,
    partition && `dated by ${describePartition(partition)}`,
    era.stage,
  ].filter((part) => typeof part === 'string');
  return parts.join(', ') || (era === eras[0] ? 'from the start' : 'in the main table');
}
