// The columns of the reconciled model, as its YAML entry lists them.
import { isRecord, weakMemo } from '../base/collections.js';
import type { Problem } from '../base/problem.js';
import { acceptedValues, hasLabel } from '../contract/grid/cells.js';
import type { Column, DbtProperties, Grid } from '../contract/grid/grid.js';
import { labelName, type Labels, stateName } from '../contract/grid/names.js';
import { type ColumnType, isBareNumeric } from '../contract/values/column-type.js';
import type { Syntax } from '../dialects/dialect.js';
import { pseudoColumn } from '../dialects/identifier.js';
import { outputType } from '../views/cell.js';
import { columnHistory, eraHistory } from './history.js';

export interface OutputColumn {
  readonly name: string;
  readonly quote?: boolean;
  readonly description: string;
  /** Absent where the view passes on whatever type the table has. */
  readonly type?: ColumnType;
  /** The contract's own column, where this is its value. */
  readonly column?: Column;
}

const text: ColumnType = { kind: 'text' };

export const paragraphs = (...texts: (string | undefined)[]): string => texts.filter(Boolean).join('\n\n');

const certain = (type: ColumnType | undefined) => (type && isBareNumeric(type) ? undefined : type);

export const outputColumns = (grid: Grid, dialect: Syntax, labels: Labels): OutputColumn[] => [
  {
    name: pseudoColumn(dialect, grid.partition.column)?.outputName ?? grid.partition.column,
    quote: grid.partition.quote,
    description: 'The partition column, untouched.',
    type: certain(grid.partition.type),
  },
  {
    name: 'era',
    description: paragraphs('The era that wrote the row. Null when it is unknown.', eraHistory(grid)),
    type: text,
  },
  ...grid.columns.flatMap((column) => outputsOf(grid, column, labels)),
];

function outputsOf(grid: Grid, column: Column, labels: Labels): OutputColumn[] {
  const { name, implied, quote } = column;
  const state = `Why ${name} has a value or none: recorded, missing, ${implied ? 'implied' : 'not_recorded'}, unparseable or unknown_era.`;
  const unrecorded = implied ? [] : [labels.not_recorded];
  const shown = [...(acceptedValues(column) ?? []), ...unrecorded, labels.unknown, labels.unknown_era];
  const label = `${name} for grouping, never null: ${shown.join(', ')}.`;
  const description = paragraphs(column.description, columnHistory(grid, column));
  return [
    { name, quote, description, type: certain(outputType(column)), column },
    ...(column.hasState ? [{ name: stateName(name), quote, description: state, type: text }] : []),
    ...(hasLabel(column) ? [{ name: labelName(name), quote, description: label, type: text }] : []),
  ];
}

export const listedColumns = ({ dbt }: Grid): DbtProperties[] =>
  [dbt.columns ?? []].flat().map((entry) => (isRecord(entry) ? entry : { name: entry }));

export const nameKey = ({ name }: { readonly name?: unknown }): string => String(name).toLowerCase();

/** The first of each name. */
export const byName = <T extends { readonly name?: unknown }>(entries: readonly T[]): Map<string, T> =>
  new Map(entries.toReversed().map((entry) => [nameKey(entry), entry]));

const listedByName = weakMemo((grid: Grid) => byName(listedColumns(grid)));

/** What the contract's `dbt` keys say of a column, in either place. */
export const userProperties = (grid: Grid, output: OutputColumn): DbtProperties => ({
  ...listedByName(grid).get(nameKey(output)),
  ...output.column?.dbt,
});

/** The columns that keep dbt from enforcing the contract of `model`. */
export const untypedColumns = (grid: Grid, outputs: readonly OutputColumn[], model: string): Problem[] =>
  outputs
    .filter((output) => !output.type && !userProperties(grid, output).data_type)
    .map(({ name, column }) => ({
      code: 'no-data-type',
      at: column?.at ?? grid.at,
      message: `dbt enforces the contract of ${model}, and so needs the type of ${name}, which keeps the type that it has in the table.`,
      help: column
        ? `Give it a "type"${column.type ? ' with its digits, such as numeric(20,2)' : ''}, or name the table's type in it, as in "dbt: {data_type: json}".`
        : `Add its type, as in "partition: {column: ${grid.partition.column}, type: date}".`,
    }));
