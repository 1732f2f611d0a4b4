// A full aggregate over the reconciled view, against the same aggregate over the same physical columns.
import { figure, race, scale, timeErawise, timeProgram } from './measure.js';
import { onEachWarehouse, writeProject } from './warehouses.js';

const days = 1000;
const eraCounts = [4, 40];
const sources = {
  'a version column': { target: 1.2, version: (eras) => ({ column: `v${eras}`, type: 'integer' }) },
  'a version column of no stated type': { target: 1.2, version: (eras) => ({ column: `v${eras}` }) },
  'a version column of text': { target: 1.2, version: (eras) => ({ column: `t${eras}`, type: 'text' }) },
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
    cast(case when v4 > 2 then i % 99991 end as bigint) as cents,
    cast(v4 as text) as t4, cast(v40 as text) as t40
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

const bare = 'select method, status, count(*), sum(amount), sum(cents) from raw.events group by 1, 2';

// What any view must cost: the same answer from one query, written by hand for these four eras.
const byHand = (era, from) => `
  select case when ${era} between 2 and 4 then coalesce(method, 'unknown')
      when ${era} = 1 then 'not recorded' else 'unknown era' end,
    status, count(*),
    sum(case when ${era} between 1 and 2 then cast(amount as bigint) * 100 when ${era} between 3 and 4 then cents end)
  from ${from} group by 1, 2`;
const joined =
  'raw.events left join (select p, min(v4) as era from raw.versions group by p) as eras using (p)';
const floors = {
  'by hand, with a version column': byHand('v4', 'raw.events'),
  'by hand, with a metadata table': byHand('era', joined),
  'the bare scan with only that join added': bare.replace(' from raw.events', `, max(era) from ${joined}`),
};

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

    const queries = [
      ...cases.map(({ model, eras, by, target }) => ({
        what: `${eras} eras by ${by}`,
        sql: `select method__label, status, count(*), sum(cents) from main.${model}_reconciled group by 1, 2`,
        target,
      })),
      ...Object.entries(floors).map(([what, sql]) => ({ what, sql })),
    ];
    await connected(async (run) => {
      const contenders = [{ what: 'bare', sql: bare }, ...queries].map(({ what, sql }) => [
        what,
        () => run(sql),
      ]);
      // Never one round: the bare scan goes first, and would alone pay for a cold cache.
      const times = await race(Object.fromEntries(contenders), scale > 1 ? 3 : 9);
      figure(`${name}, a bare scan of ${rows / 1e6} million rows`, times.bare, { unit: 's' });
      for (const { what, target } of queries)
        figure(`${name}, ${what}`, times[what] / times.bare, { atMost: target });
    });
  });
