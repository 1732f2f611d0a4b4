import { expect, test } from 'vitest';
import { cellKeys } from '../../src/contract/grid/cell-keys.js';
import { onEachEngine } from '../support/engines.js';
import { outline, withDatabase } from './support.js';

const contract = (columns, head = '') =>
  `format: 1\nname: t\nrelation: raw.t\npartition: d\neras: [1]\n${head}\ncolumns:\n  ${columns}\n`;
const amount = 'amount: {type: bigint, column: doc, path: amt}';

/** 12 days of 40 rows, which change on the 9th. `<x>` stands for the value of the expression x. */
function documents(older, newer) {
  const json = (template) => `'${template.replaceAll(/<(.*?)>/g, "' || ($1) || '")}'`;
  return `create table raw.t as select date '2020-01-01' + cast(day as int) as d,
      cast(case when day >= 8 then ${json(newer)} else ${json(older)} end as json) as doc
    from generate_series(0, 11) days(day) cross join generate_series(1, 40) numbers(i)`;
}

onEachEngine('drift in JSON', (engine) => {
  const examine = withDatabase(engine, 'select 1');
  const cells = ({ edited }) =>
    edited.grid.columns.at(-1).cells.map((cell) => cell.recorded && cellKeys(cell));

  async function accepted(text, table, expected) {
    const drift = await examine(text, table);
    expect([outline(drift), drift.remaining]).toEqual([expected, []]);
    return drift;
  }

  test('a new key is added, from the day it came', async () => {
    const table = documents('{"amt": <i>}', '{"amt": <i>, "geo": {"a.b": <i>.5}}');
    const drift = await accepted(contract(amount), table, [
      'new_era 2020-01-09',
      'new_column doc.geo."a.b" 2020-01-09',
    ]);
    expect(cells(drift)).toMatchObject([false, { column: 'doc', path: ['geo', 'a.b'], stored: 'double' }]);
  });

  test('a key that comes as null is new too', async () => {
    const table = documents('{"amt": <i>}', '{"amt": <i>, "coupon": null}');
    await accepted(contract(amount), table, ['new_era 2020-01-09', 'new_column doc.coupon 2020-01-09']);
  });

  test('a renamed key is followed', async () => {
    const table = documents('{"amt": <i>}', '{"amount": <i>}');
    const drift = await accepted(contract(amount), table, [
      'new_era 2020-01-09',
      'renamed_column amount 2020-01-09',
    ]);
    expect(cells(drift)).toMatchObject([{ path: 'amt' }, { path: 'amount' }]);
  });

  test('a path that matches nothing is named with the nearest key, and mended only for a slip of case', async () => {
    const table = documents('{"amt": <i>, "zone": 1}', '{"amt": <i>, "zone": 1}');
    const mended = await accepted(contract(amount.replace('amt', 'Amt')), table, [
      'missing_path amount 2020-01-01',
    ]);
    expect(cells(mended)).toMatchObject([{ path: 'amt' }]);
    const { findings } = await examine(contract(amount.replace('amt', 'amnt')), table);
    expect(findings).toMatchObject([
      {
        kind: 'missing_path',
        edit: undefined,
        cause: expect.stringContaining('is doc.amt.'),
      },
    ]);
  });

  test('what is read whole or ignored is not looked into', async () => {
    const table = documents('{"amt": 1, "all": {"a": 1}}', '{"amt": 1, "all": {"b": 1}, "debug": {"x": 1}}');
    await accepted(contract('doc:'), table, []);
    const text = contract(`${amount}\n  everything: {column: doc, path: all}`, 'ignore: [doc.debug]');
    expect((await accepted(text, table, [])).notes).toEqual([]);
  });

  test('keys that are data are no findings, and a note says so', async () => {
    const table = documents('{"amt": 1}', '{"amt": 1, "<i>": 1}');
    const { notes } = await accepted(contract(amount), table, []);
    expect(notes).toMatchObject([{ message: 'doc has too many keys to look for new ones.' }]);
  });
});
