import type { Problem } from '../../base/problem.js';
import { type ContractsAtRef, contractsAtRef } from '../../compat/at-ref.js';
import { judge, type JudgeOptions } from '../../compat/judge.js';
import type { Grid } from '../../contract/grid/grid.js';
import { contractWarnings } from '../../contract/grid/warnings.js';
import { brokenNamed, type BrokenContract, refuseBroken, selectContracts } from '../../dbt/contracts.js';
import { openWorkspace } from '../../dbt/project.js';
import { exitWithFindings, print, printJson, warn } from '../output.js';
import type { CompatFlags } from './command.js';
import { renderJson } from './json.js';
import { renderMarkdown } from './markdown.js';
import { renderText } from './render.js';

export function runCompat(
  name: string | undefined,
  { projectDir, mode, against, format }: CompatFlags,
): void {
  const workspace = openWorkspace(projectDir);
  const { grids, broken } = selectContracts(workspace, name);
  const past = against === undefined ? undefined : { ref: against, ...contractsAtRef(workspace, against) };
  const judgements = grids.map((grid) => judge(grid, { mode, earlier: past && earlierGrid(grid, past) }));
  const warnings = [
    ...(past ? grids.flatMap((grid) => withoutPast(grid, past)) : []),
    ...(past && name === undefined ? deletedContracts(grids, broken, past) : []),
    ...judgements.flatMap(({ unjudged }) => unjudged),
    ...grids.flatMap((grid) => contractWarnings(grid, new Date())),
  ];
  warn(warnings);
  if (format === 'json') printJson(renderJson(judgements, warnings));
  else if (format === 'markdown') print(renderMarkdown(judgements, warnings, against));
  else print(renderText(judgements, against));
  refuseBroken(broken);
  if (judgements.some(({ fails }) => fails)) exitWithFindings();
}

type Past = ContractsAtRef & { readonly ref: string };

/** A contract is known by its name, so its file may move; failing that, by its file, so its name may change. */
const sameContract = (grid: Grid, others: readonly Grid[]): Grid | undefined =>
  others.find(({ name }) => name === grid.name) ?? others.find(({ at }) => at.file === grid.at.file);

const earlierGrid = (grid: Grid, past: Past): JudgeOptions['earlier'] =>
  sameContract(grid, past.grids) ?? 'absent';

function withoutPast(grid: Grid, { ref, grids, invalid }: Past): Problem[] {
  if (sameContract(grid, grids)) return [];
  const mistake = invalid.get(grid.at.file);
  const state =
    mistake === undefined ? `is new since ${ref}.` : `was not a valid contract at ${ref}: ${mistake}`;
  const help = 'All its eras are judged. Give each break that is already history a "breaking" reason.';
  return [{ code: 'new-contract', at: grid.at, message: `${grid.name} ${state}`, help }];
}

const deletedContracts = (grids: readonly Grid[], broken: readonly BrokenContract[], past: Past): Problem[] =>
  past.grids
    .filter((grid) => !sameContract(grid, grids) && brokenNamed(broken, grid.name).length === 0)
    .map(({ name, consumers }) => ({
      code: 'deleted-contract',
      message: `The contract ${name} has been deleted since ${past.ref}, so nothing judges that table now.`,
      help: `Tell ${consumers.map((consumer) => consumer.name).join(', ') || 'its readers'}, or restore it.`,
    }));
