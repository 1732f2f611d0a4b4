// Adds schemas to a contract as new eras.
import { isRecord } from '../base/collections.js';
import { InputError, type Problem } from '../base/problem.js';
import { listed } from '../base/words.js';
import { declarationOf } from '../compat/declared/outline.js';
import { editContract, sameValue } from '../contract/edit.js';
import { cellKeys } from '../contract/grid/cell-keys.js';
import { isOnlyNumbered } from '../contract/grid/declaration.js';
import type { Cell, Column, Grid } from '../contract/grid/grid.js';
import { newlyImplied } from '../contract/grid/implied.js';
import { readContract } from '../contract/read.js';
import { typeText } from '../contract/values/column-type.js';
import { parseYamlFile } from '../yaml/file.js';
import { eraEntry, type Imported, mustHaveFields, namesAlong, newColumns, withoutColumns } from './draft.js';
import { type ColumnText, nextKeys, overrideNewEras, reshape, trackOf } from './extend-column.js';
import { followAll } from './field-numbers.js';
import { declareOldEras, type Known, undeclaredEra } from './old-eras.js';
import type { Schema } from './schema.js';
import type { Track } from './tracks.js';

type TextOf = (column: Column) => ColumnText;

export function appendSchemas(grid: Grid, text: string, all: readonly Schema[]): Imported {
  const { file } = grid.at;
  const textOf = columnTexts(file, text);
  const left = [grid.partition.column, ...ignoredColumns(grid)];
  const given = all.map((schema) => withoutColumns(schema, left));
  mustHaveFields(given);
  const known = alreadyImported(grid, given, textOf);
  const schemas = given.filter((schema) => !known.some(([, other]) => other === schema));
  if (schemas.length === 0)
    return { text, schemas, warnings: [...keptValues(grid, given, textOf), ...undeclaredEra(grid, given)] };
  const declared = declareOldEras(grid, text, known, textOf);
  return addEras(declared === text ? grid : readContract(file, declared), declared, schemas, given);
}

function addEras(grid: Grid, text: string, schemas: readonly Schema[], given: readonly Schema[]): Imported {
  const { file } = grid.at;
  const textOf = columnTexts(file, text);
  const tracks = grid.columns.map((column) => trackOf(column, grid.eras.length - 1, textOf(column)));
  const warnings = [
    ...followAll(tracks, schemas),
    ...keptValues(grid, given, textOf),
    ...unreadExpressions(tracks),
    ...undeclaredEra(grid, schemas),
  ];
  const newIds = nextIds(grid, schemas.length);
  const ids = [...grid.eras.map(({ id }) => id), ...newIds];
  const isByStarts = grid.version.kind === 'starts';
  const reshaped = editContract(file, text, (contract) => {
    schemas.forEach((schema, index) => {
      contract.append(['eras'], eraEntry(schema, newIds[index] ?? '', isByStarts));
    });
    for (const track of tracks)
      if (track.column) reshape(contract, track.column, track, textOf(track.column), ids);
  });
  const inherited = readContract(file, reshaped).columns;
  const edited = editContract(file, reshaped, (contract) => {
    tracks.forEach((track, index) => {
      const inherits = inherited[index];
      if (track.column && inherits)
        overrideNewEras(contract, track.column, track, textOf(track.column), inherits);
    });
    const taken = [grid.partition.column, ...grid.columns.map(({ name }) => name)];
    for (const { name, keys } of newColumns(tracks, ids, taken)) contract.addColumn(name, keys);
  });
  return {
    text: edited,
    schemas,
    warnings: [...warnings, ...newlyImplied(grid, readContract(file, edited))],
  };
}

/** One that a cell reads all the same must still be followed. */
function ignoredColumns({ ignore, columns }: Grid): string[] {
  const read = new Set(
    columns
      .flatMap(({ cells }) =>
        cells.flatMap(({ source, dualWrite }) => [
          ...(source.kind === 'column' ? namesAlong([source.column, ...source.path]) : []),
          dualWrite ?? '',
        ]),
      )
      .map((name) => name.toLowerCase()),
  );
  return ignore.filter((name) => !read.has(name.toLowerCase()));
}

function columnTexts(file: string, text: string): TextOf {
  const { data } = parseYamlFile(file, text);
  const at = (node: unknown, key: string): unknown => (isRecord(node) ? node[key] : undefined);
  return ({ name }) => {
    const settings = at(at(data, 'columns'), name);
    const [number, shape] = ['number', 'shape'].map((key) => at(at(settings, 'imported'), key));
    return {
      number: typeof number === 'string' ? number : undefined,
      shape: typeof shape === 'string' ? shape : undefined,
      hasNullRate: JSON.stringify(settings ?? null).includes('"null_rate"'),
    };
  };
}

/** Numbers past every id and version that the contract uses. */
function nextIds({ eras }: Grid, count: number): string[] {
  const numbers = eras
    .flatMap(({ id, versions }) => [id, ...versions])
    .filter((text) => /^\d{1,9}$/.test(text));
  const highest = Math.max(eras.length, ...numbers.map(Number));
  return Array.from({ length: count }, (_, index) => `${highest + index + 1}`);
}

/** The leading schemas that are the contract's last eras, so that a command can be run again. */
function alreadyImported(grid: Grid, schemas: readonly Schema[], textOf: TextOf): Known {
  if (grid.version.kind !== 'starts' && schemas.every(({ version }) => version !== undefined)) {
    return schemas.flatMap((schema) => {
      const position = grid.eras.findIndex(({ versions }) => versions.includes(schema.version ?? ''));
      if (position < 0) return [];
      mustAgree(grid, schema, position, textOf);
      return [[position, schema] as const];
    });
  }
  for (let count = Math.min(schemas.length, grid.eras.length); count > 0; count--) {
    const first = grid.eras.length - count;
    const isTail = schemas
      .slice(0, count)
      .every((schema, index) => describes(schema, grid, first + index, textOf));
    if (isTail) return schemas.slice(0, count).map((schema, index) => [first + index, schema]);
  }
  return [];
}

/** A schema that was edited under its old version would otherwise pass for one that is imported already. */
function mustAgree(grid: Grid, schema: Schema, position: number, textOf: TextOf): void {
  const { file, version = '' } = schema;
  if (describes(schema, grid, position, textOf)) return;
  throw new InputError({
    code: 'changed-version',
    at: { file },
    message: `Version ${version} is era ${grid.eras[position]?.id ?? ''} of ${grid.name} already, but with other columns.`,
    help: 'Give a changed schema a new version. If it is the contract that was edited, leave this file out.',
  });
}

/** Whether importing the schema right after the era at `position` would change no cell. */
function describes(schema: Schema, grid: Grid, position: number, textOf: TextOf): boolean {
  const isNewest = position === grid.eras.length - 1;
  const tracks = grid.columns.map((column) => trackOf(column, position, textOf(column)));
  // `imported.number` holds only the newest.
  if (followAll(tracks, [schema]).length > 0 && isNewest) return false;
  return tracks.every(({ column, steps: [step] }) => {
    const cell = column?.cells[position];
    if (!column || !cell) return false;
    if (!step || !cell.recorded) return !step && !cell.recorded;
    const { shape } = textOf(column);
    if (shape !== undefined && step !== 'unchanged' && typeText(step.field.type) !== shape) return false;
    const next = nextKeys(cell, step, column.type);
    return sameValue(cellKeys(cell), isDeclared(cell) ? next : { ...next, declared: cell.declared });
  });
}

/** Whether all that the cell's schema declared is known. */
function isDeclared(cell: Cell): boolean {
  const declared = declarationOf(cell);
  return declared !== undefined && !isOnlyNumbered(declared);
}

/** A list of values may be the user's own, so one that the schema lacks is kept. */
function keptValues(grid: Grid, schemas: readonly Schema[], textOf: TextOf): Problem[] {
  const tracks = grid.columns.map((column) => trackOf(column, grid.eras.length - 1, textOf(column)));
  followAll(tracks, schemas.slice(-1));
  const names = tracks.flatMap(({ column, steps: [step] }) => {
    const cell = column?.cells.at(-1);
    if (!column || !cell || typeof step !== 'object' || step.field.values) return [];
    return nextKeys(cell, step, column.type).values ? [column.name] : [];
  });
  if (names.length === 0) return [];
  const message = `The contract goes on limiting the values of ${listed(names)}, and the schema does not.`;
  const help =
    'If the producer may now write any value, add an era that sets "values: null" for that column.';
  return [{ code: 'kept-values', at: grid.at, message, help }];
}

const unreadExpressions = (tracks: readonly Track[]): Problem[] =>
  tracks.flatMap(({ column, steps }) =>
    column && steps.includes('unchanged')
      ? {
          code: 'not-in-schema',
          at: column.at,
          message: `${column.name} is no single field of the schema, so the new eras read it as the last one did.`,
          help: 'Check that it still holds.',
        }
      : [],
  );
