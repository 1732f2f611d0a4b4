import type { Command } from 'commander';
import { type RangeFlags, subcommand, type WarehouseFlags, withRange, withWarehouse } from '../options.js';

export interface ReportFlags extends WarehouseFlags, RangeFlags {
  readonly output?: string;
  readonly logFile?: string;
}

export function registerReport(program: Command): void {
  const command = subcommand(program, 'report', "draw the tables' history and drift as one HTML file")
    .argument('[name]', 'a contract (default: all)')
    .option('--output <file>', 'the file to write (default: erawise-report.html in the project)')
    .option('--log-file <file>', 'the violation log (default: erawise-violations.yml in the project)');
  withWarehouse(withRange(command)).action(async (name: string | undefined, flags: ReportFlags) => {
    const { runReport } = await import('./run.js');
    await runReport(name, flags);
  });
}
