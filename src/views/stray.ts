// Values in an era that does not record their column: most often a default, written into history.
import { groupBy, weakMemo } from '../base/collections.js';
import { liveCells, tableKey } from '../contract/grid/cells.js';
import type { Cell, Column, Era, Grid } from '../contract/grid/grid.js';
import { partitionReadings, versionColumns } from '../contract/grid/homes.js';
import { groupCells } from '../contract/grid/runs.js';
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
  const gapsByTable = new Map(groupBy(gaps, tableKey).map((eras) => [tableKey(eras[0]), eras]));
  const near = readers.filter((cell) => gapsByTable.has(tableKey(cell.era)));
  return groupBy(near, (cell) => `${tableKey(cell.era)}\n${sourceKey(cell.source)}`)
    .map(([cell]) => {
      const reading = erasReading(grid, sourceKey(cell.source).toLowerCase());
      return { cell, eras: gapsByTable.get(tableKey(cell.era))?.filter((era) => !reading.has(era)) ?? [] };
    })
    .filter(({ eras }) => eras.length > 0);
}

/** The physical columns and fields that a cell reads. Any word in a user's SQL may be one. */
function namesRead({ source, dualWrite }: Cell): string[] {
  const read =
    source.kind === 'sql'
      ? (source.sql.match(/(?<=["`])[^"`]+(?=["`])|\w+/g) ?? [])
      : // A key is no stray where it has become an object whose own keys are read.
        [
          source.column,
          ...source.path.map((_, at) => sourceKey({ ...source, path: source.path.slice(0, at + 1) })),
        ];
  return dualWrite === undefined ? read : [...read, dualWrite];
}

/** By each physical column or field in lower case: the eras that read it, in a list for each reader. */
const readersOf = weakMemo((grid: Grid) => {
  const readers = new Map<string, (readonly Era[])[]>();
  const note = (names: readonly string[], eras: readonly Era[]) => {
    for (const name of names.map((it) => it.toLowerCase())) {
      if (!readers.get(name)?.push(eras)) readers.set(name, [eras]);
    }
  };
  note(versionColumns(grid.version), grid.eras);
  for (const era of grid.eras)
    note(
      partitionReadings(grid, [era]).map(({ column }) => column),
      [era],
    );
  for (const { cells } of grid.columns) {
    for (const alike of groupCells(cells, (cell) =>
      cell.recorded ? JSON.stringify(namesRead(cell)) : undefined,
    ))
      note(
        namesRead(alike[0]),
        alike.map(({ era }) => era),
      );
  }
  return readers;
});

function erasReading(grid: Grid, name: string): Set<Era> {
  const reading = new Set<Era>();
  for (const eras of readersOf(grid).get(name) ?? []) for (const era of eras) reading.add(era);
  return reading;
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
