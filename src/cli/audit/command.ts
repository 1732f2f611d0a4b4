import type { Command } from 'commander';
import { formatOption, subcommand, type WarehouseFlags, withWarehouse } from '../options.js';

export interface AuditFlags extends WarehouseFlags {
  readonly select?: readonly string[];
  readonly dryRun?: boolean;
  readonly write?: boolean;
  readonly html?: string;
  readonly notes?: boolean;
  readonly format: 'text' | 'json' | 'markdown';
}

export function registerAudit(program: Command): void {
  const command = subcommand(
    program,
    'audit',
    'find the numbers that are wrong today, with no contract; only reads',
  );
  command
    .option('-s, --select <selector...>', 'as in dbt: name, +name, name+, tag:, path:, source:, exposure:')
    .addOption(
      command
        .createOption('--dry-run', 'list what would be scanned, and scan nothing')
        .conflicts(['write', 'html']),
    )
    .option('--write', 'save a draft contract for each table that has eras')
    .option('--html <file>', "also write a page that draws each wrong number's rows over time")
    .option('--notes', 'show every note');
  withWarehouse(command)
    .addOption(formatOption('markdown'))
    .action(async (flags: AuditFlags) => {
      const { runAudit } = await import('./run.js');
      await runAudit(flags);
    });
}
