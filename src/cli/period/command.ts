import type { Command } from 'commander';
import { withBuild, withColumns, withExactness } from '../diff/options.js';
import { formatOption, subcommand, withPartition, withRange, withWarehouse } from '../options.js';
import type { CloseFlags, VerifyFlags } from './run.js';

const load = () => import('./run.js');

export function registerPeriod(program: Command): void {
  const period = program.command('period').description('close a period, and learn when its numbers move');
  const add = (usage: string, description: string) =>
    withWarehouse(subcommand(period, usage, description)).addOption(formatOption());

  withColumns(
    withRange(withPartition(add('close <relation>', "store a range's fingerprints in a file, to commit")), {
      required: true,
    }),
  )
    .option('--reason <text>', 'why a period that is already closed is closed again')
    .action(async (relation: string, flags: CloseFlags) => (await load()).runClose(relation, flags));

  const verify = add(
    'verify [periods...]',
    'check closed periods: all, or those of these files or relations',
  ).option('--recompute', "also rebuild each on the side with today's code, and compare");
  withBuild(withExactness(verify)).action(async (names: string[], flags: VerifyFlags) =>
    (await load()).runVerify(names, flags),
  );
}
