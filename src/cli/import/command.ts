import type { Command } from 'commander';
import type { ImportOptions } from '../../importers/import.js';
import { commaList, formatOption, type ProjectFlags, subcommand } from '../options.js';

export type ImportFlags = ProjectFlags &
  Omit<ImportOptions, 'include'> &
  Partial<ImportOptions> & { readonly format: 'text' | 'json' };

const repeated = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value];

export function registerImport(program: Command): void {
  subcommand(
    program,
    'import <files...>',
    'make eras of Avro, JSON Schema, Protobuf or ODCS files, oldest first',
  )
    .option('--name <name>', "the contract to draft, or to append to (default: an ODCS table's name)")
    .option('--relation <relation>', 'for a new contract: the table, as source_name.table or a model')
    .option('--partition <column>', 'for a new contract: the column whose values are the partitions')
    .option('--version-column <column>', 'for a new contract: the column that holds the schema version')
    .option('--version-table <relation>', 'the metadata table, if that column is not on each row')
    .option('--versions <list>', "each file's value in that column (default: its era's id)", commaList)
    .option('--message <name>', 'the Protobuf message or Avro record, if a file has several')
    .option('--table <name>', 'the ODCS table, if a file has several (default: the one called --name)')
    .option('--include <dir>', 'where to look for imported and referenced files; may be repeated', repeated)
    .addOption(formatOption())
    .action(async (files: string[], flags: ImportFlags) => {
      await (await import('./run.js')).runImport(files, flags);
    });
}
