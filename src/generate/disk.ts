// The one part of generate that touches the project's files.
import { existsSync, lstatSync, readdirSync, readFileSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { conflictIn, conflictSides } from '../base/conflicts.js';
import { writeText } from '../base/files.js';
import { isPresent } from '../base/listing.js';
import { InputError, type Problem } from '../base/problem.js';
import type { GeneratedFile } from './files.js';
import { type Platform, readHeader } from './header.js';

export interface Change {
  readonly path: string;
  readonly kind: 'added' | 'changed' | 'removed';
  readonly content?: Buffer;
}

/** A checkout may have changed the line ends, and an editor may have added a byte order mark. */
export const currentText = (dir: string, path: string): string =>
  new TextDecoder().decode(readFileSync(join(dir, path))).replaceAll('\r\n', '\n');

const isCurrent = (dir: string, { path, content }: GeneratedFile): boolean =>
  content.equals(readFileSync(join(dir, path))) || currentText(dir, path) === content.toString();

// A file is written under this ending and then renamed, so what a killed run leaves cannot be taken for a user's copy.
const unfinished = '.erawise-unfinished';
const isUnfinished = (path: string): boolean => path.replace(/\.\d+$/, '').endsWith(unfinished);

/** The files in these folders that erawise wrote, each with what it was written for. */
export function ownFiles(dir: string, folders: readonly string[]): Map<string, Platform | undefined> {
  const paths = folders
    .filter((folder) => existsSync(join(dir, folder)))
    .flatMap((folder) =>
      readdirSync(join(dir, folder), { withFileTypes: true }).flatMap((entry) =>
        entry.isFile() ? `${folder}/${entry.name}` : [],
      ),
    );
  const own = new Map<string, Platform | undefined>();
  for (const path of paths.sort()) {
    const bytes = readFileSync(join(dir, path));
    const start = bytes.toString('utf8', 0, bytes.indexOf('\n') + 1 || undefined);
    const sides = (start.includes('<<<<<<<') ? conflictSides(currentText(dir, path)) : [start, start]).map(
      (text) => readHeader(path, text),
    );
    // The sides of a merge conflict may be for two platforms, and then the file speaks for neither.
    if (isUnfinished(path) || sides.every(Boolean))
      own.set(path, isDeepStrictEqual(sides[0], sides[1]) ? sides[0] : undefined);
  }
  return own;
}

function inTheWay(dir: string, path: string): Problem {
  const text = lstatSync(join(dir, path), { throwIfNoEntry: false })?.isFile() ? currentText(dir, path) : '';
  const help = 'Move any lines of your own to another file, delete this one, and run "erawise generate".';
  return (
    conflictIn(path, text, help) ?? {
      code: 'not-generated',
      at: { file: path },
      message: 'erawise would write this file, but did not write the one that is there.',
      help: 'Move it out of the way, or rename the contract.',
    }
  );
}

/** What it takes to bring the project up to date. Throws if that would overwrite a file of the user's. */
export function changesFor(
  dir: string,
  files: readonly GeneratedFile[],
  own: ReadonlyMap<string, unknown>,
): Change[] {
  // Where the file system ignores case, a contract renamed by case alone still has its old files.
  const ownNames = new Set([...own.keys()].map((path) => path.toLowerCase()));
  const foreign = files.filter(({ path }) => !ownNames.has(path.toLowerCase()) && isPresent(join(dir, path)));
  if (foreign.length > 0) throw new InputError(foreign.map(({ path }) => inTheWay(dir, path)));
  const wanted = new Set(files.map(({ path }) => path));
  return [
    ...[...own.keys()].filter((path) => !wanted.has(path)).map((path): Change => ({ path, kind: 'removed' })),
    ...files
      .filter((file) => !own.has(file.path) || !isCurrent(dir, file))
      .map((file): Change => ({ ...file, kind: own.has(file.path) ? 'changed' : 'added' })),
  ];
}

/** The merge conflicts in generated files, which these changes do away with. */
export const conflictsUnder = (dir: string, changes: readonly Change[]): Problem[] =>
  changes.flatMap(({ path, kind }) => {
    const help = 'Once the contracts are merged, "erawise generate" writes it anew. Commit the result.';
    return (kind === 'changed' && conflictIn(path, currentText(dir, path), help)) || [];
  });

export function applyChanges(dir: string, changes: readonly Change[], folders: readonly string[]): void {
  for (const { path, content } of changes) {
    const file = join(dir, path);
    if (content) {
      writeText(file + unfinished, content.toString());
      renameSync(file + unfinished, file);
    } else {
      rmSync(file);
    }
  }
  for (const folder of new Set(folders.map((name) => join(dir, name)))) {
    if (changes.length > 0 && existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
  }
}
