// Where a table's rows are counted: in the scan that drafted its contract, or in the by-era query of one that exists.
import { InputError } from '../../base/problem.js';
import { recordedCells } from '../../contract/grid/cells.js';
import type { Grid } from '../../contract/grid/grid.js';
import { homesOf, isParsed, rowTables } from '../../contract/grid/homes.js';
import { type RelationName, relationText } from '../../contract/values/relation-name.js';
import { findNode, type ManifestNode } from '../../dbt/manifest.js';
import type { Dialect } from '../../dialects/dialect.js';
import type { Stored } from '../../lineage/field.js';
import type { Lineage } from '../../lineage/lineage.js';
import { pathLabel } from '../../lineage/paths.js';
import type { Scan } from '../../profile/scan.js';
import { TRUE } from '../../sql/conditions.js';
import { type Sql, verbatim } from '../../sql/fragment.js';
import { sql } from '../../sql/sql.js';
import { byEraSql } from '../../views/by-era.js';
import { outputType, sourceSql } from '../../views/cell.js';
import { ERA, helper, PARTITION } from '../../views/context.js';
import { partitionColumn } from '../../views/partition.js';
import { matchColumn } from '../../warehouse/table.js';
import type { Operand } from '../findings/condition-sql.js';
import type { Contracted } from '../scope/scope.js';
import type { Drafted } from './drafts.js';

/** The rows of one era in one partition. */
export interface Counted {
  readonly partition: string | null;
  /** The scan's. */
  readonly version: string | null;
  readonly era: string | null;
  readonly rows: number;
}

export interface TableRows {
  readonly scan: () => Scan;
  /** A column of a raw table or of a generated model, or a key inside it, where the scan has it. */
  readonly valueOf: (field: Stored, keys: readonly string[]) => Operand | undefined;
  /** Which of the scan's rows are those of one of its tables. Undefined where that cannot be told. */
  readonly rowsOf: (node: ManifestNode) => Sql | undefined;
  /** Where the time column is text: its names, and its value once it is parsed. */
  readonly parsedTime?: Drafted['when'];
  /** What has been counted already. */
  readonly slices?: readonly Counted[];
  readonly known?: readonly (readonly [condition: Sql, hits: readonly number[]])[];
}

const text = { kind: 'text' } as const;

export function draftedRows(dialect: Dialect, { survey, scan, when, rowsOf }: Drafted): TableRows {
  const { timeline, unpartitioned, columns } = survey;
  const eras = new Map(timeline.eras.flatMap(({ id, slices }) => slices.map((slice) => [slice, id])));
  // The survey has names of its own for keys.
  const surveyed = columns.map(({ source: { column, path }, sql: value, type, tallies }) => ({
    label: pathLabel(column, path),
    operand:
      path.length > 0
        ? { sql: dialect.reading.field(dialect.quote(column), path), type: text }
        : { sql: value, type },
    nulls: tallies.map(({ rows, hits }) => rows - hits),
  }));
  return {
    scan: () => scan,
    rowsOf,
    parsedTime: when.isParsed ? when : undefined,
    valueOf({ name }, keys) {
      const label = pathLabel(name, keys);
      return (
        surveyed.find((one) => one.label === label)?.operand ??
        (!when.isParsed && when.names.includes(label) ? when : undefined)
      );
    },
    slices: [
      ...timeline.slices.map((slice, at) => ({ ...slice, era: eras.get(at) ?? null })),
      ...(unpartitioned > 0 ? [{ partition: null, version: null, era: null, rows: unpartitioned }] : []),
    ],
    // Rows with no partition are in no tally.
    known:
      unpartitioned > 0 ? [] : surveyed.map(({ operand, nulls }) => [sql`${operand.sql} is null`, nulls]),
  };
}

function viewValue(grid: Grid, name: string): Operand | undefined {
  if (name === 'era') return { sql: ERA, type: text };
  const column = grid.columns.find((other) => other.name.toLowerCase() === name && !other.implied);
  return column && { sql: helper(column, 'value'), type: outputType(column) ?? { kind: 'other', name } };
}

export function contractedRows(dialect: Dialect, lineage: Lineage, { grid, homes }: Contracted): TableRows {
  const relation = (name: RelationName) => {
    const known = findNode(lineage.manifest, name)?.relationName;
    if (known) return verbatim(known);
    throw new InputError({
      code: 'unknown-relation',
      message: `The project has no table ${relationText(name)}.`,
    });
  };
  const isOneTable = rowTables(grid).length === 1;
  const sources = grid.columns
    .flatMap(recordedCells)
    .flatMap(({ source }) => (source.kind === 'column' ? source : []));
  return {
    scan: () => ({
      from: sql`(${byEraSql({ grid, dialect, relation })}) by_era`,
      where: TRUE,
      partition: PARTITION,
      version: ERA,
    }),
    rowsOf: (node) => (isOneTable || lineage.generated.has(node) ? TRUE : undefined),
    valueOf({ node, name }, keys) {
      const isView = lineage.generated.has(node);
      const stored = matchColumn(homes[0]?.columns ?? [], name)?.type;
      const label = pathLabel(name, keys);
      if (label === grid.partition.column.toLowerCase()) {
        // In the by-era query a time that was text has been parsed.
        const type = homesOf(grid).some(isParsed) ? (isView ? grid.partition.type : undefined) : stored;
        return type && { sql: partitionColumn(dialect, grid.partition), type };
      }
      if (isView) return viewValue(grid, label);
      // That query keeps the physical columns that it reads, and gives `era` another meaning.
      const source = sources.find(({ column, path }) => pathLabel(column, path) === label);
      const type = keys.length > 0 ? text : stored;
      return source && type && isOneTable && name !== 'era'
        ? { sql: sourceSql(dialect, source), type }
        : undefined;
    },
  };
}
