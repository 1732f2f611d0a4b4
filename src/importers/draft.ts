// A new contract from schemas, and the parts that appending to one has in common with that.
import { basename } from 'node:path';
import type { Problem } from '../base/problem.js';
import { commented, draftContract, type Value } from '../contract/edit.js';
import { editorLine } from '../dbt/editor-schema.js';
import { followAll } from './field-numbers.js';
import { newColumn } from './new-column.js';
import { outputName } from './output-name.js';
import { type Field, pathText, type Schema, schemaError } from './schema.js';
import { importNote, type Track } from './tracks.js';

export interface TableSettings {
  readonly name: string;
  readonly relation: string;
  readonly partition: string;
  /** Absent: the eras go by their starts. */
  readonly versionColumn?: string;
  readonly versionTable?: string;
}

export interface Imported {
  readonly text: string;
  /** The schemas that became eras. */
  readonly schemas: readonly Schema[];
  readonly warnings: readonly Problem[];
}

const isColumn = ({ path }: Field, name: string): boolean =>
  path.length === 1 && path[0]?.toLowerCase() === name.toLowerCase();

/** For the partition column, which is always in the output, and for those that the contract ignores. */
export function withoutColumns(schema: Schema, names: readonly string[]): Schema {
  const left = new Set(names.map((name) => name.toLowerCase()));
  const fields = schema.fields.filter(({ path }) => !namesAlong(path).some((name) => left.has(name)));
  return { ...schema, fields };
}

/** The dotted names of a field and of each record above it, in lower case. */
export const namesAlong = (path: readonly string[]): string[] =>
  path.map((_, depth) => pathText(path.slice(0, depth + 1)).toLowerCase());

export function mustHaveFields(schemas: readonly Schema[]): void {
  if (schemas.some(({ fields }) => fields.length > 0)) return;
  const help = 'A contract needs a column besides the partition. Import a schema that lists its fields.';
  throw schemaError(schemas.at(-1)?.file ?? '', 'The schema declares no field to make a column of.', help);
}

/** No schema says when its era began. So where eras go by their starts, each but the first is only planned. */
export function eraEntry(
  { file, version, language }: Schema,
  id: string,
  isByStarts: boolean,
  isFirst = false,
): Value {
  const isPlanned = isByStarts && !isFirst;
  const keys = {
    id,
    versions: isByStarts || version === undefined || version === id ? undefined : [version],
    note: `${importNote} ${basename(file)}${isByStarts && version ? `, version ${version}` : ''}.`,
    imported: language,
    stage: isPlanned ? 'planned' : undefined,
  };
  return commented(
    keys,
    isPlanned ? 'Once it is live, replace "stage" with "starts", its first partition.' : undefined,
  );
}

/** The columns that the tracks bring. `ids` holds every era, and the tracks cover the last of them. */
export function newColumns(
  tracks: readonly Track[],
  ids: readonly string[],
  reservedNames: readonly string[],
) {
  const taken = new Set(['era', ...reservedNames].map((name) => name.toLowerCase()));
  const drafts = tracks.flatMap((track) => {
    const cells = track.steps.map((step) => (step === 'unchanged' ? undefined : step));
    const newest = cells.findLast(Boolean);
    return track.column || !newest ? [] : [{ track, cells, field: newest.twin ?? newest.field }];
  });
  // A field that is written today, under that very name, has the first claim on it.
  const rank = ({ track, field }: (typeof drafts)[number]) =>
    (track.isLive ? 0 : 2) + (/^\w+$/.test(field.path.join('.')) ? 0 : 1);
  const names = new Map(
    drafts.toSorted((a, b) => rank(a) - rank(b)).map((draft) => [draft, outputName(draft.field, taken)]),
  );
  return drafts.map((draft) => {
    const name = names.get(draft) ?? '';
    const older = Array.from({ length: ids.length - draft.cells.length }, () => undefined);
    return { name, keys: newColumn(name, [...older, ...draft.cells], ids) };
  });
}

export function draftFromSchemas(all: readonly Schema[], settings: TableSettings): Imported {
  const { name, relation, partition, versionColumn, versionTable } = settings;
  const schemas = all.map((schema) => withoutColumns(schema, [partition]));
  mustHaveFields(schemas);
  const tracks: Track[] = [];
  const warnings = followAll(tracks, schemas);
  const ids = schemas.map((_, index) => `${index + 1}`);
  const partitionType = all
    .flatMap(({ fields }) => fields)
    .findLast((field) => isColumn(field, partition))?.type;
  const terms = all.at(-1)?.terms;
  const text = draftContract({
    format: 1,
    name,
    description: terms?.description,
    relation,
    partition: partitionType?.kind.startsWith('timestamp')
      ? commented(
          { column: partition, grain: 'day' },
          'A timestamp: set "grain" and "timezone" as the table is partitioned.',
        )
      : terms && partitionType?.kind === 'date'
        ? { column: partition, type: 'date' }
        : partition,
    version: versionColumn && { table: versionTable, column: versionColumn },
    eras: schemas.map((schema, index) => eraEntry(schema, `${index + 1}`, !versionColumn, index === 0)),
    columns: new Map(newColumns(tracks, ids, [partition]).map((column) => [column.name, column.keys])),
  });
  return { text: editorLine + text, schemas, warnings };
}
