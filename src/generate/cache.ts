// What `generate` last made of a large set of contracts. While nothing has changed, the next run need not read them.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { compareText, sumOf } from '../base/collections.js';
import { packageFile, readText, writeText } from '../base/files.js';
import { yamlFilesIn } from '../base/listing.js';
import { attempted } from '../base/problem.js';
import type { RelationName } from '../contract/values/relation-name.js';
import { contractsFolder } from '../dbt/contracts.js';
import { type Project, projectFile, shownPath } from '../dbt/project.js';
import type { Generated, GeneratedFile } from './files.js';
import type { Platform } from './header.js';

/** All that a plan takes from the contracts, but for the files. */
export interface Outcome extends Omit<Generated, 'files'> {
  readonly platform: Platform;
  readonly contracts: number;
  readonly relations: readonly RelationName[];
}

/** Fewer bytes of contracts than this are generated in about a second. */
const worthCaching = 200_000;

type Entry = readonly [name: string, content: Buffer | string];

function digest(entries: Iterable<Entry>): string {
  const hash = createHash('sha256');
  for (const [name, content] of entries) hash.update(`${name}\0${content.length}\0`).update(content);
  return hash.digest('hex');
}

function* filesOf(project: Project, paths: readonly string[]): Iterable<Entry> {
  for (const path of paths) yield [shownPath(project, path), readFileSync(path)];
}

/** erawise's own code and templates: two builds can share a version. */
function programFiles(): string[] {
  const manifest = packageFile('package.json');
  const inside = (folder: string) =>
    readdirSync(folder, { withFileTypes: true }).flatMap((it) => (it.isFile() ? join(folder, it.name) : []));
  return [manifest, ...['dist', 'macros-templates'].flatMap((name) => inside(join(dirname(manifest), name)))];
}

/** A digest of all that an outcome depends on, its platform aside. Undefined where no cache is kept. */
export function inputKey(project: Project, today: Date): string | undefined {
  const contracts = yamlFilesIn(contractsFolder(project));
  try {
    if (sumOf(contracts, (path) => statSync(path).size) < worthCaching) return undefined;
    return digest([
      ['context', JSON.stringify([project, today.toISOString().slice(0, 10), process.versions])],
      ...filesOf(project, [...programFiles(), join(project.dir, projectFile), ...contracts]),
    ]);
  } catch {
    // Reading the contracts says what is wrong.
    return undefined;
  }
}

const cacheFile = (project: Project): string => join(dirname(project.manifestPath), 'erawise-generate.cache');

/** The first line vouches for the input, the generated files and the rest of the cache alike. */
const sealed = (key: string, files: Iterable<Entry>, outcome: string): string =>
  `${digest([[key, digest(files) + outcome]])}\n${outcome}`;

/** The outcome for this input, if the generated files on disk are exactly those that came with it. */
export function cachedOutcome(project: Project, key: string, own: readonly string[]): Outcome | undefined {
  const [text] = attempted([() => readText(cacheFile(project))]).results;
  if (text === undefined) return undefined;
  const outcome = text.slice(text.indexOf('\n') + 1);
  const paths = own.toSorted().map((path) => join(project.dir, path));
  return text === sealed(key, filesOf(project, paths), outcome)
    ? (JSON.parse(outcome) as Outcome)
    : undefined;
}

/** A cache that cannot be written is done without. */
export function keepOutcome(
  project: Project,
  key: string,
  files: readonly GeneratedFile[],
  outcome: Outcome,
): void {
  const entries = files
    .toSorted((a, b) => compareText(a.path, b.path))
    .map(({ path, content }): Entry => [path, content]);
  attempted([
    () => {
      writeText(cacheFile(project), sealed(key, entries, JSON.stringify(outcome)));
    },
  ]);
}
