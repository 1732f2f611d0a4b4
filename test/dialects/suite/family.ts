// Eras in lists of tables, partitions under other names or as text, and versions by load.
import { expect, test } from 'vitest';
import { tablesIn } from '../../../src/warehouse/family.js';
import { workbench } from './workbench.js';

export function familySuite(engine) {
  const { table, contract, query } = workbench(engine);
  const partition = { column: 'day', type: 'date' };
  const checksIn = async (generated) =>
    (await generated.violations()).map(({ check, era, rows }) => [check, era, rows]);

  test('the tables of an era are read by name, and a date that cannot be read keeps its row', async () => {
    const old = { begun: 'text', a: 'integer', b: 'integer' };
    const first = await table(old, [['31/01/2024', 1, 2]]);
    const swapped = await table({ b: 'integer', a: 'integer', begun: 'text' }, [
      [4, 3, '01/02/2024'],
      [6, 5, '30/02/2024'],
    ]);
    const newer = await table({ day: 'date', a: 'integer', b: 'integer', c: 'text' }, [
      ['2024-03-01', 7, 8, 'x'],
    ]);
    const generated = contract({
      relation: 'raw.t*',
      partition,
      eras: [
        { id: 1, relation: [first, swapped], partition: { column: 'begun', pattern: '%d/%m/%Y' } },
        { id: 2, relation: newer },
      ],
      columns: { a: { type: 'integer' }, b: { type: 'integer' }, c: { type: 'text', since: 2 } },
    });
    expect(await generated.rows('a', 'b', 'day', 'era', 'c__state')).toEqual([
      ['1', '2', '2024-01-31', '1', 'not_recorded'],
      ['3', '4', '2024-02-01', '1', 'not_recorded'],
      ['5', '6', null, null, 'unknown_era'],
      ['7', '8', '2024-03-01', '2', 'recorded'],
    ]);
    expect(await checksIn(generated)).toEqual([['known_era', null, 1]]);
    expect(await generated.combinedViolations()).toEqual(await generated.violations());
  });

  test('starts part the eras of a shared table, and the dates of the others are tested', async () => {
    const columns = { day: 'date', n: 'integer' };
    const tables = [
      await table(columns, [
        ['2024-01-01', 1],
        ['2025-01-01', 2],
      ]),
      await table(columns, [
        ['2024-02-01', 3],
        ['2024-02-15', 4],
      ]),
      await table(columns, [['2024-03-01', 5]]),
    ];
    const generated = contract({
      relation: 'raw.t*',
      partition,
      eras: [
        { id: 1, relation: tables.slice(0, 2), starts: '2024-01-01', ends: '2024-02-14' },
        { id: 2, relation: tables.slice(1), starts: '2024-02-15' },
      ],
      columns: { n: { type: 'integer', eras: { 1: { sql: 'n * 10' } } } },
    });
    expect(await generated.rows('n', 'era')).toEqual([
      ['10', '1'],
      ['20', '1'],
      ['30', '1'],
      ['4', '2'],
      ['5', '2'],
    ]);
    expect(await checksIn(generated)).toEqual([['era_dates', '1', 1]]);
  });

  test('a partition that was renamed inside one table comes out under one name', async () => {
    const relation = await table({ at_ms: 'bigint', seen: 'timestamp', n: 'integer' }, [
      [1704067200000, null, 1],
      [null, '2024-02-01 10:00:00', 2],
      [null, null, 3],
    ]);
    const generated = contract({
      relation,
      partition: { column: 'seen', type: 'timestamp', grain: 'day' },
      eras: [
        { id: 1, partition: { column: 'at_ms', stored: 'bigint', pattern: 'epoch_ms' } },
        { id: 2, starts: '2024-02-01' },
      ],
      columns: { n: { type: 'integer' } },
    });
    const rows = await generated.rows('n', 'era', 'seen');
    expect(rows.map(([n, era, seen]) => [n, era, seen?.slice(0, 19)])).toEqual([
      ['1', '1', '2024-01-01 00:00:00'],
      ['2', '2', '2024-02-01 10:00:00'],
      ['3', null, undefined],
    ]);
  });

  test('metadata is joined on a load, and no row is lost or doubled', async () => {
    const relation = await table({ day: 'date', load_key: 'text', n: 'integer' }, [
      ['2024-01-01', 'a', null],
      ['2024-01-01', 'b', 2],
      ['2024-01-02', 'c', 3],
      ['2024-01-02', 'd', 4],
    ]);
    const loads = await table({ id: 'text', v: 'text' }, [
      ['a', 'x'],
      ['b', 'y'],
      ['b', 'y'],
      ['c', 'x'],
      ['c', 'y'],
    ]);
    const generated = contract({
      relation,
      partition,
      version: { table: loads, column: 'v', partition: 'id', on: 'load_key' },
      eras: [{ id: 'x' }, { id: 'y' }],
      columns: { load_key: { type: 'text' }, n: { type: 'integer', since: 'y' } },
    });
    expect(await generated.rows('load_key', 'era', 'n__state')).toEqual([
      ['a', 'x', 'not_recorded'],
      ['b', 'y', 'recorded'],
      ['c', null, 'unknown_era'],
      ['d', null, 'unknown_era'],
    ]);
    expect(await checksIn(generated)).toEqual([['known_era', null, 2]]);
  });

  // The stand-ins have no catalog of their warehouse's kind.
  if (['duckdb', 'postgres', 'spark', 'trino'].includes(engine.dialect.name)) {
    test("a schema's tables are listed", async () => {
      const name = (await table({ n: 'integer' }, [[1]])).replace('raw.', '');
      const rows = await query(String(tablesIn(engine.dialect, { schema: 'raw' })));
      expect(rows.map((row) => row.tablename ?? row.tableName)).toContain(name);
    });
  }
}
