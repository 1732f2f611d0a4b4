// The `complete` guarantee: from the oldest row on, no closed partition of the calendar or the metadata is empty.
import type { Grain, Grid } from '../../contract/grid/grid.js';
import { isoTime } from '../../contract/values/typed-value.js';
import { allOf, anyOf, NULL, TRUE } from '../../sql/conditions.js';
import { type Sql, word } from '../../sql/fragment.js';
import { aliased, select, unionAll } from '../../sql/query.js';
import { sql } from '../../sql/sql.js';
import { PARTITION, type TableContext } from '../../views/context.js';
import { metadataRows } from '../../views/metadata.js';
import { grainOf, isClosed, isDateText, partitionAt } from '../../views/open-partitions.js';
import type { TableRule, TableScope } from '../check.js';
import { typedSentence, violationItems } from '../violation.js';

/** How far back the calendar reaches: 100 years, or 20 of hours. */
const calendarLength: Record<Grain, number> = { month: 1_200, day: 36_525, hour: 175_320 };

const [SLOT, OLDEST, KEY] = [word('slot'), word('oldest'), word('erawise_key')];

export const completeness =
  (context: TableContext): TableRule =>
  (scope) => {
    const { grid, dialect } = context;
    const violations = (from: Sql, partition: Sql, expected: string, found: Sql, condition = TRUE) =>
      select({
        items: violationItems({
          era: dialect.asText(NULL),
          partition_value: partition,
          expected: typedSentence(dialect, expected),
          found,
          row_count: sql`0`,
        }),
        from,
        where: allOf([condition, scope.isFullData]),
      });
    const absent = [...absentFromCalendar(context, scope), ...absentFromMetadata(context, scope)];
    const distinct = sql`(select distinct absent_partition from (${unionAll(absent)}) as due) as absent_partitions`;
    const oldest = dialect.asText(OLDEST);
    const none = typedSentence(dialect, 'none');
    return unionAll([
      ...(absent.length > 0
        ? [violations(distinct, sql`absent_partition`, 'rows in the partition', none)]
        : []),
      // With neither dates nor metadata nothing says which partitions are due, and passing would be a lie.
      ...(grid.partition.grain || partitionMetadata(grid)
        ? []
        : [
            violations(
              extent(scope),
              oldest,
              'partitions that are dates',
              oldest,
              sql`not (${isDateText(dialect, oldest)})`,
            ),
          ]),
    ]);
  };

/** The metadata, if it lists partitions. */
const partitionMetadata = ({ version }: Grid) =>
  version.kind === 'table' && version.on === undefined ? version : undefined;

const extent = ({ partitions }: TableScope): Sql =>
  sql`(select min(erawise_partition) as oldest, max(erawise_partition) as newest from ${partitions}) as extent`;

/** Every closed partition of the calendar, as `slot`. */
function calendar(context: TableContext): Sql {
  const { grid, dialect } = context;
  const { settleHours = 0, timezone } = grid.partition;
  const { add, truncate, inZone, now } = dialect.time;
  const grain = grainOf(context);
  const firstOpen = sql`cast(${partitionAt(context, settleHours)} as ${dialect.typeName({ kind: 'timestamp' })})`;
  // Hours are counted in UTC, since a local clock skips one each spring.
  const earlier =
    grain === 'hour' && timezone
      ? inZone(add(now, sql`-${settleHours + 1} - n`, 'hour'), timezone)
      : add(firstOpen, sql`-1 - n`, grain);
  return select({
    items: [aliased(truncate(earlier, grain), SLOT)],
    from: sql`(${dialect.reading.series(calendarLength[grain])}) as numbers`,
  });
}

function absentFromCalendar(context: TableContext, scope: TableScope): Sql[] {
  const { grid, dialect } = context;
  const { freshnessHours = 0 } = grid.guarantees;
  const edges = grid.acknowledge.flatMap(({ first, last }) => [first ?? [], last ?? []].flat());
  if (edges.some((edge) => isoTime(edge) === undefined)) return [];
  // The column may be a date or text, so the two meet as text.
  const text = dialect.asText;
  return [
    select({
      items: [sql`${text(SLOT)} as absent_partition`],
      from: sql`(${calendar(context)}) as calendar
        cross join ${extent(scope)}
        left join ${scope.partitions} on ${text(PARTITION)} = ${text(SLOT)}`,
      where: allOf([
        sql`erawise_partition is null`,
        grid.partition.grain ? TRUE : isDateText(dialect, text(OLDEST)),
        sql`${text(SLOT)} >= ${text(OLDEST)}`,
        // After the newest row, a partition is late only once the promised freshness has run out.
        freshnessHours > 0
          ? anyOf([
              sql`${text(SLOT)} < ${text(sql`newest`)}`,
              sql`slot < ${partitionAt(context, freshnessHours)}`,
            ])
          : TRUE,
        grid.guarantees.calendar === 'weekdays' ? dialect.time.isWeekday(SLOT) : TRUE,
        scope.isJudged(SLOT),
      ]),
    }),
  ];
}

function absentFromMetadata(context: TableContext, scope: TableScope): Sql[] {
  const { grid, dialect } = context;
  const metadata = partitionMetadata(grid);
  if (!metadata) return [];
  return [
    select({
      items: [sql`${dialect.asText(KEY)} as absent_partition`],
      from: sql`(${metadataRows(context, metadata)}) as listed
        cross join ${extent(scope)}
        left join ${scope.partitions} on erawise_partition = erawise_key`,
      where: allOf([
        sql`erawise_partition is null`,
        sql`erawise_key >= oldest`,
        isClosed(context, KEY),
        scope.isJudged(KEY),
      ]),
    }),
  ];
}
