import { expect, test } from 'vitest';
import { workbench } from '../dialects/suite/workbench.js';
import { onEachEngine } from '../support/engines.js';

onEachEngine('a column of dates with a grain', (engine) => {
  const { table, contract } = workbench(engine);

  test.each([
    ['day', ['2024-02-29', '2024-03-01']],
    ['month', ['2024-02-01', '2024-03-01']],
  ])('is not moved by its time zone, by %s', async (grain, partitions) => {
    const relation = await table({ d: 'date', x: 'integer' }, [
      ['2024-02-29', null],
      ['2024-03-01', null],
    ]);
    const partition = { column: 'd', type: 'date', grain, timezone: 'America/New_York' };
    const { violations } = contract({ relation, partition, eras: [1], columns: { x: { required: true } } });
    expect((await violations()).map((violation) => violation.partition)).toEqual(partitions);
  });
});
