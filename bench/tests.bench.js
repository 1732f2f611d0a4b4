// Our tests of 20 eras by 10 columns, against stock dbt tests that expect the same of each era with a `where`.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { figure, scale, timeErawise, timeProgram } from './measure.js';
import { onEachWarehouse, writeProject } from './warehouses.js';

const eras = Array.from({ length: 20 }, (_, index) => index + 1);
const columns = Array.from({ length: 10 }, (_, index) => `c${index}`);
const values = ['value 0', 'value 1', 'value 2'];

// Every other column gains a value in era 11, so that its eras do not all expect the same.
const valuesIn = (column, era) =>
  columns.indexOf(column) % 2 === 1 && era <= 10 ? values.slice(0, 2) : values;

const load = (rows) => `
  create schema raw;
  create table raw.events as
  select date '2020-01-01' + cast(d as int) as p, cast(floor(d / 50.0) as int) + 1 as v,
    ${columns.map((name) => `'value ' || cast(i % case when d < 500 then ${valuesIn(name, 1).length} else 3 end as text) as ${name}`).join(', ')}
  from generate_series(0, 999) as days(d) cross join generate_series(1, ${rows / 1000}) as g(i)
  order by 1;`;

const contract = {
  format: 1,
  name: 'events',
  relation: 'raw.events',
  partition: 'p',
  version: { column: 'v' },
  eras: eras.map((id) => ({ id })),
  columns: Object.fromEntries(
    columns.map((name) => [
      name,
      { type: 'text', required: true, values, eras: { '..10': { values: valuesIn(name, 1) } } },
    ]),
  ),
};

const stockTests = columns.map((name) => ({
  name,
  data_tests: eras.flatMap((era) => {
    const config = { where: `v = ${era}`, tags: ['stock'] };
    return [
      { not_null: { name: `${name}_not_null_${era}`, config } },
      {
        accepted_values: {
          name: `${name}_values_${era}`,
          arguments: { values: valuesIn(name, era) },
          config,
        },
      },
    ];
  }),
}));

export default () =>
  onEachWarehouse(async ({ name, dir, output, connected }) => {
    await connected(async (run) => {
      await run(load(2e6 * scale));
      await run('vacuum analyze');
    });
    writeProject(dir, output, [{ name: 'events', columns: stockTests }], { 'eras/events.yml': contract });
    const nodeTime = (tag) => {
      timeProgram('dbt', ['test', '--select', `tag:${tag}`, '--threads', '1'], { cwd: dir });
      const { results } = JSON.parse(readFileSync(join(dir, 'target/run_results.json'), 'utf8'));
      const seconds = results.reduce((sum, result) => sum + result.execution_time, 0);
      return { seconds, detail: `${results.length} tests in ${seconds.toFixed(1)} s` };
    };
    let stock;
    for (const tests of ['separate', 'combined']) {
      writeProject(dir, output, [{ name: 'events', columns: stockTests }], { 'erawise.yml': { tests } });
      timeErawise(['generate'], { cwd: dir });
      const ours = nodeTime('erawise');
      if (scale > 1) {
        figure(`${name}, ${tests}`, ours.seconds, { unit: 's' });
        continue;
      }
      stock ??= nodeTime('stock');
      figure(`${name}, ${tests}, against stock tests`, ours.seconds / stock.seconds, {
        atMost: tests === 'separate' ? 0.2 : undefined,
        detail: `${ours.detail}, against ${stock.detail}`,
      });
    }
  });
