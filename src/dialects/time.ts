import type { Grain } from '../contract/grid/grid.js';
import { type Sql, word } from '../sql/fragment.js';
import { sql } from '../sql/sql.js';
import { standardString } from './standard.js';

/** Dates and times. No result may depend on the session's time zone. "Wall clock" is a timestamp with no zone. */
export interface Time {
  /** The UTC wall clock of a column that holds instants, or wall clocks that are taken as UTC, or dates. */
  readonly utc: (column: Sql) => Sql;
  /** Set where a date or time may be `infinity` or `-infinity`, which is then its text. `utc` need not keep those. */
  readonly isFinite?: (value: Sql) => Sql;
  /** A UTC wall clock as that of an IANA zone. */
  readonly inZone: (utc: Sql, zone: string) => Sql;
  /** The start of a wall clock's hour, as a wall clock; of its day or month, as a date. */
  readonly truncate: (wallClock: Sql, grain: Grain) => Sql;
  /** The UTC wall clock that is a bigint of microseconds after 1970 began, in the years 1 to 9999. */
  readonly wallClockAt: (microseconds: Sql) => Sql;
  /** The same as a timestamptz. */
  readonly instantAt: (microseconds: Sql) => Sql;
  /** The UTC wall clock now. */
  readonly now: Sql;
  /** Moves a wall clock by a whole number, which may be an expression and may be negative. */
  readonly add: (wallClock: Sql, amount: Sql, unit: Grain) => Sql;
  /** Whether a date or wall clock falls on Monday to Friday. */
  readonly isWeekday: (day: Sql) => Sql;
  /**
   * A literal for a UTC time (`2026-03-01 05:00:00`) that compares with `column`, of any type that `utc` takes, and
   * prunes it. With no column, it is for a cast to timestamptz.
   */
  readonly instant: (utc: string, column?: Sql) => Sql;
}

/** An interval is multiplied as a double, which holds every second but not every microsecond. */
const wallClockAt = (count: Sql): Sql =>
  sql`(timestamp '1970-01-01' + interval '1 second' * (${count} / 1000000) + interval '1 microsecond' * mod(${count}, 1000000))`;

/** What DuckDB and Postgres spell alike. */
export const standardTime: Omit<Time, 'utc'> = {
  inZone: (utc, zone) => sql`timezone(${standardString(zone)}, timezone('UTC', ${utc}))`,
  truncate: (wallClock, grain) => {
    if (grain === 'hour') return sql`date_trunc('hour', ${wallClock})`;
    return sql`cast(${grain === 'day' ? wallClock : sql`date_trunc('month', ${wallClock})`} as date)`;
  },
  wallClockAt,
  instantAt: (count) => sql`timezone('UTC', ${wallClockAt(count)})`,
  now: sql`timezone('UTC', now())`,
  add: (wallClock, amount, unit) => sql`(${wallClock} + interval '1 ${word(unit)}' * (${amount}))`,
  isWeekday: (day) => sql`extract(isodow from ${day}) < 6`,
  // Left untyped, it takes the column's type, and a column with no zone ignores the offset.
  instant: (utc) => standardString(`${utc}+00`),
};
