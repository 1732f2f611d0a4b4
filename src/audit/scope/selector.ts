// dbt's node selection, in its common forms.
import picomatch from 'picomatch';
import { InputError } from '../../base/problem.js';
import { relationSuggestion } from '../../base/words.js';
import type { Manifest, ManifestNode } from '../../dbt/manifest.js';

interface Method {
  /** Every value that would select something, for a suggestion. */
  readonly known: (manifest: Manifest) => readonly string[];
  readonly find: (manifest: Manifest, value: string) => ManifestNode[];
}

/** A method that selects the nodes to which some name of theirs applies. */
function byNames(namesOf: (node: ManifestNode) => readonly string[]): Method {
  const tables = ({ nodes }: Manifest) => [...nodes.values()].filter(({ kind }) => kind !== 'test');
  return {
    known: (manifest) => tables(manifest).flatMap(namesOf),
    find(manifest, value) {
      const matches = matcher(value);
      return tables(manifest).filter((node) => namesOf(node).some(matches));
    },
  };
}

function matcher(value: string): (name: string) => boolean {
  const isMatch = picomatch(value, { dot: true });
  return (name) => name === value || isMatch(name);
}

/** `a`, `a.b` and `a.b.c`. */
const prefixes = (parts: readonly string[], separator: string): string[] =>
  parts.map((_, index) => parts.slice(0, index + 1).join(separator));

const methods: Partial<Record<string, Method>> = {
  fqn: byNames(({ kind, name, fqn = [] }) =>
    kind === 'source' ? [] : [name, ...prefixes(fqn, '.'), ...prefixes(fqn.slice(1), '.')],
  ),
  tag: byNames(({ tags = [] }) => tags),
  path: byNames(({ path }) => prefixes(path.split('/'), '/')),
  file: byNames(({ path }) => path.split('/').slice(-1)),
  package: byNames((node) => [node.package]),
  source: byNames(({ sourceName, name, package: from }) =>
    sourceName === undefined ? [] : [sourceName, `${sourceName}.${name}`, `${from}.${sourceName}.${name}`],
  ),
  exposure: {
    known: ({ exposures }) => exposures.map(({ name }) => name),
    find: ({ exposures, nodes }, value) =>
      exposures
        .filter(({ id, name }) => [name, id.replace(/^exposure\./, '')].some(matcher(value)))
        .flatMap(({ dependsOn }) => dependsOn.flatMap((id) => nodes.get(id) ?? [])),
  },
};

function spread(
  from: readonly ManifestNode[],
  steps: number,
  next: (node: ManifestNode) => readonly ManifestNode[],
): ManifestNode[] {
  const depths = new Map(from.map((node) => [node, 0]));
  for (const [node, depth] of depths)
    for (const other of depth < steps ? next(node) : []) if (!depths.has(other)) depths.set(other, depth + 1);
  return [...depths.keys()];
}

const refusal = (message: string, help: string) => new InputError({ code: 'bad-selector', message, help });

function selectedBy(manifest: Manifest, term: string): Set<ManifestNode> {
  const [, up, named, text, down] = /^(?:(\d*)\+)?(?:([\w.]+):)?([^+@]+)(?:\+(\d*))?$/.exec(term) ?? [];
  const value = text?.replaceAll('\\', '/') ?? '';
  const name = named ?? (value.includes('/') ? 'path' : /\.(sql|py|csv)$/.test(value) ? 'file' : 'fqn');
  const method = Object.hasOwn(methods, name) ? methods[name] : undefined;
  if (!value || !method) {
    const help = 'Use a name, +name, name+, tag:, path:, source: or exposure:.';
    throw refusal(`audit does not know the selector "${term}".`, help);
  }
  const found = method.find(manifest, value.replace(/^\.\/(?=.)|(?<=.)\/$/g, ''));
  if (found.length === 0)
    throw refusal(
      `The selector "${term}" matches nothing.`,
      relationSuggestion(value, method.known(manifest)),
    );
  // A table stands for the models that are built from it, and an exposure for those that it is built from.
  const isTable = found.every(({ kind }) => kind !== 'model');
  const steps = (given: string | undefined, isImplied: boolean) =>
    given ? Number(given) : given === '' || isImplied ? Infinity : 0;
  const isExposure = name === 'exposure';
  return new Set([
    ...spread(found, steps(up, isExposure) - Number(isExposure), ({ dependsOn }) =>
      dependsOn.flatMap((id) => manifest.nodes.get(id) ?? []),
    ),
    ...spread(found, steps(down, isTable && !isExposure), ({ id }) => manifest.children.get(id) ?? []),
  ]);
}

/** Those of the models that are selected. A space joins selectors, and a comma intersects them. */
export function selectModels(
  manifest: Manifest,
  models: readonly ManifestNode[],
  selectors: readonly string[],
): ManifestNode[] {
  const text = selectors.join(' ').trim();
  const unions = text.split(/\s+/).map((all) => all.split(',').map((term) => selectedBy(manifest, term)));
  const selected = models.filter((model) => unions.some((terms) => terms.every((nodes) => nodes.has(model))));
  if (selected.length > 0) return selected;
  const help =
    'Check it with "dbt ls --select". Generated models, and those under lint.exclude, are not audited.';
  throw refusal(`"${text}" selects no model.`, help);
}
