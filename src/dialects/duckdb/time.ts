import { sql } from '../../sql/sql.js';
import { standardTime, type Time } from '../time.js';

export const time: Time = {
  ...standardTime,
  wallClockAt: (count) => sql`make_timestamp(${count})`,
  instantAt: (count) => sql`timezone('UTC', make_timestamp(${count}))`,
  isFinite: (value) => sql`isfinite(${value})`,
  // The epoch is the one reading that is the same with and without a zone, in any session.
  utc: (column) => sql`make_timestamp(epoch_us(${column}))`,
};
