// What the catalog alone shows: columns that are gone, and columns of another type than the contract says.
import { groupBy } from '../../base/collections.js';
import { someOf } from '../../base/display.js';
import { listed } from '../../base/words.js';
import type { Cell, Grid } from '../../contract/grid/grid.js';
import { type Home, homesOf, versionColumns } from '../../contract/grid/homes.js';
import { type ColumnType, isInteger, sameType, typeText } from '../../contract/values/column-type.js';
import { isPastPatterns } from '../../contract/values/pattern.js';
import { holds } from '../../contract/values/type-order.js';
import type { Dialect } from '../../dialects/dialect.js';
import { changesMeaning, compareNames, spelled } from '../../profile/columns/names.js';
import { namesAgree } from '../../profile/columns/renames.js';
import { physicalType } from '../../views/cell.js';
import { layoutOf } from '../../warehouse/family.js';
import { matchColumn, requireColumn, requirePartitionColumn } from '../../warehouse/table.js';
import type { TableColumn } from '../../warehouse/warehouse.js';
import { describes, setEras } from '../edits.js';
import {
  cellsIn,
  type DescribedTable,
  namesReadBy,
  plainSource,
  type Tables,
  unreadColumns,
} from '../evidence/tables.js';
import { type DriftFinding, nowhere } from '../finding.js';
import { type DeclaredColumn, unreadVariants } from './variants.js';

const idsOf = (cells: readonly Cell[]): string[] => cells.map(({ era }) => era.id);

/** The type to write as `stored`. */
export const storedType = ({ family, type }: TableColumn): ColumnType =>
  family === 'text' || family === 'scalar' ? { kind: 'text' } : type;

/** Whether a plain cast to the declared type changes no value of the physical column. */
export function isHarmless(dialect: Dialect, declared: ColumnType, actual: TableColumn): boolean {
  const { type, family } = dialect.profiling.classify(String(dialect.typeName(declared)));
  if (holds(declared, storedType(actual)) || sameType(type, actual.type)) return true;
  if (declared.kind === 'other') return family === actual.family;
  // Some warehouses have no other integer.
  if (isInteger(declared)) return typeText(actual.type) === 'numeric(38,0)';
  return (
    declared.kind === 'timestamp' &&
    (actual.family === 'date' || actual.type.kind === 'other') &&
    /^(date|timestamp)/i.test(actual.nativeType)
  );
}

function typeChanges({ dialect, table, column, cells }: DeclaredColumn): DriftFinding[] {
  // Anything can be read as text.
  if (!column.type || column.type.kind === 'text') return [];
  const unlike = cells.flatMap((cell) => {
    const [declared, actual] = [physicalType(column, cell), plainSource(table.columns, cell)];
    return declared && actual && !isHarmless(dialect, declared, actual) ? { cell, declared, actual } : [];
  });
  return groupBy(unlike, ({ actual }) => actual.name).map((alike) => {
    const [{ declared, actual }] = alike;
    const eras = idsOf(alike.map(({ cell }) => cell));
    const stored = typeText(storedType(actual));
    const losesPattern = alike.some(
      ({ cell }) => cell.pattern && isPastPatterns(storedType(actual), cell.pattern),
    );
    const summary = `Say that it is stored as ${stored}, so that a value that does not fit is unparseable.`;
    return {
      kind: 'type_change',
      column: column.name,
      value: stored,
      extent: { ...nowhere, eras },
      message: `${actual.name} is ${actual.nativeType.toLowerCase()}, and the contract says that it stores ${typeText(declared)}.`,
      cause: `The column's type was altered, or the table was reloaded.${declared.kind === 'text' ? '' : ' The view reads it with a plain cast, which can round or raise.'}`,
      edit:
        column.type?.kind === 'other'
          ? undefined
          : describes(
              summary,
              [setEras(column.name, eras, { stored, ...(losesPattern && { pattern: null }) })],
              'cells',
            ),
    };
  });
}

/** The only one of these names that looks like a new spelling of `name`. */
export function heirOf(name: string, others: readonly string[]): string | undefined {
  const [heir, ...rivals] = others.filter((other) => {
    const names = compareNames(name, other);
    return namesAgree(names) && !changesMeaning(names);
  });
  return rivals.length > 0 ? undefined : heir;
}

function missingColumns({ grid, dialect, table, column, cells }: DeclaredColumn): DriftFinding[] {
  const absent = cells
    .flatMap((cell) => [
      ...(cell.source.kind === 'column' ? [{ cell, key: 'column', name: cell.source.column }] : []),
      ...(cell.dualWrite === undefined ? [] : [{ cell, key: 'dual_write', name: cell.dualWrite }]),
    ])
    .filter(({ name }) => !matchColumn(table.columns, name));
  return groupBy(absent, ({ key, name }) => `${key} ${name}`).map((alike) => {
    const [{ key, name }] = alike;
    const eras = idsOf(alike.map(({ cell }) => cell));
    const unread = unreadColumns(grid, table.columns).map((other) => other.name);
    const heir = heirOf(name, unread);
    const finding: DriftFinding = {
      kind: 'missing_column',
      column: column.name,
      value: name,
      extent: { ...nowhere, eras },
      message: `The table has no column ${name}, so the reconciled model cannot be built.`,
      cause: `It was dropped, or renamed in place${unread.length > 0 ? `: nothing reads ${listed(someOf(unread))}` : ''}.`,
      repair: `Restore it, give its new name as "${key}", or take it out of the contract. Until then ${column.name} is not checked.`,
    };
    if (heir === undefined) return finding;
    const { name: spelling, quote } = spelled(dialect, heir);
    const step = setEras(column.name, eras, { [key]: spelling, ...(quote && { quote }) });
    const cause = `It was renamed in place to ${heir}, to judge by the name.`;
    return { ...finding, cause, repair: undefined, edit: describes(`Read ${heir}.`, [step], 'cells') };
  });
}

/** Without these no row can be placed, so there is nothing to report but the mistake. */
function requireKeys(dialect: Dialect, { version }: Grid, home: Home, tables: Tables): void {
  const need = (table: DescribedTable, name: string) => requireColumn(table, table.columns, name);
  for (const own of home.relations.map(tables)) {
    for (const { column } of home.partition) requirePartitionColumn(dialect, own, own.columns, column);
    for (const name of home.only ? [] : versionColumns(version)) need(own, name);
  }
  if (version.kind === 'table')
    for (const name of [version.column, version.partition]) need(tables(version.table), name);
}

export function catalogFindings(dialect: Dialect, grid: Grid, tables: Tables): DriftFinding[] {
  return homesOf(grid).flatMap((home) => {
    requireKeys(dialect, grid, home, tables);
    const unlike = groupBy(home.relations.map(tables), layoutOf).map(([table]) => table);
    return unlike.flatMap((table) =>
      grid.columns.flatMap((column) => {
        const declared = { grid, dialect, column, table, cells: cellsIn(home, column) };
        const findings = [...missingColumns(declared), ...typeChanges(declared), ...unreadVariants(declared)];
        // An edit to the era would misread its other tables.
        const repair = `Give ${table.name} an era of its own, or make it like the era's other tables.`;
        return unlike.length > 1 ? findings.map((it) => ({ ...it, edit: undefined, repair })) : findings;
      }),
    );
  });
}

/** The grid without the columns that cannot be read, so that the rest can be. */
export function readablePart(grid: Grid, findings: readonly DriftFinding[]): Grid {
  const broken = new Set(
    findings.filter(({ kind }) => kind !== 'variant_column').map(({ column }) => column),
  );
  const unique = grid.guarantees.unique && !grid.key.some((name) => broken.has(name));
  const columns = grid.columns.filter(({ name }) => !broken.has(name));
  const ignore = [
    ...grid.ignore,
    ...grid.columns.filter((it) => !columns.includes(it)).flatMap(({ cells }) => cells.flatMap(namesReadBy)),
  ];
  return { ...grid, columns, ignore, guarantees: { ...grid.guarantees, unique } };
}
