// init against DuckDB's own SUMMARIZE on one table, each in a cold process; and init on 1,000 columns of Postgres.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import pg from 'pg';
import { parse } from 'yaml';
import { startPostgres } from '../scripts/postgres.js';
import { root } from '../scripts/venv.js';
import { figure, race, scale, scratchFolder, timeErawise, timeProgram } from './measure.js';
import { writeProject } from './warehouses.js';

const days = 730;

// Forty columns that never change, each a function of a hash of the row.
const steady = [
  ['key', 6, (h) => `cast(${h} % 1000000000 as bigint)`],
  ['count', 6, (h) => `cast(${h} % 500 as integer)`],
  ['measure', 6, (h) => `${h} % 1000000 / 7`],
  ['price', 4, (h) => `cast(${h} % 100000 / 100 as decimal(12,2))`],
  ['category', 8, (h) => `case when ${h} % 50 > 0 then 'kind ' || ${h} % 7 end`],
  ['name', 4, (h) => `'name ' || ${h} % 100000`],
  ['flag', 3, (h) => `${h} % 3 = 0`],
  ['seen', 3, (h) => `day + to_seconds(cast(${h} % 86400 as bigint))`],
].flatMap(([name, count, sql], kind) =>
  Array.from({ length: count }, (_, n) => `${sql(`hash(i * 100 + ${10 * kind + n})`)} as ${name}_${n}`),
);

const eventsSql = (table, rows) => `
  create table raw.${table} as
  select day, i as event_id, ${steady.join(', ')},
    case when d < 400 then 'user ' || hash(i) % 50000 end as user_name,
    case when d >= 200 then 'user ' || hash(i) % 50000 end as full_name,
    case when d < 400 then cast(10 + hash(i) % 900 as integer) end as amount,
    case when d >= 400 then cast((10 + hash(i) % 900) * if(d >= 600, 100, 1) as text) end as amount_text,
    case when d >= 200 then 'method ' || hash(i) % 3 end as method,
    case when d < 200 and hash(i) % 5 = 0 then 'SAVE10' end as promo,
    case when d < 300 then 'web' else 'channel ' || hash(i) % 4 end as channel,
    case when hash(i) % 1000 = 0 then 'note ' || i end as note
  from (select i, cast(i * ${days} // ${rows} as integer) as d, date '2024-01-01' + d as day from range(${rows}) t(i))`;

function dbtProject(dir, output, tables) {
  writeProject(
    dir,
    output,
    tables.map((name) => ({ name })),
  );
  timeProgram('dbt', ['parse'], { cwd: dir });
}

/** A fast run that finds the wrong eras is no result. */
function timeInit(dir, table, starts) {
  rmSync(join(dir, 'eras'), { recursive: true, force: true });
  const run = timeErawise(['init', `raw.${table}`, '--partition', 'day'], { cwd: dir });
  const found = parse(readFileSync(join(dir, `eras/${table}.yml`), 'utf8')).eras.map((era) => era.starts);
  if (found.join() !== starts.join()) throw new Error(`init found eras that start on ${found.join(', ')}.`);
  return run;
}

const summarize = `import { DuckDBInstance } from '@duckdb/node-api';
  const database = await DuckDBInstance.create(process.argv[1], { access_mode: 'read_only' });
  await (await database.connect()).runAndReadAll('summarize raw.events');`;

async function againstSummarize() {
  const rows = Math.round(10_000_000 * scale);
  const fewer = Math.min(1_000_000, rows / 10);
  const dir = scratchFolder();
  const path = join(dir, 'warehouse.duckdb');
  const database = await DuckDBInstance.create(path);
  const connection = await database.connect();
  await connection.run(`create schema raw; ${eventsSql('events', rows)}; ${eventsSql('fewer', fewer)}`);
  for (const part of [connection, database]) part.closeSync();
  dbtProject(dir, { type: 'duckdb', path }, ['events', 'fewer']);

  const starts = ['2024-01-01', '2024-07-19', '2025-02-04'];
  let whole;
  const peer = () =>
    timeProgram(process.execPath, ['--input-type=module', '-e', summarize, path], { cwd: root });
  const times = await race(
    { init: () => (whole = timeInit(dir, 'events', starts)), ...(scale <= 1 && { peer }) },
    scale > 1 ? 1 : 3,
  );
  figure(`init, ${rows.toLocaleString('en-US')} rows by 50 columns`, times.init, { unit: 's' });
  if (times.peer) {
    const detail = `SUMMARIZE: ${times.peer.toFixed(1)} s`;
    figure('init over SUMMARIZE', times.init / times.peer, { atMost: 1, detail });
  }
  // The process's resident size includes DuckDB's cache of the table, so Node's own heap is compared.
  const small = timeInit(dir, 'fewer', starts);
  figure(
    `Node's heap, over that for ${fewer.toLocaleString('en-US')} rows`,
    whole.heapMegabytes / small.heapMegabytes,
    {
      atMost: 1.25,
      detail: `${Math.round(whole.heapMegabytes)} MB`,
    },
  );
}

/** The same rows as `flat`, with each column but the day as a key. */
const keysSql = (table, flat) =>
  `create table raw.${table} as select day, json_merge_patch(to_json(f), '{"day": null}') as doc from raw.${flat} f`;

async function onJsonKeys() {
  const rows = Math.round(10_000_000 * Math.min(scale, 1));
  const fewer = Math.max(20_000, rows / 20);
  const dir = scratchFolder();
  const path = join(dir, 'warehouse.duckdb');
  const database = await DuckDBInstance.create(path);
  const connection = await database.connect();
  const copies = Array.from({ length: 9 }, (_, n) => `columns('^(.*_[0-9])$') as "copy${n}_\\1"`);
  const extras = Array.from({ length: 90 }, (_, n) => `count_0 + ${n} as more_${n}`);
  await connection.run(`create schema raw; ${eventsSql('flat', rows)}; ${keysSql('keyed', 'flat')};
    ${eventsSql('few', fewer)}; ${keysSql('narrow', 'few')};
    create view raw.many as select *, ${[...copies, ...extras].join(', ')} from raw.few; ${keysSql('wide', 'many')}`);
  for (const part of [connection, database]) part.closeSync();
  const tables = ['flat', 'keyed', 'narrow', 'wide'];
  dbtProject(dir, { type: 'duckdb', path }, tables);
  const starts = ['2024-01-01', '2024-07-19', '2025-02-04'];
  const times = await race(
    Object.fromEntries(tables.map((name) => [name, () => timeInit(dir, name, starts)])),
    1,
  );
  figure('init on 50 JSON keys, over the same as columns', times.keyed / times.flat, {
    atMost: 2,
    detail: `${rows.toLocaleString('en-US')} rows: ${times.keyed.toFixed(1)} s`,
  });
  figure('init on ten times the keys', times.wide / times.narrow, {
    atMost: 11,
    detail: `${fewer.toLocaleString('en-US')} rows: ${times.wide.toFixed(1)} s`,
  });
}

async function wideOnPostgres() {
  const server = await startPostgres();
  if (!server) return console.log('  Postgres is not installed: the wide table is skipped.');
  try {
    const kinds = ['i % 97', 'chr(97 + i % 5)', 'i % 2 = 0', 'case when i >= 10000 then i % 89 end'];
    const columns = Array.from({ length: 999 }, (_, n) => `${kinds[n % kinds.length]} as c${n}`);
    const client = new pg.Client({ ...server.connection, database: 'postgres' });
    await client.connect();
    await client.query(`create schema raw; create table raw.wide as
      select date '2024-01-01' + i / 200 as day, ${columns.join(', ')} from generate_series(0, 19999) g(i); analyze`);
    await client.end();
    const dir = scratchFolder();
    dbtProject(dir, { type: 'postgres', ...server.connection, dbname: 'postgres', schema: 'public' }, [
      'wide',
    ]);
    const { seconds } = timeInit(dir, 'wide', ['2024-01-01', '2024-02-20']);
    figure('init on Postgres, 20,000 rows by 1,000 columns', seconds, { unit: 's' });
  } finally {
    server.stop();
  }
}

export default async function () {
  await againstSummarize();
  await onJsonKeys();
  // Its size is near the limit of Postgres, and does not scale.
  if (scale <= 1) await wideOnPostgres();
}
