// A table with its contract, drafted or not, and the counting of its rows.
import { chunked, groupBy, sumOf } from '../../base/collections.js';
import { isEraDependent, recordedCells } from '../../contract/grid/cells.js';
import type { Column, Grid } from '../../contract/grid/grid.js';
import { labelName } from '../../contract/grid/names.js';
import { relationText } from '../../contract/values/relation-name.js';
import { columnsPerQuery } from '../../dialects/limits.js';
import { pathLabel } from '../../lineage/paths.js';
import { scannedRows, sliceItems, sliceKey, sliceKeys } from '../../profile/scan.js';
import { TRUE, where } from '../../sql/conditions.js';
import type { Sql } from '../../sql/fragment.js';
import { select } from '../../sql/query.js';
import { sql } from '../../sql/sql.js';
import type { Reader } from '../../warehouse/warehouse.js';
import type { Described } from './describe.js';
import type { Drafted } from './drafts.js';
import type { Counted, TableRows } from './table-rows.js';

/** The names by which a model may read a contract's column, from the view or from the raw table. */
export const labelsOf = (column: Column): string[] => [
  ...[column.name, labelName(column.name)].map((name) => name.toLowerCase()),
  ...recordedCells(column).flatMap(({ source }) =>
    source.kind === 'column' ? pathLabel(source.column, source.path) : [],
  ),
];

export class AuditedTable {
  readonly relation: string;
  /** In the order of time. Undefined until the table has been counted. */
  slices?: readonly Counted[];
  /** Those of the columns that some era did not write. */
  readonly changing: ReadonlySet<string>;
  /** By a condition's text: how many rows of each slice meet it. */
  readonly #hits: Map<string, readonly number[]>;

  constructor(
    readonly grid: Grid,
    readonly homes: readonly Described[],
    readonly source: TableRows,
    readonly drafted?: Drafted,
  ) {
    this.relation = relationText(grid.family ?? grid.relation);
    this.slices = source.slices;
    this.changing = new Set(grid.columns.filter(isEraDependent).flatMap(labelsOf));
    this.#hits = new Map(source.known?.map(([condition, hits]) => [String(condition), hits]));
  }

  get rows(): number | undefined {
    return this.slices && sumOf(this.slices, ({ rows }) => rows);
  }

  get hasTime(): boolean {
    return !this.drafted || this.drafted.time !== undefined;
  }

  /** For each slice. Count it first. */
  hitsOf(condition: Sql): readonly number[] | undefined {
    return condition === TRUE ? this.slices?.map(({ rows }) => rows) : this.#hits.get(String(condition));
  }

  /** One scan, of the columns that the conditions read, unless all of them have been counted. */
  async count(reader: Reader, conditions: readonly Sql[]): Promise<void> {
    const { dialect } = reader;
    const open = groupBy(
      conditions.filter((condition) => !this.hitsOf(condition)),
      String,
    ).map(([first]) => first);
    if (open.length === 0) return;
    const scan = this.source.scan();
    const groups = chunked(open, columnsPerQuery(dialect.limits, 2));
    const results = await reader.read(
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
    const slices = (this.slices ??= (results[0] ?? []).map((row) => {
      const { slice_partition: partition = null, slice_version: version = null } = row;
      return { partition, version, era: version, rows: Number(row.slice_rows) };
    }));
    groups.forEach((group, index) => {
      const rows = new Map(
        results[index]?.map((row) => [sliceKey(row.slice_partition, row.slice_version), row]),
      );
      group.forEach((condition, at) => {
        const hits = slices.map(({ partition, version }) =>
          Number(rows.get(sliceKey(partition, version))?.[`hits${at}`] ?? 0),
        );
        this.#hits.set(String(condition), hits);
      });
    });
  }
}
