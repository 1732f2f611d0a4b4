// A cold `erawise lint` of a compiled project, against tools that only parse it, or lint its style.
import assert from 'node:assert';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import nodeSqlParser from 'node-sql-parser';
import { writeLintProject } from './lint-project.js';
import { figure, race, scale, scratchFolder, seconds, timeErawise, timeProgram } from './measure.js';
import { sqlglotSeconds } from './sqlglot.js';

function project(count) {
  const cwd = scratchFolder();
  const compiled = writeLintProject(cwd, count);
  const lint = () => {
    const done = timeErawise(['lint', '--format', 'json'], { cwd, exits: [1] });
    const { coverage, findings } = JSON.parse(done.stdout);
    assert.equal(coverage.analysed, count);
    assert.equal(findings.filter(({ severity }) => severity === 'error').length, Math.ceil((count - 4) / 50));
    return done;
  };
  return { cwd, compiled, lint };
}

export default async function () {
  const count = Math.round(5000 * scale);
  const large = project(count);
  const small = project(count / 10);
  let megabytes = 0;
  const times = await race({ large: () => ({ megabytes } = large.lint()), small: small.lint }, 3);
  const size = large.compiled.reduce((sum, sql) => sum + sql.length, 0) / 1e6;
  figure(`lint of ${count} models`, times.large, { unit: 's', detail: `${size.toFixed(1)} MB of SQL` });
  figure('its peak memory', megabytes, { unit: 'MB', atMost: 1500 });
  figure('against a tenth of the models', times.large / times.small, { atMost: 11 });
  if (scale > 1) return;

  const parsing = sqlglotSeconds(large);
  figure('against sqlglot parsing them', times.large / parsing, {
    atMost: 0.5,
    detail: `${parsing.toFixed(1)} s`,
  });
  await againstLinters(times.large / count);
  const largest = project(count * 10).lint();
  figure(`peak memory for ${count * 10} models`, largest.megabytes, {
    unit: 'MB',
    atMost: 1500,
    detail: `${largest.seconds.toFixed(0)} s`,
  });
}

/** The other linters get the compiled SQL, which spares them dbt, and run their default rules on every core. */
async function againstLinters(secondsPerModel) {
  const { cwd, compiled, lint } = project(100);
  mkdirSync(join(cwd, 'compiled'));
  compiled.forEach((sql, index) => writeFileSync(join(cwd, `compiled/model_${index}.sql`), `${sql}\n`));
  const run = (program, ...flags) =>
    timeProgram(program, ['lint', '--dialect', 'postgres', ...flags, 'compiled'], { cwd, exits: [0, 1] });
  const { ours, sqruff } = await race({ ours: lint, sqruff: () => run('sqruff') });
  const sqlfluff = run('sqlfluff', '--templater', 'raw', '--processes', '0').seconds;
  const parser = new nodeSqlParser.Parser();
  const parsing = await seconds(() =>
    compiled.forEach((sql) => parser.astify(sql, { database: 'postgresql' })),
  );
  figure('lint of 100 models', ours, { unit: 's' });
  figure('SQLFluff on them, against ours', sqlfluff / ours, {
    atLeast: 50,
    detail: `${sqlfluff.toFixed(1)} s`,
  });
  figure('SQLFluff per model, against ours on the large project', sqlfluff / 100 / secondsPerModel);
  figure('sqruff on them, against ours', sqruff / ours, { detail: `${sqruff.toFixed(2)} s` });
  figure('node-sql-parser parsing them, against ours', parsing / ours, { detail: `${parsing.toFixed(2)} s` });
}
