import { readdirSync } from 'node:fs';
import { chromium } from 'playwright-core';
import { beforeAll, describe, expect, test } from 'vitest';
import { findProgram, withBrowser } from '../report/support.js';
import { duckdb } from '../support/engines.js';
import { dbtProject } from '../support/folder.js';
import { day, projectOn, tableOf } from './support.js';

const sql = tableOf(
  'orders',
  `${day} as day, case when d >= 80 then 'by ' || i % 3 end as method, 'x' || i as unread,
  json_object('kind', 'k' || i % 2, 'other', i) as payload`,
);
const hostile = '<img src=x onerror=alert(1)> ``` *a*';

describe('on a project with a wrong number', () => {
  let project, text;
  beforeAll(async () => {
    project = await projectOn(duckdb, {
      sql,
      models: {
        methods: `select coalesce(method, '${hostile}') as method from $orders where payload->>'kind' = 'k1'`,
        days: 'select day, count(*) as n from $orders group by 1',
      },
      exposures: { 'exposure.shop.board': { name: 'board', depends_on: { nodes: ['model.shop.methods'] } } },
    });
    text = await project.erawise('audit', '--html', 'page.html');
  });

  test('the text opens with it, and nothing else is written', () => {
    expect(text.code).toBe(1);
    expect(text.stdout).toMatch(/^1 wrong number in 1 model.*\n\nmethods \(models\/methods.sql:1\): error/);
    expect(text.stdout).toContain('Rows: 2,000 of 10,000 rows of raw.orders (20%)');
    expect(text.stdout).toContain('Seen in: board');
    expect(project.has('eras')).toBe(false);
  });

  test('a selection with nothing wrong exits 0, and one that matches nothing 2', async () => {
    expect(await project.erawise('audit', '--select', 'days')).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^Nothing found/),
    });
    expect((await project.erawise('audit', '--select', 'nights')).code).toBe(2);
  });

  test("users' text stays text in Markdown", async () => {
    const { stdout } = await project.erawise('audit', '--format', 'markdown');
    expect(stdout).toContain(`\`\`\`\`sql\nselect coalesce(method, '${hostile}')`);
    expect(stdout).toContain("reads as '\\<img src=x onerror=alert(1)\\> \\`\\`\\` \\*a\\*'");
  });

  const executablePath = findProgram('chromium', 'chromium-browser');
  describe.skipIf(!executablePath)('the page', () => {
    const open = withBrowser(() => chromium.launch({ executablePath }));

    test('draws the share over time, and leads to the finding, with no network', async () => {
      const tab = await open(project.read('page.html'), { offline: true });
      const readout = async (key) => (await tab.keyboard.press(key), tab.innerText('.readout'));
      await tab.focus('.chart');
      expect(await readout('Home')).toContain(
        'methods:1, 2025-01-01, era 1, 50 rows: take the default 25 (50%)',
      );
      expect(await readout('End')).toContain('era 2, 50 rows: none');
      expect(await tab.getAttribute('.track path', 'd')).toBe('M0 100V50H80V100H200V100z');
      await tab.click('.track a');
      expect(await tab.innerText('.finding:target')).toContain(hostile);
      expect(await tab.locator('img').count()).toBe(0);
    });
  });

  test('--write saves a draft once, on which drift is quiet and audit the same', async () => {
    expect((await project.erawise('audit', '--write')).stdout).toContain('Wrote eras/orders.yml.');
    const draft = project.read('eras/orders.yml');
    expect(draft).toContain('read only the columns');
    const drift = await project.erawise('drift', '--format', 'json');
    expect(drift.code, drift.stdout + drift.stderr).toBe(0);
    expect((await project.erawise('audit', '--write')).stdout).toContain('Rows: 2,000 of 10,000');
    expect(project.read('eras/orders.yml')).toBe(draft);
  });
});

test('with no manifest it sees into macros, and runs no hook and no query of a model', async () => {
  const from = "from {{ source('raw', 'orders') }}";
  const write = (name) => `{% do run_query('create table raw.${name} (n int); commit') %}`;
  const project = await dbtProject(duckdb, {
    sql,
    files: {
      'dbt_project.yml': `name: shop\nprofile: shop\non-run-start: "{{ writes() }}"\n`,
      'macros/all.sql': `{% macro filled(x) %}coalesce({{ x }}, 'by 0'){% endmacro %}
        {% macro writes() %}{% if execute %}${write('written')}{% endif %}{% endmacro %}
        {% macro indirectly() %}{{ writes() }}{% endmacro %}`,
      'models/hidden.sql': `select {{ filled('method') }} as method ${from}`,
      'models/writing.sql': `{% if execute %}{{ indirectly() }}{% endif %}select {{ filled('method') }} as method ${from}`,
    },
  });
  const files = readdirSync(project.dir);
  const { findings, coverage } = JSON.parse((await project.erawise('audit', '--format', 'json')).stdout);
  expect(findings).toMatchObject([{ model: 'model.shop.hidden', rows: 4000 }]);
  expect(coverage.partly_seen).toEqual(['model.shop.writing']);
  expect(await project.query('select table_name from information_schema.tables')).toEqual([
    { table_name: 'orders' },
  ]);
  expect(readdirSync(project.dir)).toEqual(files);
});
