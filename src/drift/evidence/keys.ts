// The keys of the JSON columns that a contract reads by path.
import type { Grid } from '../../contract/grid/grid.js';
import type { Path } from '../../dialects/keys.js';
import { talliesOf } from '../../profile/aligned.js';
import { documentRows, keyLabel, markedByNulls, widened } from '../../profile/keys/columns.js';
import { findKeys } from '../../profile/keys/find.js';
import { type JsonKey, startsWith, withDescendants } from '../../profile/keys/list.js';
import { readProfile } from '../../profile/profile.js';
import type { Scan, Slice } from '../../profile/scan.js';
import type { Reader } from '../../warehouse/warehouse.js';
import type { RawColumn, RawField } from './evidence.js';
import { isIgnored, readersOf } from './fields.js';

export interface Keys {
  readonly fields: readonly RawField[];
  /** The objects that the contract reads keys of, and whose keys are too many to list. */
  readonly unlisted: readonly string[];
}

/** `scan` has the column as its `sql`. One that the contract reads only whole is not looked into. */
export async function readKeys(
  reader: Reader,
  grid: Grid,
  raw: RawColumn,
  scan: Scan,
  slices: readonly Slice[],
): Promise<Keys> {
  const { paths, names } = readersOf(grid, raw);
  const rows = documentRows(raw, raw.tallies);
  if (rows === 0 || paths.every((path) => path.length === 0) || isIgnored(grid, raw.name, []))
    return { fields: [], unlisted: [] };
  const readsInside = (path: Path) =>
    paths.some((read) => read.length > path.length && startsWith(read, path));
  const isNamed = (path: Path) => paths.some((read) => startsWith(read, path)) || names(path);
  // A key that is read whole was left so on purpose, unless it has only now and then been an object.
  const opens = ({ path, uses }: JsonKey) =>
    !isIgnored(grid, raw.name, path) &&
    (readsInside(path) || !isNamed(path) || uses.some(({ kind }) => kind !== 'object' && kind !== 'null'));
  const found = await findKeys(reader, scan, [{ name: raw.name, sql: raw.sql, rows, opens }]);
  const keys = found.documents
    .flatMap((it) => it.keys)
    .filter(({ path }) => !isIgnored(grid, raw.name, path));
  const subjects = keys.map((key) => ({ ...key, valueType: key.type }));
  const tallies = talliesOf(keys.length > 0 ? [await readProfile(reader, found.scan, subjects)] : [], slices);
  return {
    fields: keys.map(({ name, nativeType, family, type, sql, path, key }) => ({
      ...{ name, nativeType, family, sql, path, column: raw.name, isRepeated: false },
      type: widened(type, tallies(name)),
      tallies: markedByNulls(key, tallies(name), slices),
      read: isNamed(path) ? 'named' : undefined,
    })),
    unlisted: found.documents
      .flatMap(({ root }) => withDescendants(root))
      .filter(({ path, leftWhole }) => leftWhole && readsInside(path))
      .map(({ path }) => keyLabel(raw.name, path)),
  };
}
