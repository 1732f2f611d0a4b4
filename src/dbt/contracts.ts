import { parse, resolve } from 'node:path';
import { readText } from '../base/files.js';
import { yamlFilesIn } from '../base/listing.js';
import { attempted, InputError, type Problem } from '../base/problem.js';
import { suggestion } from '../base/words.js';
import type { Grid } from '../contract/grid/grid.js';
import { modelNames } from '../contract/grid/names.js';
import { readContract } from '../contract/read.js';
import { descendants, type Manifest, type ManifestNode } from './manifest.js';
import { shownPath, type Workspace } from './project.js';

export const contractsFolder = (workspace: Workspace): string =>
  resolve(workspace.dir, workspace.settings.paths.contracts);

export interface Contract {
  readonly text: string;
  readonly grid: Grid;
}

/** A contract that cannot be read, as far as its text still tells. */
export interface BrokenContract {
  readonly name: string;
  /** The words above its columns, in lower case. Its tables are among them. */
  readonly words: ReadonlySet<string>;
  readonly problems: readonly Problem[];
}

export interface Contracts {
  /** By file name. */
  readonly contracts: readonly Contract[];
  readonly broken: readonly BrokenContract[];
}

function brokenContract(path: string, text: string, problems: readonly Problem[]): BrokenContract {
  const head = text.replaceAll(/#.*|^columns:.*(\r?\n([ \t].*)?)*/gm, '');
  return {
    name: /^name: *['"]?(\w+)/m.exec(head)?.[1] ?? parse(path).name,
    words: new Set(head.toLowerCase().match(/[\p{L}\p{N}_]+/gu)),
    problems,
  };
}

export function readContracts(workspace: Workspace): Contracts {
  const [contracts, broken]: [Contract[], BrokenContract[]] = [[], []];
  const seen = new Map<string, Grid>();
  for (const path of yamlFilesIn(contractsFolder(workspace))) {
    const file = shownPath(workspace, path);
    let text = '';
    const { results, problems } = attempted([
      () => {
        text = readText(path, file);
        const grid = readContract(file, text);
        const other = seen.get(grid.name.toLowerCase());
        seen.set(grid.name.toLowerCase(), grid);
        if (!other) return { text, grid };
        const message = `${other.at.file} has the name ${other.name} too.`;
        throw new InputError({ code: 'repeated-name', at: grid.at, message, help: 'Rename one of the two.' });
      },
    ]);
    contracts.push(...results);
    if (problems.length > 0) broken.push(brokenContract(path, text, problems));
  }
  return { contracts, broken };
}

export const problemsOf = (broken: readonly BrokenContract[]): Problem[] =>
  broken.flatMap(({ problems }) => problems);

/** Throws the mistakes of all these contracts at once, if there are any. */
export function refuseBroken(broken: readonly BrokenContract[]): void {
  if (broken.length > 0) throw new InputError(problemsOf(broken));
}

export const brokenNamed = (broken: readonly BrokenContract[], name: string): BrokenContract[] =>
  broken.filter((contract) => contract.name.toLowerCase() === name.toLowerCase());

/** The models that were generated from it, and the tables that it may read. */
export function nodesOf({ name, words }: BrokenContract, manifest: Manifest): ManifestNode[] {
  const models = Object.values(modelNames(name));
  return [...manifest.nodes.values()].filter(
    (node) => models.includes(node.name) || words.has(node.name.toLowerCase()),
  );
}

/** The broken contracts that may describe a node, or something that it is built from. */
export const brokenAbove = (
  broken: readonly BrokenContract[],
  manifest: Manifest,
  { id }: ManifestNode,
): BrokenContract[] =>
  broken.filter((contract) =>
    nodesOf(contract, manifest).some((node) =>
      [node, ...descendants(manifest, node.id)].some((it) => it.id === id),
    ),
  );

/** Every contract of the workspace, for what cannot be done with only some. */
export function loadContracts(workspace: Workspace): Grid[] {
  const { contracts, broken } = readContracts(workspace);
  refuseBroken(broken);
  return contracts.map(({ grid }) => grid);
}

/** The contract of that name in any case, if there is one. Only its own mistakes are thrown. */
export function contractNamed(workspace: Workspace, name: string): Grid | undefined {
  const { contracts, broken } = readContracts(workspace);
  refuseBroken(brokenNamed(broken, name));
  return contracts.find(({ grid }) => grid.name.toLowerCase() === name.toLowerCase())?.grid;
}

/** The contract of that name, or all of them, with those among them that are broken. Having none to read is an error. */
export function selectContracts(
  workspace: Workspace,
  name?: string,
  { contracts, broken } = readContracts(workspace),
): { grids: Grid[]; broken: readonly BrokenContract[] } {
  const all = contracts.map(({ grid }) => grid);
  const grids = all.filter((grid) => name === undefined || grid.name === name);
  if (name !== undefined) refuseBroken(brokenNamed(broken, name));
  if (grids.length > 0) return { grids, broken: name === undefined ? broken : [] };
  // A text that does not read may hide its name.
  refuseBroken(broken);
  if (name === undefined || all.length === 0) {
    throw new InputError({
      code: 'no-contracts',
      message: `There is no contract in ${contractsFolder(workspace)}.`,
      help: 'Write one, or draft it with "erawise init" or "erawise import".',
    });
  }
  const help = suggestion(
    name,
    all.map((grid) => grid.name),
  );
  throw new InputError({ code: 'unknown-contract', message: `There is no contract named ${name}.`, help });
}
