import type { Time } from '../time.js';

export const time: Time = {
  utc: (column) => `datetime(cast(${column} as timestamp), 'UTC')`,
  inZone: (utc, zone) => `datetime(timestamp(${utc}, 'UTC'), '${zone}')`,
  truncate: (wallClock, grain) => {
    if (grain === 'hour') return `datetime_trunc(${wallClock}, hour)`;
    return grain === 'day' ? `date(${wallClock})` : `date_trunc(date(${wallClock}), month)`;
  },
  now: "current_datetime('UTC')",
  add: (wallClock, amount, unit) => `datetime_add(${wallClock}, interval (${amount}) ${unit})`,
  isWeekday: (day) => `extract(dayofweek from ${day}) between 2 and 6`,
  // BigQuery refuses it for a DATETIME column, whose contract must give the partition's type. With no offset it
  // would suit both, but follow the project's default time zone.
  instant: (utc) => `'${utc}+00'`,
};
