// What is found does not depend on how much is linted at once, or on how soon plans are let go.
import { expect, test } from 'vitest';
import { publicFields } from '../../src/cli/lint/render.js';
import { lint } from '../../src/lint/lint.js';
import { select } from '../../src/lint/select.js';
import { visitsProject } from '../gaps/visits.js';
import { accounts, open } from './project.js';

const daily = `format: 1
name: daily
relation: days
partition: {column: day, type: date}
eras: [{id: 1, starts: 2025-01-01}]
columns:
  channel: {type: text}
`;

const marts = {
  spare: 'select coalesce(amount, 0) as amount from V',
  staged: `select id, region, plan from ${accounts}`,
  north: "select coalesce(id, 0) as id from @staged where region in ('north', 'south')",
  defaulted: "select coalesce(region, 'north') as region from @staged",
  east: "select coalesce(plan, 'free') as plan from @staged where region = 'east'",
  visited: 'select day, channel, items from V',
  summed: 'select day, sum(coalesce(items, 0)) as items from @visited group by 1',
  filtered: "select day from @visited where channel = 'web'",
  broken: 'select coalesce( from @visited',
  days: "select day, coalesce(channel, 'web') as channel from V",
  daily_reconciled: 'select * from @days',
  above: 'select channel from @daily_reconciled',
};

async function linted(models, { paths = [], plansKept = Infinity } = {}) {
  const { lineage, grids, workspace } = open(visitsProject(models, { files: { 'eras/daily.yml': daily } }));
  const { selection } = select(lineage, grids, workspace, { paths, includePackages: false });
  const { findings, coverage } = await lint(lineage, selection, workspace, { plansKept });
  const unheld = [...lineage.manifest.nodes.values()].filter(
    (node) => lineage.hasSql(node) && !lineage.analysis(node),
  );
  return { findings: findings.map(publicFields), coverage, unheld: unheld.map(({ name }) => name) };
}

const inFile = (found, name) => found.filter(({ file }) => file === `models/${name}.sql`);

test.each([
  ['parents first', marts],
  ['readers first', Object.fromEntries(Object.entries(marts).reverse())],
])('plans that are let go change nothing, with %s in the manifest', async (_, models) => {
  const [all, lean] = [await linted(models), await linted(models, { plansKept: 0 })];
  expect(all.unheld).toEqual([]);
  expect(lean.unheld.sort()).toEqual([
    'above',
    'broken',
    'east',
    'filtered',
    'north',
    'spare',
    'summed',
    'visited',
  ]);
  expect([lean.findings, lean.coverage]).toEqual([all.findings, all.coverage]);
  expect(inFile(lean.findings, 'defaulted')[0].message).toMatch(/compared with .*'east'/);
  // A model under a contract is read before those above it.
  expect(inFile(lean.findings, 'days')).toHaveLength(1);
  expect(lean.coverage.unfollowed.map(({ model }) => model)).toEqual(['model.shop.broken']);
});

test('one model alone has the findings that it has among all', async () => {
  const { findings } = await linted(marts);
  for (const name of ['defaulted', 'east', 'summed', 'filtered', 'days']) {
    const alone = await linted(marts, { paths: [`models/${name}.sql`] });
    expect(alone.findings).not.toEqual([]);
    expect(alone.findings).toEqual(inFile(findings, name));
  }
});

test('for what a column is compared with, models are read only as far as it is handed on', async () => {
  const { findings, unheld } = await linted(
    {
      staged: `select * from ${accounts}`,
      defaulted: "select coalesce(region, 'north') as region from @staged",
      starred: 'select * from @staged',
      renamed: 'select region as area from @starred',
      stacked: "select 'x' as place union all select * from @renamed",
      compared: "select 1 as n from @stacked where place in ('north', 'south')",
      beyond: "select n from @compared where n = '1'",
    },
    { paths: ['models/defaulted.sql'] },
  );
  expect(findings[0].message).toContain("It is compared with 'north' and 'south'.");
  expect(unheld).toEqual(['beyond']);
});
