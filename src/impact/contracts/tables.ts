// What the two halves of judging a contract share: its tables, its outputs, and what has been found so far.
import { hasLabel } from '../../contract/grid/cells.js';
import type { Column, Grid } from '../../contract/grid/grid.js';
import { labelName, stateName } from '../../contract/grid/names.js';
import type { RelationName } from '../../contract/values/relation-name.js';
import { wordsIn } from '../../lineage/unseen.js';
import type { Change } from '../change/change.js';
import { became, combined, type Effect, isExact, type Outcome, type Site } from '../effect.js';
import type { YamlLines } from '../yaml-lines.js';
import type { CheckSite } from './checks.js';

export interface ContractInput {
  readonly grid: Grid;
  readonly change: Change;
  readonly outcomeOf: (relation: RelationName) => Outcome | undefined;
  /** The output column that the user named: it comes or goes together with the physical one. */
  readonly declared?: string;
  readonly lines: YamlLines;
}

export interface Found {
  readonly sites: Site[];
  readonly columns: Map<string, Effect>;
  readonly checks: CheckSite[];
  rows?: Outcome['rows'];
  /** Set when the generated SQL names a column that is gone. */
  isBroken?: true;
}

/** A column's names in the reconciled model. */
export const outputNames = (column: Column): string[] =>
  [
    column.name,
    ...(column.hasState ? [stateName(column.name)] : []),
    ...(hasLabel(column) ? [labelName(column.name)] : []),
  ].map((name) => name.toLowerCase());

export const amongWords = (outcome: Outcome | undefined, code = ''): Effect | undefined =>
  outcome && combined([...wordsIn(code)].map((word) => named(outcome, word)));

export function named(outcome: Outcome | undefined, name: string | undefined): Effect | undefined {
  const effect = name === undefined ? undefined : outcome?.columns.get(name.toLowerCase());
  return effect && { ...effect, name: name ?? '', at: undefined, sites: [] };
}

export function setOutputs(column: Column, effect: Effect, { columns }: Found): void {
  const [name = '', ...companions] = outputNames(column);
  columns.set(name, effect);
  const isSame = /^(gone|raises|unknown)$/.test(effect.kind);
  for (const companion of companions) {
    if (isSame) columns.set(companion, effect);
    else if (effect.kind === 'nulls' || effect.kind === 'differs')
      columns.set(companion, became(effect, 'differs'));
    else if (companion === labelName(name))
      columns.set(companion, isExact(effect) ? effect : became(effect, 'shifted'));
  }
}
