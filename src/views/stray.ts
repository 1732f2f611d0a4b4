// Values in an era that does not record their column: most often a default, written into history.
import { groupBy } from '../base/collections.js';
import { liveCells, tableKey } from '../contract/grid/cells.js';
import type { Cell, Column, Era, Grid } from '../contract/grid/grid.js';
import { partitionReadings, versionColumns } from '../contract/grid/homes.js';
import { allOf, type Branch, caseOf } from '../sql/conditions.js';
import type { Sql } from '../sql/fragment.js';
import { sql } from '../sql/sql.js';
import { isNoneOf, physicalType, sourceKey, sourceSql } from './cell.js';
import type { HomeContext } from './column-items.js';

interface Watch {
  /** A cell that reads the physical column in some other era. */
  readonly cell: Cell;
  readonly eras: readonly Era[];
}

/** The physical columns of a column that should be empty in some eras, since nothing reads them then. */
export function strayWatches(
  grid: Grid,
  column: Column,
  cells: readonly Cell[] = liveCells(column),
): Watch[] {
  const gaps = cells.filter((cell) => !cell.recorded).map((cell) => cell.era);
  if (gaps.length === 0) return [];
  const readers = cells.filter((cell) => cell.recorded && cell.source.kind === 'column');
  return groupBy(readers, (cell) => `${tableKey(cell.era)}\n${sourceKey(cell.source)}`)
    .map(([cell]) => ({
      cell,
      eras: gaps.filter(
        (era) =>
          tableKey(era) === tableKey(cell.era) &&
          !readIn(grid, era).has(sourceKey(cell.source).toLowerCase()),
      ),
    }))
    .filter(({ eras }) => eras.length > 0);
}

const readsByEra = new WeakMap<Era, Set<string>>();

/** The physical columns and fields that an era reads, in lower case. Any word in a user's SQL may be one. */
function readIn(grid: Grid, era: Era): Set<string> {
  const known = readsByEra.get(era);
  if (known) return known;
  const index = grid.eras.indexOf(era);
  const names = grid.columns.flatMap(({ cells }) => {
    const cell = cells[index];
    if (!cell?.recorded) return [];
    const { source, dualWrite = [] } = cell;
    const read =
      source.kind === 'sql'
        ? (source.sql.match(/(?<=["`])[^"`]+(?=["`])|\w+/g) ?? [])
        : // A key is no stray where it has become an object whose own keys are read.
          [
            source.column,
            ...source.path.map((_, at) => sourceKey({ ...source, path: source.path.slice(0, at + 1) })),
          ];
    return read.concat(dualWrite);
  });
  const version = versionColumns(grid.version);
  const times = partitionReadings(grid, [era]).map(({ column }) => column);
  const all = new Set([...names, ...version, ...times].map((name) => name.toLowerCase()));
  readsByEra.set(era, all);
  return all;
}

/** The stray value of a row, as text. */
export function straySql(
  { grid, dialect, inSource }: HomeContext,
  column: Column,
  cells: readonly Cell[],
): Sql {
  return caseOf(
    strayWatches(grid, column, cells).map(({ cell, eras }): Branch => {
      const source = sourceSql(dialect, cell.source);
      const harmless = column.backfilled === undefined ? cell.nullIf : [...cell.nullIf, column.backfilled];
      return [
        allOf([inSource(eras), sql`${source} is not null`, isNoneOf(dialect, column, cell, harmless)]),
        // With no type it may be anything, a struct too.
        dialect.asText(source, column.type ? physicalType(column, cell) : { kind: 'other', name: '' }),
      ];
    }),
  );
}
