// The report under a mouse, a keyboard and a finger, on a phone and on paper. Each browser engine runs this,
// so it keeps to the calls that Playwright and Puppeteer share.
import { beforeAll, expect, test } from 'vitest';
import { withDatabase } from '../drift/support.js';
import { duckdb } from '../support/engines.js';
import { pageOf, press } from './support.js';

const long = 'shipping_address_validation_provider_response_code';
const names = [...Array.from({ length: 36 }, (_, n) => `c${n}`), long];
const sinceOf = (n) => (n < 10 ? n + 1 : 1);

/** Ten versions of 20 days, each rolled out over four and with a column of its own. An eleventh is not declared. */
const sql = `create table raw.events as
  select date '2020-01-01' + cast(day as int) as d, v, 'kind ' || i % 3 as kind,
    ${names.map((name, n) => `case when v >= ${sinceOf(n)} and day <> ${{ c12: 50, c35: 170 }[name] ?? -1} then true end as ${name}`).join(', ')}
  from (select day, i, 1 + greatest(0, day - i % 4) // 20 as v from range(210) days(day), range(40) numbers(i))`;

const contract = `format: 1
name: events
relation: raw.events
partition: d
version: {column: v}
eras: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]
columns:
  kind: {values: [kind 0, kind 1, kind 2]}
${names.map((name, n) => `  ${name}: {required: true, since: ${sinceOf(n)}}\n`).join('')}`;

const phone = { viewport: { width: 390, height: 760 }, hasTouch: true };

/** A column's track, scrolled into view. */
const trackOf = (tab, name) =>
  tab.$$eval(
    '.heat .row',
    (rows, wanted) => {
      const row = rows.find((it) => it.firstChild.textContent === wanted);
      row.firstChild.scrollIntoView({ block: 'center' });
      return row.querySelector('.track').getBoundingClientRect().toJSON();
    },
    name,
  );

async function pointAt(tab, name, day) {
  const { x, y, width, height } = await trackOf(tab, name);
  return [Math.round(x + (width * (day + 0.5)) / 210), Math.round(y + height / 2)];
}

/** The text of those that are cut, off the side of the page, or under one another. */
const unreadable = (tab, selector) =>
  tab.$$eval(selector, (all) => {
    const boxes = all.map((it) => it.getBoundingClientRect());
    const overlap = (a, b) =>
      Math.min(a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top) > 1;
    return all
      .filter(
        (it, at) =>
          it.scrollWidth > it.clientWidth + 1 ||
          boxes[at].right > innerWidth ||
          boxes.some((box, other) => other !== at && overlap(box, boxes[at])),
      )
      .map((it) => it.textContent);
  });

const isInSight = (tab, selector) =>
  tab.$eval(selector, (it) => {
    const { x, y, width, height } = it.getBoundingClientRect();
    const top = document.elementFromPoint(x + width / 2, y + height / 2);
    return top !== null && (it.contains(top) || top.closest('.track') !== null);
  });

const target = (tab) => tab.$$eval(':target', (all) => all.map((it) => it.innerText).join());

/** Gives the page's HTML, for tests that only one engine can run. */
export function handlingTests(open) {
  const examine = withDatabase(duckdb, sql);
  let html;
  beforeAll(async () => void (html = pageOf(await examine(contract, undefined, { verify: false }))));

  test('Tab reaches each mark, and Enter opens its finding from there or from the cursor', async () => {
    const tab = await open(html);
    await tab.focus('.heat .chart');
    await press(tab, 'Tab');
    expect(await press(tab, 'Tab')).toMatch(
      /^\(the table\), 2020-07-19, .* \| Version "11" belongs to no era\.$/,
    );
    expect(await press(tab, 'Tab', 'Tab')).toBe(
      'c35, 2020-06-19, era 9, 40 rows: missing 40 (100%) | c35 is null in every row.',
    );
    await press(tab, 'Enter');
    expect(await target(tab)).toContain('c35 is null');
    await tab.focus('.heat .chart');
    await press(tab, 'PageUp', 'ArrowUp', 'ArrowUp', 'ArrowUp', 'Home');
    expect(await press(tab, ...Array(5).fill('Shift+ArrowRight'))).toMatch(/^c12, 2020-02-20/);
    await press(tab, 'Enter');
    expect(await target(tab)).toContain('c12 is null');
  });

  test('the readout covers no row, and both stay in sight', async () => {
    const tab = await open(html, { viewport: { width: 1200, height: 500 } });
    await tab.focus('.heat .chart');
    expect(await press(tab, 'PageDown', 'PageDown', 'End')).toContain(long);
    for (const part of ['.heat .cursor', '.heat .readout']) expect(await isInSight(tab, part)).toBe(true);
    expect(await unreadable(tab, '.heat .readout, .heat .chart')).toEqual([]);
  });

  test('zooming keeps the cursor in sight, or else the middle of the view', async () => {
    const tab = await open(html);
    await tab.mouse.move(...(await pointAt(tab, 'c2', 170)));
    const zoom = (to) => tab.$eval(`.heat [value="${to}"]`, (it) => it.click());
    await tab.mouse.move(0, 0);
    for (const to of [4, 16, 4]) {
      await zoom(to);
      expect(await isInSight(tab, '.heat .cursor')).toBe(true);
    }
    await tab.$eval('.heat .chart', (it) => {
      it.scrollLeft = 900;
      return new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
    });
    const middle = async () => {
      const { x, width } = await tab.$eval('.track', (it) => it.getBoundingClientRect().toJSON());
      return (695 - x) / width;
    };
    const before = await middle();
    await zoom(16);
    expect(await middle()).toBeCloseTo(before, 2);
  });

  test('a tap reads the cell under it, even beside a mark, and a tap on the mark opens it', async () => {
    const tab = await open(html, phone);
    const tap = async (name, day) => {
      await tab.touchscreen.tap(...(await pointAt(tab, name, day)));
      return press(tab);
    };
    expect(await tap('c20', 100)).toMatch(/^c20, 2020-04-10, era 5 and era 6/);
    expect(await tap('c12', 58)).toMatch(/^c12, 2020-02-28/);
    expect(await tap('c13', 50)).toMatch(/^c13, 2020-02-20/);
    expect(await target(tab)).toBe('');
    await tap('c12', 50);
    expect(await target(tab)).toContain('c12 is null');
  });

  test('on a phone nothing is cut or overlaps, and the page does not scroll sideways', async () => {
    const tab = await open(html, phone);
    expect(await tab.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390);
    for (const part of ['.heat .row .name', '.grid tbody tr > *', '.finding'])
      expect(await unreadable(tab, part)).toEqual([]);
  });

  return { html: () => html, unreadable };
}
