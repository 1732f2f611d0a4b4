// What a query on the view pays for, by its plan.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { reconciledSql } from '../../src/checks/quarantine.js';
import { defaultLabels } from '../../src/contract/grid/names.js';
import { readContract } from '../../src/contract/read.js';
import { relationText } from '../../src/contract/values/relation-name.js';
import { verbatim } from '../../src/sql/fragment.js';
import { sql } from '../../src/sql/sql.js';
import { byEraSql } from '../../src/views/by-era.js';
import { byId } from '../../src/views/era.js';
import { onEachEngine } from '../support/engines.js';
import { nonEmpty } from '../support/non-empty.js';

const ids = Array.from({ length: 12 }, (_, index) => index + 1);
const late = { type: 'text', since: 4, values: ['a', 'b'] };
const ways = {
  'an integer version': { version: { column: 'v', type: 'integer' } },
  'a version of no stated type': { version: 'v' },
  'a version of text': { version: 't', eras: ids.map((id) => ({ id, versions: `v${id}` })) },
  "a version beside a user's SQL": {
    version: 'v',
    columns: { late: { ...late, sql: 'lower(events.late)' } },
  },
  'a metadata table': { version: { table: 'raw.versions', column: 'v' } },
  starts: { eras: ids.map((id) => ({ id, starts: `2024-01-${String(id).padStart(2, '0')}` })) },
  'a table for each era': {
    relation: 'raw.part_*',
    eras: ids.map((id) => ({ id, relation: `raw.part_${id}` })),
  },
};

onEachEngine('a plan', (engine) => {
  let database;
  beforeAll(async () => {
    database = await engine.open();
    await database.query(`create schema raw;
      create table raw.versions as select date '2023-12-31' + cast(v as int) as day, cast(v as int) as v
      from generate_series(1, 12) g(v);
      create table raw.events as select day, v, 'v' || v as t, 'a' as late, 'x' || i as plain
      from raw.versions cross join generate_series(1, 5) g(i);
      ${ids.map((id) => `create table raw.part_${id} as select * from raw.events where v = ${id}`).join(';')}`);
  });
  afterAll(() => database?.close());

  function view({ columns, ...keys }) {
    const contract = { format: 1, name: 't', relation: 'raw.events', partition: 'day', eras: ids, ...keys };
    const text = stringify({ ...contract, columns: { plain: { type: 'text' }, late, ...columns } });
    const context = {
      grid: readContract('t.yml', text),
      dialect: engine.dialect,
      relation: (name) => verbatim(relationText(name)),
    };
    return `(${reconciledSql(context, defaultLabels, sql`(${byEraSql(context)}) by_era`)}) reconciled`;
  }
  async function planOf(query) {
    // DuckDB's EXPLAIN shows a computed column by its name alone.
    const explain =
      engine.name === 'postgres'
        ? `explain verbose ${query}`
        : `select json_serialize_plan($$${query}$$, optimize := true)`;
    return (await database.query(explain)).flatMap(Object.values).join('\n');
  }

  // DuckDB drops a join only if no query above it names its columns, and a view must.
  const dropped = Object.entries(ways).filter(
    ([way]) => engine.name !== 'duckdb' || way !== 'a metadata table',
  );

  test.each(nonEmpty(dropped))(
    'by %s, a column that is alike in all eras takes no join and no CASE',
    async (_, keys) => {
      const work = / Join|_JOIN|CASE|list_position/;
      expect(await planOf(`select plain, count(*) from ${view(keys)} group by 1`)).not.toMatch(work);
      const labels = `select late__label, count(*) as n from ${view(keys)} group by 1 order by 1`;
      expect(await planOf(labels)).toMatch(work);
      expect(await database.query(labels)).toEqual([
        { late__label: 'a', n: '45' },
        { late__label: 'not recorded', n: '15' },
      ]);
    },
  );

  test('a check tells many eras from the rest with no join', async () => {
    const isLate = byId(engine.dialect)(ids.slice(3).map((id) => ({ id: `${id}` })));
    const query = `select count(*) as n from ${view(ways.starts)} where case when ${isLate} then plain end > ''`;
    expect(await planOf(query)).not.toMatch(/ Join|_JOIN/);
    expect(await database.query(query)).toEqual([{ n: '45' }]);
  });

  test('a filter on the partition reaches each table of a family', async () => {
    const plan = await planOf(
      `select late__label from ${view(ways['a table for each era'])} where day = date '2024-01-05'`,
    );
    // DuckDB drops the tables whose statistics rule the day out.
    const scans = plan.match(
      engine.name === 'postgres' ? /Filter: \(part_\d+\.day = /g : /"table":"part_\d+"/g,
    );
    expect(scans).toHaveLength(engine.name === 'postgres' ? 12 : 1);
  });
});
