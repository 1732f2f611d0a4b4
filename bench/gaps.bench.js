// A cold `erawise lint` of a project in which the gaps of 50 contracts reach every model.
import assert from 'node:assert';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { init, Parser } from '@guanmingchiu/sqlparser-ts';
import { writeLintProject } from './lint-project.js';
import { figure, race, scale, scratchFolder, seconds, timeErawise } from './measure.js';
import { sqlglotSeconds } from './sqlglot.js';

function project(count, options) {
  const cwd = scratchFolder();
  const compiled = writeLintProject(cwd, count, { contracts: 50, ...options });
  const lint = () => {
    const { coverage } = JSON.parse(timeErawise(['lint', '--format', 'json'], { cwd, exits: [1] }).stdout);
    assert.deepEqual([coverage.analysed, coverage.unfollowed], [count, []]);
  };
  return { cwd, compiled, lint };
}

/** As a pre-commit hook runs it: on a file that is newer than the manifest, at the end of the longest chain. */
function changedModel(count) {
  const { cwd } = project(count);
  const file = `models/area_${Math.floor((count - 1) / 100)}/model_${count - 1}.sql`;
  appendFileSync(join(cwd, file), "where coalesce(segment, 'retail') = 'retail'\n");
  const lint = () => {
    const { coverage, findings } = JSON.parse(
      timeErawise(['lint', '--format', 'json', file], { cwd, exits: [1] }).stdout,
    );
    assert.deepEqual([coverage.analysed, coverage.uncompiled], [1, 1]);
    assert.ok(findings.some(({ rule }) => rule.endsWith('-over-unrecorded')));
  };
  return { lint };
}

export default async function () {
  const count = Math.round(5000 * scale);
  const usual = project(count);
  const { models } = JSON.parse(timeErawise(['explain', '--models', '--format', 'json'], usual).stdout);
  assert.equal(models.filter(({ gaps }) => gaps.length > 0).length, count);
  const others = {
    one: changedModel(count),
    small: project(count / 10),
    eras: project(count, { eras: 40 }),
    wrong: project(count, { late: [0, 3, 9] }),
  };
  const times = await race(
    Object.fromEntries(Object.entries({ usual, ...others }).map(([name, { lint }]) => [name, lint])),
    3,
  );
  figure(`lint of ${count} models that gaps reach`, times.usual, { unit: 's' });
  figure('one changed model, against that', times.one / times.usual, {
    atMost: 0.1,
    detail: `${times.one.toFixed(2)} s`,
  });
  figure('against a tenth of the models', times.usual / times.small, { atMost: 11 });
  figure('ten times the eras, against that', times.eras / times.usual, { atMost: 11 });
  if (scale > 1) return;
  const parsing = sqlglotSeconds(usual);
  figure('against sqlglot parsing them', times.usual / parsing, {
    atMost: 0.2,
    detail: `${parsing.toFixed(1)} s`,
  });
  figure('the same, with wrong sums in every join', times.wrong / parsing);
  await init();
  const alone = await seconds(() => usual.compiled.forEach((sql) => Parser.parse(sql, 'postgresql')));
  figure('our parser alone, on one thread, against sqlglot', alone / parsing);
}
