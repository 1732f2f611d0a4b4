// One column of text read through the view, against the engine's own lenient way, which is not exact.
import { figure, race, scale, timeErawise, timeProgram } from './measure.js';
import { onEachWarehouse, writeProject } from './warehouses.js';

const load = (rows, json) => `
  create schema raw;
  create table raw.texts as
  select date '2024-01-01' as day, cast(h % 10000000 as text) as whole,
    cast(cast(h % 10000000 / 100.0 as numeric(12,2)) as text) as price,
    cast(born as text) as born, cast(timestamp '2020-01-01' + h % 100000000 * interval '1 second' as text) as seen,
    substring(cast(born as text), 9, 2) || '/' || substring(cast(born as text), 6, 2) || '/' || substring(cast(born as text), 1, 4) as slashed,
    doc as doc_text, cast(doc as ${json}) as doc
  from (
    select h, date '1990-01-01' + cast(h % 12000 as int) as born,
      '{"a": ' || h % 1000 || ', "b": {"c": "x' || h % 77777 || '"}}' as doc
    from (select cast(n as bigint) * 2654435761 % 4294967291 as h from generate_series(1, ${rows}) g(n)) hashed
  ) made`;

// Postgres 15 has no lenient cast. There the peer is a cast behind the simplest pattern, which may still raise.
const guarded = (column, pattern, value) => `case when ${column} ~ '^${pattern}$' then ${value} end`;
const parsed = (column, type, pattern) => ({
  cell: { column, type, stored: 'text' },
  DuckDB: `try_cast(${column} as ${type})`,
  Postgres: guarded(column, pattern, `cast(${column} as ${type})`),
});

const kinds = {
  bigint: parsed('whole', 'bigint', '-?[0-9]+'),
  numeric: parsed('price', 'numeric(18,2)', '-?[0-9]+([.][0-9]+)?'),
  double: parsed('price', 'double precision', '-?[0-9]+([.][0-9]+)?'),
  date: parsed('born', 'date', '[0-9]{4}-[0-9]{2}-[0-9]{2}'),
  timestamp: parsed('seen', 'timestamp', '[0-9]{4}-[0-9]{2}-[0-9]{2} [0-9]{2}:[0-9]{2}:[0-9]{2}'),
  'a date by pattern': {
    cell: { column: 'slashed', type: 'date', pattern: '%d/%m/%Y' },
    DuckDB: "cast(try_strptime(slashed, '%d/%m/%Y') as date)",
    Postgres: guarded('slashed', '[0-9]{2}/[0-9]{2}/[0-9]{4}', "to_date(slashed, 'DD/MM/YYYY')"),
  },
  'a path into JSON': {
    cell: { column: 'doc', path: 'b.c' },
    DuckDB: "doc ->> '/b/c'",
    Postgres: "doc #>> '{b,c}'",
  },
  'a path into text': {
    cell: { column: 'doc_text', path: 'b.c' },
    DuckDB: "try_cast(doc_text as json) ->> '/b/c'",
    Postgres: guarded('doc_text', '[{].*[}]', "cast(doc_text as jsonb) #>> '{b,c}'"),
  },
};

export default () =>
  onEachWarehouse(async ({ name, dir, output, connected }) => {
    await connected(async (run) => {
      await run(name === 'DuckDB' ? load(5e6 * scale, 'json') : load(3e5 * scale, 'jsonb'));
      await run('vacuum analyze');
    });
    const columns = Object.fromEntries(Object.values(kinds).map(({ cell }, index) => [`c${index}`, cell]));
    const contract = {
      format: 1,
      name: 'texts',
      relation: 'raw.texts',
      partition: 'day',
      eras: [{ id: 1 }],
      columns,
    };
    writeProject(dir, output, [{ name: 'texts' }], { 'eras/texts.yml': contract });
    timeErawise(['generate'], { cwd: dir });
    timeProgram('dbt', ['run'], { cwd: dir });
    await connected(async (run) => {
      for (const [index, [what, kind]] of Object.entries(kinds).entries()) {
        const { view, peer } = await race({
          peer: () => run(`select max(${kind[name]}) from raw.texts`),
          view: () => run(`select max(c${index}) from main.texts_reconciled`),
        });
        figure(`${name}, ${what}`, view / peer, { atMost: 1.5 });
      }
    });
  });
