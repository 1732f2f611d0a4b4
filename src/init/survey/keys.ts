// The keys of JSON columns and the fields of structs, profiled as columns are.
import type { Dialect } from '../../dialects/dialect.js';
import type { Path } from '../../dialects/keys.js';
import { talliesOf } from '../../profile/aligned.js';
import { documentRows, markedByNulls, widened } from '../../profile/keys/columns.js';
import { findKeys, type FoundKey } from '../../profile/keys/find.js';
import { type JsonKey, startsWith } from '../../profile/keys/list.js';
import { readProfile, type Tally } from '../../profile/profile.js';
import type { Scan, Slice, Subject } from '../../profile/scan.js';
import { findEmptyRuns } from '../../profile/steps/boundaries.js';
import { where } from '../../sql/conditions.js';
import { sql } from '../../sql/sql.js';
import type { Reader } from '../../warehouse/warehouse.js';
import { columnNotes, keyNotes } from './key-notes.js';
import { structFields } from './struct-fields.js';
import type { Profiled, Source, SurveyColumn } from './survey-column.js';

interface KeyRequest {
  readonly scan: Scan;
  readonly slices: readonly Slice[];
  /** Only these keys. Absent: all. */
  readonly keys?: readonly Source[];
  readonly progress?: (label: string) => void;
}

/** For a key that also holds objects: its other values. */
const scalarsOf = (dialect: Dialect, key: FoundKey): Subject[] =>
  key.key.keys.length > 0 && key.family === 'text'
    ? [
        {
          ...key,
          name: `${key.name}\0`,
          sql: where(sql`substring(${key.sql}, 1, 1) <> ${dialect.string('{')}`, key.sql),
        },
      ]
    : [];

/**
 * Whether a key's scalars end for good where it holds objects, so that no era needs to read both. Otherwise it stays
 * text, which holds an object as JSON.
 */
function areApart(all: readonly Tally[], scalars: readonly Tally[]): boolean {
  const runs = findEmptyRuns(scalars).emptyRuns.filter((run) => run.fullBefore || run.fullAfter);
  return all.every(
    ({ hits }, slice) =>
      hits === scalars[slice]?.hits || runs.some(({ start, end }) => start <= slice && slice < end),
  );
}

/** The columns, each followed by what it holds, and a scan in which all of them can be read. */
export async function withInnerColumns(
  reader: Reader,
  columns: readonly Profiled[],
  { scan, slices, keys: only, progress }: KeyRequest,
): Promise<{ scan: Scan; columns: Profiled[] }> {
  const { dialect } = reader;
  const isWanted = ({ source }: SurveyColumn, test: (wanted: Path) => boolean) =>
    only?.some(
      ({ column, path }) =>
        column.toLowerCase() === source.column.toLowerCase() && path.length > 0 && test(path),
    ) ?? true;
  const candidates = columns
    .filter((column) => isWanted(column, () => true))
    .map((column) => ({
      ...{ of: column, name: column.name, sql: column.sql, rows: documentRows(column, column.tallies) },
      opens: ({ path }: JsonKey) =>
        isWanted(column, (wanted) => wanted.length > path.length && startsWith(wanted, path)),
    }))
    .filter(({ rows }) => rows > 0);
  if (candidates.length > 0) progress?.('Listing keys');
  const found = await findKeys(reader, scan, candidates);
  const inner = columns.map((column) => {
    const { root, keys = [] } = found.documents.find((document) => document.column.of === column) ?? {};
    // A wanted object stands for all that it holds.
    const isKept = (path: Path) => isWanted(column, (wanted) => startsWith(path, wanted));
    const fields = structFields(dialect, column).filter(({ source }) => isKept(source.path));
    return { column, root, fields, keys: keys.filter(({ path }) => isKept(path)) };
  });
  const subjects = inner.flatMap(({ fields, keys }) => [
    ...fields,
    ...keys.flatMap((key) => [{ ...key, valueType: key.type }, ...scalarsOf(dialect, key)]),
  ]);
  if (subjects.length > 0) progress?.('Counting the values of keys');
  const talliesFor = talliesOf(
    subjects.length > 0 ? [await readProfile(reader, found.scan, subjects)] : [],
    slices,
  );

  function profiled(column: Profiled, key: FoundKey): Profiled {
    const [all, [scalars]] = [talliesFor(key.name), scalarsOf(dialect, key)];
    const read = scalars && areApart(all, talliesFor(scalars.name)) ? scalars : key;
    const { name, nativeType, family, type, path } = key;
    return {
      ...{ name, nativeType, family, type: widened(type, all), valueType: type },
      ...{ sql: read.sql, tallies: markedByNulls(key.key, talliesFor(read.name), slices) },
      source: { column: column.source.column, path },
      notes: keyNotes(key, all),
    };
  }
  return {
    scan: found.scan,
    columns: inner.flatMap(({ column, root, fields, keys }) => [
      { ...column, notes: [...(column.notes ?? []), ...columnNotes(column, column.tallies, root)] },
      ...fields.map((field) => ({ ...field, tallies: talliesFor(field.name) })),
      ...keys.map((key) => profiled(column, key)),
    ]),
  };
}
