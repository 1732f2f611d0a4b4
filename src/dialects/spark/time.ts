// Most of Spark's time functions turn a wall clock into an instant in the session's zone, which moves one that
// the zone skips in spring. Only those that do not are used here.
import { caseOf } from '../../sql/conditions.js';
import { type Sql, word } from '../../sql/fragment.js';
import { sql } from '../../sql/sql.js';
import type { Time } from '../time.js';
import { syntax } from './syntax.js';

const wallClockAt = (count: Sql): Sql =>
  sql`timestamp_ntz '1970-01-01' + interval '0.000001' second * ${count}`;

/** The UTC wall clock of an instant. */
export const utcOfInstant = (instant: Sql): Sql => wallClockAt(sql`unix_micros(${instant})`);

export const time: Time = {
  // No one function serves both types. The planner decides the CASE, once.
  utc: (column) =>
    caseOf(
      [[sql`typeof(${column}) = 'timestamp'`, utcOfInstant(sql`cast(${column} as timestamp_ltz)`)]],
      sql`cast(${column} as timestamp_ntz)`,
    ),
  inZone: (utc, zone) => sql`convert_timezone('UTC', ${syntax.string(zone)}, ${utc})`,
  truncate(wallClock, grain) {
    if (grain === 'hour') return sql`cast(substr(cast(${wallClock} as string), 1, 13) as timestamp_ntz)`;
    const day = sql`cast(${wallClock} as date)`;
    return grain === 'day' ? day : sql`trunc(${day}, 'month')`;
  },
  wallClockAt: (count) => sql`(${wallClockAt(count)})`,
  instantAt: (count) => sql`timestamp_micros(${count})`,
  now: sql`(${utcOfInstant(sql`now()`)})`,
  add: (wallClock, amount, unit) => sql`timestampadd(${word(unit)}, ${amount}, ${wallClock})`,
  isWeekday: (day) => sql`weekday(${day}) < 5`,
  // Left untyped, it takes the column's type, and a column with no zone ignores the offset.
  instant: (utc) => syntax.string(`${utc}+00`),
};
