import { word } from '../../sql/fragment.js';
import { sql } from '../../sql/sql.js';
import { escapedString } from '../spellings.js';
import { standardTime, type Time } from '../time.js';

export const time: Time = {
  // convert_timezone would take a column with no zone to be in the session's. The epoch takes it as UTC.
  // A date has no epoch in microseconds, until adding no time makes a timestamp of it.
  utc: (column) => sql`to_timestamp_ntz(date_part(epoch_microsecond, dateadd(hour, 0, ${column})), 6)`,
  inZone: (utc, zone) => sql`convert_timezone('UTC', ${escapedString(zone)}, ${utc})`,
  truncate: standardTime.truncate,
  wallClockAt: (count) => sql`to_timestamp_ntz(${count}, 6)`,
  instantAt: (count) => sql`convert_timezone('UTC', to_timestamp_tz(${count}, 6))`,
  now: sql`sysdate()`,
  add: (wallClock, amount, unit) => sql`dateadd(${word(unit)}, ${amount}, ${wallClock})`,
  // dayofweek would follow WEEK_START.
  isWeekday: (day) => sql`dayofweekiso(${day}) < 6`,
  // Left untyped, it takes the column's type, and a column with no zone ignores the offset.
  instant: (utc) => escapedString(`${utc}+00:00`),
};
