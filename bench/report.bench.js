// report against drift on the same long table; and both with findings in half of a wide table, against clean data.
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { figure, race, scale, scratchFolder, timeErawise, timeProgram } from './measure.js';
import { writeProject } from './warehouses.js';

/** Each is a column's keys in the contract, and its SQL given a hash of the row. */
const kinds = [
  [{ type: 'bigint', required: true }, (h) => `cast(100 + ${h} % 900 as bigint)`],
  [{ type: 'text', values: ['k0', 'k1', 'k2', 'k3'] }, (h) => `'k' || ${h} % 4`],
  [
    { type: 'text', null_rate: { max: 0.5 } },
    (h) => `case when ${h} % 10 > 0 then 'name ' || ${h} % 100000 end`,
  ],
  [{ type: 'double', required: true }, (h) => `10 + ${h} % 100000 / 700`],
];

const dateOf = (day) => new Date(Date.UTC(2022, 0, 1 + day)).toISOString().slice(0, 10);

/** With `eras`, each begins with a column of its own. `outages(n)` are the days on which column n is null. */
function table(name, { columns, days, rowsADay, eras = 1, outages }) {
  const startOf = (era) => Math.floor((era * days) / eras);
  const all = Array.from({ length: columns }, (_, n) => {
    const [keys, value] = kinds[(n >> 1) % kinds.length];
    const isLate = n > 0 && n < eras;
    const isWritten = `d >= ${isLate ? startOf(n) : 0} and d not in (${[-1, ...outages(n)].join()})`;
    return {
      entry: [`c${n}`, { ...keys, ...(isLate && { since: n + 1 }) }],
      sql: `case when ${isWritten} then ${value(`hash(i * 1000 + ${n})`)} end as c${n}`,
    };
  });
  return {
    name,
    sql: `create table raw.${name} as select date '${dateOf(0)}' + d as day, ${all.map(({ sql }) => sql).join(', ')}
      from (select i, cast(i // ${rowsADay} as integer) as d from range(${days * rowsADay}) t(i))`,
    contract: {
      ...{ format: 1, name, relation: `raw.${name}`, partition: 'day' },
      eras: Array.from({ length: eras }, (_, era) => ({ id: era + 1, starts: dateOf(startOf(era)) })),
      columns: Object.fromEntries(all.map(({ entry }) => entry)),
    },
  };
}

/** A project for each, so that no run pays for reading another's contract. */
async function projectOf({ name, sql, contract }) {
  const dir = scratchFolder();
  const path = join(dir, 'warehouse.duckdb');
  const database = await DuckDBInstance.create(path);
  const connection = await database.connect();
  await connection.run(`create schema raw; ${sql}`);
  for (const part of [connection, database]) part.closeSync();
  writeProject(dir, { type: 'duckdb', path }, [{ name }], { [`eras/${name}.yml`]: contract });
  timeProgram('dbt', ['parse'], { cwd: dir });
  return dir;
}

/** A fast run that misses findings is no result. */
const run = (command, dir, findings) => () => {
  const { stdout } = timeErawise([command], { cwd: dir, exits: [0, 1] });
  const verdict = findings > 0 ? `${findings.toLocaleString('en-US')} findings` : 'no drift';
  if (!stdout.includes(` ${verdict}.`))
    throw new Error(`${command} did not say ${verdict}: ${stdout.slice(0, 200)}`);
};

const rounds = scale === 1 ? 3 : 1;

async function longHistory() {
  const days = Math.round(1000 * scale);
  // Uneven, or drift would take them for a habit.
  const outages = (n) =>
    n < 10 ? [] : [0.02, 0.21, 0.53, 0.8].map((at) => Math.floor(days * (at + n / 400)));
  const dir = await projectOf(table('long', { columns: 60, days, rowsADay: 20, eras: 10, outages }));
  const times = await race({ report: run('report', dir, 200), drift: run('drift', dir, 200) }, rounds);
  figure(
    `report over drift, 60 columns by ${days.toLocaleString('en-US')} partitions with 200 findings`,
    times.report / times.drift,
    {
      atMost: 1.25,
      detail: `${times.report.toFixed(1)} s`,
    },
  );
}

async function manyFindings() {
  const findings = Math.round(200 * Math.min(1, scale));
  const shape = { columns: 2 * findings, days: 60, rowsADay: 50 };
  const clean = await projectOf(table('wide', { ...shape, outages: () => [] }));
  const broken = await projectOf(table('wide', { ...shape, outages: (n) => (n % 2 ? [5 + (n % 50)] : []) }));
  for (const command of ['drift', 'report']) {
    const times = await race(
      { broken: run(command, broken, findings), clean: run(command, clean, 0) },
      rounds,
    );
    figure(
      `${command} with findings in half of ${shape.columns} columns, over clean data`,
      times.broken / times.clean,
      {
        atMost: 1.5,
        detail: `${times.broken.toFixed(1)} s`,
      },
    );
  }
}

export default async function () {
  await longHistory();
  await manyFindings();
}
