// init on a table for each period, against the same rows in one table; and whether a filter on the view still prunes.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { figure, race, scale, timeErawise, timeProgram } from './measure.js';
import { onEachWarehouse, writeProject } from './warehouses.js';

const members = 100;
const places = [...Array(members).keys()];

/** A week of rows. The later half of the tables has one more column. */
const weekSql = (week, rows) => `
  select date '2024-01-01' + cast(${week * 7} + i * 7 / ${rows + 1}.0 - 0.5 as int) as day, ${week * rows} + i as id,
    ${Array.from({ length: 12 }, (_, n) => `cast(i * ${7919 + n} % ${1000 + n} as int) as count_${n}`).join(', ')},
    ${Array.from({ length: 6 }, (_, n) => `'kind ' || i % ${3 + n} as category_${n}`).join(', ')}
    ${week >= members / 2 ? ", 'method ' || i % 3 as method" : ''}
  from (select cast(n as bigint) as i from generate_series(1, ${rows}) numbers(n)) numbered`;

// The tables named trips_x0 are a tenth of the family, and span both of its schemas.
const nameOf = (week) => `trips_${String(week).padStart(2, '0')}`;

function timeInit(dir, relation) {
  rmSync(join(dir, 'eras'), { recursive: true, force: true });
  timeErawise(['init', relation, '--partition', 'day', '--name', 'trips'], { cwd: dir });
  const { eras } = parse(readFileSync(join(dir, 'eras/trips.yml'), 'utf8'));
  if (eras.length !== 2) throw new Error(`init found ${eras.length} eras in ${relation}.`);
}

export default function () {
  return onEachWarehouse(async ({ name, dir, output, connected }) => {
    const rows = Math.round((name === 'DuckDB' ? 100_000 : 10_000) * scale);
    await connected(async (run) => {
      await run('create schema raw');
      for (const week of places) await run(`create table raw.${nameOf(week)} as ${weekSql(week, rows)}`);
      const padded = (week) =>
        `select *${week < members / 2 ? ', cast(null as text) as method' : ''} from raw.${nameOf(week)}`;
      await run(`create table raw.flat as ${places.map(padded).join(' union all ')}`);
      for (const week of name === 'Postgres' ? places : [])
        await run(`create index on raw.${nameOf(week)} (day)`);
      await run('analyze');
    });
    writeProject(
      dir,
      output,
      [...places.map(nameOf), 'flat'].map((table) => ({ name: table })),
    );
    timeProgram('dbt', ['parse'], { cwd: dir });
    const times = await race(
      {
        flat: () => timeInit(dir, 'raw.flat'),
        tenth: () => timeInit(dir, 'raw.trips_*0'),
        family: () => timeInit(dir, 'raw.trips_*'),
      },
      3,
    );
    const detail = `${times.family.toFixed(1)} s`;
    figure(`${name}: init on ${members} tables, over one flat table`, times.family / times.flat, {
      atMost: 2,
      detail,
    });
    figure(`${name}: the same, over a tenth of the tables`, times.family / times.tenth, { atMost: 11 });

    timeErawise(['generate'], { cwd: dir });
    timeProgram('dbt', ['run'], { cwd: dir });
    await connected(async (run) => {
      const read = (where) => () =>
        run(
          `select method__label, sum(count_0), sum(count_1) from main.trips_reconciled ${where} group by 1`,
        );
      const { day, all } = await race({ day: read("where day = date '2025-06-01'"), all: read('') }, 9);
      figure(`${name}: one day through the view, over all of it`, day / all, {
        detail: `${(day * 1000).toFixed(0)} ms`,
      });
    });
  });
}
