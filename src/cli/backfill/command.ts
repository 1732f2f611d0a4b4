import type { Command } from 'commander';
import { withBuild, withColumns, withExactness, withSideSchema } from '../diff/options.js';
import { formatOption, subcommand, withPartition, withRange, withWarehouse } from '../options.js';
import type { CleanFlags, ListFlags, PlanFlags, SwapFlags } from './run.js';

const load = () => import('./run.js');

export function registerBackfill(program: Command): void {
  const backfill = program
    .command('backfill')
    .description('rebuild a range of a model on the side, review it, and swap it in');
  const add = (usage: string, description: string) =>
    withWarehouse(subcommand(backfill, usage, description)).addOption(formatOption());
  const scriptHelp = 'make the checks, and write the SQL to a file in place of running it';

  const plan = add(
    'plan <model>',
    "build the range with today's code beside the table, and write a plan of what differs",
  );
  withBuild(withExactness(withColumns(withRange(withPartition(plan), { required: true })))).action(
    async (model: string, flags: PlanFlags) => (await load()).runPlan(model, flags),
  );

  add('publish <plan>', 'replace the range in one transaction, and keep what was there')
    .option('--script', scriptHelp)
    .action(async (file: string, flags: SwapFlags) => (await load()).runSwap('publish', file, flags));

  add('rollback <plan>', 'restore the rows that a plan replaced')
    .option('--reason <text>', 'why, for the log')
    .option('--script', scriptHelp)
    .action(async (file: string, flags: SwapFlags) => (await load()).runSwap('rollback', file, flags));

  withSideSchema(add('list', 'show each backfill, and the tables kept for it')).action(
    async (flags: ListFlags) => (await load()).runList(flags),
  );

  withSideSchema(add('clean <plans...>', 'drop the tables kept for these plans, named by file or id'))
    .option('--force', 'drop replaced rows too, after which there is no rollback')
    .action(async (plans: string[], flags: CleanFlags) => (await load()).runClean(plans, flags));
}
