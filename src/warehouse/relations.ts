import { join } from 'node:path';
import { allOrProblems, InputError } from '../base/problem.js';
import { relationSuggestion } from '../base/words.js';
import { parseRelationName, type RelationName, relationText } from '../contract/values/relation-name.js';
import {
  findNode,
  type Manifest,
  type ManifestNode,
  projectManifest,
  readManifest,
} from '../dbt/manifest.js';
import type { DbtContext, DbtRun } from '../dbt/run-dbt.js';
import type { Syntax } from '../dialects/dialect.js';
import { parseTableName } from './table.js';
import type { Table } from './warehouse.js';

/** A table with what dbt knows of it. One that was named as `[database.]schema.table` has no node. */
export interface Relation extends Table {
  readonly node?: ManifestNode;
}

export interface Relations {
  /** Text is a name from the command line, which may also be `[database.]schema.table`. */
  readonly resolve: (names: readonly (string | RelationName)[]) => Promise<Relation[]>;
  /** The manifest that the names come from. */
  readonly manifest: () => Promise<Manifest>;
  /** The one on disk, unless it may hold the names of another target. */
  readonly stored: () => Manifest | undefined;
}

export const manifestOf = ({ targetPath }: DbtRun): Manifest =>
  readManifest(join(targetPath, 'manifest.json'));

export function tableOfNode(syntax: Syntax, node: ManifestNode): Relation {
  const { relationName: sql, database, schema = '', identifier: name } = node;
  if (sql !== undefined) {
    // dbt's own spelling follows the project's quoting policy, and so tells how each part is folded.
    return { ...(parseTableName(syntax, sql) ?? { database, schema, name, external: true }), sql, node };
  }
  throw new InputError({
    code: 'ephemeral-relation',
    at: { file: node.path },
    message: `The model ${node.name} is ephemeral, so the warehouse has nothing to read.`,
    help: 'Name a table that it reads, or materialize it as a view.',
  });
}

function unknownRelation(manifest: Manifest, name: string | RelationName): InputError {
  const text = typeof name === 'string' ? name : relationText(name);
  const known = [...manifest.named.values()]
    .flat()
    .map((node) => (node.sourceName ? `${node.sourceName}.${node.name}` : node.name));
  const other = typeof name === 'string' ? ' A table that dbt does not know is named as schema.table.' : '';
  return new InputError({
    code: 'unknown-relation',
    message: `The project has no source or model "${text}".`,
    help: relationSuggestion(text, known) + other,
  });
}

function nodeIn(manifest: Manifest, name: string | RelationName): ManifestNode | undefined {
  const relation = typeof name === 'string' ? parseRelationName(name) : name;
  return relation && findNode(manifest, relation);
}

/**
 * A manifest holds the names of whichever target ran last. So the one on disk is used only when `fresh` is off and
 * it knows every name; otherwise dbt parses the project again, once, into a scratch folder.
 */
export function relationsOf(
  syntax: Syntax,
  dbt: DbtContext,
  options: { readonly fresh: boolean; readonly parse: () => Promise<Manifest> },
): Relations {
  let parsed: Promise<Manifest> | undefined;
  let stored: { readonly manifest?: Manifest } | undefined;
  const parse = () => (parsed ??= options.parse());
  const usable = () => (stored ??= { manifest: options.fresh ? undefined : storedManifest(dbt) }).manifest;
  const manifest = async () => parsed ?? usable() ?? parse();
  const literal = (name: string | RelationName) =>
    typeof name === 'string' ? parseTableName(syntax, name) : undefined;

  async function manifestFor(names: readonly (string | RelationName)[]): Promise<Manifest> {
    const current = await manifest();
    const unknown = names.filter((name) => !nodeIn(current, name) && !literal(name)?.database);
    if (unknown.length === 0 || parsed) return current;
    // A project may not parse yet, as when a model refs a view that is still to be generated.
    return parse().catch((error: unknown) => {
      if (!(error instanceof InputError) || !unknown.every(literal)) throw error;
      parsed = Promise.resolve(current);
      return current;
    });
  }

  async function resolve(names: readonly (string | RelationName)[]): Promise<Relation[]> {
    const full = names.flatMap((name) => literal(name) ?? []).filter((table) => table.database);
    if (full.length === names.length) return full;
    const known = await manifestFor(names);
    return allOrProblems(
      names.map((name) => () => {
        const node = nodeIn(known, name);
        const table = node ? tableOfNode(syntax, node) : literal(name);
        if (!table) throw unknownRelation(known, name);
        return table;
      }),
    );
  }

  return { resolve, manifest, stored: usable };
}

/** A manifest that is damaged, or was written for another adapter, is as good as none. */
function storedManifest({ project, target }: DbtContext): Manifest | undefined {
  try {
    const manifest = projectManifest(project);
    return manifest?.adapter === target.adapter ? manifest : undefined;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
