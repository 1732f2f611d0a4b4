// From columns that hold JSON to their keys, ready to be profiled.
import type { Reader } from '../../warehouse/warehouse.js';
import type { Scan } from '../scan.js';
import { type KeyColumn, keyColumn, leavesOf } from './columns.js';
import { type Document, type JsonKey, listKeys } from './list.js';
import { keyName, type ScannedKey, withKeys } from './scan.js';

export interface FoundKey extends KeyColumn, ScannedKey {
  readonly key: JsonKey;
}

export interface FoundKeys<Column> {
  /** The scan that was given, in which each key's `sql` has a meaning. */
  readonly scan: Scan;
  readonly documents: readonly {
    readonly column: Column;
    readonly root: JsonKey;
    readonly keys: readonly FoundKey[];
  }[];
}

export async function findKeys<Column extends Document & { readonly name: string }>(
  reader: Reader,
  scan: Scan,
  columns: readonly Column[],
): Promise<FoundKeys<Column>> {
  let count = 0;
  const documents = (
    await Promise.all(columns.map(async (column) => ({ column, root: await listKeys(reader, scan, column) })))
  ).map(({ column, root }) => ({
    column,
    root,
    keys: leavesOf(root, column.opens).map((key) => ({
      ...keyColumn(column.name, key),
      ...{ key, document: column.sql, sql: keyName(count++) },
    })),
  }));
  return {
    documents,
    scan: withKeys(
      reader.dialect,
      scan,
      documents.flatMap(({ keys }) => keys),
    ),
  };
}
