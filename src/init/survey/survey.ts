// Everything that init reads from the warehouse: two scans of the table, more for its keys, and any version metadata.
import { InputError, type Problem } from '../../base/problem.js';
import type { Partition } from '../../contract/grid/grid.js';
import { noFooters, readFooters } from '../../profile/footers.js';
import { type Profile, readProfile, sliceLimit, tooManySlices } from '../../profile/profile.js';
import type { Scan } from '../../profile/scan.js';
import { withLateStart } from '../../profile/steps/late-start.js';
import { withMuted } from '../../profile/steps/muted.js';
import { type Syncs, syncsOf } from '../../profile/syncs.js';
import { countable, hasFewValues, readValueCounts, type ValueCounts } from '../../profile/value-counts.js';
import { allOf } from '../../sql/conditions.js';
import type { Sql } from '../../sql/fragment.js';
import { select } from '../../sql/query.js';
import { sql } from '../../sql/sql.js';
import { type PartitionRange, partitionRange, partitionValue } from '../../views/partition.js';
import type { Relation } from '../../warehouse/relations.js';
import { tableSql } from '../../warehouse/table.js';
import type { Reader } from '../../warehouse/warehouse.js';
import { chooseLinks, type Link } from '../columns/links.js';
import { candidatePairs } from '../columns/pairs.js';
import { type Arrangement } from '../family/arrangement.js';
import { storedIn } from '../family/member.js';
import { withInnerColumns } from './keys.js';
import { type Physical, physicalOf } from './physical.js';
import { type Source, type SurveyColumn, withVariants } from './survey-column.js';
import { type Timeline, timelineByBoundaries, timelineByVersion } from './timeline.js';
import { type TypedText, typedTextProbe } from './typed-text.js';
import { readVersions, type Versioning } from './versions.js';
import { checkOrder } from './write-time.js';

export interface SurveyRequest {
  readonly table: Relation;
  readonly columns: readonly SurveyColumn[];
  /** Of what the columns hold, only these keys and fields are surveyed. Absent: all are. */
  readonly keys?: readonly Source[];
  readonly partition: Partition;
  readonly range: PartitionRange;
  readonly versioning?: Versioning;
  readonly arrangement?: Arrangement;
  /** Whether a mostly null column that plainly begins late starts an era, or is only asked about. */
  readonly takesLateStarts?: boolean;
  readonly progress?: (label: string) => void;
}

export interface Surveyed extends Physical {
  /** Only for a column with few values: one for each slice, and last, one for the rows with no partition. */
  readonly valueCounts?: readonly ValueCounts[];
  readonly typedText?: TypedText;
}

export interface Survey {
  readonly timeline: Timeline;
  readonly unpartitioned: number;
  /** All but the partition column and a version on each row. */
  readonly columns: readonly Surveyed[];
  /** Those of the arrangement's readings. */
  readonly timeColumns: readonly Physical[];
  readonly links: readonly Link[];
  readonly possibleLinks: readonly Link[];
  readonly warnings: readonly Problem[];
  readonly syncs?: Syncs;
}

/** Grouping a large table by an id would exhaust the warehouse before any LIMIT applied, so its first rows are tried. */
async function refuseIdAsPartition(
  reader: Reader,
  { from, where, partition }: Scan,
  columns: number,
): Promise<void> {
  const limit = sliceLimit(columns);
  const head = sql`${select({ items: [sql`${partition} as p`], from, where })} limit ${4 * limit}`;
  const [[row] = []] = await reader.read([sql`select count(distinct p) as n from (${head}) head`]);
  if (Number(row?.n) > limit) throw tooManySlices(columns);
}

function refuseEmpty({ slices, unpartitioned }: Profile, { table, partition, range }: SurveyRequest): void {
  if (slices.length > 0) return;
  const [message, help] =
    unpartitioned > 0
      ? [`${partition.column} is null in every row of ${table.sql}.`, 'Name another column with --partition.']
      : (range.first ?? range.last)
        ? [`${table.sql} has no rows in that range.`, 'Widen --first and --last.']
        : [
            `${table.sql} has no rows.`,
            'Use a --target that holds the data, or draft from schema files with "erawise import".',
          ];
  throw new InputError({ code: 'no-rows', message, help });
}

async function readTimeline(
  reader: Reader,
  profile: Profile,
  { versioning, partition, arrangement }: SurveyRequest,
): Promise<Timeline> {
  if (!versioning) {
    checkOrder(partition, profile.slices);
    return (arrangement?.timelineOf ?? timelineByBoundaries)(profile);
  }
  const timeline = timelineByVersion(
    profile.slices,
    await readVersions(reader, versioning, profile.slices, partition.grain),
  );
  if (timeline.eras.length > 0) return timeline;
  throw new InputError({
    code: 'no-versions',
    message: `${versioning.column.name} gives no partition a single version.`,
    help: versioning.metadata
      ? `Check that ${versioning.metadata.key.name} holds values like ${profile.slices[0]?.partition ?? ''}. If the metadata covers several tables, filter it in a model and name that.`
      : 'Leave out --version-column to find the eras from the data.',
  });
}

export async function surveyTable(reader: Reader, request: SurveyRequest): Promise<Survey> {
  const { dialect } = reader;
  const { table, partition, versioning, progress, arrangement = {} } = request;
  const { time, readings = [] } = arrangement;
  const isTime = ({ source }: SurveyColumn) =>
    readings.some(({ column }) => column.toLowerCase() === source.column.toLowerCase());
  const rowVersion = versioning?.metadata ? undefined : versioning?.column;
  // Not every table of a family has the same variants.
  const whole = arrangement.timelineOf ? request.columns : withVariants(dialect, request.columns);
  const others = whole.filter(
    (column) =>
      (readings.length > 1 && isTime(column)) ||
      !(isTime(column) || [partition.column, rowVersion?.name].includes(column.source.column)),
  );
  const scan: Scan = {
    from: arrangement.from ?? tableSql(table),
    where: allOf(partitionRange(dialect, partition, request.range, time)),
    partition: partitionValue(dialect, partition, time),
    version: arrangement.version ?? (rowVersion && dialect.quote(rowVersion.name)),
  };
  const footers = arrangement.from
    ? noFooters
    : await readFooters(
        reader,
        table,
        request.columns.map(({ name }) => name),
        scan,
      );
  progress?.(`Scan 1 of 2: counting values in ${table.name}`);
  if (!partition.grain && partition.type?.kind !== 'date')
    await refuseIdAsPartition(reader, scan, others.length);
  const profile = await readProfile(
    reader,
    scan,
    others.map((column) => ({ ...column, valueType: column.type })),
  );
  refuseEmpty(profile, request);
  const inner = await withInnerColumns(
    reader,
    profile.columns.flatMap((column, index) => (others[index] ? { ...others[index], ...column } : [])),
    { ...request, scan, slices: profile.slices },
  );
  const partitions = profile.slices.map((slice) => slice.partition);
  const marked = inner.columns.map((column) => ({
    ...column,
    tallies: footers.mark(column.tallies, [column.source.column, ...column.source.path], profile.slices),
  }));
  const profiled = withMuted(marked, partitions, table.node?.metaColumns).map((column) =>
    request.takesLateStarts && !column.muted ? { ...column, tallies: withLateStart(column.tallies) } : column,
  );
  const timeline = await readTimeline(reader, { ...profile, columns: profiled }, request);
  const all = profiled
    .filter((column) => timeline.eras.some((era) => !era.members || storedIn(era, column)))
    .map((column) => physicalOf(column, timeline));
  const physical = all.filter((column) => !isTime(column));

  const pairs = candidatePairs(dialect, physical, timeline);
  const wanted = physical.map((column) => ({
    column,
    values: hasFewValues(column) ? countable(dialect, column) : undefined,
    kinds: typedTextProbe(dialect, column, profile.unpartitioned),
  }));
  const probes = [
    ...wanted.flatMap(({ values, kinds }) => [values, kinds?.sql]),
    ...pairs.map(({ probe }) => probe),
  ].filter((probe) => probe !== undefined);
  progress?.(`Scan 2 of 2: comparing values in ${table.name}`);
  const valueCounts = await readValueCounts(
    reader,
    inner.scan,
    [...profile.slices, { partition: null, version: null }],
    probes,
  );
  const countsOf = (probe: Sql) => valueCounts[probes.indexOf(probe)] ?? [];
  const columns = wanted.map(({ column, values, kinds }) => ({
    ...column,
    valueCounts: values === undefined ? undefined : countsOf(values),
    typedText: kinds?.judge(countsOf(kinds.sql), timeline),
  }));
  return {
    timeline,
    unpartitioned: profile.unpartitioned,
    columns,
    timeColumns: all.filter(isTime),
    syncs: syncsOf(columns),
    warnings: footers.warnings,
    ...chooseLinks(pairs, physical, countsOf),
  };
}
