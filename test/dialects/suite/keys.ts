// The keys of JSON are listed and profiled, and the paths that come of it read the same values in a contract.
import { expect, test } from 'vitest';
import { findKeys } from '../../../src/profile/keys/find.js';
import { readProfile } from '../../../src/profile/profile.js';
import { TRUE } from '../../../src/sql/conditions.js';
import { word } from '../../../src/sql/fragment.js';
import { nonEmpty } from '../../support/non-empty.js';
import { readerOn } from '../../support/reader.js';
import { sorted, workbench } from './workbench.js';

export function keySuite(engine) {
  const { table, contract, query } = workbench(engine);
  // Spark's reader of JSON drops the quotes that tell a number from text.
  const number = (kind) => (engine.dialect.name === 'spark' ? 'text' : kind);

  /** Each key's path, its kind, and its greatest value in the first partition. */
  async function keysIn(relation) {
    const reader = readerOn(engine.dialect, { query });
    const document = { name: 'doc', sql: word('doc'), rows: 2, opens: () => true };
    const all = { from: word(relation), where: TRUE, partition: word('p') };
    const { scan, documents } = await findKeys(reader, all, [document]);
    const [{ keys }] = documents;
    const { columns } = await readProfile(reader, scan, keys);
    return keys.map(({ path, nativeType }, at) => [path, nativeType, columns[at].tallies[0].max]);
  }

  test('the keys of JSON text are listed, whatever else the column holds', async () => {
    const first =
      '{"n": 7, "N": "x", "a.b": true, "it\'s": "q", "a": {"b c": 1.5, "l": [1], "o": {"z": "deep"}}}';
    const others = ['{"a": null, "rare": null}', '{oops', '', '[{"no": 1}]', '3', null];
    const relation = await table({ p: 'integer', doc: 'text' }, [
      [1, first],
      ...others.map((doc) => [2, doc]),
    ]);
    const keys = await keysIn(relation);
    expect(keys).toEqual([
      [['N'], 'text', 'x'],
      [['a', 'b c'], number('number'), expect.stringMatching(/^1\.5/)],
      [['a', 'l'], 'array', undefined],
      [['a', 'o', 'z'], 'text', 'deep'],
      [['a.b'], 'boolean', 'true'],
      [["it's"], 'text', 'q'],
      [['n'], number('integer'), '7'],
      [['rare'], 'text', undefined],
    ]);
    const columns = Object.fromEntries(keys.map(([path], at) => [`k${at}`, { column: 'doc', path }]));
    const rows = await contract({ relation, partition: 'p', eras: [1], columns }).rows(
      ...Object.keys(columns),
    );
    expect(sorted(rows.filter((row) => row.some(Boolean)))).toEqual([
      ['x', '1.5', '[1]', 'deep', 'true', 'q', '7', null],
    ]);
  });

  test("the keys of the engine's own nested types are listed", async () => {
    for (const [name, statements] of nonEmpty(Object.entries(engine.nestedTables))) {
      // The views' suite may have made the same tables, in the same database.
      const renamed = (text) => text.replaceAll(name, `keys_${name}`);
      for (const statement of statements) await query(renamed(statement));
      expect(await keysIn(renamed(`raw.${name}`)), name).toEqual([[['a', 'b'], number('integer'), '12']]);
    }
  });

  test('a path that is null throughout an era fails once its column has a null rate that rules it out', async () => {
    const relation = await table({ p: 'integer', doc: 'text' }, [[1, '{"amt": 1}']]);
    const columns = {
      right: { column: 'doc', path: 'amt' },
      wrong: { column: 'doc', path: 'amnt', null_rate: { max: 0.99 } },
      unwatched: { column: 'doc', path: 'amnt' },
    };
    const violations = await contract({ relation, partition: 'p', eras: [1], columns }).violations();
    expect(violations).toMatchObject([{ check: 'wrong_null_rate', expected: 'some value in the era' }]);
  });
}
