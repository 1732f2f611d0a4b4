// What the engines' own plans say that generated SQL reads.
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { onEachEngine } from '../support/engines.js';
import { dbtProject, folder } from '../support/folder.js';
import { nonEmpty } from '../support/non-empty.js';

const days = ['2024-01-01', '2024-01-02', '2024-01-03'];
const rows = (key) =>
  `select ${key} as p, i % 3 + 1 as v, cast(i as text) as x from generate_series(0, 299) as g(i)`;
const keys = {
  date: "date '2024-01-01' + cast(i % 3 as int)",
  timestamp: "timestamp '2024-01-01' + interval '1 day' * (i % 3)",
};

// Each engine makes a table in three pieces, and tells from a plan how many pieces each scan of it reads.
const storage = {
  duckdb: {
    create(name, type) {
      const path = join(folder().dir, name);
      return `copy (${rows(keys[type])}) to '${path}' (format parquet, partition_by (p));
        create view raw.${name} as from read_parquet('${path}/*/*', hive_types = {p: ${type}});`;
    },
    explain: 'explain (analyze, format json)',
    pieces: (plan) =>
      [...plan.matchAll(/"Total Files Read": "(\d+)"/g)].reduce((sum, [, count]) => sum + Number(count), 0),
  },
  postgres: {
    create: (name, type) => `create table raw.${name} (p ${type}, v int, x text) partition by range (p);
      ${days.map((day, n) => `create table ${name}_piece${n} partition of raw.${name} for values from ('${day}') to ('2024-01-0${n + 2}');`).join('')}
      insert into raw.${name} ${rows(keys[type])};`,
    explain: 'explain',
    pieces: (plan) => plan.match(/Scan on \w+_piece\d/g)?.length ?? 0,
  },
};

const x = { type: 'integer', since: 2, range: { min: 0 } };
const judged = { ...x, stored: 'text', mean: { min: 0 }, distinct: { min: 1 } };

const versions = ['1', '2', '3'];
const contracts = {
  by_metadata: {
    version: { table: 'raw.versions', column: 'v' },
    guarantees: { complete: true, volume: { min: 1 }, freshness: '1d' },
  },
  by_row: { version: { column: 'v' }, columns: { x: judged }, key: 'x', guarantees: { unique: true } },
  held: { version: { column: 'v' }, on_violation: 'quarantine' },
  // In UTC its days begin the afternoon before, which must not widen the window.
  local_dates: {
    version: { column: 'v' },
    partition: { column: 'p', type: 'date', grain: 'day', timezone: 'Asia/Tokyo' },
  },
  by_starts: {
    relation: 'raw.timed',
    partition: { column: 'p', grain: 'day' },
    eras: versions.map((id) => ({ id, starts: days[id - 1] })),
  },
};

onEachEngine('query plans', (engine) => {
  const { create, explain, pieces } = storage[engine.name];
  let shop;
  const piecesRead = async (sql) =>
    pieces((await shop.query(`${explain} ${sql}`)).flatMap(Object.values).join('\n'));

  async function compiled(settings, ...flags) {
    shop.write({ 'erawise.yml': settings });
    await shop.erawise('generate');
    await shop.dbt('compile', '--no-introspect', ...flags);
    return Object.values(JSON.parse(shop.read('target/manifest.json')).nodes);
  }
  const readsOf = async (nodes, sqlOf = (sql) => sql) => {
    const reads = {};
    for (const { name, compiled_code } of nodes) reads[name] = await piecesRead(sqlOf(compiled_code));
    return reads;
  };
  const each = (nodes, count) => Object.fromEntries(nodes.map(({ name }) => [name, count]));

  beforeAll(async () => {
    const files = Object.entries(contracts).map(([name, own]) => [
      `eras/${name}.yml`,
      stringify({
        format: 1,
        name,
        relation: 'raw.dated',
        partition: 'p',
        eras: versions,
        columns: { x },
        ...own,
      }),
    ]);
    shop = await dbtProject(engine, {
      sql: `${create('dated', 'date')} ${create('timed', 'timestamp')} create table raw.versions as select distinct p, v from raw.dated`,
      files: Object.fromEntries(files),
    });
  });
  afterAll(() => shop?.close());

  test('erawise_since prunes every test, and a filter on the partition prunes every view', async () => {
    const nodes = await compiled('', '--vars', '{erawise_since: 2024-01-03}');
    const tests = nodes.filter(({ resource_type }) => resource_type === 'test');
    const reads = await readsOf(tests);
    // Where it can tell that no row will be returned, an engine may read nothing at all.
    expect(Object.entries(reads).filter(([, count]) => count > 1)).toEqual([]);
    expect(Object.values(reads).filter((count) => count === 1).length).toBeGreaterThan(15);
    const views = nodes.filter(({ name }) => /_(reconciled|quarantine)$/.test(name));
    const whole = await readsOf(views);
    const filtered = await readsOf(
      views,
      (sql) => `select * from (${sql}) as reconciled where p = '2024-01-02'`,
    );
    for (const { name } of nonEmpty(views)) {
      // DuckDB may answer the window of a quarantine with a second scan.
      expect(filtered[name], name).toBeLessThanOrEqual(name.startsWith('held') ? 2 : 1);
      expect(whole[name], name).toBeGreaterThanOrEqual(3);
    }
  });

  if (engine.name === 'postgres')
    test('a view with nothing costly to convert is merged into its reader, and keeps its parent', async () => {
      const nodes = await compiled('');
      const merged = [];
      for (const name of nonEmpty(Object.keys(contracts))) {
        const view = nodes.find((node) => node.name === `${name}_reconciled`);
        expect(view.depends_on.nodes).toContain(`model.shop.${name}_by_era`);
        const plan = await shop.query(
          `explain verbose select p, count(*) from (${view.compiled_code}) as v group by p`,
        );
        if (!/NULL::|Subquery Scan/.test(plan.flatMap(Object.values).join('\n'))) merged.push(name);
      }
      expect(merged).toEqual(['by_metadata', 'local_dates', 'by_starts']);
    });

  test('a combined test scans the table once', async () => {
    const tests = (await compiled('tests: combined')).filter(({ resource_type }) => resource_type === 'test');
    expect(tests).toHaveLength(9);
    expect(await readsOf(tests)).toEqual(each(tests, 3));
  });
});
