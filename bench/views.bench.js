// A full aggregate over the reconciled view, against the same answer written by hand, and against a bare scan.
import { availableParallelism } from 'node:os';
import { figure, race, scale, timeErawise, timeProgram } from './measure.js';
import { onEachWarehouse, writeProject } from './warehouses.js';

const days = 1000;
const eraCounts = [4, 40];
const metadata =
  'raw.events left join (select p, min(v4) as era from raw.versions group by p) as eras using (p)';
const startOf = (index, eras) =>
  new Date(Date.UTC(2020, 0, 1 + (index * days) / eras)).toISOString().slice(0, 10);
const between = (column) => (first, last) =>
  first === last ? `${column} = ${first}` : `${column} between ${first} and ${last}`;
const listed = (column) => (first, last) =>
  `${column} in (${[1, 2, 3, 4].slice(first - 1, last).map((era) => `'${era}'`)})`;
const open = (column, from) => (first, last) =>
  first > 1 ? `${column} >= ${from(first)}` : `${column} < ${from(last + 1)}`;

// `tests` are the ways in which one could ask by hand whether a row is of some of four eras.
const sources = {
  'an integer version': {
    version: (eras) => ({ column: `v${eras}`, type: 'integer' }),
    tests: [between('v4')],
  },
  'the same with no stated type': { version: (eras) => ({ column: `v${eras}` }), tests: [between('v4')] },
  'a version of text': { version: (eras) => ({ column: `t${eras}`, type: 'text' }), tests: [listed('t4')] },
  'a metadata table': {
    version: (eras) => ({ table: 'raw.versions', column: `v${eras}` }),
    tests: [between('era'), open('era', String)],
    from: metadata,
  },
  starts: { version: () => undefined, tests: [open('p', (era) => `date '${startOf(era - 1, 4)}'`)] },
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
    'status ' || cast(i % 3 as text) as status, cast(i % 7 as int) as quantity,
    cast(case when v4 <= 2 then i % 997 end as int) as amount,
    cast(case when v4 > 2 then i % 99991 end as bigint) as cents,
    cast(v4 as text) as t4, cast(v40 as text) as t40
  from raw.versions cross join generate_series(1, ${rows / days}) as g(i)
  order by p;`;

function contract(name, eras, version) {
  return {
    format: 1,
    name,
    relation: 'raw.events',
    partition: 'p',
    version,
    eras: Array.from({ length: eras }, (_, index) => ({
      id: index + 1,
      starts: version ? undefined : startOf(index, eras),
    })),
    columns: {
      status: { type: 'text' },
      quantity: { type: 'integer' },
      method: { type: 'text', since: eras / 4 + 1, values: [0, 1, 2, 3, 4].map((n) => `method ${n}`) },
      cents: {
        type: 'bigint',
        eras: { [`..${eras / 2}`]: { column: 'amount', stored: 'integer', scale: 100 } },
      },
    },
  };
}

const bare = 'select method, status, count(*), sum(amount), sum(cents) from raw.events group by 1, 2';
const plain = (from) => `select status, count(*), sum(quantity) from ${from} group by 1`;

/** The same answer as the view's, with the label in either of two forms. */
function byHand(inEras, from = 'raw.events') {
  const otherwise = `when ${inEras(1, 1)} then 'not recorded' else 'unknown era' end`;
  return [
    `case when ${inEras(2, 4)} then coalesce(method, 'unknown') ${otherwise}`,
    `case when ${inEras(2, 4)} and method is not null then method when ${inEras(2, 4)} then 'unknown' ${otherwise}`,
  ].map(
    (label) => `select ${label}, status, count(*),
      sum(case when ${inEras(1, 2)} then cast(amount as bigint) * 100 when ${inEras(3, 4)} then cents end)
      from ${from} group by 1, 2`,
  );
}

async function compare(name, run, { way, models: [few, many], tests, from }) {
  const full = (model) => `select method__label, status, count(*), sum(cents) from ${model} group by 1, 2`;
  const peers = tests.flatMap((test) => byHand(test, from));
  const queries = {
    bare,
    few: full(few),
    many: full(many),
    plain: plain(many),
    barePlain: plain('raw.events'),
    ...peers,
  };
  // The engines' limits, with no view: DuckDB keeps the join, and Postgres plans a WITH apart.
  queries.shapedPlain = plain(
    `(with by_era as (select * from ${from ?? 'raw.events'}) select * from by_era) as v`,
  );
  const contenders = Object.entries(queries).map(([what, sql]) => [what, () => run(sql)]);
  // Never one round: the bare scan goes first, and would alone pay for a cold cache.
  const times = await race(Object.fromEntries(contenders), scale > 1 ? 3 : 11);
  const best = Math.min(...peers.map((_, index) => times[index]));
  const what = `${name}, by ${way}`;
  const detail = `${(times.few / times.bare).toFixed(2)} of a bare scan`;
  figure(`${what}, over the best by hand`, times.few / best, { atMost: 1.1, detail });
  figure(`${what}, 40 eras over 4`, times.many / times.few, { atMost: 1.1 });
  figure(`${what}, plain columns over a bare scan`, times.plain / times.barePlain, {
    atMost: 1.05,
    detail: `the same ${from ? 'join and ' : ''}WITH by hand: ${(times.shapedPlain / times.barePlain).toFixed(2)}`,
  });
}

export default () =>
  onEachWarehouse(async ({ name, dir, output, connected }) => {
    await connected(async (run) => {
      await run(load(scale * (name === 'DuckDB' ? 20e6 : 2e6)));
      await run('vacuum analyze');
    });
    const files = eraCounts.flatMap((eras) =>
      Object.values(sources).map(({ version }, index) => [
        `eras/e${eras}_${index}.yml`,
        contract(`e${eras}_${index}`, eras, version(eras)),
      ]),
    );
    writeProject(dir, output, [{ name: 'events' }, { name: 'versions' }], Object.fromEntries(files));
    timeErawise(['generate'], { cwd: dir });
    timeProgram('dbt', ['run'], { cwd: dir });
    await connected(async (run) => {
      // More processes than cores make the times jump.
      if (name === 'Postgres')
        await run(`set max_parallel_workers_per_gather = ${availableParallelism() - 1}`);
      for (const [index, [way, source]] of Object.entries(sources).entries()) {
        const models = eraCounts.map((eras) => `main.e${eras}_${index}_reconciled`);
        await compare(name, run, { ...source, way, models });
      }
    });
  });
