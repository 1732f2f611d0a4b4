// Flags that several commands share. This file loads at start-up, so it imports nothing heavy.
import { type Command, Option } from 'commander';

export interface ProjectFlags {
  readonly projectDir?: string;
}

export interface WarehouseFlags extends ProjectFlags {
  readonly target?: string;
  readonly profilesDir?: string;
}

export interface RangeFlags {
  readonly first?: string;
  readonly last?: string;
}

export interface PartitionFlags {
  readonly partition: string;
  readonly grain?: 'hour' | 'day' | 'month';
  readonly timezone?: string;
}

/** Adds a subcommand that takes `--project-dir`, as all do. */
export const subcommand = (parent: Command, usage: string, description: string): Command =>
  parent
    .command(usage)
    .description(description)
    .option('--project-dir <dir>', 'the project (default: the nearest one at or above this folder)');

export const formatOption = (...more: string[]): Option =>
  new Option('--format <format>', 'how to print the result')
    .choices(['text', 'json', ...more])
    .default('text');

export const withWarehouse = (command: Command): Command =>
  command
    .option('--target <name>', 'the dbt target')
    .option('--profiles-dir <dir>', 'the folder of profiles.yml (default: where dbt looks)');

export const withRange = (command: Command, { required = false } = {}): Command =>
  command
    .addOption(new Option('--first <value>', 'the first partition to read').makeOptionMandatory(required))
    .addOption(new Option('--last <value>', 'the last partition to read').makeOptionMandatory(required));

export const withPartition = (command: Command): Command =>
  command
    .requiredOption('--partition <column>', 'the column whose values are the partitions')
    .addOption(
      new Option('--grain <grain>', 'for a timestamp (default: day)').choices(['hour', 'day', 'month']),
    )
    .option('--timezone <name>', 'where a day of that timestamp begins (default: UTC)');

/** Parses `--key a,b`, which may also be repeated. */
export const commaList = (text: string, earlier: readonly string[] = []): string[] => [
  ...earlier,
  ...text.split(',').flatMap((item) => item.trim() || []),
];
