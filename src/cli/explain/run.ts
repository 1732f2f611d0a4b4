import { InputError } from '../../base/problem.js';
import { contractWarnings } from '../../contract/grid/warnings.js';
import { brokenNamed, readContracts, refuseBroken, selectContracts } from '../../dbt/contracts.js';
import { openWorkspace, type Workspace } from '../../dbt/project.js';
import { print, printJson, warn } from '../output.js';
import type { ExplainFlags } from './command.js';
import { changelogJson, gridJson } from './json.js';
import { renderChangelog, renderGrid } from './render.js';

export async function runExplain(name: string | undefined, flags: ExplainFlags): Promise<void> {
  const { changelog, models, format } = flags;
  if (models && changelog) {
    const help = 'Leave out one of the two.';
    throw new InputError({
      code: 'bad-flags',
      message: 'A changelog is of a contract, and --models is for models.',
      help,
    });
  }
  const workspace = openWorkspace(flags.projectDir);
  const read = readContracts(workspace);
  const isContract =
    name === undefined ||
    changelog === true ||
    read.contracts.some(({ grid }) => grid.name === name) ||
    brokenNamed(read.broken, name).length > 0;
  // With --manifest, the models may be those of another folder.
  const contractsIn = (other: Workspace) => (other.dir === workspace.dir ? read : readContracts(other));
  if (
    (models ?? !isContract) &&
    (await (await import('./models.js')).explainModels(name, flags, contractsIn))
  )
    return;
  const { grids, broken } = selectContracts(workspace, name, read);
  warn(grids.flatMap((grid) => contractWarnings(grid, new Date())));
  if (format === 'json')
    printJson({ tables: grids.map((grid) => (changelog ? changelogJson : gridJson)(grid)) });
  else print(grids.map(changelog ? renderChangelog : renderGrid).join('\n\n\n'));
  refuseBroken(broken);
}
