import fc from 'fast-check';
import { expect, test } from 'vitest';
import { groupBy } from '../../src/base/collections.js';
import { cellKeys } from '../../src/contract/grid/cell-keys.js';
import { groupCells } from '../../src/contract/grid/runs.js';
import { readContract } from '../../src/contract/read.js';

const overrides = [
  { column: 'old' },
  { values: ['a'] },
  { required: true },
  { meaning: 'net' },
  { null_if: [''] },
];
const era = fc.integer({ min: 1, max: 8 });

test('cells fall into the same groups whether or not each is asked for its key', () => {
  const law = fc.property(
    era,
    fc.array(fc.tuple(era, era), { maxLength: overrides.length }),
    (since, ranges) => {
      const eras = Object.fromEntries(ranges.map((ends, at) => [ends.toSorted().join('..'), overrides[at]]));
      const contract = {
        ...{ format: 1, name: 't', relation: 'raw.t', partition: 'p', version: 'v' },
        eras: Array.from({ length: 8 }, (_, at) => ({ id: at + 1 })),
        columns: { x: { since, eras } },
      };
      const [{ cells }] = readContract('t.yml', JSON.stringify(contract)).columns;
      const key = (cell) => (cell.recorded ? JSON.stringify(cellKeys(cell)) : undefined);
      expect(groupCells(cells, key)).toEqual(groupBy(cells.filter(key), key));
    },
  );
  fc.assert(law, { seed: 1 });
});
