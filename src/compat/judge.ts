// Holds the eras of a contract to a compatibility mode.
import { groupBy } from '../base/collections.js';
import type { Problem } from '../base/problem.js';
import type { Cell, Column, Consumer, Era, Grid } from '../contract/grid/grid.js';
import { positionOf } from '../contract/grid/homes.js';
import type { CompatibilityMode } from '../contract/grid/names.js';
import { type Change, changesIn, isUnchanged, pairsOf, unjudgedIn } from './changes.js';
import { changesOfRows, type Restatement, restatements } from './restatements.js';
import { type Bump, type CellPair, highestBump, type Rule } from './rule.js';

export interface JudgedChange extends Change {
  readonly breaksMode: boolean;
  /** The consumers that list a column which this change drops. */
  readonly strands: readonly Consumer[];
  /** `accepted`: it would fail, but its era gives a `breaking` reason. */
  readonly verdict: 'passes' | 'accepted' | 'fails';
}

export interface Judgement {
  readonly grid: Grid;
  readonly mode: CompatibilityMode;
  readonly eras: readonly Era[];
  readonly changes: readonly JudgedChange[];
  readonly restatements: readonly Restatement[];
  readonly unjudged: readonly Problem[];
  /** Of each judged era against the one before it. */
  readonly bump: Bump;
  readonly fails: boolean;
  /** Those who list a column that fails, or list none. */
  readonly consumersToTell: readonly Consumer[];
}

export interface JudgeOptions {
  readonly mode?: CompatibilityMode;
  /** The contract as it was, or `absent` if it is new. Without it, the newest era is judged. */
  readonly earlier?: Grid | 'absent';
}

const violates = (rule: Rule, mode: CompatibilityMode): boolean =>
  (!rule.backward && /^(backward|full)/.test(mode)) || (!rule.forward && /^(forward|full)/.test(mode));

export function judge(grid: Grid, { mode = grid.compatibility, earlier }: JudgeOptions = {}): Judgement {
  const eras = erasToJudge(grid, earlier);
  const positions = eras.map((era) => positionOf(grid, era));
  const judged = new Set(positions);
  const pairAt = pairsOf(grid);
  const changes = grid.columns
    .flatMap((column) => judgeColumn(grid, column, mode, judged, (from, to) => pairAt(column, from, to)))
    .sort((a, b) => positionOf(grid, a.to) - positionOf(grid, b.to));
  const steps = positions.flatMap((to) =>
    grid.columns.map((column) => pairAt(column, to - 1, to)).filter((pair) => !isUnchanged(pair)),
  );
  const past = earlier === 'absent' ? undefined : earlier;
  const restated = past ? restatements(past, grid) : [];
  const failing = [
    ...changes.filter(({ verdict }) => verdict === 'fails').map(({ column }) => column.name),
    ...restated.filter(({ accepted }) => accepted === undefined).map(({ column }) => column),
  ];
  const isHurt = ({ columns }: Consumer) =>
    failing.some((name) => name === undefined || columns.length === 0 || columns.includes(name));
  // A column that has left the contract has left its consumers' lists too, so the old lists count.
  const known = [...grid.consumers, ...(past?.consumers ?? [])];
  return {
    grid,
    mode,
    eras,
    changes,
    restatements: restated,
    unjudged: [...steps.flatMap(unjudgedProblems), ...(past ? changesOfRows(past, grid) : [])],
    bump: highestBump(steps.flatMap(changesIn).map(({ rule }) => rule.bump)),
    fails: failing.length > 0,
    consumersToTell: groupBy(known.filter(isHurt), ({ name }) => name).map(([consumer]) => consumer),
  };
}

function erasToJudge({ eras }: Grid, earlier: JudgeOptions['earlier']): Era[] {
  const candidates = eras.slice(1);
  if (earlier === undefined) return candidates.slice(-1);
  // An era that was only planned has no history yet: it may be edited, and is judged again.
  const settled = earlier === 'absent' ? [] : earlier.eras.filter(({ stage }) => stage !== 'planned');
  const ids = new Set(settled.map(({ id }) => id));
  return candidates.filter(({ id }) => !ids.has(id));
}

function judgeColumn(
  grid: Grid,
  { cells }: Column,
  mode: CompatibilityMode,
  judged: ReadonlySet<number>,
  pairAt: (from: number, to: number) => CellPair,
): JudgedChange[] {
  const transitive = mode.endsWith('_transitive');
  const found: JudgedChange[] = [];
  let start = 0;
  const runStarts = cells.map((cell, index) =>
    index > 0 && areAlike(cell, cells[index - 1]) ? start : (start = index),
  );
  // The latest era whose `breaking` accepted a break in this column. Nothing before it is held against later eras.
  let baseline = 0;
  grid.eras.forEach((era, to) => {
    const isJudged = judged.has(to);
    if (!isJudged && (!transitive || era.breaking === undefined)) return;
    const oldest = transitive ? baseline : to - 1;
    for (let from = to - 1; from >= oldest; from--) {
      const pair = pairAt(from, to);
      const strands = from === to - 1 && !pair.after.recorded ? readersOf(grid, pair.column) : [];
      for (const change of changesIn(pair)) {
        const breaksMode = violates(change.rule, mode);
        const isBreak = breaksMode || strands.length > 0;
        const verdict = !isBreak ? 'passes' : era.breaking === undefined ? 'fails' : 'accepted';
        if (verdict === 'accepted') baseline = to;
        if (isJudged) found.push({ ...change, breaksMode, strands, verdict });
      }
      // Only whether it broke matters of an era that is not judged, and a run of equal cells gives one answer.
      if (!isJudged || isUnchanged(pair)) from = runStarts[from] ?? from;
    }
  });
  return found;
}

const judgedKeys = [
  'recorded',
  'source',
  'dualWrite',
  'stored',
  'required',
  'values',
  'pattern',
  'scale',
  'meaning',
  'declared',
] as const;
const areAlike = (a: Cell, b?: Cell): boolean =>
  // With an imported era, what a column's absence means depends on the other columns.
  a.era.imported === b?.era.imported &&
  (a.recorded || !a.era.imported) &&
  judgedKeys.every((key) => a[key] === b?.[key]);

const readersOf = ({ consumers }: Grid, { name }: Column): Consumer[] =>
  consumers.filter(({ columns }) => columns.includes(name));

const unjudgedProblems = (pair: CellPair): Problem[] =>
  unjudgedIn(pair).map((message) => ({
    code: 'not-judged',
    at: pair.column.at,
    message,
    help: 'That is not judged. If the producer changed what it writes, check the readers of the raw table.',
  }));
