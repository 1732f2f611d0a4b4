// A dbt project with a manifest as `dbt parse` would write it, made without dbt.
import { join } from 'node:path';
import { openLineage } from '../../src/cli/lint/open-lineage.js';
import { lint } from '../../src/lint/lint.js';
import { select } from '../../src/lint/select.js';
import { folder } from '../support/folder.js';

const inShop = { package_name: 'shop', database: 'db' };

/** `raw.accounts.plan` is declared categorical. A model is its SQL, or fields of its manifest entry. */
export function manifestOf(models, adapter = 'duckdb') {
  const source = (name) => ({ ...inShop, resource_type: 'source', source_name: 'raw', schema: 'raw', name });
  const nodes = Object.entries(models).map(([name, model]) => {
    const fields = typeof model === 'string' ? { raw_code: model } : model;
    const calls = [...(fields.raw_code ?? '').matchAll(/ref\('(\w+)'\)|source\('raw', '(\w+)'\)/g)];
    const parents = calls.map(([, ref, table]) => (ref ? `model.shop.${ref}` : `source.shop.raw.${table}`));
    const path = `models/${name}.sql`;
    const node = { ...inShop, resource_type: 'model', name, schema: 'main', original_file_path: path };
    return [`model.shop.${name}`, { ...node, depends_on: { nodes: parents }, ...fields }];
  });
  const test = {
    ...inShop,
    resource_type: 'test',
    name: 'accepted',
    column_name: 'plan',
    depends_on: { nodes: ['source.shop.raw.accounts'] },
    test_metadata: { name: 'accepted_values', kwargs: { values: ['free', 'pro'] } },
  };
  return {
    metadata: { adapter_type: adapter, project_name: 'shop' },
    nodes: { ...Object.fromEntries(nodes), 'test.shop.accepted': test },
    sources: { 'source.shop.raw.accounts': source('accounts'), 'source.shop.raw.events': source('events') },
  };
}

export const accounts = "{{ source('raw', 'accounts') }}";
export const events = "{{ source('raw', 'events') }}";

export const projectOf = (models, { adapter, files } = {}) =>
  folder({
    'dbt_project.yml': 'name: shop\n',
    'target/manifest.json': JSON.stringify(manifestOf(models, adapter)),
    ...files,
  });

export const open = ({ dir }) =>
  openLineage({ projectDir: dir, manifest: join(dir, 'target/manifest.json') });

/** Lints in this process. */
export function lintModels(models, options) {
  const { lineage, grids, workspace } = open(projectOf(models, options));
  const { selection } = select(lineage, grids, workspace, { paths: [], includePackages: false });
  return lint(lineage, selection, workspace);
}
