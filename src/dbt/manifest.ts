import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { indexBy, isRecord } from '../base/collections.js';
import type { RelationName } from '../contract/values/relation-name.js';
import { type Artifact, artifactError, parseEntry, readArtifact } from './manifest-file.js';
import {
  disabledEntry,
  type Exposure,
  exposureEntry,
  isKnownKind,
  type ManifestNode,
  nodeEntry,
  nodeOf,
} from './manifest-node.js';
import { type Project, shownPath } from './project.js';

export type { Exposure, ManifestNode };

export interface Manifest {
  readonly adapter?: string;
  readonly dbtVersion?: string;
  /** Absent only where an old manifest does not let it be worked out. */
  readonly projectName?: string;
  /** Models, seeds, snapshots, sources and tests, by unique id. Disabled ones are left out. */
  readonly nodes: ReadonlyMap<string, ManifestNode>;
  readonly exposures: readonly Exposure[];
  /** The files of disabled nodes. */
  readonly disabledPaths: readonly string[];
  /** The nodes that depend directly on each unique id. */
  readonly children: ReadonlyMap<string, readonly ManifestNode[]>;
  /** Everything but tests, by name. */
  readonly named: ReadonlyMap<string, readonly ManifestNode[]>;
}

/** Throws an InputError when the file is missing, cut short or no manifest. `shown` is its name in messages. */
export function readManifest(path: string, shown = path): Manifest {
  const artifact: Artifact = { kind: 'manifest', path, shown };
  const metadata = new Map<string, string>();
  const nodes = new Map<string, ManifestNode>();
  const exposures: Exposure[] = [];
  const disabledPaths: string[] = [];
  const readNode = (id: string, entry: unknown) => {
    if (!isRecord(entry) || !isKnownKind(entry.resource_type)) return;
    // A test of a disabled model stays among the nodes, switched off.
    if (isRecord(entry.config) && entry.config.enabled === false) return;
    nodes.set(id, nodeOf(id, parseEntry(artifact, nodeEntry, id, entry)));
  };
  readArtifact(artifact, {
    metadata: (key, value) => typeof value === 'string' && metadata.set(key, value),
    nodes: readNode,
    sources: readNode,
    disabled: (id, entry) => disabledPaths.push(...parseEntry(artifact, disabledEntry, id, entry)),
    exposures: (id, entry) => exposures.push({ id, ...parseEntry(artifact, exposureEntry, id, entry) }),
  });
  const schema = metadata.get('dbt_schema_version');
  if (schema === undefined ? nodes.size === 0 : !schema.includes('manifest')) {
    throw artifactError(artifact, 'bad-manifest', 'This is JSON, but not a dbt manifest.');
  }
  const all = [...nodes.values()];
  return {
    adapter: metadata.get('adapter_type'),
    dbtVersion: metadata.get('dbt_version'),
    projectName: metadata.get('project_name') ?? packageWithHash(all, metadata.get('project_id')),
    nodes,
    exposures,
    disabledPaths,
    children: indexBy(all, (node) => node.dependsOn),
    named: indexBy(all, (node) => (node.kind === 'test' ? [] : [node.name])),
  };
}

/** The project's manifest, if dbt has written one. */
export const projectManifest = (project: Project): Manifest | undefined =>
  existsSync(project.manifestPath)
    ? readManifest(project.manifestPath, shownPath(project, project.manifestPath))
    : undefined;

/** Before v10 a manifest holds only the MD5 of the project's name. */
function packageWithHash(nodes: readonly ManifestNode[], hash: string | undefined): string | undefined {
  const packages = [...new Set(nodes.map((node) => node.package))];
  return packages.find((name) => createHash('md5').update(name).digest('hex') === hash);
}

/** What `ref` or `source` gives in a model of the package `from`: its own, then the project's, then any. */
export function findNode(
  manifest: Manifest,
  relation: RelationName,
  from = manifest.projectName,
): ManifestNode | undefined {
  const found =
    relation.kind === 'source'
      ? manifest.named.get(relation.table)?.filter((node) => node.sourceName === relation.source)
      : manifest.named
          .get(relation.name)
          ?.filter(
            (node) =>
              node.kind !== 'source' &&
              node.package === (relation.package ?? node.package) &&
              node.version === (relation.version ?? node.latestVersion),
          );
  const inPackage = (name: string | undefined) => found?.find((node) => node.package === name);
  return inPackage(from) ?? inPackage(manifest.projectName) ?? found?.[0];
}

/** Every node built from this one, tests included, nearest first. */
export function descendants(manifest: Manifest, id: string): ManifestNode[] {
  const found = new Set(manifest.children.get(id));
  for (const node of found) for (const child of manifest.children.get(node.id) ?? []) found.add(child);
  return [...found];
}
