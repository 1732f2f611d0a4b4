import type { Command } from 'commander';
import {
  formatOption,
  type RangeFlags,
  subcommand,
  type WarehouseFlags,
  withRange,
  withWarehouse,
} from '../options.js';

export interface DriftFlags extends WarehouseFlags, RangeFlags {
  readonly update?: boolean;
  readonly log?: boolean;
  readonly logFile?: string;
  readonly format: 'text' | 'json';
}

export function registerDrift(program: Command): void {
  const command = subcommand(
    program,
    'drift',
    'compare the data with the contracts: what fails, since when, and why',
  )
    .argument('[name]', 'a contract (default: all)')
    .option('--update', 'make the edits that accept the findings')
    .option('--log', 'append new findings to the violation log')
    .option('--log-file <file>', 'as --log, to this file (default: erawise-violations.yml in the project)');
  withWarehouse(withRange(command))
    .addOption(formatOption())
    .action(async (name: string | undefined, flags: DriftFlags) => {
      const { runDrift } = await import('./run.js');
      await runDrift(name, flags);
    });
}
