// The reconciled and quarantine queries: the reader's schema over the by-era query.
import { hasLabel, isEraDependent, recordedCells, unrecordedEras } from '../contract/cells.js';
import type { Column } from '../contract/grid.js';
import { labelName, type Labels, type State, stateName } from '../contract/names.js';
import { identifier, pseudoColumn } from '../dialects/identifier.js';
import { allOf, type Branch, caseOf, select, withSteps } from '../dialects/layout.js';
import { breaks, checkLabel, checksOf, isJudged, quarantines } from './checks.js';
import { isFallible } from './column-items.js';
import { helperName, type TableContext } from './context.js';
import { type EraTest, finishedEraTest } from './era.js';
import { partitionColumn } from './partition.js';

/** Every row of the by-era query named `from`; under quarantine, those of the partitions that are not held back. */
export function reconciledSql(context: TableContext, labels: Labels, from: string): string {
  const items = outputItems(context, labels);
  if (context.grid.onViolation !== 'quarantine') return select({ items, from });
  return withSteps(
    [screened(context, from)],
    select({ items, from: 'screened', where: 'erawise_reason is null' }),
  );
}

/** The rows that `reconciledSql` leaves out, with `quarantine_reason`. */
export function quarantineSql(context: TableContext, labels: Labels, from: string): string {
  const items = [...outputItems(context, labels), 'erawise_reason as quarantine_reason'];
  return withSteps(
    [screened(context, from)],
    select({ items, from: 'screened', where: 'erawise_reason is not null' }),
  );
}

function screened(context: TableContext, from: string) {
  const { grid, dialect } = context;
  const reasons = checksOf(context).flatMap((check): Branch[] => {
    if (!check.rows || !quarantines(grid, check)) return [];
    const reason = `${dialect.string(`${checkLabel(check)}: `)} || ${check.rows.found}`;
    return [[allOf([breaks(context, check.rows), isJudged(context, check, 'erawise_partition')]), reason]];
  });
  const reason = caseOf(reasons);
  // A filter on the partition column passes through a window only if the window is by that very column.
  const partition = grid.partition.grain ? 'erawise_partition' : partitionColumn(dialect, grid.partition);
  const sql = reason === 'null' ? dialect.asText('null') : `min(${reason}) over (partition by ${partition})`;
  return {
    name: 'screened',
    comment: 'One row that breaks a row check gives its whole partition a reason.',
    sql: select({ items: ['*', `${sql} as erawise_reason`], from }),
  };
}

function outputItems(context: TableContext, labels: Labels): string[] {
  const { grid, dialect } = context;
  const inEras = finishedEraTest(context);
  const words: Record<Exclude<State, 'recorded'>, string> = {
    ...labels,
    missing: labels.unknown,
    unparseable: labels.unknown,
  };
  const columns = grid.columns.flatMap((column) => {
    const value = helperName(column, 'value');
    const as = (name: string) => identifier(dialect, name, column.quote);
    const states = column.hasState ? stateBranches(context, column, inEras) : [];
    const byState = (sqlOf: (state: State) => string) =>
      caseOf(states.map(([when, state]) => [when, sqlOf(state)]));
    const label = (state: State) =>
      state === 'recorded' ? dialect.asText(value, column.type) : dialect.string(words[state]);
    return [
      `${value} as ${as(column.name)}`,
      ...(column.hasState ? [`${byState(dialect.string)} as ${as(stateName(column.name))}`] : []),
      ...(hasLabel(column) ? [`${byState(label)} as ${as(labelName(column.name))}`] : []),
    ];
  });
  const partition = partitionColumn(dialect, grid.partition);
  const alias = pseudoColumn(dialect, grid.partition.column)?.outputName;
  return [alias ? `${partition} as ${alias}` : partition, 'era', ...columns];
}

/**
 * The commonest state comes first, and needs no era. None asks whether `era` is null, since DuckDB would then
 * work out the era of every row, at a cost that grows with the number of eras.
 */
function stateBranches({ dialect }: TableContext, column: Column, inEras: EraTest): [string, State][] {
  const recording = recordedCells(column).map(({ era }) => era);
  return [
    [`${helperName(column, 'value')} is not null`, 'recorded'],
    [isFallible(dialect, column) ? `${helperName(column, 'stored')} is not null` : 'false', 'unparseable'],
    [isEraDependent(column) ? inEras(recording) : 'true', 'missing'],
    [inEras(unrecordedEras(column)), 'not_recorded'],
    ['true', 'unknown_era'],
  ];
}
