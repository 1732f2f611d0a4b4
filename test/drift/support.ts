// drift in process, on a database whose changes are rolled back after each test.
import { afterAll, beforeAll } from 'vitest';
import { readContract } from '../../src/contract/read.js';
import { describeTables } from '../../src/drift/evidence/tables.js';
import { investigate } from '../../src/drift/investigate.js';
import { tableNamed } from '../../src/warehouse/table.js';
import { orders } from '../support/orders.js';
import { readerOn } from '../support/reader.js';

/** Every tenth day of the example, and the days that its faults touch. */
export const fewerOrders = `${orders.sql};
  delete from raw.orders where (order_id - order_id % 1000) % 10000 <> 0
    and partition_key not between '2025-10-06' and '2025-10-08' and partition_key not between '2026-01-05' and '2026-01-08'
    and partition_key not between '2026-05-01' and '2026-05-05' and partition_key not between '2026-09-07' and '2026-09-13'
    and partition_key not in ('2025-11-15', '2026-08-01', '2026-12-21');`;

export async function driftOn({ dialect }, database, text, { range = {}, verify = false } = {}) {
  const reader = readerOn(dialect, database);
  const resolve = async (names) =>
    names.map(({ source, table }) => tableNamed(dialect, { schema: source, name: table }));
  const grid = readContract('eras/t.yml', text);
  const tables = await describeTables(reader, resolve, [grid]);
  return investigate(reader, { grid, text }, { tables, range, verify });
}

export function withDatabase(engine, sql) {
  const { dialect } = engine;
  let database;
  beforeAll(async () => {
    database = await engine.open();
    await database.query(`create schema if not exists raw; ${sql}`);
  });
  afterAll(() => database.close());

  /** What drift says about a contract after `change`. With `verify`, `remaining` is what the edited contract finds. */
  return async (text, change = 'select 1', { range = {}, verify = true } = {}) => {
    await database.query(`begin; ${dialect.profiling.transactionSettings.join(';')}; ${change}`);
    try {
      return await driftOn(engine, database, text, { range, verify });
    } finally {
      await database.query('rollback');
    }
  };
}

/** `kind column first`, for each finding. */
export const outline = ({ findings }) =>
  findings.map(({ kind, column, extent }) =>
    [kind, column, extent.spans[0]?.first].filter(Boolean).join(' '),
  );

/** 60 days of 120 rows from 2020-01-01. `day` counts from 0 and `i` from 1. */
export const eventsSql = `
  create table raw.events as
  select date '2020-01-01' + cast(day as int) as d, cast(day * 1000 + i as bigint) as id, 1 as v,
    case when i % 3 = 0 then 'web' when i % 3 = 1 then 'app' else 'shop' end as channel,
    'user ' || i as user_name, cast(100 + i as int) as price, cast(i as text) as quantity,
    case when i % 10 <> 0 then 'note ' || i end as note
  from generate_series(0, 59) days(day) cross join generate_series(1, 120) numbers(i);`;

export const eventsContract = (head = 'eras:\n  - id: 1') => `# Events, as the shop writes them.
format: 1
name: events
relation: raw.events
partition: d
${head}
ignore: [v]
columns:
  id: {type: bigint, required: true} # never reused
  channel: {type: text, values: [web, app, shop]}
  user_name: {type: text, required: true}
  # In cents.
  price: {type: bigint}
  quantity: {type: integer, stored: text, range: {min: 1}}
  note: {type: text, null_rate: {max: 0.2}}
`;
