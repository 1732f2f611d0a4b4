import { standardTime, type Time } from '../time.js';

export const time: Time = {
  // convert_timezone would take a column with no zone to be in the session's. The epoch takes it as UTC.
  // A date has no epoch in microseconds, until adding no time makes a timestamp of it.
  utc: (column) => `to_timestamp_ntz(date_part(epoch_microsecond, dateadd(hour, 0, ${column})), 6)`,
  inZone: (utc, zone) => `convert_timezone('UTC', '${zone}', ${utc})`,
  truncate: standardTime.truncate,
  now: 'sysdate()',
  add: (wallClock, amount, unit) => `dateadd(${unit}, ${amount}, ${wallClock})`,
  // dayofweek would follow WEEK_START.
  isWeekday: (day) => `dayofweekiso(${day}) < 6`,
  // Left untyped, it takes the column's type, and a column with no zone ignores the offset.
  instant: (utc) => `'${utc}+00:00'`,
};
