// A variant column of dlt's that the contract does not read.
import { listed } from '../../base/words.js';
import type { Cell, Column, Grid } from '../../contract/grid/grid.js';
import type { Dialect } from '../../dialects/dialect.js';
import { variantsOf, variantSql } from '../../profile/columns/variants.js';
import { describes, setEras } from '../edits.js';
import { type DescribedTable, namesReadBy, plainSource, unreadColumns } from '../evidence/tables.js';
import { type DriftFinding, nowhere } from '../finding.js';

export interface DeclaredColumn {
  readonly grid: Grid;
  readonly dialect: Dialect;
  readonly table: DescribedTable;
  readonly column: Column;
  readonly cells: readonly Cell[];
}

export function unreadVariants({ grid, dialect, table, column, cells }: DeclaredColumn): DriftFinding[] {
  const named = new Set(cells.flatMap(namesReadBy).map((name) => name.toLowerCase()));
  return table.columns
    .filter(({ name }) => named.has(name.toLowerCase()))
    .flatMap((base): DriftFinding | [] => {
      const variants = variantsOf(base, table.columns);
      const unread = variants.length > 0 ? unreadColumns(grid, variants) : [];
      if (unread.length === 0) return [];
      const reading = (some: typeof variants) => String(variantSql(dialect, [base, ...some]));
      const before = reading(variants.filter((it) => !unread.includes(it)));
      const eras = cells
        .filter((cell) =>
          cell.source.kind === 'sql' ? cell.source.sql === before : plainSource(table.columns, cell) === base,
        )
        .map(({ era }) => era.id);
      const wanted = variants.filter((it) => unread.includes(it) || named.has(it.name.toLowerCase()));
      const keys = { sql: reading(wanted), column: null, ...(column.type && { stored: 'text' }) };
      const names = listed(unread.map(({ name }) => name));
      const canEdit = eras.length > 0 && column.type !== undefined;
      return {
        kind: 'variant_column',
        column: column.name,
        value: unread[0]?.name,
        extent: { ...nowhere, eras },
        message: `Values of ${base.name} went to ${names}, and read as missing.`,
        cause: `They did not fit ${base.nativeType.toLowerCase()}, so dlt gave them a column of their own.`,
        repair: canEdit ? undefined : `Read ${names} too, with "sql", or list it under "ignore".`,
        edit: canEdit
          ? describes(
              'Read them too. What the type cannot hold is then unparseable.',
              [setEras(column.name, eras, keys)],
              'cells',
            )
          : undefined,
      };
    });
}
