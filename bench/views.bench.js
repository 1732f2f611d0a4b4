// A full aggregate over the reconciled view, against the same aggregate over the same physical columns.
import { figure, race, scale, timeErawise, timeProgram } from './measure.js';
import { onEachWarehouse, writeProject } from './warehouses.js';

const days = 1000;
const eraCounts = [4, 40];
const sources = {
  'a version column': { target: 1.2, version: (eras) => ({ column: `v${eras}`, type: 'integer' }) },
  'a version column of no stated type': { version: (eras) => ({ column: `v${eras}` }) },
  'a metadata table': { target: 1.6, version: (eras) => ({ table: 'raw.versions', column: `v${eras}` }) },
  starts: { version: () => undefined },
};

// The method is added after a quarter of history, and the amount is renamed and changes unit half way.
const load = (rows) => `
  create schema raw;
  create table raw.versions as
  select date '2020-01-01' + cast(d as int) as p, cast(d as int) as d,
    ${eraCounts.map((eras) => `cast(floor(d * ${eras} / ${days}.0) as int) + 1 as v${eras}`).join(', ')}
  from generate_series(0, ${days - 1}) as g(d);
  create table raw.events as
  select p, v4, v40,
    case when v4 > 1 and i % 50 > 0 then 'method ' || cast(i % 5 as text) end as method,
    'status ' || cast(i % 3 as text) as status,
    cast(case when v4 <= 2 then i % 997 end as int) as amount,
    cast(case when v4 > 2 then i % 99991 end as bigint) as cents
  from raw.versions cross join generate_series(1, ${rows / days}) as g(i)
  order by p;`;

function contract(name, eras, version) {
  const start = (index) => new Date(Date.UTC(2020, 0, 1 + (index * days) / eras)).toISOString().slice(0, 10);
  return {
    format: 1,
    name,
    relation: 'raw.events',
    partition: 'p',
    version,
    eras: Array.from({ length: eras }, (_, index) => ({
      id: index + 1,
      starts: version ? undefined : start(index),
    })),
    columns: {
      status: { type: 'text' },
      method: { type: 'text', since: eras / 4 + 1, values: [0, 1, 2, 3, 4].map((n) => `method ${n}`) },
      cents: {
        type: 'bigint',
        eras: { [`..${eras / 2}`]: { column: 'amount', stored: 'integer', scale: 100 } },
      },
    },
  };
}

export default () =>
  onEachWarehouse(async ({ name, dir, output, connected }) => {
    const rows = scale * (name === 'DuckDB' ? 20e6 : 2e6);
    await connected(async (run) => {
      await run(load(rows));
      await run('vacuum analyze');
    });
    const cases = eraCounts.flatMap((eras) =>
      Object.entries(sources).map(([by, source], index) => ({
        ...source,
        eras,
        by,
        model: `e${eras}_${index}`,
      })),
    );
    const files = cases.map(({ model, eras, version }) => [
      `eras/${model}.yml`,
      contract(model, eras, version(eras)),
    ]);
    writeProject(dir, output, [{ name: 'events' }, { name: 'versions' }], Object.fromEntries(files));
    timeErawise(['generate'], { cwd: dir });
    timeProgram('dbt', ['run'], { cwd: dir });

    await connected(async (run) => {
      for (const { model, eras, by, target } of cases) {
        const { view, bare } = await race({
          view: () =>
            run(
              `select method__label, status, count(*), sum(cents) from main.${model}_reconciled group by 1, 2`,
            ),
          bare: () =>
            run('select method, status, count(*), sum(amount), sum(cents) from raw.events group by 1, 2'),
        });
        const detail = `${view.toFixed(2)} s against ${bare.toFixed(2)} s, ${rows / 1e6} million rows`;
        figure(`${name}, ${eras} eras by ${by}, against a bare scan`, view / bare, {
          atMost: target,
          detail,
        });
      }
    });
  });
