// `explain MODEL` and `explain --models`.
import { existsSync } from 'node:fs';
import { InputError } from '../../base/problem.js';
import { relationSuggestion } from '../../base/words.js';
import { brokenAbove, refuseBroken } from '../../dbt/contracts.js';
import type { ManifestNode } from '../../dbt/manifest.js';
import { isProject, openProject, openWorkspace } from '../../dbt/project.js';
import { originOf } from '../../gaps/gap.js';
import { Gaps } from '../../gaps/gaps.js';
import { type ModelReach, reachIn } from '../../gaps/reach.js';
import type { Lineage } from '../../lineage/lineage.js';
import { staleness } from '../../lint/staleness.js';
import { type ContractReader, openLineage } from '../lint/open-lineage.js';
import { print, printJson, warn } from '../output.js';
import type { ExplainFlags } from './command.js';
import { renderModel, renderModels } from './render-models.js';

/** False when there is no manifest to look the name up in, and nothing asked for one. */
export async function explainModels(
  name: string | undefined,
  flags: ExplainFlags,
  contractsIn: ContractReader,
): Promise<boolean> {
  const hasManifest = () =>
    isProject(openWorkspace(flags.projectDir)) && existsSync(openProject(flags.projectDir).manifestPath);
  if (!flags.models && flags.manifest === undefined && !hasManifest()) return false;
  const { lineage, grids, broken, workspace, project } = openLineage(flags, contractsIn);
  const nodes = name === undefined ? written(lineage) : [named(lineage, name)];
  if (name !== undefined) refuseBroken(nodes.flatMap((node) => brokenAbove(broken, lineage.manifest, node)));
  if (project) warn(staleness(lineage, grids, project, () => name === undefined));
  if (name !== undefined) await lineage.load(nodes);
  const models = await reachIn(lineage, new Gaps(lineage, workspace.settings.labels), nodes);
  if (flags.format === 'json') printJson({ models: models.map(modelJson) });
  else print(name === undefined ? renderModels(models, grids) : models.map(renderModel).join('\n'));
  if (name === undefined) refuseBroken(broken);
  return true;
}

const written = (lineage: Lineage): ManifestNode[] =>
  [...lineage.manifest.nodes.values()]
    .filter((node) => lineage.hasSql(node))
    .sort((a, b) => (a.id < b.id ? -1 : 1));

/** By its name, its unique id or its file. */
function named(lineage: Lineage, name: string): ManifestNode {
  const { manifest, grids } = lineage;
  const models = [...manifest.nodes.values()].filter(({ kind }) => kind === 'model' || kind === 'snapshot');
  const found = models.filter((node) =>
    [node.name, node.id, lineage.file(node)].includes(name.replaceAll('\\', '/')),
  );
  const own = found.filter((node) => node.package === manifest.projectName);
  const [only, ...others] = own.length > 0 ? own : found;
  if (only && others.length === 0) return only;
  throw new InputError(
    only
      ? {
          code: 'ambiguous-model',
          message: `Several models are named ${name}.`,
          help: `Name one by its id: ${found.map(({ id }) => id).join(', ')}.`,
        }
      : {
          code: 'unknown-contract',
          message: `There is no contract named ${name}, and no such model.`,
          help: relationSuggestion(
            name,
            [...grids, ...models].map((one) => one.name),
          ),
        },
  );
}

const modelJson = ({ node, effects }: ModelReach) => ({
  model: node.id,
  gaps: effects.map(({ column = null, gap, eras, effect, file, line, site }) => ({
    column,
    origin: originOf(gap),
    eras: eras.map(({ id }) => id),
    effect,
    file,
    line,
    reason: effect === 'unknown' ? site?.words : undefined,
  })),
});
