// generate on 200 contracts of 100 columns and 20 eras, against dbt parse of what it wrote.
import { contractOf } from './contracts.js';
import { figure, race, scale, scratchFolder, timeErawise, timeProgram } from './measure.js';
import { writeProject } from './warehouses.js';

export default async function () {
  const dir = scratchFolder();
  const names = Array.from({ length: 200 * scale }, (_, index) => `table${index}`);
  writeProject(
    dir,
    { type: 'duckdb' },
    names.map((name) => ({ name })),
    Object.fromEntries(names.map((name) => [`eras/${name}.yml`, contractOf(name, 100, 20)])),
  );

  const ours = timeErawise(['generate'], { cwd: dir });
  figure(`generate, ${names.length} contracts`, ours.seconds, {
    unit: 's',
    detail: ours.stdout.trim().split('\n').at(-1),
  });
  figure('peak memory', ours.megabytes, { unit: 'MB', atMost: scale === 1 ? 500 : undefined });
  if (scale !== 1) return;
  const parse = timeProgram('dbt', ['parse'], { cwd: dir }).seconds;
  const check = (env) => () => timeErawise(['generate', '--check'], { cwd: dir, env });
  // A fresh clone has no target folder, so neither the manifest nor the cache.
  const times = await race({ again: check(), clone: check({ DBT_TARGET_PATH: 'absent' }) }, 3);
  figure('against dbt parse of the result', ours.seconds / parse, {
    atMost: 1,
    detail: `dbt parse ${parse.toFixed(0)} s`,
  });
  for (const [where, time] of [
    ['where generate ran', times.again],
    ['in a fresh clone', times.clone],
  ])
    figure(`generate --check ${where}, against that`, time / parse, {
      atMost: 0.03,
      detail: `${time.toFixed(1)} s`,
    });
}
