// Carries a change down the project, parents first.
import { memo } from '../base/collections.js';
import type { Grid } from '../contract/grid/grid.js';
import { relationsRead } from '../contract/grid/homes.js';
import { findNode, type ManifestNode } from '../dbt/manifest.js';
import type { GeneratedModel } from '../lineage/contracted.js';
import type { Lineage } from '../lineage/lineage.js';
import { type Change, firstEffect } from './change/change.js';
import { type ChangedColumn, isSameName } from './change/changed-column.js';
import { judgeContract, type JudgedContract } from './contracts/contract.js';
import { outputNames } from './contracts/tables.js';
import {
  became,
  type Effect,
  hasNewColumns,
  isChanged,
  type Judged,
  type Outcome,
  type Site,
} from './effect.js';
import { levelsFrom, sameTables } from './graph.js';
import { changedParents, judgeSql, type Walk } from './models/model.js';
import { judgeGeneratedTest, judgeTest, needsSql } from './tests.js';
import type { YamlLines } from './yaml-lines.js';

export interface Walked {
  /** Everything downstream of the change, parents first. */
  readonly nodes: ReadonlyMap<ManifestNode, readonly Site[]>;
  readonly roots: ReadonlySet<ManifestNode>;
  readonly outcomes: ReadonlyMap<ManifestNode, Outcome>;
  readonly contract: (grid: Grid) => JudgedContract;
}

export async function walkFrom(
  target: ChangedColumn,
  change: Change,
  lineage: Lineage,
  lines: YamlLines,
): Promise<Walked> {
  const outcomes = firstOutcomes(target, change, lineage);
  const roots = new Set(outcomes.keys());
  const levels = levelsFrom([...roots], lineage);
  const walk: Walk = { lineage, change, outcomes };
  const contract = memo((grid: Grid) =>
    judgeContract({
      grid,
      change,
      lines,
      declared: target.declared?.grid === grid ? target.declared.column : undefined,
      outcomeOf(relation) {
        const node = findNode(lineage.manifest, relation);
        return node && outcomes.get(node);
      },
    }),
  );
  const ownTest = ({ test }: ManifestNode): Grid | undefined => {
    const tested = lineage.manifest.nodes.get(test?.attachedTo ?? '');
    const generated = tested && lineage.generated.get(tested);
    return generated?.role === 'byEra' && test?.name.startsWith('erawise_') ? generated.grid : undefined;
  };
  const judge = (node: ManifestNode): Site[] => {
    const grid = ownTest(node);
    if (grid && node.test) return judgeGeneratedTest(node.test, grid, contract(grid));
    if (node.kind === 'test') return judgeTest(node, walk);
    const generated = lineage.generated.get(node);
    const { sites, outcome } = generated
      ? asGenerated(generated, contract(generated.grid), walk)
      : judgeSql(node, walk);
    if (isChanged(outcome)) outcomes.set(node, outcome);
    return [...sites];
  };
  const mustParse = (node: ManifestNode) =>
    (node.kind === 'test' ? needsSql(node) && !ownTest(node) : lineage.hasSql(node)) &&
    changedParents(node, walk).some(([, outcome]) => hasNewColumns(outcome));

  const nodes = new Map<ManifestNode, readonly Site[]>();
  for (const level of levels) {
    await lineage.load(level.filter(mustParse));
    for (const node of level) nodes.set(node, judge(node));
  }
  return { nodes, roots, outcomes, contract };
}

function firstOutcomes(
  { physical }: ChangedColumn,
  change: Change,
  lineage: Lineage,
): Map<ManifestNode, Outcome> {
  const outcomes = new Map<ManifestNode, Outcome>();
  for (const { node, column, path } of physical) {
    const effect = firstEffect(change, column);
    const output = lineage.generated.get(node)?.grid.columns.find(({ name }) => isSameName(name, column));
    const companions = output ? outputNames(output).slice(1) : [];
    const columns = new Map(outcomes.get(node)?.columns);
    if (effect) {
      columns.set(column.toLowerCase(), { ...effect, path });
      for (const name of companions)
        columns.set(name, effect.kind === 'gone' ? effect : became(effect, 'differs'));
    }
    const gains = (
      change.kind === 'add' ? column : path === undefined ? change.newName : undefined
    )?.toLowerCase();
    for (const table of sameTables(node, lineage)) outcomes.set(table, { columns, gains });
  }
  return outcomes;
}

/** A generated model has its contract's verdict. The contract's own entry gives the details. */
function asGenerated({ grid, role }: GeneratedModel, { sites, outcome }: JudgedContract, walk: Walk): Judged {
  const verdicts = [...new Set(sites.map(({ verdict }) => verdict))];
  const summary = verdicts.map((verdict): Site => ({
    verdict,
    cause: 'upstream',
    message: `It is generated from ${grid.at.file}.`,
  }));
  if (role !== 'byEra') return { sites: summary, outcome };
  // The by-era model has the physical columns too, and helpers that are named after each output.
  const columns = new Map<string, Effect>();
  for (const table of relationsRead(grid)) {
    const node = findNode(walk.lineage.manifest, table);
    for (const entry of (node && walk.outcomes.get(node)?.columns) ?? []) columns.set(...entry);
  }
  for (const [name, effect] of outcome.columns) {
    if (name === 'era') columns.set(name, effect);
    columns.set(`${name}__value`, effect);
    for (const helper of ['stored', 'stray', 'twins', 'native', 'unmapped'])
      columns.set(`${name}__${helper}`, became(effect, 'unknown'));
  }
  return { sites: summary, outcome: { ...outcome, columns, gains: undefined } };
}
