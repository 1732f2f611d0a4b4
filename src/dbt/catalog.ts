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

/** The catalog.json beside a manifest. It is optional: without one, the result is empty. */
export function readCatalog(manifestPath: string): Catalog {
  const path = join(dirname(manifestPath), 'catalog.json');
  const artifact: Artifact = { kind: 'catalog', path, shown: path };
  const catalog = new Map<string, CatalogColumn[]>();
  const readTable = (id: string, entry: unknown) => {
    const columns = Object.values(parseEntry(artifact, tableEntry, id, entry).columns);
    catalog.set(
      id,
      columns.sort((a, b) => a.index - b.index).map(({ name, type }) => ({ name, type })),
    );
  };
  if (existsSync(path)) readArtifact(artifact, { nodes: readTable, sources: readTable });
  return catalog;
}
