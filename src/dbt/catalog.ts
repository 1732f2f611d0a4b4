import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { type Artifact, parseEntry, readArtifact } from './manifest-file.js';

export interface CatalogColumn {
  /** As the warehouse stores it. */
  readonly name: string;
  readonly type: string;
}

/** Each relation's columns in order, by unique id, as of the last `dbt docs generate`. */
export type Catalog = ReadonlyMap<string, readonly CatalogColumn[]>;

const tableEntry = z.object({
  columns: z.record(z.string(), z.object({ name: z.string(), type: z.string(), index: z.number() })),
});

/** What a warehouse says of a table without reading it. Sizes are estimates. */
export interface TableStatistics {
  readonly rows?: number;
  readonly bytes?: number;
  /** Text that names the columns by which it is partitioned. */
  readonly partitioning?: string;
}

const statisticsEntry = z.object({
  stats: z.record(z.string(), z.object({ value: z.unknown() })).catch({}),
});

/** From the same file, by unique id. Each adapter has its own names for them. */
export function readStatistics(manifestPath: string): Map<string, TableStatistics> {
  const found = new Map<string, TableStatistics>();
  eachTable(manifestPath, (artifact, id, entry) => {
    const { stats } = parseEntry(artifact, statisticsEntry, id, entry);
    const number = (...names: string[]) =>
      names.map((name) => Number(stats[name]?.value ?? NaN)).find(Number.isFinite);
    const partitioning = stats.partitioning_type?.value;
    found.set(id, {
      rows: number('num_rows', 'row_count', 'rows'),
      bytes: number('num_bytes', 'bytes'),
      partitioning: typeof partitioning === 'string' ? partitioning : undefined,
    });
  });
  return found;
}

function eachTable(
  manifestPath: string,
  read: (artifact: Artifact, id: string, entry: unknown) => void,
): void {
  const path = join(dirname(manifestPath), 'catalog.json');
  const artifact: Artifact = { kind: 'catalog', path, shown: path };
  const readTable = (id: string, entry: unknown) => {
    read(artifact, id, entry);
  };
  if (existsSync(path)) readArtifact(artifact, { nodes: readTable, sources: readTable });
}

/** The catalog.json beside a manifest. It is optional: without one, the result is empty. */
export function readCatalog(manifestPath: string): Catalog {
  const catalog = new Map<string, CatalogColumn[]>();
  eachTable(manifestPath, (artifact, id, entry) => {
    const columns = Object.values(parseEntry(artifact, tableEntry, id, entry).columns);
    catalog.set(
      id,
      columns.sort((a, b) => a.index - b.index).map(({ name, type }) => ({ name, type })),
    );
  });
  return catalog;
}
