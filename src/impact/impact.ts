// Who a proposed change breaks: an entry for each contract, model, test, exposure and consumer downstream of it.
import type { Location, Problem } from '../base/problem.js';
import type { Grid } from '../contract/grid/grid.js';
import { relationsRead } from '../contract/grid/homes.js';
import { modelNames } from '../contract/grid/names.js';
import { findNode, type ManifestNode } from '../dbt/manifest.js';
import type { Lineage } from '../lineage/lineage.js';
import { type Change, changeOf, type Proposal } from './change/change.js';
import { type ChangedColumn, resolveChangedColumn } from './change/changed-column.js';
import { type Cause, type Outcome, type Site, unknown, type Verdict, verdictOf, verdicts } from './effect.js';
import { judgeConsumer, judgeExposure } from './exposures.js';
import { nodeName } from './models/model.js';
import { type Walked, walkFrom } from './walk.js';
import { YamlLines } from './yaml-lines.js';

interface Reason {
  readonly verdict: Site['verdict'];
  readonly cause: Cause;
  readonly message: string;
  /** Finding a line through Jinja is slow, so it is done only for what is shown. */
  readonly locate: () => Location;
}

export interface Entry {
  readonly type: 'contract' | 'model' | 'snapshot' | 'test' | 'exposure' | 'consumer';
  readonly name: string;
  /** dbt's unique id. */
  readonly id?: string;
  readonly file: string;
  readonly contact?: string;
  /** Set for a test whose failure does not stop a build. */
  readonly onlyWarns?: boolean;
  readonly verdict: Verdict;
  /** The weightiest first. */
  readonly reasons: readonly Reason[];
}

export interface Impact {
  readonly target: ChangedColumn;
  readonly change: Change;
  readonly entries: readonly Entry[];
  /** For a removal or a rename: whether nothing needs the old name. */
  readonly canGo?: 'yes' | 'no' | 'unknown';
  readonly warnings: readonly Problem[];
}

interface ImpactProject {
  readonly lineage: Lineage;
  readonly grids: readonly Grid[];
  readonly dir: string;
  /** Model files that are newer than the manifest. */
  readonly unlisted: readonly string[];
}

export async function impactOf(text: string, proposal: Proposal, project: ImpactProject): Promise<Impact> {
  const { lineage, grids, dir, unlisted } = project;
  const target = await resolveChangedColumn(text, proposal, lineage, grids);
  const change = changeOf(proposal, target.type);
  const lines = new YamlLines(dir);
  const walked = await walkFrom(target, change, lineage, lines);
  const stale = [unknown('unanalysed', 'The manifest does not have it. Run "dbt compile".')];
  const entries = [
    ...grids.flatMap((grid) => contractEntries(grid, walked, lineage)),
    ...[...walked.nodes].map(([node, sites]) => nodeEntry(node, sites, lineage, lines)),
    ...exposureEntries(walked, lineage, lines),
    ...unlisted.map((file) => entry({ type: 'model', name: file.replace(/^.*\/|\.\w+$/g, ''), file }, stale)),
  ];
  const isGoing = change.kind === 'remove' || change.kind === 'rename';
  return { target, change, entries, canGo: isGoing ? canGo(entries) : undefined, warnings: target.warnings };
}

/** A model that only loses a column through `*` does not need it, unless something outside dbt reads that model. */
function canGo(entries: readonly Entry[]): Impact['canGo'] {
  const obstacles = entries.flatMap(({ type, reasons }) =>
    reasons
      .filter(({ cause }) => cause !== 'star')
      .map(({ verdict }) => (type === 'exposure' && verdict === 'silent' ? 'unknown' : verdict)),
  );
  return obstacles.length === 0
    ? 'yes'
    : obstacles.every((verdict) => verdict === 'unknown')
      ? 'unknown'
      : 'no';
}

type Locator = (offset?: number, via?: string) => Location;

/** These only follow from what is reported elsewhere. */
export const isKnockOn = ({ cause }: Pick<Site, 'cause'>): boolean =>
  ['upstream', 'carried', 'data'].includes(cause);

function entry(
  head: Omit<Entry, 'verdict' | 'reasons'>,
  sites: readonly Site[],
  locate: Locator = () => ({ file: head.file }),
): Entry {
  const weight = (site: Site) => verdicts.indexOf(site.verdict) * 2 + Number(isKnockOn(site));
  const distinct = new Map(
    sites.map((site) => [`${site.message} ${typeof site.at === 'number' ? site.at : ''}`, site]),
  );
  const reasons = [...distinct.values()]
    .sort((a, b) => weight(a) - weight(b))
    .map(({ at, via, ...rest }) => ({
      ...rest,
      locate: typeof at === 'function' ? at : () => locate(at, via),
    }));
  return { ...head, verdict: verdictOf(sites), reasons };
}

const isReached = (node: ManifestNode | undefined, { nodes, roots }: Walked): boolean =>
  node !== undefined && (nodes.has(node) || roots.has(node));

function contractEntries(grid: Grid, walked: Walked, { manifest }: Lineage): Entry[] {
  const reconciled = findNode(manifest, { kind: 'ref', name: modelNames(grid.name).reconciled });
  const isRead = relationsRead(grid).some((table) => isReached(findNode(manifest, table), walked));
  if (!isRead && !isReached(reconciled, walked)) return [];
  const judged = walked.contract(grid);
  const outcome = (reconciled && walked.outcomes.get(reconciled)) ?? judged.outcome;
  const { file } = grid.at;
  const contact = [grid.owner?.team, grid.owner?.channel].filter(Boolean).join(', ') || undefined;
  return [
    ...(isRead
      ? [entry({ type: 'contract', name: grid.name, file, contact }, judged.sites, () => grid.at)]
      : []),
    ...grid.consumers.map((consumer) =>
      entry(
        { type: 'consumer', name: consumer.name, file, contact: consumer.contact },
        judgeConsumer(consumer, grid, outcome),
        () => consumer.at,
      ),
    ),
  ];
}

function nodeEntry(node: ManifestNode, sites: readonly Site[], lineage: Lineage, lines: YamlLines): Entry {
  const { id, test, kind, path } = node;
  if (test) {
    const tested = lineage.manifest.nodes.get(test.attachedTo ?? '');
    const names = [tested?.sourceName, tested?.name, test.column].filter((name) => name !== undefined);
    const head = { type: 'test', name: node.name, id, file: path, onlyWarns: node.onlyWarns } as const;
    return entry(head, sites, () => lines.ofEntry(path, names, test.name));
  }
  const file = lineage.hasSql(node) ? lineage.text(node).file : path;
  const type = kind === 'test' || kind === 'snapshot' ? kind : 'model';
  return entry({ type, name: nodeName(node), id, file }, sites, (at, via) =>
    at === undefined
      ? placeOfRef(file, lineage.hasSql(node) ? lineage.text(node).source : '', via)
      : lineage.locate(node, at),
  );
}

/** Where a model's source names a table that it reads, or else its first line. */
function placeOfRef(file: string, source: string, table = ''): Location {
  const name =
    table
      .replace(/\.v[^.]+$/, '')
      .split('.')
      .at(-1) ?? '';
  const index = [`'${name}'`, `"${name}"`]
    .map((quoted) => source.indexOf(quoted))
    .find((at) => name && at >= 0);
  const lines = source.slice(0, index ?? 0).split('\n');
  return { file, line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
}

function exposureEntries(walked: Walked, { manifest }: Lineage, lines: YamlLines): Entry[] {
  return manifest.exposures.flatMap(({ id, name, path, owner, dependsOn }) => {
    const nodes = dependsOn.flatMap((parent) => manifest.nodes.get(parent) ?? []);
    if (!nodes.some((node) => isReached(node, walked))) return [];
    const parents = nodes.flatMap((node): [string, Outcome][] => {
      const outcome = walked.outcomes.get(node);
      return outcome ? [[nodeName(node), outcome]] : [];
    });
    const contact = [owner.name, owner.email].filter(Boolean).join(', ') || undefined;
    return [
      entry({ type: 'exposure', name, id, file: path, contact }, judgeExposure(parents), () =>
        lines.ofEntry(path, [name]),
      ),
    ];
  });
}
