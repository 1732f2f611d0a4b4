// audit in this process, on a real database and a manifest that is made without dbt.
import { audit } from '../../src/audit/audit.js';
import { parsedProject } from '../../src/audit/scope/project.js';
import { scopeOf } from '../../src/audit/scope/scope.js';
import { auditJson } from '../../src/cli/audit/json.js';
import { withSession } from '../../src/cli/warehouse-session.js';
import { manifestOf } from '../lint/project.js';
import { dbtProject } from '../support/folder.js';

/** In a model, `$orders` is a source and `#stg` a ref. `nodes` adds fields to entries of the manifest, by name. */
export async function projectOn(engine, { sql, models, files = {}, nodes = {}, exposures = {} }) {
  const code = Object.entries(models).map(([name, text]) => [
    name,
    text
      .replaceAll(/\$([a-z]\w+)/g, "{{ source('raw', '$1') }}")
      .replaceAll(/#([a-z]\w+)/g, "{{ ref('$1') }}"),
  ]);
  const written = Object.fromEntries(code.map(([name, text]) => [`models/${name}.sql`, text]));
  const project = await dbtProject(engine, { sql, files: { ...written, ...files } });
  const entries = code.map(([name, text]) => [name, { raw_code: text, fqn: ['shop', name], ...nodes[name] }]);
  const manifest = manifestOf(Object.fromEntries(entries), engine.name);
  delete manifest.nodes['test.shop.accepted'];
  const tables = new Set(
    code.flatMap(([, text]) => [...text.matchAll(/'raw', '(\w+)'/g)].map(([, name]) => name)),
  );
  const source = { resource_type: 'source', package_name: 'shop', source_name: 'raw', schema: 'raw' };
  const sources = [...tables].map((name) => [
    `source.shop.raw.${name}`,
    {
      ...source,
      name,
      relation_name: `raw.${name}`,
      original_file_path: 'models/sources.yml',
      ...nodes[name],
    },
  ]);
  const whole = { ...manifest, sources: Object.fromEntries(sources), exposures };
  project.write({ 'target/manifest.json': JSON.stringify(whole) });
  return project;
}

/** Gives `work` a session that notes each query. */
export function inSession({ dir }, work) {
  return withSession({ projectDir: dir, profilesDir: dir }, (session) => {
    const queries = [];
    const read = (batch) => (queries.push(...batch.map(String)), session.warehouse.read(batch));
    return work({ ...session, warehouse: { ...session.warehouse, read } }, queries);
  });
}

export const audited = (project, select?) =>
  inSession(project, async (session, queries) => {
    const result = await audit(session, await scopeOf(session, await parsedProject(session), select));
    const json = auditJson(result);
    const about = (name) => json.findings.filter(({ model }) => model === `model.shop.${name}`);
    /** The rows of each error and warning. */
    const wrong = (name) => about(name).flatMap(({ severity, rows }) => (severity === 'note' ? [] : rows));
    return { ...json, result, queries, about, wrong };
  });

/** 200 days of 50 rows. Expressions see the day `d` from 0, and the row `i` of that day from 0. */
export const tableOf = (name, items) => `
  create table raw.${name} as select d * 50 + i as id, ${items}
  from (select cast(d as int) as d, cast(i as int) as i from generate_series(0, 199) a(d), generate_series(0, 49) b(i)) cells;`;

export const day = "date '2025-01-01' + d";
