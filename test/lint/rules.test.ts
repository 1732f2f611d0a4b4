// Every rule's fixtures in one real dbt project. A line that must get a finding of its folder's rule ends in
// `-- error`, `-- warning` or `-- note`; no other line may get a finding of any rule.
// The pages in docs/rules are made here. To rewrite them: npx vitest run test/lint/rules -u
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { root } from '../../scripts/venv.js';
import { renderFinding } from '../../src/base/finding.js';
import { rules } from '../../src/lint/registry.js';
import { duckdb } from '../support/engines.js';
import { dbtProject } from '../support/folder.js';
import { nonEmpty } from '../support/non-empty.js';

const fixtures = join(root, 'test/lint/fixtures');
const mark = / -- (error|warning|note)$/;

const models = rules.flatMap(({ id }) =>
  ['failing', 'repaired', 'edges'].map((kind) => {
    const lines = readFileSync(join(fixtures, id, `${kind}.sql`), 'utf8').split('\n');
    return {
      id,
      kind,
      file: `models/${id.replaceAll('-', '_')}__${kind}.sql`,
      sql: lines.map((line) => line.replace(mark, '')).join('\n'),
      wanted: lines.flatMap((line, index) =>
        mark.test(line) ? `${index + 1} ${mark.exec(line)[1]} ${id}` : [],
      ),
    };
  }),
);

const viaMacro = `

{{ config(
    tags=['📦']
) }}
select
    '📦' as box, coalesce(plan, 'free') as own,
    {% for name in ['a', 'b'] %}
    {{ or_else('plan', 'pro') }} as {{ name }},
    {% endfor %}
    inlined
from {{ ref('ephemeral') }}
`.replaceAll('\n', '\r\n');

let project;
const found = {};
const lint = async () => JSON.parse((await project.erawise('lint', '--format', 'json')).stdout);
const inFile = (state, file) => found[state].findings.filter((finding) => finding.file === file);

beforeAll(async () => {
  project = await dbtProject(duckdb, {
    sql: 'create table raw.orders (day date); create table raw.customers (plan text)',
    files: {
      ...Object.fromEntries(models.map(({ file, sql }) => [file, sql])),
      'macros/or_else.sql':
        "{% macro or_else(name, value) %}\ncoalesce({{ name }}, '{{ value }}')\n{% endmacro %}",
      'models/ephemeral.sql':
        "{{ config(materialized='ephemeral') }}\nselect plan, coalesce(plan, 'free') as inlined from {{ ref('customers') }}",
      'models/my marts/via_macro.sql': viaMacro,
    },
  });
  cpSync(join(fixtures, 'project'), project.dir, { recursive: true });
  await project.erawise('generate');
  await project.dbt('compile', '--select', 'resource_type:model');
  found.compiled = await lint();
  // As `dbt parse` leaves it.
  project.write({
    'target/manifest.json': JSON.stringify(JSON.parse(project.read('target/manifest.json')), (key, value) =>
      key === 'compiled_code' ? undefined : value,
    ),
  });
  found.uncompiled = await lint();
});

describe.each(['compiled', 'uncompiled'])('%s', (state) => {
  test.each(nonEmpty(models))('$id: $kind', ({ file, wanted }) => {
    expect(inFile(state, file).map(({ line, severity, rule }) => `${line} ${severity} ${rule}`)).toEqual(
      wanted,
    );
  });

  test('every model is analysed, and the generated ones are left out', () => {
    expect(found[state].coverage).toMatchObject({ models: models.length + 3, unanalysed: [] });
  });

  test('a site in an ephemeral model is reported once', () => {
    expect(inFile(state, 'models/ephemeral.sql')).toMatchObject([{ line: 2, column: 14 }]);
  });
});

test('findings point into the file, through a config block, CRLF, a loop and a macro', () => {
  const own = { line: 7, column: 18 };
  expect(inFile('compiled', 'models/my marts/via_macro.sql')).toMatchObject([own, { line: 9, column: 5 }]);
  expect(inFile('uncompiled', 'models/my marts/via_macro.sql')).toMatchObject([own]);
  expect(found.compiled.coverage).toMatchObject({ uncompiled: 0, unseen_macro_calls: 0 });
  expect(found.uncompiled.coverage).toMatchObject({ uncompiled: models.length + 3, unseen_macro_calls: 1 });
});

test("the repairs are still clean after SQLFluff's fixers, and what they rewrite is still found", async () => {
  const repaired = models.filter(({ kind }) => kind === 'repaired').map(({ file }) => file);
  const rewritten = 'models/categorical_coalesce__failing.sql';
  const withElseNull = 'models/categorical_else__repaired.sql';
  project.write({
    [rewritten]:
      "select case when plan is null then 'free' else plan end as plan from {{ ref('customers') }}\n",
    [withElseNull]: project.read(withElseNull).replace('    end', '        else null\n    end'),
  });
  const failures = async () =>
    (await lint()).findings
      .filter(({ file, severity }) => severity !== 'note' && [...repaired, rewritten].includes(file))
      .map(({ file, rule }) => [file, rule]);
  expect(await failures()).toEqual([[rewritten, 'categorical-coalesce']]);
  await project.run('sqlfluff', 'fix', '--dialect', 'duckdb', '--rules', 'ST01,ST02', rewritten, ...repaired);
  expect(project.read(rewritten)).toContain('coalesce(');
  expect(project.read(withElseNull)).not.toContain('else null');
  expect(await failures()).toEqual([[rewritten, 'categorical-coalesce']]);
});

test.each(nonEmpty(rules))('the wording of $id', async ({ id }) => {
  const failing = models.find((model) => model.id === id);
  const [finding] = inFile('compiled', failing.file);
  await expect(`${renderFinding(finding, failing.sql)}\n`).toMatchFileSnapshot(
    join(fixtures, id, 'finding.txt'),
  );
});

test.each(nonEmpty(rules))(
  'the page of $id',
  async ({ id, severity, summary, harm, repair, fires, quiet }) => {
    const fenced = (kind) => `\`\`\`sql\n${readFileSync(join(fixtures, id, `${kind}.sql`), 'utf8')}\`\`\``;
    const bullets = (items) => items.map((item) => `- ${item}`).join('\n');
    const page = [
      `# ${id}`,
      `${summary} ${harm}`,
      `Default severity: ${severity}. [Lint](../lint.md#evidence) explains the terms.`,
      '## Example',
      fenced('failing'),
      '## Repair',
      repair.replaceAll(/__\w+/g, '`$&`'),
      fenced('repaired'),
      '## Fires on',
      bullets(fires),
      '## Quiet on',
      bullets(quiet),
    ];
    await expect(`${page.join('\n\n')}\n`).toMatchFileSnapshot(join(root, `docs/rules/${id}.md`));
  },
);
