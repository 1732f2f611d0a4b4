// audit on 50 sources under 500 models, against DuckDB's own SUMMARIZE of those sources, each in a cold process.
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { root } from '../scripts/venv.js';
import { figure, race, scale, scratchFolder, timeErawise, timeProgram } from './measure.js';
import { writeProject } from './warehouses.js';

const names = Array.from(
  { length: 50 },
  (_, n) => `events_${String.fromCharCode(97 + Math.floor(n / 26), 97 + (n % 26))}`,
);

// With day, id and method: forty columns.
const steady = [
  ['key', 6, (h) => `cast(${h} % 1000000 as bigint)`],
  ['count', 5, (h) => `cast(${h} % 500 as integer)`],
  ['measure', 5, (h) => `${h} % 1000000 / 7`],
  ['price', 4, (h) => `cast(${h} % 100000 / 100 as decimal(12,2))`],
  ['category', 8, (h) => `case when ${h} % 50 > 0 then 'kind ' || ${h} % 7 end`],
  ['name', 4, (h) => `'name ' || ${h} % 100000`],
  ['flag', 3, (h) => `${h} % 3 = 0`],
  ['seen', 2, (h) => `day + to_seconds(cast(${h} % 86400 as bigint))`],
].flatMap(([name, count, sql], kind) =>
  Array.from({ length: count }, (_, n) => `${sql(`hash(i * 100 + ${10 * kind + n})`)} as ${name}_${n}`),
);

const tableSql = (name, rows) => `
  create table raw.${name} as
  select day, i as id, case when d >= 200 then 'method ' || hash(i) % 3 end as method, ${steady.join(', ')}
  from (select i, cast(i * 730 // ${rows} as integer) as d, date '2024-01-01' + d as day from range(${rows}) t(i))`;

/** Ten for each source. Three are wrong, and between them they make claims of seven columns besides the day. */
function modelsOf(name, other) {
  const [stg, wide] = [`{{ ref('stg_${name}') }}`, `{{ ref('wide_${name}') }}`];
  return {
    stg: `select * from {{ source('raw', '${name}') }}`,
    wide: `select a.*, b.name_1 as other_name from ${stg} a left join {{ ref('stg_${other}') }} b on b.id = a.key_0`,
    listed: `select id, day, lower(name_0) as name, price_1 * count_1 as total, measure_0, seen_0 from ${wide}`,
    daily: `select day, count(*) as n, sum(price_0) as revenue from ${stg} group by 1`,
    kinds: `select category_0, count(*) as n from ${wide} where flag_0 group by 1`,
    recent: `select id from ${stg} where method = 'method 1' and day >= date '2025-01-01'`,
    labelled: `select id, coalesce(category_1, 'unknown') as kind from ${stg}`,
    methods: `select coalesce(method, 'method 0') as method, count(*) as n from ${stg} where flag_0 group by 1`,
    share: `select day, count(*) filter (where method = 'method 1') / count(*) as share from ${wide} group by 1`,
    filled: `select id, coalesce(category_0, 'kind 1') as kind from ${stg}`,
  };
}

async function projectOf(rows) {
  const dir = scratchFolder();
  const path = join(dir, 'warehouse.duckdb');
  const database = await DuckDBInstance.create(path);
  const connection = await database.connect();
  const copies = names.slice(1).map((name) => `create table raw.${name} as from raw.${names[0]}`);
  await connection.run(['create schema raw', tableSql(names[0], rows), ...copies].join(';'));
  for (const part of [connection, database]) part.closeSync();
  const models = names.flatMap((name, index) =>
    Object.entries(modelsOf(name, names.at(index - 1))).map(([kind, sql]) => [
      `models/${kind}_${name}.sql`,
      sql,
    ]),
  );
  writeProject(
    dir,
    { type: 'duckdb', path },
    names.map((name) => ({ name })),
    Object.fromEntries(models),
  );
  timeProgram('dbt', ['parse'], { cwd: dir });
  return { dir, path };
}

/** A fast run that finds other numbers wrong is no result. */
function timeAudit(dir) {
  const run = timeErawise(['audit', '--format', 'json'], { cwd: dir, exits: [1] });
  const wrong = JSON.parse(run.stdout).findings.filter(({ severity }) => severity !== 'note');
  if (wrong.length !== 3 * names.length) throw new Error(`audit found ${wrong.length} wrong numbers.`);
  return run;
}

const summarize = `import { DuckDBInstance } from '@duckdb/node-api';
  const database = await DuckDBInstance.create(process.argv[1], { access_mode: 'read_only' });
  const connection = await database.connect();
  for (const name of process.argv.slice(2)) await connection.runAndReadAll('summarize raw.' + name);`;

export default async function () {
  const rows = Math.round(1_000_000 * scale);
  const { dir, path } = await projectOf(rows);
  let whole;
  const peer = () =>
    timeProgram(process.execPath, ['--input-type=module', '-e', summarize, path, ...names], { cwd: root });
  const times = await race({ audit: () => (whole = timeAudit(dir)), ...(scale <= 1 && { peer }) }, 1);
  figure(
    `audit, 500 models over 50 sources of ${rows.toLocaleString('en-US')} rows by 40 columns`,
    times.audit,
    { unit: 's' },
  );
  if (times.peer) {
    const detail = `SUMMARIZE: ${times.peer.toFixed(1)} s`;
    figure('audit over SUMMARIZE', times.audit / times.peer, { atMost: 0.3, detail });
  }
  // The process's resident size includes DuckDB's cache of the tables, so Node's own heap is compared.
  const small = timeAudit((await projectOf(rows / 10)).dir);
  figure("Node's heap, over that for a tenth of the rows", whole.heapMegabytes / small.heapMegabytes, {
    atMost: 1.25,
    detail: `${Math.round(whole.heapMegabytes)} MB`,
  });
}
