// dbt_project.yml, erawise.yml and .env as people write them.
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { readTarget } from '../../src/dbt/profiles.js';
import { openProject } from '../../src/dbt/project.js';
import { unlistedModels } from '../../src/dbt/unlisted-models.js';
import { folder } from '../support/folder.js';

afterEach(() => vi.unstubAllEnvs());

const open = (project, files = {}) =>
  openProject(folder({ 'dbt_project.yml': `name: shop\nprofile: shop\n${project}\n`, ...files }).dir);

test.each([
  'model-paths:\n- sql/dbt',
  "model-paths: ['sql\\dbt', other]",
  `model-paths: ["{{ env_var('ERAWISE_UNSET', 'sql') }}/dbt"]`,
  'vars: {folder: &folder sql/dbt}\nmodel-paths: [*folder]',
  'on-run-end:\r\n  - "grant usage\r\n  to reporter"\r\nvars:\r\n  codes: [\r\n  1, 2\r\n]\r\nmodel-paths: [sql/dbt]',
])('the model path of %j', (text) => expect(open(text).modelPath).toBe('sql/dbt'));

test.each(['{{ target.name }}', "{{ var('folder') }}"])('a path with %s is not guessed', (jinja) => {
  const text = `target-path: "target/${jinja}"`;
  expect(() => open(text)).toThrow('Cannot render');
  expect(open(text, { 'erawise.yml': 'paths: {manifest: m.json}' }).manifestPath).toMatch(/m\.json$/);
});

test("dbt's newer variables name the project and the target path, and win over the older", () => {
  const { dir } = open('target-path: built');
  vi.stubEnv('DBT_ENGINE_PROJECT_DIR', dir);
  vi.stubEnv('DBT_TARGET_PATH', 'old');
  vi.stubEnv('DBT_ENGINE_TARGET_PATH', 'new');
  expect(openProject().manifestPath).toBe(join(dir, 'new/manifest.json'));
});

test('the settings may end in .yaml, but there may not be two', () => {
  const files = { 'erawise.yaml': 'adapter: Postgres\nlint:\n  categorical: "{a,b}_id"' };
  expect(open('', files).settings).toMatchObject({
    adapter: 'postgres',
    lint: { categorical: ['{a,b}_id'] },
  });
  expect(() => open('', { ...files, 'erawise.yml': '' })).toThrow('is here too');
});

const writtenBy = (dbt_version) => ({
  'target/manifest.json': JSON.stringify({ metadata: { dbt_version } }),
});

test.each([
  [{}, 'shell_ada'],
  [writtenBy('1.12.0'), 'shell_ada'],
  [writtenBy('2.0.0-preview.1'), 'shell_ada'],
  [writtenBy('1.11.4'), 'dev'],
  [{ ...writtenBy('1.12.0'), 'erawise.yml': 'dbt_version: 1.9' }, 'dev'],
])('.env counts where dbt would load it, and the shell wins: %j', (files, schema) => {
  vi.stubEnv('ERAWISE_SCHEMA', undefined);
  vi.stubEnv('ERAWISE_TEAM', 'shell');
  const project = open('', {
    '.env': '# local\r\nERAWISE_TEAM=file\r\nexport ERAWISE_SCHEMA="${ERAWISE_TEAM}_ada"\r\n',
    'profiles.yml': `shop: {outputs: {default: {type: duckdb, schema: "{{ env_var('ERAWISE_SCHEMA', 'dev') }}"}}}`,
    ...files,
  });
  expect(readTarget(project).render().schema).toBe(schema);
});

test('a model that .dbtignore hides is not missing from the manifest', () => {
  const paths = ['new', 'a/scratch_1', 'old/x', 'b/wip/y'].map((name) => [`models/${name}.sql`, '']);
  const ignore = '# not built\r\nscratch_*.sql\r\n/models/old\r\nwip/\r\n';
  const project = open('', { ...Object.fromEntries(paths), '.dbtignore': ignore });
  expect(unlistedModels({ nodes: new Map(), disabledPaths: [] }, project)).toEqual(['models/new.sql']);
});
