import { brokenNamed, nodesOf, refuseBroken } from '../../dbt/contracts.js';
import { unlistedModels } from '../../dbt/unlisted-models.js';
import { readProposal } from '../../impact/change/change.js';
import { impactOf } from '../../impact/impact.js';
import { openLineage } from '../lint/open-lineage.js';
import { exitWithFindings, print, printJson, warn } from '../output.js';
import type { ImpactFlags } from './command.js';
import { impactJson } from './json.js';
import { renderImpact } from './render.js';

export async function runImpact(target: string, flags: ImpactFlags): Promise<void> {
  const proposal = readProposal(flags);
  const { lineage, grids, broken, workspace, project } = openLineage(flags);
  refuseBroken(brokenNamed(broken, target.split('.')[0] ?? ''));
  const unlisted = project ? unlistedModels(lineage.manifest, project) : [];
  const impact = await impactOf(target, proposal, { lineage, grids, dir: workspace.dir, unlisted });
  warn(impact.warnings);
  if (flags.format === 'json') printJson(impactJson(impact));
  else print(renderImpact(impact, flags.all ?? false));
  // A contract that reads what changes has not been judged.
  const reached = new Set([
    ...impact.target.physical.map(({ node }) => node.id),
    ...impact.entries.map(({ id }) => id),
  ]);
  refuseBroken(
    broken.filter((contract) => nodesOf(contract, lineage.manifest).some(({ id }) => reached.has(id))),
  );
  if (impact.entries.some(({ verdict }) => verdict !== 'unaffected')) exitWithFindings();
}
