// `erawise diff`, cold and with a key, against the SQL that an analyst would write by hand for the same answer.
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { figure, race, scale, scratchFolder, timeErawise } from './measure.js';
import { writeProject } from './warehouses.js';

const rows = 10_000_000 * scale;

async function query(dir, sql) {
  const instance = await DuckDBInstance.create(join(dir, 'bench.duckdb'));
  const connection = await instance.connect();
  try {
    return (await connection.runAndReadAll(sql)).getRows()[0]?.map(Number);
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}

/** 500 days of orders. One row in ten changes on five scattered days, which is 0.1% of all. */
async function project(count) {
  const dir = scratchFolder();
  writeProject(dir, { type: 'duckdb', path: join(dir, 'bench.duckdb') }, []);
  await query(
    dir,
    `create table published as
    select date '2025-01-01' + cast(i // ${count / 500} as int) as day, i as id, cast(hash(i) % 1000000 as int) as customer,
      ['pending', 'paid', 'shipped', 'cancelled'][1 + i % 4] as status,
      ['standard', 'express', 'pickup', null][1 + cast(hash(i + 1) % 4 as int)] as method,
      cast(hash(i + 2) % 100000 / 100 as numeric(12,2)) as amount, hash(i + 3) % 9973 / 7 as weight
    from range(${count}) t(i);
    create table candidate as
    select * replace (
      cast(case when (day - date '2025-01-01') % 100 = 50 and id % 10 = 0 then amount + 1 else amount end as numeric(12,2)) as amount)
    from published`,
  );
  return dir;
}

function erawise(dir, count) {
  const args = [
    'diff',
    'bench.main.published',
    'bench.main.candidate',
    '--partition',
    'day',
    '--key',
    'id',
    '--format',
    'json',
  ];
  const done = timeErawise(args, { cwd: dir, exits: [1] });
  const found = JSON.parse(done.stdout);
  if (found.rows.changed !== count / 1000 || found.partitions.length !== 5)
    throw new Error('erawise miscounted.');
  return done;
}

const differs = ['day', 'customer', 'status', 'method', 'amount', 'weight'].map(
  (name) => `p.${name} is distinct from c.${name}`,
);

async function byHand(dir) {
  const counts = await query(
    dir,
    `select (select count(*) from (from published except all from candidate)),
      (select count(*) from (from candidate except all from published)),
      (select count(*) from published p full join candidate c on p.id = c.id where ${differs.join(' or ')})`,
  );
  if (counts.some((count) => count !== rows / 1000)) throw new Error('The baseline miscounted.');
}

export default async function () {
  const dir = await project(rows);
  let large;
  const times = await race(
    { erawise: () => (large = erawise(dir, rows)), ...(scale <= 1 && { byHand: () => byHand(dir) }) },
    scale > 1 ? 1 : 3,
  );
  figure(`diff of ${rows.toLocaleString('en-US')} rows`, times.erawise, { unit: 's' });
  if (times.byHand) {
    figure('against EXCEPT ALL both ways and a keyed full join', times.erawise / times.byHand, {
      atMost: 0.5,
      detail: `${times.byHand.toFixed(1)} s`,
    });
  }
  // DuckDB runs inside the process, so the resident size is the warehouse's. The heap is Node's own.
  const small = erawise(await project(100_000), 100_000);
  figure("Node's heap, against that for 100,000 rows", large.heapMegabytes / small.heapMegabytes, {
    atMost: 1.2,
    detail: `${large.heapMegabytes.toFixed(0)} MB; with DuckDB, ${large.megabytes.toFixed(0)} MB resident`,
  });
}
