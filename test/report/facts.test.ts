// What the report says, read from its HTML.
import { expect, test } from 'vitest';
import { eventsContract, eventsSql, withDatabase } from '../drift/support.js';
import { duckdb } from '../support/engines.js';
import { pageOf } from './support.js';

const examine = withDatabase(duckdb, eventsSql);
const report = async (contract, change, range) =>
  pageOf(await examine(contract, change, { range, verify: false }));
const textOf = (html) =>
  html
    .replaceAll(/<(script|style).*?<\/\1>/gs, '')
    .replaceAll(/(<[^>]+>|\s)+/g, ' ')
    .replaceAll('&#34;', '"');
const all = (html, pattern) => [...html.matchAll(pattern)].map(([, found]) => found);
const cardsOf = (html) => all(html, /<article[^>]* id="([^"]+)"/g);

const versioned = eventsContract('version: {column: v}\neras: [1, 2]');
// Version 2 has a tenth of the rows on 21 January, and all of them from the 30th.
const rollout = `update raw.events set v = 2 where d >= date '2020-01-21' + cast(id % 10 as int);`;

test('an era that goes by version has its dates, from its first row and not from its majority', async () => {
  const html = await report(versioned, rollout);
  expect(all(html, /<b class[^>]*><span>([^<]+)/g).slice(0, 3)).toEqual([
    'era 1',
    'era 1 and era 2',
    'era 2',
  ]);
  expect(new Set(all(html, /(era 2: [^"]+)"/g))).toEqual(
    new Set(['era 2: version 2; rows from 2020-01-21 to 2020-02-29']),
  );
  // In the list of eras, the grid and the changelog.
  expect(all(textOf(html), /(Era 1 version 1;? rows from 2020-01-01 to 2020-01-29)/g)).toHaveLength(3);
});

test.each([
  [versioned, 'version 2'],
  [eventsContract('eras: [1, {id: 2, starts: 2020-01-21}]'), 'from 2020-01-21'],
])('the first partition that was read is not taken for the start of its era', async (contract, declared) => {
  const html = await report(contract, rollout, { first: '2020-02-10' });
  expect(html).toContain(
    `era 2: ${declared}; rows in the part read from 2020-02-10 (or earlier) to 2020-02-29`,
  );
  expect(textOf(html)).toContain('no rows in the part read');
});

test('a change of unit that the contract acknowledges is not denied', async () => {
  const known = `acknowledge: [{column: price, check: mean, first: 2020-02-01, last: 2020-02-05, reason: In dollars.}]\n`;
  const change = `update raw.events set price = price * 100 where d between '2020-02-01' and '2020-02-05'`;
  const text = textOf(await report(eventsContract() + known, change));
  expect(text).toContain('no drift, apart from 1 acknowledgement');
  expect(text).toContain('Nothing new. The contract acknowledges the damage below');
  expect(text).not.toMatch(/its unit|Every check passes/);
});

const newColumn = `alter table raw.events add column coupon text; update raw.events set coupon = 'c' || id where d >= '2020-02-11';`;
const outage = (column, day) => `update raw.events set ${column} = null where d = '${day}';`;

test.each([
  ['dates', eventsContract(), newColumn, 'There is a boundary inside era 1: coupon begins.'],
  [
    'version',
    eventsContract('version: {column: v}\neras: [1]'),
    `update raw.events set v = 2 where d >= '2020-02-11'`,
    'Version "2" belongs to no era.',
  ],
])('an era proposed by %s is drawn, listed and explained', async (_, contract, change, why) => {
  const html = await report(contract, change);
  expect(html).toMatch(
    /class="proposed" href="#[^"]+" style="left:68.333%;width:31.667%" title="proposed era 2"/,
  );
  expect(textOf(html)).toContain(`Era 2 proposed Not there yet. ${why} since 2020-02-11`);
  expect(textOf(html)).toContain('Drift proposes era 2 , which the contract does not have yet.');
});

test('every finding has a mark: of the table, of an unread column, with no rows and with no date', async () => {
  const contract = `${eventsContract()}guarantees: {complete: true}\n`;
  const change = `${newColumn} delete from raw.events where d = '2020-01-10'; alter table raw.events drop column user_name;`;
  const html = await report(contract, change);
  const cards = cardsOf(html);
  expect(cards.map((id) => id.split('-')[1]).sort()).toEqual([
    'missing_column',
    'missing_partitions',
    'new_column',
    'new_era',
  ]);
  expect(new Set(all(html, /class="found[^"]*" href="#([^"]+)"/g))).toEqual(new Set(cards));
  expect(html).toMatch(/missing_partitions-\w+" style="left:15.254%;width:0%/);
});

test('a link to a finding outlasts other findings, and its own growth', async () => {
  const before = cardsOf(await report(eventsContract(), outage('note', '2020-02-05')));
  const more =
    outage('user_name', '2020-01-07') + outage('note', '2020-02-05') + outage('note', '2020-02-06');
  const after = cardsOf(await report(eventsContract(), more));
  expect([before.length, after.length]).toEqual([1, 2]);
  expect(after[1]).toBe(before[0]);
});

test('an edit names its file, and the command that reads the same rows', async () => {
  const text = textOf(await report(eventsContract(), outage('note', '2020-02-05'), { first: '2020-01-10' }));
  expect(text).toContain('The edit to eras/t.yml');
  expect(text).toContain('erawise drift --update events --target dev --first 2020-01-10');
});
