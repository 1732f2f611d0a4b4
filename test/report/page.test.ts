// The report in a real browser, with no network.
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { beforeAll, describe, expect, test } from 'vitest';
import { readLog } from '../../src/drift/log.js';
import { eventsContract, eventsSql, withDatabase } from '../drift/support.js';
import { duckdb } from '../support/engines.js';
import { handlingTests } from './handling.js';
import { findProgram, pageOf, press, withBrowser } from './support.js';

const executablePath = findProgram('chromium', 'chromium-browser');

const hostile = '</script><img src=x onerror=alert(1)>';
const contract = `${eventsContract(`eras:\n  - id: 1\n  - {id: 2, starts: 2020-01-21, note: '${hostile}'}`).replace('note: {type', 'note: {since: 2, type')}
owner: {team: checkout, channel: '#checkout'}
consumers: [{name: finance, contact: '#finance', columns: [price]}]
`;
const damage = `update raw.events set note = null where d < '2020-01-21' or d = '2020-02-05';
  update raw.events set channel = '${hostile}' where id = 1`;

describe.skipIf(!executablePath)('the report', () => {
  const examine = withDatabase(duckdb, eventsSql);
  const log = readLog(
    join(import.meta.dirname, '../format-1/fixtures/0.1.0/given/team-violations.yml'),
    'log.yml',
  ).entries;
  const openHtml = withBrowser(() => chromium.launch({ executablePath }));
  const open = (drift) => openHtml(pageOf(drift, log), { offline: true });
  let page;
  beforeAll(async () => void (page = await open(await examine(contract, damage))));

  describe('of ten eras', () => {
    const { html, unreadable } = handlingTests(openHtml);

    test('prints every era, edit and column, whatever was zoomed or hidden, in parts that fit a page', async () => {
      const tab = await openHtml(html(), { viewport: { width: 718, height: 1040 } });
      for (const control of ['[value="16"]', '[type=checkbox]']) await tab.check(`.heat ${control}`);
      await tab.emulateMedia({ media: 'print' });
      expect(await tab.evaluate(() => document.documentElement.scrollWidth)).toBe(718);
      expect(await unreadable(tab, '.grid tbody tr > *')).toEqual([]);
      expect(await tab.locator('.heat .row:visible').count()).toBe(39);
      expect(await tab.innerText('.findings')).toContain('column: c35');
      const parts = await tab.$$eval('.heat .part', (all) =>
        all.map((it) => [
          getComputedStyle(it).breakInside,
          it.offsetHeight < 900,
          it.querySelector('.head').innerText.includes('era 10'),
        ]),
      );
      expect(parts).toEqual(Array(2).fill(['avoid', true, true]));
    });
  });

  test('an implied value is neither missing nor unrecorded', async () => {
    const implied = contract.replace('since: 2,', 'since: 2, implied: {value: none, reason: No notes yet.},');
    const tab = await open(await examine(implied, damage));
    expect(await tab.locator('.heat .track i.implied').count()).toBe(1);
    expect(await tab.locator('.track .unrecorded, td.unrecorded').count()).toBe(0);
    expect(await tab.innerText('.grid')).toMatch(/implied none\s+No notes yet\./);
    await tab.close();
  });

  test('names the people, and has the findings, the grid, the changelog and the totals', async () => {
    const text = await page.innerText('main');
    const parts = [
      'checkout (#checkout)',
      'finance (#finance), reading price',
      'agreed',
      'note is null in every row.',
    ];
    for (const part of [
      ...parts,
      'values [web, app, shop]',
      'note is new',
      '3.5 hours; 1 not filled in',
      '0 of 1; 1 not',
    ])
      expect(text).toContain(part);
  });

  test('markup in the data and in the contract stays text', async () => {
    expect(await page.locator('img').count()).toBe(0);
    for (const part of ['.mix .row .legend', '.changelog', '.findings'])
      expect(await page.innerText(part)).toContain(hostile);
  });

  test('the keyboard reaches the heatmap, and reads not recorded apart from missing', async () => {
    const isThere = () => page.evaluate(() => document.activeElement.matches('.chart'));
    for (let stops = 0; stops < 15 && !(await isThere()); stops++) await page.keyboard.press('Tab');
    expect(await press(page, 'PageDown')).toBe('note, 2020-01-01, era 1, 120 rows: not recorded 120 (100%)');
    expect(await press(page, 'Shift+ArrowRight')).toBe('note, 2020-01-21, era 2, 120 rows: missing 12 (10%)');
    expect(await press(page, 'Shift+ArrowRight')).toBe(
      'note, 2020-02-05, era 2, 120 rows: missing 120 (100%) | note is null in every row.',
    );
    expect(await press(page, 'ArrowUp', 'End')).toBe('quantity, 2020-02-29, era 2, 120 rows: no nulls');
  });

  test('not recorded is a pattern, and the shades of missing darken in turn', async () => {
    const style = (selector, name) =>
      page.$$eval(selector, (all, key) => all.map((it) => getComputedStyle(it)[key]), name);
    expect(await style('.heat .track .unrecorded', 'backgroundImage')).toEqual([
      expect.stringContaining('gradient'),
    ]);
    const greys = (await style('.legend [class^=shade]', 'backgroundColor')).map((colour) => {
      const [red, green, blue] = colour.match(/\d+/g).map(Number);
      return 0.21 * red + 0.72 * green + 0.07 * blue;
    });
    expect(greys.slice(1).map((grey, index) => greys[index] - grey > 12)).toEqual(Array(5).fill(true));
  });

  test('an outline leads to its finding', async () => {
    await page.locator('.heat .row', { hasText: 'note' }).locator('.found').click();
    expect(await page.innerText(':target')).toContain('2020-02-05');
  });

  test('an empty table has its contract and no chart', async () => {
    const tab = await open(await examine(contract, 'delete from raw.events'));
    expect(await tab.locator('figure').count()).toBe(0);
    expect(await tab.innerText('main')).toContain('The table has no rows');
  });

  test('one bad day shows among 200 columns and 2,000 partitions', async () => {
    const names = Array.from({ length: 200 }, (_, index) => `c${index}`);
    const wide = `format: 1\nname: wide\nrelation: raw.wide\npartition: d\neras: [1]\ncolumns:\n${names.map((name) => `  ${name}:\n`).join('')}`;
    const sql = `create table raw.wide as select date '2015-01-01' + cast(day as int) as d,
      ${names.map((name) => `case when ${name === 'c150' ? 'day <> 1000' : 'true'} then true end as ${name}`).join(', ')}
      from generate_series(0, 1999) days(day) cross join generate_series(1, 5)`;
    const tab = await open(await examine(wide, sql, { verify: false }));
    expect(await tab.evaluate(() => document.documentElement.scrollWidth)).toBe(1200);
    await tab.getByLabel('Hide 199 steady columns').check();
    expect(await tab.locator('.row:visible').allInnerTexts()).toEqual(['c150']);
    expect((await tab.locator('.row:visible .found').boundingBox()).width).toBeGreaterThanOrEqual(2);
    await tab.getByLabel('16×').check();
    await tab.focus('.chart');
    expect(await press(tab, 'ArrowDown', 'Shift+ArrowRight')).toBe(
      'c150, 2017-09-27, era 1, 5 rows: missing 5 (100%) | c150 is null in every row.',
    );
    expect((await tab.locator('.cursor').boundingBox()).x).toBeLessThan(1200);
  });
});
