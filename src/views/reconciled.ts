// The reader's schema, over the by-era query.
import { hasLabel, isEraDependent, recordedCells, unrecordedEras } from '../contract/grid/cells.js';
import type { Column } from '../contract/grid/grid.js';
import { labelName, type Labels, type State, stateName } from '../contract/grid/names.js';
import { identifier, pseudoColumn } from '../dialects/identifier.js';
import { caseOf, FALSE, TRUE } from '../sql/conditions.js';
import { type Sql, word } from '../sql/fragment.js';
import { aliased } from '../sql/query.js';
import { sql } from '../sql/sql.js';
import { impliedSql } from './cell.js';
import { isFallible } from './column-items.js';
import { ERA, helper, type TableContext } from './context.js';
import { type EraTest, finishedEraTest } from './era.js';
import { partitionColumn } from './partition.js';

export function outputItems(context: TableContext, labels: Labels): Sql[] {
  const { grid, dialect } = context;
  const inEras = finishedEraTest(context);
  const words: Record<Exclude<State, 'recorded' | 'implied'>, string> = {
    ...labels,
    missing: labels.unknown,
    unparseable: labels.unknown,
  };
  const columns = grid.columns.flatMap((column) => {
    const value = helper(column, 'value');
    const as = (name: string) => identifier(dialect, name, column.quote);
    const states = column.hasState ? stateBranches(context, column, inEras) : [];
    const byState = (sqlOf: (state: State) => Sql) =>
      caseOf(states.map(([when, state]) => [when, sqlOf(state)]));
    const implied = impliedSql(dialect, column);
    const label = (state: State) =>
      state === 'recorded' || state === 'implied'
        ? dialect.asText(state === 'implied' && implied ? implied : value, column.type)
        : dialect.string(words[state]);
    const labelSql = dialect.reading.repeatsWork
      ? sql`coalesce(${[label('recorded'), caseOf(states.slice(1).map(([when, state]) => [when, label(state)]))]})`
      : byState(label);
    return [
      aliased(implied ? caseOf([[inEras(unrecordedEras(column)), implied]], value) : value, as(column.name)),
      ...(column.hasState ? [aliased(byState(dialect.string), as(stateName(column.name)))] : []),
      ...(hasLabel(column) ? [aliased(labelSql, as(labelName(column.name)))] : []),
    ];
  });
  const partition = partitionColumn(dialect, grid.partition);
  const alias = pseudoColumn(dialect, grid.partition.column)?.outputName;
  return [alias ? aliased(partition, word(alias)) : partition, ERA, ...columns];
}

/**
 * The commonest state comes first, and needs no era. None asks whether `era` is null, since DuckDB would then
 * work out the era of every row, at a cost that grows with the number of eras.
 */
function stateBranches({ dialect }: TableContext, column: Column, inEras: EraTest): [Sql, State][] {
  const recording = recordedCells(column).map(({ era }) => era);
  return [
    [sql`${helper(column, 'value')} is not null`, 'recorded'],
    [isFallible(dialect, column) ? sql`${helper(column, 'stored')} is not null` : FALSE, 'unparseable'],
    [isEraDependent(column) ? inEras(recording) : TRUE, 'missing'],
    [inEras(unrecordedEras(column)), column.implied ? 'implied' : 'not_recorded'],
    [TRUE, 'unknown_era'],
  ];
}
