import { standardTime, type Time } from '../time.js';

export const wallClockIn = (instant: string, zone = 'UTC'): string =>
  `cast(at_timezone(${instant}, '${zone}') as timestamp(6))`;

// Where a wall clock meets an instant, Trino takes it to be in the session's zone, which is the client's own.
const byType = (column: string, ifInstant: string, ifWallClock: string) =>
  `if(typeof(${column}) like '%time zone', ${ifInstant}, ${ifWallClock})`;

export const time: Time = {
  utc: (column) => byType(column, wallClockIn(column), `cast(${column} as timestamp(6))`),
  inZone: (utc, zone) => wallClockIn(`with_timezone(${utc}, 'UTC')`, zone),
  // A timestamp's text shows every digit of its type, and the texts of two hours must compare.
  truncate: (wallClock, grain) => {
    const start = standardTime.truncate(wallClock, grain);
    return grain === 'hour' ? `cast(${start} as timestamp(0))` : start;
  },
  now: wallClockIn('current_timestamp'),
  add: (wallClock, amount, unit) => `date_add('${unit}', ${amount}, ${wallClock})`,
  isWeekday: (day) => `day_of_week(${day}) < 6`,
  instant: (utc, column) =>
    column === undefined ? `'${utc} UTC'` : byType(column, `timestamp '${utc} UTC'`, `timestamp '${utc}'`),
};
