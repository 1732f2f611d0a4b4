import type { Command } from 'commander';
import {
  formatOption,
  type PartitionFlags,
  type RangeFlags,
  subcommand,
  type WarehouseFlags,
  withPartition,
  withRange,
  withWarehouse,
} from '../options.js';

export interface InitFlags extends WarehouseFlags, PartitionFlags, RangeFlags {
  readonly name?: string;
  readonly versionTable?: string;
  readonly versionColumn?: string;
  readonly versionPartition?: string;
  readonly versionOn?: string;
  readonly pattern?: readonly string[];
  readonly format: 'text' | 'json';
}

export function registerInit(program: Command): void {
  const command = subcommand(
    program,
    'init',
    "find a table's eras in its data, and draft its contract",
  ).argument(
    '<relation>',
    "source_name.table, a model's name, or [database.]schema.table; with a *, a family",
  );
  withPartition(command)
    .option(
      '--pattern <pattern>',
      'how the partition is written, if as text; may be repeated',
      (text: string, earlier?: readonly string[]) => [...(earlier ?? []), text],
    )
    .option('--name <name>', "the contract's name (default: the table's)")
    .option('--version-table <relation>', 'a table with the version of each partition')
    .option('--version-column <column>', 'the version: in that table, or else on each row')
    .option('--version-partition <column>', "that table's key (default: named as --partition)")
    .option(
      '--version-on <column>',
      "our column that holds that key, such as a load's id (default: --partition)",
    );
  withWarehouse(withRange(command))
    .addOption(formatOption())
    .action(async (relation: string, flags: InitFlags) => {
      const { runInit } = await import('./run.js');
      await runInit(relation, flags);
    });
}
