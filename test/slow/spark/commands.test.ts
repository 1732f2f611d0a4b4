// erawise has no driver for Spark, so each of these goes through dbt.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { inEachMode } from './engine.js';
import { twinProjects } from './project.js';
import { undated } from '../../support/clock.js';

const partition = ['--partition', 'partition_key'];

const candidate = (raw) => `create table ${raw}.candidate as
  select order_id, partition_key, user_name, full_name, promo_code, status, amount_text,
    case when partition_key = '2025-01-11' then 'standard' else shipping_method end as shipping_method,
    case when partition_key = '2025-09-01' then amount * 100 else amount end as amount
  from ${raw}.orders where order_id <> 700001`;

inEachMode('commands', (spark) => {
  let projects;
  beforeAll(async () => {
    const sql = "update raw.orders set status = 'on_hold' where partition_key = '2026-12-21'";
    const { onSpark, onDuckdb } = await twinProjects(spark, { sql, sources: ['candidate'] });
    projects = [onSpark, onDuckdb];
    for (const { query, raw } of projects) await query(candidate(raw));
    // With a manifest, no command has to parse the project again.
    await Promise.all(projects.map((project) => project.dbt('parse')));
  });

  /** The JSON of a command that ends with this code, on Spark and on DuckDB, with each table by its short name. */
  const reports = (code, ...args) =>
    Promise.all(
      projects.map(async (project) => {
        const done = await project.erawise(...args, '--format', 'json');
        expect(done.code, done.stderr).toBe(code);
        return JSON.parse(done.stdout, (_, value) =>
          typeof value === 'string'
            ? value.replace(/^(lake_\w+|"warehouse"\."raw")\."?(\w+)"?$/, '$2')
            : value,
        );
      }),
    );

  test('drift', async () => {
    const [found, wanted] = await reports(1, 'drift');
    expect(JSON.stringify(found)).toContain('on_hold');
    expect(found).toEqual(wanted);
  });

  test.each([
    ['with no key', []],
    ['with a key', ['--key', 'order_id']],
  ])('diff %s', async (_, key) => {
    const [found, wanted] = await reports(1, 'diff', 'raw.orders', 'raw.candidate', ...partition, ...key);
    expect(found.partitions.map((one) => one.partition)).toEqual(['2025-01-11', '2025-09-01', '2026-12-02']);
    expect(found).toEqual(wanted);
  });

  test('init', async () => {
    for (const { dir } of projects) rmSync(join(dir, 'eras/orders.yml'));
    const versions = ['--version-table', 'raw.partition_metadata', '--version-column', 'schema_version'];
    await reports(0, 'init', 'raw.orders', ...partition, ...versions);
    const [found, wanted] = projects.map((project) => undated(project.read('eras/orders.yml')));
    expect(found).toEqual(wanted);
  });

  test('audit, with no contract', async () => {
    const wrong = `select coalesce(shipping_method, 'standard') as method from {{ source('raw', 'orders') }}`;
    for (const project of projects) {
      rmSync(join(project.dir, 'eras'), { recursive: true });
      project.write({ 'models/wrong.sql': wrong });
    }
    const audits = await reports(1, 'audit', '--select', 'wrong');
    const [found, wanted] = audits.map(({ findings }) =>
      findings.map(({ rule, rows, first, last }) => ({ rule, rows, first, last })),
    );
    const [{ n }] = await projects[1].query(
      'select count(*) as n from raw.orders where shipping_method is null',
    );
    expect(found).toMatchObject([{ rows: Number(n) }]);
    expect(found).toEqual(wanted);
  });
});
