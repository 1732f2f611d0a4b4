// Follows each column from schema to schema: by name, then by alias, field number, id or logical name.
import { idOf } from '../contract/grid/declaration.js';
import type { Column } from '../contract/grid/grid.js';
import type { ColumnType } from '../contract/values/column-type.js';
import { holds } from '../contract/values/type-order.js';
import { outputName } from './output-name.js';
import type { Field, Schema } from './schema.js';

/** How one schema writes a column. `twin` holds the same values under another name. */
export interface Written {
  readonly field: Field;
  readonly twin?: Field;
}

/** One column on its way through the schemas. */
export interface Track {
  /** Set when the contract has it already. */
  readonly column?: Column;
  /** One for each schema so far. `unchanged`: the schemas cannot say, so the column is read as before. */
  readonly steps: (Written | 'unchanged' | undefined)[];
  /** Where it was last seen. */
  path: readonly string[];
  twin?: string;
  number?: string;
  id?: string;
  /** The output name that it has, or would have. */
  label?: string;
  type?: ColumnType;
  isLive: boolean;
}

/** How the note of an imported era begins. */
export const importNote = 'Imported from';

const keyOf = (path: readonly string[]): string => path.join('\0');
const foldedKeyOf = ([column = '', ...rest]: readonly string[]): string =>
  keyOf([column.toLowerCase(), ...rest]);

const wasCalled = ({ path, aliases }: Field, old: readonly string[]): boolean =>
  old.length === path.length &&
  old.every((step, index) => step === path[index] || aliases[index]?.includes(step));

/** A number that comes with another name and an unrelated type belongs to another field. */
const keepsNumber = (field: Field, { number, type }: Track): boolean =>
  number !== undefined &&
  field.number === number &&
  (!type || holds(field.type, type) || holds(type, field.type));

const labelOf = (field: Field): string | undefined => field.label && outputName(field, new Set());

/** In a data contract, a property that keeps its id or its logical name is the same property. */
function keepsIdentity(field: Field, { id, label }: Track): boolean {
  const own = idOf(field.declared);
  return id !== undefined && own !== undefined ? id === own : label !== undefined && labelOf(field) === label;
}

export const numbersDiffer = (field: Field, { number }: Pick<Track, 'number'>): boolean =>
  number !== undefined && field.number !== undefined && field.number !== number;

/** Extends every track by one schema, and starts a track for each field that is new. */
export function follow(tracks: Track[], schema: Schema, position: number): void {
  const found = match(tracks, schema.fields);
  const taken = new Set([...found.values()].flatMap(({ field, twin }) => [field, twin]));
  const declared = new Set([...found].flatMap(([track, { field }]) => (track.isLive ? field : [])));
  const beyond = new Map(
    tracks.map((track) => [track, found.has(track) ? [] : overlapping(track, schema, declared)]),
  );
  for (const field of [...beyond.values()].flat()) taken.add(field);
  for (const field of schema.fields.filter((one) => !taken.has(one))) {
    const track = {
      steps: Array.from({ length: position }, () => undefined),
      path: field.path,
      isLive: true,
    };
    tracks.push(track);
    found.set(track, { field });
  }
  for (const track of tracks) {
    const written = found.get(track);
    const isExpression = track.isLive && track.column?.cells.at(-1)?.source.kind === 'sql';
    const isBeyond = isExpression || Boolean(beyond.get(track)?.length);
    track.steps.push(isBeyond ? 'unchanged' : written);
    track.isLive = track.steps.at(-1) !== undefined;
    if (!written) continue;
    const { path, number, type } = written.field;
    Object.assign(track, { path, number, type, twin: written.twin?.path[0] });
    Object.assign(track, { id: idOf(written.field.declared), label: labelOf(written.field) });
  }
}

/**
 * The fields that a column of the user's own reads in part or together: the JSON text that its path leads into,
 * or those of the struct that it passes through. For a column that import wrote, either is a change of shape.
 */
function overlapping(
  { column, path, type, isLive }: Track,
  { fields }: Schema,
  declared: ReadonlySet<Field>,
): Field[] {
  if (!column || !isLive) return [];
  const isOwn = !column.cells.find(({ recorded }) => recorded)?.era.note?.startsWith(importNote);
  const isInside = (inner: readonly string[], outer: readonly string[]) =>
    inner.length > outer.length && foldedKeyOf(inner.slice(0, outer.length)) === foldedKeyOf(outer);
  return fields.filter((field) =>
    isInside(field.path, path) ? !type : isInside(path, field.path) && (isOwn || declared.has(field)),
  );
}

function match(tracks: readonly Track[], fields: readonly Field[]): Map<Track, Written> {
  const exact = new Map(fields.map((field) => [keyOf(field.path), field]));
  const folded = new Map(
    fields.filter(({ quote }) => !quote).map((field) => [foldedKeyOf(field.path), field]),
  );
  const named = (path: readonly string[]) => exact.get(keyOf(path)) ?? folded.get(foldedKeyOf(path));
  const found = new Map<Track, Written>();
  const free = new Set(fields);
  const claim = (track: Track, field: Field | undefined, twin?: Field) => {
    if (!field) return;
    found.set(track, { field, twin });
    for (const one of [field, twin]) if (one) free.delete(one);
  };
  const renamed = (track: Track) =>
    [...free].find(
      (field) =>
        wasCalled(field, track.path) ||
        (track.isLive && (keepsNumber(field, track) || keepsIdentity(field, track))),
    );
  const live = tracks.filter(({ isLive }) => isLive);
  for (const track of live) {
    const [own, twin] = [named(track.path), track.twin === undefined ? undefined : named([track.twin])];
    claim(track, own ?? twin, own && twin);
  }
  for (const track of live) if (!found.has(track)) claim(track, renamed(track));
  for (const track of tracks.filter(({ isLive }) => !isLive).reverse()) {
    const field = named(track.path) ?? renamed(track);
    if (field && free.has(field) && !numbersDiffer(field, track)) claim(track, field);
  }
  // A new field whose alias is still written beside it is the first half of a safe rename.
  const withAliases = [...free].filter(({ aliases }) => aliases.length === 1 && aliases.flat().length > 0);
  for (const [track, { field, twin }] of found) {
    const newName = withAliases.find((other) => free.has(other) && wasCalled(other, field.path));
    if (newName && !twin) claim(track, field, newName);
  }
  return found;
}
