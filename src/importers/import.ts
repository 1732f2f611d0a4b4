// Schema files to the text of a contract. Nothing here writes a file.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readText } from '../base/files.js';
import { InputError, type Problem } from '../base/problem.js';
import { counted } from '../base/words.js';
import type { Grid } from '../contract/grid/grid.js';
import { readContract } from '../contract/read.js';
import { contractNamed, contractsFolder } from '../dbt/contracts.js';
import { shownPath, type Workspace } from '../dbt/project.js';
import { appendSchemas } from './append.js';
import { draftFromSchemas, type Imported } from './draft.js';
import { readSchemas } from './read-schema.js';
import type { Schema, SchemaOptions } from './schema.js';
import { mustMatch, openQuestions, type TableFlags, tableSettings, withAnswers } from './settings.js';
import { keptTerms, mustBeOneTable, withTerms, withTermsLeft } from './terms.js';
import { type Unexpressed, unexpressedIn, unexpressedProblems } from './unexpressed.js';

export interface ImportOptions extends TableFlags, SchemaOptions {
  /** One for each file: what the version column holds for it. */
  readonly versions?: readonly string[];
}

export interface ImportResult extends Imported {
  readonly path: string;
  readonly grid: Grid;
  readonly isNew: boolean;
  readonly unexpressed: readonly Unexpressed[];
}

export async function importSchemas(
  workspace: Workspace,
  files: readonly string[],
  flags: ImportOptions,
): Promise<ImportResult> {
  const schemas = inOrder(await readSchemas(files, flags), flags.versions);
  const newest = schemas.at(-1);
  if (!newest) throw new RangeError('There is no file to import.');
  mustBeOneTable(schemas);
  const options = withAnswers(flags, newest);
  const existing = contractNamed(workspace, options.name);
  const path = existing
    ? resolve(workspace.dir, existing.at.file)
    : join(contractsFolder(workspace), `${options.name}.yml`);
  const file = shownPath(workspace, path);
  if (existing) mustMatch(existing, options);
  else if (existsSync(path)) {
    const message = `The file holds a contract of another name than ${options.name}.`;
    throw new InputError({
      code: 'file-taken',
      at: { file },
      message,
      help: 'Use that name, or rename the file.',
    });
  }
  const imported = existing
    ? asRefusal(file, () => appendSchemas(existing, readText(path, file), schemas))
    : draftFromSchemas(schemas, tableSettings(options, newest));
  const read = (text: string) => asRefusal(file, () => readContract(file, text));
  const withEras = read(imported.text);
  const isAdded = ({ file: name }: Schema) => imported.schemas.some((added) => added.file === name);
  const { text, warnings: ofTerms } = isAdded(newest)
    ? withTerms(withEras, imported.text, newest)
    : { text: imported.text, warnings: keptTerms(withEras, newest) };
  const grid = text === imported.text ? withEras : read(text);
  const unexpressed = unexpressedIn(
    schemas.filter(isAdded).map((schema) => withTermsLeft(schema, grid.partition.column, newest)),
  );
  const warnings = [
    ...misordered(schemas),
    ...imported.warnings,
    ...unexpressedProblems(unexpressed, newest.terms !== undefined),
    ...ofTerms,
    ...(existing ? [] : openQuestions(grid, options)),
  ];
  return { text, schemas: imported.schemas, warnings, unexpressed, path, grid, isNew: !existing };
}

/** The lines of a contract that was never written would only mislead. */
function asRefusal<T>(file: string, step: () => T): T {
  try {
    return step();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const problems = error.problems.map((problem) =>
      problem.at?.file === file && problem.at.line !== undefined
        ? {
            ...problem,
            at: { file },
            message: `Nothing was written, since the contract would be invalid: ${problem.message}`,
          }
        : problem,
    );
    throw new InputError(problems, { cause: error });
  }
}

const naturally = new Intl.Collator('en', { numeric: true }).compare;

/** 2.0.0-rc1 comes before 2.0.0. */
function byVersion({ version: a = '' }: Schema, { version: b = '' }: Schema): number {
  const isDraftOf = (draft: string, final: string) => final.includes('.') && draft.startsWith(`${final}-`);
  return Number(isDraftOf(b, a)) - Number(isDraftOf(a, b)) || naturally(a, b);
}

/** Schemas that name their own versions go by those, since a shell lists 1-0-10 before 1-0-2. */
function inOrder(schemas: readonly Schema[], versions?: readonly string[]): readonly Schema[] {
  if (!versions) {
    const areNamed = schemas.every(({ version }) => version !== undefined);
    return areNamed ? schemas.toSorted(byVersion) : schemas;
  }
  if (versions.length === schemas.length)
    return schemas.map((schema, index) => ({ ...schema, version: versions[index] }));
  const message = `--versions lists ${counted(versions.length, 'version')} for ${counted(schemas.length, 'file')}.`;
  throw new InputError({
    code: 'bad-versions',
    message,
    help: 'Give one for each file, with commas between.',
  });
}

const misordered = (schemas: readonly Schema[]): Problem[] =>
  schemas.flatMap(({ file, version }, index) => {
    const before = schemas[index - 1]?.file ?? '';
    const isSeries = before.replaceAll(/\d+/g, '') === file.replaceAll(/\d+/g, '');
    if (version !== undefined || !isSeries || naturally(before, file) <= 0) return [];
    const help = 'If a wildcard put them in that order, undo this import and list the files oldest first.';
    return {
      code: 'file-order',
      at: { file },
      message: `This file is taken to be newer than ${before}.`,
      help,
    };
  });
