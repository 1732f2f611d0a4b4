import type { Command } from 'commander';
import { formatOption, subcommand, withWarehouse } from '../options.js';
import type { GenerateFlags } from './run.js';

export function registerGenerate(program: Command): void {
  withWarehouse(subcommand(program, 'generate', 'write the views, tests and macros for every contract'))
    .option('--check', 'write nothing; show the difference, and exit 1 if the files are stale')
    .option('--adapter <name>', "the dbt adapter (default: the project's)")
    .option('--dbt-version <version>', "the dbt version (default: the project's)")
    .addOption(formatOption())
    .action(async (flags: GenerateFlags) => {
      (await import('./run.js')).runGenerate(flags);
    });
}
