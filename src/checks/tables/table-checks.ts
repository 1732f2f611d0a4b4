// The checks of a table as a whole: its eras, and its guarantees.
import { liveEras } from '../../contract/grid/cells.js';
import type { Bounds } from '../../contract/grid/grid.js';
import { homesOf, isParsed } from '../../contract/grid/homes.js';
import { allOf, caseOf, NULL, TRUE, where } from '../../sql/conditions.js';
import { joined, newline, word } from '../../sql/fragment.js';
import { aliased, chained, select } from '../../sql/query.js';
import { sql } from '../../sql/sql.js';
import { helper, PARTITION, type TableContext, VERSION } from '../../views/context.js';
import { fromText } from '../../views/conversions.js';
import { grainOf, hoursAgo, isClosed, isDateText, isPlaced } from '../../views/open-partitions.js';
import { partitionColumn } from '../../views/partition.js';
import { rowVersion } from '../../views/version.js';
import type { Check, RowRule, Statistic, TableRule } from '../check.js';
import { boundsText, outside } from '../expectations.js';
import { sentence, typedSentence, violationItems } from '../violation.js';
import { completeness } from './completeness.js';
import { eraDates } from './era-dates.js';

export function tableChecks(context: TableContext): Check[] {
  const { grid } = context;
  const { freshnessHours, volume, complete, unique } = grid.guarantees;
  const dates = eraDates(context);
  const checks: (Check | false)[] = [
    homesOf(grid).some((home) => !home.only || isParsed(home)) && {
      name: 'known_era',
      rows: knownEra(context),
    },
    dates !== undefined && { name: 'era_dates', rows: dates },
    liveEras(grid).length > 0 && { name: 'era_has_rows', table: eraHasRows(context) },
    freshnessHours !== undefined && { name: 'freshness', table: freshness(context, freshnessHours) },
    volume !== undefined && { name: 'volume', table: partitionVolume(context, volume) },
    complete && { name: 'complete', table: completeness(context) },
    unique && { name: 'unique', statistics: [uniqueKey(context)] },
  ];
  return checks.filter((check) => check !== false);
}

function knownEra(context: TableContext): RowRule {
  const { grid, dialect } = context;
  // Where the partition tells the era, a row that is waiting for its partition cannot have one yet.
  const broken = allOf([sql`era is null`, rowVersion(context) ? TRUE : isPlaced(context, PARTITION)]);
  if (grid.version.kind === 'starts')
    return { broken, expected: sql`'a partition of a live era'`, found: sql`'no era'` };
  const versions = liveEras(grid).flatMap((era) => era.versions);
  return {
    broken,
    expected: sentence(dialect, `one version of: ${versions.slice(-30).join(', ')}`),
    found: sql`coalesce(${dialect.asText(VERSION)}, 'no version')`,
  };
}

const eraHasRows =
  ({ grid, dialect }: TableContext): TableRule =>
  ({ partitions, isAllHistory }) => {
    const declared = liveEras(grid).map(
      ({ id }) => sql`select ${dialect.asText(dialect.string(id))} as declared_era`,
    );
    return select({
      items: violationItems({
        era: sql`declared_era`,
        partition_value: dialect.asText(NULL),
        expected: typedSentence(dialect, 'rows in the era'),
        found: typedSentence(dialect, 'none'),
        row_count: sql`0`,
      }),
      from: sql`(${joined(declared, newline, sql`union all `)}) as declared
        left join ${partitions} on ${partitions}.era = declared_era`,
      where: allOf([sql`${partitions}.era is null`, isAllHistory]),
    });
  };

const freshness =
  (context: TableContext, hours: number): TableRule =>
  ({ partitions, isFullData, isJudged }) => {
    const { grid, dialect } = context;
    const [newest, newestStart] = [word('newest'), word('newest_start')];
    const text = dialect.asText(newest);
    const next = dialect.time.add(newestStart, sql`1`, grainOf(context));
    // A bare timestamp has no length.
    const end = grid.partition.grain ? next : caseOf([[isDateText(dialect, text), next]], newestStart);
    const timed = select({
      items: [newest, aliased(fromText(dialect, { kind: 'timestamp' })?.convert(text) ?? NULL, newestStart)],
      from: sql`(select max(erawise_partition) as newest from ${partitions}) as latest`,
    });
    const found = caseOf(
      [
        [sql`newest is null`, sql`'no rows in the partitions read'`],
        [sql`newest_start is null`, sql`'a partition that is no date or time'`],
      ],
      sql`'the newest ended at ' || ${dialect.asText(end)}`,
    );
    return select({
      items: violationItems({
        era: dialect.asText(NULL),
        partition_value: text,
        expected: typedSentence(dialect, `a partition that ended at most ${hours}h ago`),
        found,
        row_count: sql`0`,
      }),
      from: sql`(${timed}) as timed`,
      where: allOf([
        sql`not coalesce(${end} >= ${hoursAgo(context, hours)}, false)`,
        isJudged(newest),
        isFullData,
      ]),
    });
  };

const partitionVolume =
  ({ dialect }: TableContext, bounds: Bounds): TableRule =>
  ({ partitions, isFullData, isJudged }) => {
    const rows = sql`sum(${partitions}.row_count)`;
    return select({
      items: violationItems({
        era: sql`case when min(era) = max(era) then min(era) end`,
        partition_value: dialect.asText(PARTITION),
        expected: typedSentence(dialect, `a count of rows ${boundsText(bounds)}`),
        found: dialect.asText(rows),
        row_count: rows,
      }),
      from: partitions,
      where: allOf([sql`is_closed`, isJudged(PARTITION), isFullData]),
      groupBy: [PARTITION],
      having: outside(rows, bounds),
    });
  };

/** As in a unique constraint, a key with a null in it equals no other. */
function uniqueKey(context: TableContext): Statistic {
  const { grid, dialect } = context;
  const key = grid.key.map((name) =>
    name === grid.partition.column ? partitionColumn(dialect, grid.partition) : helper({ name }, 'value'),
  );
  const typeOf = (index: number) => grid.columns.find(({ name }) => name === grid.key[index])?.type;
  const repeated = allOf([sql`erawise_copies > 1`, ...key.map((part) => sql`${part} is not null`)]);
  const closedRow = where(isClosed(context, PARTITION), sql`1`);
  const texts = key.flatMap((part, index) => [
    ...(index > 0 ? [sql`', '`] : []),
    dialect.asText(part, typeOf(index)),
  ]);
  return {
    // With no frame, DuckDB turns the window into a join and scans the table twice.
    window: sql`count(${closedRow}) over (partition by ${key}
      order by erawise_partition rows between unbounded preceding and unbounded following) as erawise_copies`,
    measures: [
      { name: 'repeats', aggregate: 'count', of: repeated },
      { name: 'repeated', aggregate: 'min', of: where(repeated, chained('||', texts)) },
    ],
    failures: (figure) => [
      {
        name: 'repeated keys',
        when: sql`not is_era and ${figure('repeats')} > 0`,
        expected: sentence(dialect, `one row for each ${grid.key.join(', ')}`),
        found: figure('repeated'),
        rows: figure('repeats'),
      },
    ],
  };
}
