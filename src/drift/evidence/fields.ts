// The fields of struct columns, and which fields and keys the contract accounts for.
import { recordedCells } from '../../contract/grid/cells.js';
import type { Cell, Grid } from '../../contract/grid/grid.js';
import type { Dialect } from '../../dialects/dialect.js';
import type { Path } from '../../dialects/keys.js';
import { fieldSql, isRepeated } from '../../dialects/structs.js';
import { keyLabel } from '../../profile/keys/columns.js';
import { startsWith } from '../../profile/keys/list.js';
import type { Subject } from '../../profile/scan.js';
import type { Sql } from '../../sql/fragment.js';
import type { TableColumn } from '../../warehouse/warehouse.js';
import { namesReadBy } from './tables.js';

/** A field of a struct, or a key of JSON. Its `name` is dotted, from the column's on. */
export interface Field extends TableColumn, Subject {
  readonly column: string;
  readonly path: Path;
  /** It is in a list or a map, where no `path` reads it. */
  readonly isRepeated: boolean;
  /** `named`: a cell reads this very field. `whole`: one reads a struct that holds it. */
  readonly read?: 'named' | 'whole';
}

const lowered = (path: Path): Path => path.map((step) => step.toLowerCase());

export const isIgnored = ({ ignore }: Grid, column: string, path: Path): boolean =>
  [keyLabel(column, path), [column, ...path].join('.')].some((name) =>
    ignore.some((ignored) => `${name}.`.toLowerCase().startsWith(`${ignored}.`.toLowerCase())),
  );

/** The paths that cells read in a column, and whether the words of some cell's SQL name another. */
export function readersOf(grid: Grid, raw: TableColumn) {
  const readers = grid.columns
    .flatMap(recordedCells)
    .filter((cell) => namesReadBy(cell).some((name) => name.toLowerCase() === raw.name.toLowerCase()));
  const expressions = readers
    .filter(({ source }) => source.kind === 'sql')
    .map((cell) => new Set(lowered(namesReadBy(cell))));
  const isIn = (words: ReadonlySet<string>, step: string) =>
    words.has(step) || (step.match(/\w+/g)?.every((word) => words.has(word)) ?? false);
  return {
    paths: readers.flatMap(({ source }) => (source.kind === 'column' ? [source.path] : [])),
    hasSql: expressions.length > 0,
    names: (path: Path) => expressions.some((words) => lowered(path).every((step) => isIn(words, step))),
  };
}

/** Those of a column that the contract reads, but for the ignored. `value` is the column in the scan. */
export function fieldsOf(dialect: Dialect, grid: Grid, raw: TableColumn, value: Sql): Field[] {
  const { structs, classify } = dialect.profiling;
  if (!structs || !raw.fields) return [];
  const { paths, hasSql, names } = readersOf(grid, raw);
  if (paths.length === 0 && !hasSql) return [];
  const reads = paths.map(lowered);
  return raw.fields.flatMap((field): Field | [] => {
    const { steps, nativeType } = field;
    const path = steps.flatMap((step) => ('field' in step ? step.field : []));
    if (isIgnored(grid, raw.name, path)) return [];
    const isNamed = reads.some((read) => startsWith(read, lowered(path))) || names(path);
    const isHeld = hasSql || reads.some((read) => startsWith(lowered(path), read));
    return {
      ...{ name: keyLabel(raw.name, path), nativeType, path, column: raw.name, ...classify(nativeType) },
      sql: fieldSql(structs, value, steps),
      isRepeated: isRepeated(field),
      read: isNamed ? 'named' : isHeld ? 'whole' : undefined,
    };
  });
}

/** The field or key that a cell reads. */
export const fieldSource = <T extends Field>(fields: readonly T[], { source }: Cell): T | undefined =>
  source.kind === 'sql'
    ? undefined
    : fields.find(
        ({ column, path }) =>
          column.toLowerCase() === source.column.toLowerCase() &&
          path.length === source.path.length &&
          startsWith(path, source.path),
      );
