// audit of some marts over the `history` fixture, through any engine's reader.
import { audit } from '../../../src/audit/audit.js';
import { parsedProject } from '../../../src/audit/scope/project.js';
import { scopeOf } from '../../../src/audit/scope/scope.js';
import { auditJson } from '../../../src/cli/audit/json.js';
import { projectManifest } from '../../../src/dbt/manifest.js';
import { openProject } from '../../../src/dbt/project.js';
import { events, manifestOf } from '../../lint/project.js';
import { folder } from '../../support/folder.js';

/** Each mart, and the rows of its wrong numbers. */
export const marts = {
  a_default: [`select coalesce(method, 'van') as method from ${events}`, [720]],
  a_default_of_some: [
    `select coalesce(method, 'van') as method from ${events} where lower(status) in ('new', 'paid') and weight > 1`,
    [240],
  ],
  a_filter: [`select status from ${events} where method = 'post' and day >= date '2024-01-04'`, [360]],
  a_flag: [`select case when gift then 1 else 0 end as is_gift from ${events}`, [720]],
  after_the_gap: [`select status from ${events} where method = 'post' and day >= date '2024-01-08'`, []],
  an_old_name: [`select day, count(client) as clients from ${events} group by day`, [720]],
  bridged: [`select status from ${events} where coalesce(client_name, client) = 'bo'`, []],
};

export async function auditOf(reader, table) {
  const models = Object.entries(marts).map(([name, [sql]]) => [name, sql]);
  const manifest = manifestOf(Object.fromEntries(models), reader.dialect.name);
  delete manifest.nodes['test.shop.accepted'];
  manifest.sources['source.shop.raw.events'].relation_name = table.sql;
  const { dir } = folder({
    'dbt_project.yml': 'name: shop\n',
    ...Object.fromEntries(models.map(([name, sql]) => [`models/${name}.sql`, sql])),
    'target/manifest.json': JSON.stringify(manifest),
  });
  const project = openProject(dir);
  const session = {
    project,
    warehouse: { ...reader, route: 'direct' },
    stored: () => projectManifest(project),
    progress: () => undefined,
  };
  const result = await audit(session, await scopeOf(session, await parsedProject(session)));
  const { findings, skipped } = auditJson(result);
  const wrong = findings.filter(({ severity }) => severity !== 'note');
  const rowsOf = (name) => wrong.flatMap(({ model, rows }) => (model === `model.shop.${name}` ? rows : []));
  return {
    skipped,
    rows: Object.fromEntries(models.map(([name]) => [name, rowsOf(name)])),
    spans: wrong.map(({ rule, first, last }) => [rule, first, last]),
  };
}
