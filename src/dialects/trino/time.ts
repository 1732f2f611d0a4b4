import type { Sql } from '../../sql/fragment.js';
import { sql } from '../../sql/sql.js';
import { standardString } from '../standard.js';
import { standardTime, type Time } from '../time.js';

export const wallClockIn = (instant: Sql, zone = 'UTC'): Sql =>
  sql`cast(at_timezone(${instant}, ${standardString(zone)}) as timestamp(6))`;

// Where a wall clock meets an instant, Trino takes it to be in the session's zone, which is the client's own.
const byType = (column: Sql, ifInstant: Sql, ifWallClock: Sql) =>
  sql`if(typeof(${column}) like '%time zone', ${ifInstant}, ${ifWallClock})`;

const instantAt = (microseconds: Sql): Sql =>
  sql`from_unixtime_nanos(cast(${microseconds} as decimal(20,0)) * 1000)`;

export const time: Time = {
  utc: (column) => byType(column, wallClockIn(column), sql`cast(${column} as timestamp(6))`),
  inZone: (utc, zone) => wallClockIn(sql`with_timezone(${utc}, 'UTC')`, zone),
  // A timestamp's text shows every digit of its type, and the texts of two hours must compare.
  truncate: (wallClock, grain) => {
    const start = standardTime.truncate(wallClock, grain);
    return grain === 'hour' ? sql`cast(${start} as timestamp(0))` : start;
  },
  wallClockAt: (count) => wallClockIn(instantAt(count)),
  instantAt: (count) => sql`cast(at_timezone(${instantAt(count)}, 'UTC') as timestamp(6) with time zone)`,
  now: wallClockIn(sql`current_timestamp`),
  add: (wallClock, amount, unit) => sql`date_add(${standardString(unit)}, ${amount}, ${wallClock})`,
  isWeekday: (day) => sql`day_of_week(${day}) < 6`,
  instant: (utc, column) => {
    const zoned = standardString(`${utc} UTC`);
    return column ? byType(column, sql`timestamp ${zoned}`, sql`timestamp ${standardString(utc)}`) : zoned;
  },
};
