// Everything that drift reads from the warehouse about one contract: two batches, and more for keys.
import { chunked } from '../../base/collections.js';
import { acceptedValues } from '../../contract/grid/cells.js';
import type { Column, Grid } from '../../contract/grid/grid.js';
import { currentHome, homesOf } from '../../contract/grid/homes.js';
import { isNumber } from '../../contract/values/column-type.js';
import { columnsPerQuery } from '../../dialects/limits.js';
import { talliesOf } from '../../profile/aligned.js';
import { type ColumnProfile, readProfile, type Tally } from '../../profile/profile.js';
import { type Scan, type Slice, sortWithinPartitions, type Subject } from '../../profile/scan.js';
import type { Count } from '../../profile/statistics.js';
import { withMuted } from '../../profile/steps/muted.js';
import { type Syncs, syncsOf } from '../../profile/syncs.js';
import { countable, hasFewValues, readValueCounts, type ValueCounts } from '../../profile/value-counts.js';
import { allOf, caseOf } from '../../sql/conditions.js';
import { sql } from '../../sql/sql.js';
import { type ByEraColumn, byEraSql } from '../../views/by-era.js';
import { outputType } from '../../views/cell.js';
import { isFallible } from '../../views/column-items.js';
import { ERA, helper, helperName, PARTITION, type TableContext, VERSION } from '../../views/context.js';
import { partitionAt } from '../../views/open-partitions.js';
import { type PartitionRange, partitionRange } from '../../views/partition.js';
import { tableSql } from '../../warehouse/table.js';
import type { Reader, TableColumn } from '../../warehouse/warehouse.js';
import { type Field, fieldsOf } from './fields.js';
import { footersOf, markedAsSources } from './footers.js';
import { History } from './history.js';
import { readKeys } from './keys.js';
import { currentColumns, type Tables } from './tables.js';
import { type OffendingValue, readOffendingValues, readViolations, type Violation } from './violations.js';

/** An output column as the contract reads it. Each list has an entry for each of the history's slices. */
export interface ReadColumn {
  readonly column: Column;
  readonly values: readonly Tally[];
  /** The rows that are not missing: those with a value, and the unparseable. */
  readonly present: readonly Count[];
  /** For a categorical column, unless it turned out to hold too many values. */
  readonly valueCounts?: readonly ValueCounts[];
}

export interface RawColumn extends TableColumn, ColumnProfile {
  /** For one with few values that starts or stops, and so may have been recoded under another name. */
  readonly valueCounts?: readonly ValueCounts[];
}

export interface RawField extends Field, ColumnProfile {}

export interface Evidence extends TableContext {
  readonly history: History;
  readonly columns: readonly ReadColumn[];
  /** The physical columns of the table that is being written now. */
  readonly raws: readonly RawColumn[];
  /** The fields of the structs that the contract reads, and the keys of the JSON that it reads by path. */
  readonly fields: readonly RawField[];
  /** What could not be looked into, in words. */
  readonly blindSpots: readonly string[];
  /** When a loader wrote the rows, if it stamps them. */
  readonly syncs?: Syncs;
  readonly violations: readonly Violation[];
  readonly offendingValues: readonly OffendingValue[];
}

/** The select items to allow for each column, in the by-era query and in the figures of its checks. */
const itemsPerColumn = 11;

/** Carries a physical column through the by-era query untouched, whatever a row's era. */
function carrier(grid: Grid, { name, type }: TableColumn, index: number): ByEraColumn {
  const source = { kind: 'column', column: name, quote: true, path: [] } as const;
  // The other relations of a union pad it with nulls, which need a type.
  const stored = homesOf(grid).length > 1 ? type : undefined;
  const reading = { recorded: true, source, stored, nullIf: [], map: new Map(), required: false };
  return {
    ...{ name: `erawise_raw_${index}`, at: grid.at, quote: false, hasState: false, severity: {}, dbt: {} },
    type: stored,
    cells: grid.eras.map((era) => ({ ...reading, era })),
    onlyIn: currentHome(grid).relations,
  };
}

const isCategorical = (column: Column): boolean =>
  acceptedValues(column) !== undefined || column.cells.some((cell) => cell.distinct);

const helperSubject = (column: Column, part: 'value' | 'stored', family: Subject['family']): Subject => ({
  name: helperName(column, part),
  sql: helper(column, part),
  family,
});

function subjectsOf({ dialect }: TableContext, column: Column): Subject[] {
  const type = outputType(column);
  const isNumeric = type ? isNumber(type) : column.cells.some((cell) => cell.mean);
  // A complex subject is only counted.
  const category = column.type?.kind === 'boolean' ? 'boolean' : 'scalar';
  const family = isNumeric ? 'float' : isCategorical(column) ? category : 'complex';
  return [
    { ...helperSubject(column, 'value', family), valueType: type },
    ...(isFallible(dialect, column) ? [helperSubject(column, 'stored', 'complex')] : []),
  ];
}

function scanOf(context: TableContext, range: PartitionRange, columns: readonly Column[]): Scan {
  const { grid, dialect } = context;
  const hasVersions = grid.version.kind !== 'starts' && homesOf(grid).some((home) => !home.only);
  return {
    from: sql`(${byEraSql(context, columns)}) as by_era`,
    where: allOf(partitionRange(dialect, grid.partition, range)),
    partition: PARTITION,
    version: caseOf(
      [[sql`${ERA} is not null`, sql`'era ' || ${ERA}`]],
      hasVersions ? sql`'version ' || ${dialect.asText(VERSION)}` : undefined,
    ),
  };
}

/** In a partition that holds several eras, the oldest comes first, and rows of no era last. */
function inEraOrder({ eras }: Grid, slices: readonly Slice[]): Slice[] {
  const ranks = new Map(eras.map(({ id }, rank) => [`era ${id}`, rank]));
  const rankOf = ({ version }: Slice) => ranks.get(version ?? '') ?? eras.length;
  return sortWithinPartitions(slices, (a, b) => rankOf(a) - rankOf(b));
}

export async function readEvidence(
  reader: Reader,
  grid: Grid,
  tables: Tables,
  range: PartitionRange,
): Promise<Evidence> {
  const { dialect } = reader;
  const groupSize = columnsPerQuery(dialect.limits, itemsPerColumn);
  const context: TableContext = { grid, dialect, relation: (name) => tableSql(tables(name)) };
  const physical = currentColumns(grid, tables).map((raw, index) => {
    const column = carrier(grid, raw, index);
    const subject = helperSubject(column, 'value', raw.family);
    const fields = fieldsOf(dialect, grid, raw, subject.sql).map((field, place) => ({
      field,
      subject: { ...field, name: `${subject.name}.${place}` },
    }));
    return { raw, subject, column, fields, subjects: [subject, ...fields.map((it) => it.subject)] };
  });
  const declared = grid.columns.map((column) => ({ column, subjects: subjectsOf(context, column) }));
  const scan = (columns: readonly Column[]) => scanOf(context, range, columns);

  const footers = await footersOf(reader, grid, tables, range);
  const [violations, [[clock] = []], ...profiles] = await Promise.all([
    readViolations(reader, context, scan, groupSize),
    reader.read([
      sql`select ${dialect.asText(partitionAt(context, grid.partition.settleHours ?? 0))} as first_open`,
    ]),
    // Async, so that a scan which cannot be written does not leave the calls above with nobody to hear them fail.
    ...chunked([...declared, ...physical], groupSize).map(async (group) =>
      readProfile(
        reader,
        scan(group.map(({ column }) => column)),
        group.flatMap(({ subjects }) => subjects),
      ),
    ),
  ]);
  const { slices: found = [], unpartitioned = 0 } = profiles[0] ?? {};
  const slices = inEraOrder(grid, found);
  const tallies = talliesOf(profiles, slices);
  const valuesOf = (column: Column) => tallies(helperName(column, 'value'));

  const categorical = grid.columns.filter(
    (it) => isCategorical(it) && hasFewValues({ tallies: valuesOf(it) }),
  );
  const turning = physical.filter(({ subject }) => {
    const own = tallies(subject.name);
    return hasFewValues({ tallies: own }) && !own[0]?.hits !== !own.at(-1)?.hits;
  });
  const counted = [...declared.filter(({ column }) => categorical.includes(column)), ...turning];
  const [offendingValues, ...countGroups] = await Promise.all([
    readOffendingValues(reader, context, scan, violations),
    ...chunked(counted, groupSize).map((group) =>
      readValueCounts(
        reader,
        scan(group.map(({ column }) => column)),
        slices,
        group.flatMap(({ subjects }) => subjects.slice(0, 1).map((subject) => countable(dialect, subject))),
      ),
    ),
  ]);
  const valueCounts = countGroups.flat();
  const countsOf = (column: Column) => valueCounts[counted.findIndex((it) => it.column === column)];
  const raws = withMuted(
    physical.map(({ raw, subject, column }) => ({
      ...{ ...raw, sql: subject.sql },
      tallies: footers.mark(tallies(subject.name), [raw.name], slices),
      valueCounts: countsOf(column),
    })),
    slices.map(({ partition }) => partition),
    currentHome(grid).relations.flatMap((name) => tables(name).node?.metaColumns ?? []),
  );
  const keys = await Promise.all(
    physical.flatMap(({ column }, at) =>
      raws[at] ? readKeys(reader, grid, raws[at], scan([column]), slices) : [],
    ),
  );
  const fields = physical.flatMap((own, at) => [
    ...own.fields.map(({ field, subject }) => ({
      ...field,
      tallies: footers.mark(tallies(subject.name), [field.column, ...field.path], slices),
    })),
    ...(keys[at]?.fields ?? []),
  ]);
  const history = new History(grid, { slices, unpartitioned, firstOpen: clock?.first_open ?? '', range });
  const presentIn = (column: Column) =>
    isFallible(dialect, column) ? tallies(helperName(column, 'stored')) : valuesOf(column);
  return {
    ...context,
    history,
    columns: grid.columns.map((column) => ({
      column,
      values: valuesOf(column),
      present: markedAsSources({ history, raws, fields }, column, presentIn(column)),
      valueCounts: countsOf(column),
    })),
    raws,
    syncs: syncsOf(raws),
    fields,
    blindSpots: [
      ...footers.warnings.map(({ message, help = '' }) => `${message} ${help}`),
      ...keys
        .flatMap(({ unlisted }) => unlisted)
        .map((name) => `${name} has too many keys to look for new ones.`),
    ],
    violations,
    offendingValues,
  };
}
