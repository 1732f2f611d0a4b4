// generate on 200 contracts of 100 columns and 20 eras, against dbt parse of what it wrote.
import { figure, scale, scratchFolder, timeErawise, timeProgram } from './measure.js';
import { writeProject } from './warehouses.js';

// Of ten columns, four are passed through. The others are added late, renamed, converted, required or categorical.
const kinds = [
  (n) => ({ type: 'text', since: 2 + (n % 19), values: ['a', 'b', 'c'], null_rate: { max: 0.2 } }),
  (n) => ({ type: 'text', eras: { [`..${1 + (n % 19)}`]: { column: `old_${n}` } } }),
  (n) => ({ type: 'text', eras: { [`${2 + (n % 19)}..`]: { null_if: [''] } } }),
  (n) => ({ type: 'numeric(20,2)', eras: { [`..${1 + (n % 19)}`]: { stored: 'text', scale: 100 } } }),
  () => ({ type: 'bigint', required: true }),
  () => ({ type: 'date', description: 'When it happened.' }),
  ...Array(4).fill(() => ({ type: 'text' })),
];

export default function () {
  const dir = scratchFolder();
  const names = Array.from({ length: 200 * scale }, (_, index) => `table${index}`);
  const contract = (name) => ({
    format: 1,
    name,
    relation: `raw.${name}`,
    partition: 'p',
    version: { column: 'v' },
    eras: Array.from({ length: 20 }, (_, index) => ({ id: index + 1 })),
    columns: Object.fromEntries(Array.from({ length: 100 }, (_, n) => [`c${n}`, kinds[n % kinds.length](n)])),
  });
  const files = Object.fromEntries(names.map((name) => [`eras/${name}.yml`, contract(name)]));
  writeProject(
    dir,
    { type: 'duckdb' },
    names.map((name) => ({ name })),
    files,
  );

  const ours = timeErawise(['generate'], { cwd: dir });
  figure(`generate, ${names.length} contracts`, ours.seconds, {
    unit: 's',
    detail: ours.stdout.trim().split('\n').at(-1),
  });
  figure('peak memory', ours.megabytes, { unit: 'MB', atMost: scale === 1 ? 500 : undefined });
  if (scale > 1) return;
  const parse = timeProgram('dbt', ['parse'], { cwd: dir }).seconds;
  figure('against dbt parse of the result', ours.seconds / parse, {
    atMost: 1,
    detail: `dbt parse ${parse.toFixed(0)} s`,
  });
}
