import { beforeAll, expect, test } from 'vitest';
import { onEachEngine } from '../support/engines.js';
import { dbtProject } from '../support/folder.js';

const contract = (name, table, column = '{required: true}') =>
  `format: 1\nname: ${name}\nrelation: raw.${table}\npartition: day\neras: [1]\ncolumns: {id: ${column}}\n`;

onEachEngine('among broken contracts', (engine) => {
  let project;
  beforeAll(async () => {
    project = await dbtProject(engine, {
      sql: `create table raw.t as select date '2025-01-01' as day, cast(null as int) as id; create table raw.gone (id int)`,
      files: {
        'eras/a.yml': 'format: 1\n<<<<<<< HEAD\n',
        'eras/b.yml': contract('b', 'gone'),
        'eras/c.yml': contract('c', 't', '{type: bigitn, stored: integer, required: true}'),
        'eras/sound.yml': contract('sound', 't'),
      },
    });
    await project.dbt('parse');
    await project.query('drop table raw.gone');
  });

  const broken = /eras\/a.yml:2.*merge conflict[^]*eras\/b.yml.*has no table[^]*eras\/c.yml[^]*Did you mean/;

  test('drift reports the sound contract, names each broken one and exits 2', async () => {
    const { code, stdout, stderr } = await project.erawise('drift', '--format', 'json');
    expect([code, stderr]).toEqual([2, expect.stringMatching(broken)]);
    const { tables, findings, problems } = JSON.parse(stdout);
    expect([tables, findings]).toMatchObject([[{ table: 'sound' }], [{ table: 'sound', column: 'id' }]]);
    expect(problems.map(({ code }) => code)).toEqual([
      'merge-conflict',
      'no-table',
      engine.name === 'duckdb' ? 'query-failed' : 'no-safe-conversion',
      'unknown-type',
    ]);
  });

  test('so does the report, on its page too', async () => {
    const { code, stdout, stderr } = await project.erawise('report');
    expect([code, stdout, stderr]).toEqual([
      2,
      expect.stringContaining('1 table, 1 finding'),
      expect.stringMatching(broken),
    ]);
    expect(stderr.match(/merge-conflict/g)).toHaveLength(1);
    const page = project.read('erawise-report.html');
    expect(page).toMatch(broken);
    expect(page).toContain('<section id="sound">');
  });

  test.each([
    [['drift', 'sound'], 1],
    [['report', 'sound'], 0],
    [['explain', 'sound'], 0],
    [['compat', 'sound'], 0],
    [['impact', 'raw.t.day', '--remove'], 1],
    [['diff', 'raw.t', 'raw.t', '--partition', 'day'], 0],
  ])('%j is not stopped', async (command, exit) => {
    const { code, stderr } = await project.erawise(...command);
    expect([code, stderr]).toEqual([exit, expect.not.stringContaining('merge-conflict')]);
  });

  test.each(['explain', 'compat'])('%s answers for the others, and exits 2', async (command) => {
    const { code, stdout, stderr } = await project.erawise(command);
    expect([code, stdout, stderr]).toEqual([
      2,
      expect.stringContaining('sound'),
      expect.stringContaining('merge-conflict'),
    ]);
  });

  test('a name that may be of the unreadable contract is not called unknown', async () => {
    const { code, stdout, stderr } = await project.erawise('drift', 'a');
    expect([code, stdout, stderr.match(/\[[\w-]+\]/g)]).toEqual([2, '', ['[merge-conflict]']]);
  });
});
