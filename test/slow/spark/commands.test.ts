// erawise has no driver for Spark, so each of these goes through dbt.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { inEachMode } from './engine.js';
import { twinProjects } from './project.js';

const partition = ['--partition', 'partition_key'];

inEachMode('commands', (spark) => {
  let onDuckdb, onSpark;
  beforeAll(async () => {
    const sql = "update raw.orders set status = 'on_hold' where partition_key = '2026-12-21'";
    ({ onDuckdb, onSpark } = await twinProjects(spark, sql));
  });

  /** The JSON of a command that ends with this code, on Spark and on DuckDB. */
  const reports = (code, argsFor) =>
    Promise.all(
      [onSpark, onDuckdb].map(async (project) => {
        const done = await project.erawise(...argsFor(project), '--format', 'json');
        expect(done.code, done.stderr).toBe(code);
        return JSON.parse(done.stdout);
      }),
    );

  test('drift', async () => {
    const [found, wanted] = await reports(1, () => ['drift']);
    console.log(JSON.stringify(found));
    expect(found).toEqual(wanted);
  });

  test.each([[[]], [['--key', 'order_id']]])('diff %j', async (key) => {
    for (const { query, raw } of [onSpark, onDuckdb]) {
      await query(`create table if not exists ${raw}.candidate as
        select order_id, partition_key, user_name, full_name, promo_code, status, amount_text,
          case when partition_key = '2025-01-11' then 'standard' else shipping_method end as shipping_method,
          case when partition_key = '2025-09-01' then amount * 100 else amount end as amount
        from ${raw}.orders where order_id <> 700001`);
    }
    const [found, wanted] = await reports(1, ({ raw }) => [
      'diff',
      'raw.orders',
      `${raw}.candidate`,
      ...partition,
      ...key,
    ]);
    expect(found.partitions.map((one) => one.partition)).toEqual(['2025-01-11', '2025-09-01', '2026-12-02']);
    expect(found).toEqual(wanted);
  });

  test('init', async () => {
    for (const { dir } of [onSpark, onDuckdb]) rmSync(join(dir, 'eras/orders.yml'));
    const versions = ['--version-table', 'raw.partition_metadata', '--version-column', 'schema_version'];
    await reports(0, () => ['init', 'raw.orders', ...partition, ...versions]);
    expect(onSpark.read('eras/orders.yml')).toEqual(onDuckdb.read('eras/orders.yml'));
  });
});
