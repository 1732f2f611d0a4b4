// Where a table is Parquet files, their footers say which partitions have which columns.
import { groupBy } from '../base/collections.js';
import { someOf } from '../base/display.js';
import { InputError, type Problem } from '../base/problem.js';
import { listed } from '../base/words.js';
import type { Path } from '../dialects/keys.js';
import type { ParquetFiles } from '../dialects/profiling.js';
import { select } from '../sql/query.js';
import { sql } from '../sql/sql.js';
import type { Reader, Table } from '../warehouse/warehouse.js';
import { marked } from './presence.js';
import type { Scan, Slice } from './scan.js';
import type { Count } from './statistics.js';

export interface Footers {
  /** Marks each slice's count with whether a file of its partition has the column, or the field at this path. */
  readonly mark: <T extends Count>(
    counts: readonly T[],
    path: Path,
    slices: readonly Slice[],
  ) => readonly T[];
  readonly warnings: readonly Problem[];
}

export const noFooters: Footers = { mark: (counts) => counts, warnings: [] };

const keyOf = (path: Path): string => JSON.stringify(path).toLowerCase();

/** A footer lists its nodes parents first, each with the count of its children. */
function pathsIn(layout: string): Path[] {
  const nodes = (JSON.parse(layout) as [string, string | null][]).values();
  const below = (parent: Path, count: number): Path[] =>
    Array.from({ length: count }).flatMap(() => {
      const [name = '', children] = nodes.next().value ?? [];
      return [[...parent, name], ...below([...parent, name], Number(children ?? 0))];
    });
  return below([], Number(nodes.next().value?.[1] ?? 0));
}

async function filesOf(reader: Reader, table: Table): Promise<ParquetFiles | undefined> {
  const { parquet } = reader.dialect.profiling;
  if (!parquet || table.external) return parquet?.filesIn(table.sql);
  const [[view] = []] = await reader.read([parquet.viewSource(table)]);
  return parquet.filesIn(view?.source ?? '');
}

interface Layout {
  readonly file: string;
  readonly paths: readonly Path[];
  readonly keys: ReadonlySet<string>;
}

/** Unless it is told to merge them, DuckDB takes the columns of the first file, and raises if another lacks one. */
function unmerged(files: ParquetFiles, columns: readonly string[], layouts: readonly Layout[]): Problem[] {
  const uneven = groupBy(
    layouts.flatMap(({ paths }) => paths.filter((path) => path.length === 1)),
    keyOf,
  ).flatMap(([[name = '']]) => {
    const lacking = layouts.find(({ keys }) => !keys.has(keyOf([name])));
    return lacking ? { name, file: lacking.file } : [];
  });
  if (files.mergesLayouts || uneven.length === 0) return [];
  const [code, help] = ['unmerged-files', `Have the source or view read ${files.merging}.`];
  const shown = uneven.find(({ name }) => columns.some((column) => keyOf([column]) === keyOf([name])));
  if (shown) {
    const message = `The files are read as if all had the columns of the first, and ${shown.file} has no ${shown.name}.`;
    throw new InputError({ code, message, help });
  }
  const hidden = listed(someOf(uneven.map(({ name }) => name)));
  return [{ code, message: `Only the columns of the first file are read, which hides ${hidden}.`, help }];
}

/** `columns` are the table's. The scan says how its rows are partitioned. */
export async function readFooters(
  reader: Reader,
  table: Table,
  columns: readonly string[],
  { where, partition }: Pick<Scan, 'where' | 'partition'>,
): Promise<Footers> {
  const files = await filesOf(reader, table);
  if (!files) return noFooters;
  const footers = sql`(${files.footers}) as footers`;
  const [found = []] = await reader.read([
    sql`select md5(layout) as id, layout, min(file_name) as file from ${footers} group by layout order by file`,
  ]);
  const layouts = new Map(
    found.map(({ id, layout, file }) => {
      const paths = pathsIn(layout ?? '[]');
      return [id, { file: file ?? '', paths, keys: new Set(paths.map(keyOf)) }];
    }),
  );
  const warnings = unmerged(files, columns, [...layouts.values()]);
  if (layouts.size < 2) return noFooters;
  const homes = select({
    items: [sql`distinct ${reader.dialect.asText(partition)} as p`, sql`${files.fileName} as file_name`],
    from: files.rows,
    where,
  });
  const [pairs = []] = await reader.read([
    sql`select distinct p, md5(layout) as id from (${homes}) as homes join ${footers} on footers.file_name = cast(homes.file_name as text)`,
  ]);
  const byPartition = new Map(groupBy(pairs, ({ p }) => p ?? '').map((own) => [own[0].p, own]));
  return {
    warnings,
    mark(counts, path, slices) {
      const key = keyOf(path);
      const has = slices.map((slice) =>
        byPartition.get(slice.partition)?.some(({ id }) => layouts.get(id)?.keys.has(key)),
      );
      // Compaction gives every file every column.
      return has.includes(false) ? marked(counts, has) : counts;
    },
  };
}
