import { createHash } from 'node:crypto';
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { artifactLimits } from '../../src/dbt/manifest-file.js';
import { descendants, findNode, readManifest } from '../../src/dbt/manifest.js';
import { manifestOf } from '../lint/project.js';
import { folder } from '../support/folder.js';

const write = (text) => join(folder({ 'manifest.json': text }).dir, 'manifest.json');
const sample = manifestOf({
  a: "select 'é📦' from {{ source('raw', 'accounts') }}",
  b: {
    raw_code: "{{ ref('a') }}",
    original_file_path: 'models\\my marts\\b.sql',
    config: { unique_key: 'id' },
  },
});

describe.each(['whole', 'streamed'])('%s', (mode) => {
  function read(content) {
    const { parsedWhole } = artifactLimits;
    onTestFinished(() => void (artifactLimits.parsedWhole = parsedWhole));
    if (mode === 'streamed') artifactLimits.parsedWhole = 0;
    return readManifest(write(typeof content === 'string' ? content : JSON.stringify(content)));
  }

  test('nodes, and what is built from them', () => {
    const manifest = read(`\uFEFF${JSON.stringify(sample)}\n`);
    const source = findNode(manifest, { kind: 'source', source: 'raw', table: 'accounts' });
    expect(descendants(manifest, source.id)).toMatchObject([
      { name: 'a', rawCode: sample.nodes['model.shop.a'].raw_code },
      { test: { name: 'accepted_values', attachedTo: source.id, column: 'plan' } },
      { name: 'b', path: 'models/my marts/b.sql', uniqueKey: ['id'] },
    ]);
  });

  test('unknown fields and resource types change nothing', () => {
    const a = { ...sample.nodes['model.shop.a'], novel: [{}], config: { materialized: { novel: 1 } } };
    const nodes = { ...sample.nodes, 'model.shop.a': a, 'novel.shop.x': { resource_type: 'novel', name: 1 } };
    expect(read({ ...sample, novel: null, nodes })).toEqual(read(sample));
  });

  test('a test that dbt has switched off is left out', () => {
    const off = { resource_type: 'test', name: 'off', package_name: 'shop', config: { enabled: false } };
    expect(read({ ...sample, nodes: { ...sample.nodes, 'test.shop.off': off } })).toEqual(read(sample));
  });

  test.each([
    ['\n  \n  select 1\n  \n  limit 5\n', 'select 1'],
    ['select 1\n  \n  limit 5\n', 'select 1\n  \n  limit 5\n'],
  ])("the LIMIT of dbt show is left out, and a model's own is kept: %j", (compiled_code, compiledCode) => {
    const nodes = { ...sample.nodes, 'model.shop.a': { ...sample.nodes['model.shop.a'], compiled_code } };
    expect(read({ ...sample, nodes }).nodes.get('model.shop.a')).toMatchObject({ compiledCode });
  });

  test('the keys of v4', () => {
    const project_id = createHash('md5').update('shop').digest('hex');
    const old = manifestOf({
      theirs: { package_name: 'vendor' },
      a: { raw_sql: 'raw', compiled_sql: 'compiled' },
    });
    const manifest = read({ ...old, metadata: { project_id } });
    expect(manifest.projectName).toBe('shop');
    expect(manifest.nodes.get('model.shop.a')).toMatchObject({
      rawCode: 'raw',
      compiledCode: 'compiled',
      language: 'sql',
    });
  });

  test.each([
    ['cut short', JSON.stringify(sample).slice(0, -40), /cut short/],
    ['another artifact', { metadata: { dbt_schema_version: 'dbt/catalog/v1.json' } }, /not a dbt manifest/],
    ['a list', '[]', /not a dbt manifest/],
    ['a broken node', { nodes: { 'model.x': { resource_type: 'model' } } }, /entry model.x .*name/],
  ])('%s is refused', (_, content, message) => {
    expect(() => read(content)).toThrow(message);
  });
});

test('a file over the limit is refused unread', () => {
  const path = write('');
  truncateSync(path, artifactLimits.bytes + 1);
  expect(() => readManifest(path)).toThrow('over the limit of 2 GB');
});
