import { word } from '../../sql/fragment.js';
import { sql } from '../../sql/sql.js';
import { escapedString } from '../spellings.js';
import type { Time } from '../time.js';

export const time: Time = {
  utc: (column) => sql`datetime(cast(${column} as timestamp), 'UTC')`,
  inZone: (utc, zone) => sql`datetime(timestamp(${utc}, 'UTC'), ${escapedString(zone)})`,
  truncate: (wallClock, grain) => {
    if (grain === 'hour') return sql`datetime_trunc(${wallClock}, hour)`;
    return grain === 'day' ? sql`date(${wallClock})` : sql`date_trunc(date(${wallClock}), month)`;
  },
  wallClockAt: (count) => sql`datetime(timestamp_micros(${count}), 'UTC')`,
  instantAt: (count) => sql`timestamp_micros(${count})`,
  now: sql`current_datetime('UTC')`,
  add: (wallClock, amount, unit) => sql`datetime_add(${wallClock}, interval (${amount}) ${word(unit)})`,
  isWeekday: (day) => sql`extract(dayofweek from ${day}) between 2 and 6`,
  // BigQuery refuses it for a DATETIME column, whose contract must give the partition's type. With no offset it
  // would suit both, but follow the project's default time zone.
  instant: (utc) => escapedString(`${utc}+00`),
};
