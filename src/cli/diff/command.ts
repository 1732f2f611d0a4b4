import type { Command } from 'commander';
import { formatOption, subcommand, withPartition, withRange, withWarehouse } from '../options.js';
import { withColumns, withExactness } from './options.js';
import type { DiffFlags } from './run.js';

export function registerDiff(program: Command): void {
  const command = subcommand(
    program,
    'diff <published> <candidate>',
    'compare two tables, exactly and in the warehouse',
  );
  withWarehouse(withExactness(withColumns(withRange(withPartition(command)))))
    .addOption(formatOption())
    .action(async (published: string, candidate: string, flags: DiffFlags) => {
      await (await import('./run.js')).runDiff(published, candidate, flags);
    });
}
