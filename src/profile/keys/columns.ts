// Keys as columns: which columns hold JSON, and a key's label and type.
import { sumOf } from '../../base/collections.js';
import type { ColumnType } from '../../contract/values/column-type.js';
import type { KeyKind, Path, WantedKey } from '../../dialects/keys.js';
import { longestName } from '../../dialects/limits.js';
import type { TypeFamily } from '../../dialects/profiling.js';
import type { TableColumn } from '../../warehouse/warehouse.js';
import { plainName } from '../columns/names.js';
import { marked } from '../presence.js';
import type { Tally } from '../profile.js';
import type { Slice } from '../scan.js';
import { pooled, shareOf } from '../statistics.js';
import { findEmptyRuns, isSharp } from '../steps/boundaries.js';
import { isReadable, type JsonKey, withDescendants } from './list.js';

const documentTypes =
  /^(jsonb?|variant|super|object|map\W+(varchar|string)\W+(varchar|string|\w*int\w*|double|boolean|json)\W*)$/i;

export const isDocumentType = ({ nativeType }: TableColumn): boolean => documentTypes.test(nativeType);

/** How many of a column's rows may hold a JSON object. None, if it is text in which a brace is the exception. */
export function documentRows(column: TableColumn, tallies: readonly Tally[]): number {
  const { hits } = pooled(tallies);
  if (isDocumentType(column)) return hits;
  const braced = sumOf(tallies, ({ braced = 0 }) => braced);
  return braced >= 0.05 * hits ? braced : 0;
}

/** Dotted. A step is in quotes where it could be misread. */
export const keyLabel = (column: string, path: Path): string =>
  [column, ...path.map((step) => (/^$|[."\p{C}]|^\s|\s$/u.test(step) ? JSON.stringify(step) : step))].join(
    '.',
  );

/** Short enough for `source_` before it and `__state` after. */
export const keyOutputName = (column: string, path: Path): string =>
  plainName([column, ...path].join(' '))
    .slice(0, longestName - 14)
    .replace(/_$/, '');

/** The kinds of value that a key holds, but for null and for objects whose keys stand for them. */
const valueKinds = ({ uses, keys }: JsonKey): KeyKind[] => [
  ...new Set(
    uses.flatMap(({ kind }) => (kind === 'null' || (kind === 'object' && keys.length > 0) ? [] : kind)),
  ),
];

/** The keys that hold something of their own. An object that is always empty holds nothing. */
export const leavesOf = (root: JsonKey, isOpened: (key: JsonKey) => boolean): JsonKey[] =>
  withDescendants(root)
    .slice(1)
    .filter((key) => {
      const isOnlyObject =
        key.uses.some(({ kind }) => kind === 'object') &&
        key.uses.every(({ kind }) => kind === 'object' || kind === 'null');
      return isReadable(key) && (!isOnlyObject || key.leftWhole !== undefined || !isOpened(key));
    });

const readings: Record<WantedKey['as'], { type: ColumnType; family: TypeFamily }> = {
  text: { type: { kind: 'text' }, family: 'text' },
  boolean: { type: { kind: 'boolean' }, family: 'boolean' },
  integer: { type: { kind: 'bigint' }, family: 'number' },
  number: { type: { kind: 'double' }, family: 'float' },
};

export interface KeyColumn extends TableColumn, WantedKey {}

/** A key whose kinds have no one type is text, and an array or a whole object is JSON text that is only counted. */
export function keyColumn(column: string, key: JsonKey): KeyColumn {
  const kinds = valueKinds(key);
  const isAll = (...some: KeyKind[]) =>
    key.keys.length === 0 && kinds.length > 0 && kinds.every((kind) => some.includes(kind));
  const as = isAll('boolean')
    ? 'boolean'
    : isAll('integer')
      ? 'integer'
      : isAll('integer', 'number')
        ? 'number'
        : 'text';
  const nested = kinds.find((kind) => kind === 'array' || kind === 'object');
  return {
    ...{ name: keyLabel(column, key.path), path: key.path, as, nativeType: nested ?? as },
    ...readings[as],
    ...(nested && { family: 'complex' }),
  };
}

/** A writer that spells a key out in every row, even as null, shows when it has the key however seldom it is filled. */
export function markedByNulls(
  { nulls, keys }: JsonKey,
  tallies: readonly Tally[],
  slices: readonly Slice[],
): readonly Tally[] {
  if (!nulls?.size || keys.length > 0) return tallies;
  const written = tallies.map(({ rows, hits }, at) => ({
    rows,
    hits: Math.min(rows, hits + (nulls.get(slices[at]?.partition ?? '') ?? 0)),
  }));
  const { emptyRuns, habitual } = findEmptyRuns(written);
  const has = written.map(
    (_, at) => !emptyRuns.some((run) => isSharp(run) && run.start <= at && at < run.end),
  );
  if (habitual.length > 0 || shareOf(pooled(written.filter((_, at) => has[at]))) < 0.9) return tallies;
  // History that was exported at once has every key in every row, so there a first or last value may still be a change.
  const mayBeExported =
    !has.includes(false) &&
    findEmptyRuns(tallies).emptyRuns.some(
      (run) => isSharp(run) && (run.start === 0 || run.end === tallies.length),
    );
  return mayBeExported ? tallies : marked(tallies, has);
}

/** A type that holds what a key turned out to hold: JSON's whole numbers have no bound. */
export function widened(type: ColumnType, tallies: readonly Tally[]): ColumnType {
  const isLarge = (end?: string) => Math.abs(Number(end)) >= 2 ** 63;
  return type.kind === 'bigint' && tallies.some(({ min, max }) => isLarge(min) || isLarge(max))
    ? { kind: 'numeric', precision: 38, scale: 0 }
    : type;
}
