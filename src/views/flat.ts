// The by-era query inside the view itself, for a planner that keeps a view with a WITH apart from its reader.
import { recordedCells } from '../contract/grid/cells.js';
import type { Column } from '../contract/grid/grid.js';
import { homesOf } from '../contract/grid/homes.js';
import type { Dialect } from '../dialects/dialect.js';
import type { Sql } from '../sql/fragment.js';
import { byEraSubquery } from './by-era.js';
import { isFallible } from './column-items.js';
import type { TableContext } from './context.js';
import { sourceOf } from './home-rows.js';

const isCheap = (dialect: Dialect, column: Column): boolean =>
  !isFallible(dialect, column) &&
  recordedCells(column).every(({ source }) => source.kind === 'column' && source.path.length === 0);

/**
 * Undefined where it would not pay. A view that is kept apart costs a little for each column, read or not. One that is
 * merged works a column out each time that it is named, so it must convert nothing costly.
 */
export function flatByEra(context: TableContext): Sql | undefined {
  const { grid, dialect } = context;
  if (!dialect.reading.keepsWithApart || grid.materialized !== 'view' || grid.onViolation === 'quarantine')
    return undefined;
  const [home, ...others] = homesOf(grid);
  if (!home || others.length > 0 || sourceOf(context, home).hasStep) return undefined;
  const isAllCheap = grid.version.kind !== 'sql' && grid.columns.every((column) => isCheap(dialect, column));
  return isAllCheap ? byEraSubquery(context, home) : undefined;
}
