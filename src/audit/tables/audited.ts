// A table with its contract, drafted or not, and the counting of its rows.
import { chunked, groupBy, sumOf } from '../../base/collections.js';
import { InputError } from '../../base/problem.js';
import { recordedCells } from '../../contract/grid/cells.js';
import type { Grid } from '../../contract/grid/grid.js';
import { homesOf, isParsed } from '../../contract/grid/homes.js';
import { type RelationName, relationText } from '../../contract/values/relation-name.js';
import { findNode } from '../../dbt/manifest.js';
import { columnsPerQuery } from '../../dialects/limits.js';
import { fieldOf } from '../../lineage/field.js';
import type { Lineage } from '../../lineage/lineage.js';
import { scannedRows, sliceItems, sliceKey, sliceKeys } from '../../profile/scan.js';
import { TRUE, where } from '../../sql/conditions.js';
import { type Sql, verbatim } from '../../sql/fragment.js';
import { select } from '../../sql/query.js';
import { sql } from '../../sql/sql.js';
import { byEraSql } from '../../views/by-era.js';
import { outputType } from '../../views/cell.js';
import { ERA, helper, PARTITION, type TableContext } from '../../views/context.js';
import { partitionColumn } from '../../views/partition.js';
import { matchColumn, tableSql } from '../../warehouse/table.js';
import type { Reader } from '../../warehouse/warehouse.js';
import type { Lookup } from '../findings/condition-sql.js';
import type { Described } from './describe.js';
import type { Drafted } from './drafts.js';

/** The rows of one era in one partition. */
export interface Counted {
  readonly partition: string | null;
  readonly era: string | null;
  readonly rows: number;
}

export class AuditedTable {
  readonly relation: string;
  /** In the order of time. Undefined until the table has been counted. */
  slices?: readonly Counted[];
  /** By a condition's text: how many rows of each slice meet it. */
  readonly #hits = new Map<string, readonly number[]>();
  readonly #context: TableContext;

  constructor(
    private readonly reader: Reader,
    private readonly lineage: Lineage,
    readonly grid: Grid,
    readonly homes: readonly Described[],
    readonly drafted?: Drafted,
  ) {
    this.relation = relationText(grid.relation);
    const relation = (name: RelationName) => {
      const known = findNode(lineage.manifest, name)?.relationName;
      if (known) return drafted ? tableSql(drafted.scanned) : verbatim(known);
      throw new InputError({
        code: 'unknown-relation',
        message: `The project has no table ${relationText(name)}.`,
      });
    };
    this.#context = { grid, dialect: reader.dialect, relation };
    if (drafted?.survey.unpartitioned === 0) this.#takeFrom(drafted);
  }

  /** The survey has counted the nulls already. */
  #takeFrom({ survey: { timeline, columns } }: Drafted): void {
    const eras = new Map(timeline.eras.flatMap(({ id, slices }) => slices.map((slice) => [slice, id])));
    this.slices = timeline.slices.map((slice, at) => ({ ...slice, era: eras.get(at) ?? null }));
    for (const { sql: value, tallies } of columns)
      this.#hits.set(
        String(sql`${value} is null`),
        tallies.map(({ rows, hits }) => rows - hits),
      );
  }

  get rows(): number | undefined {
    if (this.slices) return sumOf(this.slices, ({ rows }) => rows);
    const survey = this.drafted?.survey;
    return survey && sumOf(survey.timeline.slices, ({ rows }) => rows) + survey.unpartitioned;
  }

  get hasTime(): boolean {
    return !this.drafted || this.drafted.time !== undefined;
  }

  /** A column of the raw table or of a generated model, in the by-era query. */
  readonly lookup: Lookup = (expr) => {
    const field = expr.kind === 'column' ? fieldOf(expr) : undefined;
    if (field?.kind !== 'stored') return undefined;
    const { grid, dialect } = this.#context;
    const isView = this.lineage.generated.has(field.node);
    const stored = matchColumn(this.homes[0]?.columns ?? [], field.name);
    if (field.name === grid.partition.column.toLowerCase()) {
      // In the by-era query a time that was text has been parsed.
      const type = homesOf(grid).some(isParsed) ? (isView ? grid.partition.type : undefined) : stored?.type;
      return type && { sql: partitionColumn(dialect, grid.partition), type };
    }
    if (field.name === 'era') return isView ? { sql: ERA, type: { kind: 'text' } } : undefined;
    if (isView) {
      const column = grid.columns.find(({ name }) => name.toLowerCase() === field.name);
      const type = column && (outputType(column) ?? stored?.type ?? { kind: 'other', name: '' });
      return column && type && !column.implied ? { sql: helper(column, 'value'), type } : undefined;
    }
    const isKept = grid.columns
      .flatMap(recordedCells)
      .some(({ source }) => source.kind === 'column' && source.column.toLowerCase() === field.name);
    return stored && isKept && homesOf(grid).length === 1
      ? { sql: dialect.quote(stored.name), type: stored.type }
      : undefined;
  };

  /** For each slice. Count it first. */
  hitsOf(condition: Sql): readonly number[] | undefined {
    return condition === TRUE ? this.slices?.map(({ rows }) => rows) : this.#hits.get(String(condition));
  }

  /** One scan, of the columns that the conditions read, unless all of them have been counted. */
  async count(conditions: readonly Sql[]): Promise<void> {
    const { dialect } = this.reader;
    const open = groupBy(
      conditions.filter((condition) => !this.hitsOf(condition)),
      String,
    ).map(([first]) => first);
    if (open.length === 0) return;
    const scan = {
      from: sql`(${byEraSql(this.#context)}) by_era`,
      where: TRUE,
      partition: PARTITION,
      version: ERA,
    };
    const groups = chunked(open, columnsPerQuery(dialect.limits, 2));
    const results = await this.reader.read(
      groups.map((group) => {
        const items = [
          ...sliceItems(dialect, scan),
          sql`count(*) as slice_rows`,
          ...group.map((_, at) => sql`count(c${at}) as hits${at}`),
        ];
        const from = scannedRows(
          scan,
          group.map((condition, at) => sql`${where(condition, sql`1`)} as c${at}`),
        );
        return sql`${select({ items, from, groupBy: sliceKeys(scan) })} order by ${sliceKeys(scan)}`;
      }),
    );
    const slices = (this.slices ??= (results[0] ?? []).map((row) => ({
      partition: row.slice_partition ?? null,
      era: row.slice_version ?? null,
      rows: Number(row.slice_rows),
    })));
    groups.forEach((group, index) => {
      const rows = new Map(
        results[index]?.map((row) => [sliceKey(row.slice_partition, row.slice_version), row]),
      );
      group.forEach((condition, at) => {
        const hits = slices.map(({ partition, era }) =>
          Number(rows.get(sliceKey(partition, era))?.[`hits${at}`] ?? 0),
        );
        this.#hits.set(String(condition), hits);
      });
    });
  }
}
