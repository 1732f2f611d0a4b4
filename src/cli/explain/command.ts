import type { Command } from 'commander';
import { formatOption, type ProjectFlags, subcommand } from '../options.js';

export interface ExplainFlags extends ProjectFlags {
  readonly changelog?: boolean;
  readonly format: 'text' | 'json';
}

export function registerExplain(program: Command): void {
  subcommand(program, 'explain [name]', 'print the grid: how each era recorded each column')
    .option('--changelog', "tell the table's history, and what a reader should do about each change")
    .addOption(formatOption())
    .action(async (name: string | undefined, flags: ExplainFlags) => {
      (await import('./run.js')).runExplain(name, flags);
    });
}
