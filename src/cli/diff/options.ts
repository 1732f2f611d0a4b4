// Flags of the commands that compare rows.
import { type Command, InvalidArgumentError } from 'commander';
import { commaList } from '../options.js';

export interface FormatFlags {
  readonly format: 'text' | 'json';
}

export interface ColumnFlags {
  readonly key?: readonly string[];
  readonly ignore?: readonly string[];
}

export interface ExactnessFlags {
  readonly tolerance?: number;
  readonly samples: number;
}

export interface SideSchemaFlags {
  readonly sideSchema?: string;
}

export interface BuildFlags extends SideSchemaFlags {
  readonly vars?: string;
}

function fraction(text: string): number {
  if (Number(text) > 0 && Number(text) < 1) return Number(text);
  throw new InvalidArgumentError('Give a number between 0 and 1, such as 1e-9.');
}

function wholeNumber(text: string): number {
  if (/^\d{1,4}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number from 0 to 9999.');
}

export const withColumns = (command: Command): Command =>
  command
    .option('--key <columns>', 'the columns that identify a row, with commas between', commaList)
    .option('--ignore <columns>', 'columns to leave out, such as a load time', commaList);

export const withExactness = (command: Command): Command =>
  command
    .option(
      '--tolerance <fraction>',
      'with a key, how far two floats may differ (default: not at all)',
      fraction,
    )
    .option('--samples <rows>', 'with a key, how many rows to show of each kind of change', wholeNumber, 3);

export const withSideSchema = (command: Command): Command =>
  command.option('--side-schema <name>', 'the schema of the side tables (default: erawise_backfill)');

export const withBuild = (command: Command): Command =>
  withSideSchema(command).option('--vars <yaml>', 'variables for dbt compile');
