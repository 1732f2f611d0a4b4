import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { readContract } from '../../src/contract/read.js';
import { describeTables } from '../../src/drift/evidence/tables.js';
import { investigate } from '../../src/drift/investigate.js';
import { outline } from '../drift/support.js';
import { duckdb } from '../support/engines.js';
import { folder } from '../support/folder.js';
import { dayOf, initOn, readerOf } from './support.js';

let database;
beforeAll(async () => {
  database = await duckdb.open();
  await database.query('create schema if not exists raw');
});
afterAll(() => database.close());

/** A view of Parquet files, which `write` adds to: one for each day from `first` up to `end`. */
function lake(options = ', union_by_name = true') {
  const dir = join(folder().dir, "it's a lake");
  mkdirSync(dir);
  const quoted = (name) => `'${join(dir, name).replaceAll("'", "''")}'`;
  const source = `read_parquet(${quoted('*.parquet')}${options})`;
  return {
    source,
    async write(first, end, columns) {
      for (let d = first; d < end; d++) {
        await database.query(`copy (select date '${dayOf(d)}' as day, i, ${columns}
          from range(20) t(i), (select ${d} as d)) to ${quoted(`${dayOf(d)}.parquet`)}`);
      }
      await database.query(`create or replace view raw.t as select * from ${source}`);
    },
  };
}

/** It reads the files as a source of dbt-duckdb does. */
async function drift({ source }, text) {
  const [reader, grid] = [readerOf(duckdb, database), readContract('t.yml', text)];
  const resolve = async () => [{ schema: 'raw', name: 't', sql: source, external: true }];
  const tables = await describeTables(reader, resolve, [grid]);
  return investigate(reader, { grid, text }, { tables, range: {}, verify: true });
}

const rare = "case when i = 0 and d % 5 = 2 then 'note ' || d end as note";

test('a sparse or empty column starts and ends where the footers say', async () => {
  const files = lake();
  await files.write(0, 4, '{a: i} as s');
  await files.write(4, 9, `{a: i} as s, ${rare}`);
  await files.write(9, 12, `{a: i, b: null::int} as s, ${rare}, null::int as unused`);
  const draft = await initOn(duckdb, database);
  expect(draft.starts).toEqual([0, 4, 9].map(dayOf));
  expect(draft.contract.columns).toMatchObject({
    note: { since: '2' },
    unused: { since: '3' },
    s_b: { since: '3' },
  });
  expect([await draft.failing(), outline(await drift(files, draft.text))]).toEqual([[], []]);

  await files.write(12, 16, '{a: i, b: null::int} as s, null::int as unused, null::text as coupon');
  const later = await drift(files, draft.text);
  expect(outline(later).sort()).toEqual(
    ['column_ended note', 'new_column coupon', 'new_era'].map((it) => `${it} ${dayOf(12)}`),
  );
  expect(later.remaining).toEqual([]);
});

test('a writer that leaves empty columns out of its files makes no eras', async () => {
  const files = lake();
  for (let d = 0; d < 14; d++)
    await files.write(d, d + 1, d % 2 ? `1 as x, if(i = 0, 1, null) as note` : '1 as x');
  expect((await initOn(duckdb, database)).starts).toEqual([dayOf(0)]);
});

test('files that are not merged by name are a warning, or an error where the read would fail', async () => {
  const files = lake('');
  await files.write(0, 2, '1 as x');
  await files.write(2, 4, '1 as x, 2 as y');
  const { warnings, text } = await initOn(duckdb, database);
  const help = expect.stringContaining("*.parquet', union_by_name = true)");
  expect(warnings).toMatchObject([
    { code: 'unmerged-files', message: expect.stringContaining('hides y'), help },
  ]);
  expect((await drift(files, text)).notes).toMatchObject([{ message: help }]);
  await files.write(4, 5, '2 as y');
  await expect(initOn(duckdb, database)).rejects.toThrow(`${dayOf(4)}.parquet has no x`);
});

test.each([
  ["'a/*.parquet'", false],
  ['"a/*.parquet"', false],
  ["read_parquet(['a', 'b'], union_by_name=True)", true],
  ["parquet_scan(main.list_value('a'), (union_by_name = CAST('f' AS BOOLEAN)))", false],
  ["read_parquet('a', union_by_name = false, filename = true)", false],
  ["read_parquet('a', hive_partitioning = true) WHERE (x > 1)", undefined],
  ["read_csv('a.parquet')", undefined],
])('%s merges layouts: %s', (source, merges) => {
  expect(duckdb.dialect.profiling.parquet.filesIn(source)?.mergesLayouts).toBe(merges);
});
