// Edits as a person would take them: one at a time. And the dates of what fails only for a whole era.
import { expect, test } from 'vitest';
import { readContract } from '../../src/contract/read.js';
import { duckdb } from '../support/engines.js';
import { nonEmpty } from '../support/non-empty.js';
import { eventsContract, eventsSql, outline, withDatabase } from './support.js';

const drift = withDatabase(duckdb, eventsSql);
const newColumn = `alter table raw.events add column coupon text; update raw.events set coupon = 'c' || id where d >= '2020-01-11';`;

/** Finds each line of context or to remove, and adds lines in place of those removed, or else at the end of their block. */
function applied(text, diff) {
  const lines = text.trimEnd().split('\n');
  let [at, isPlaced] = [0, false];
  for (const [sign, line] of nonEmpty(diff.map((it) => [it[0], it.slice(1)]))) {
    if (sign === '+') {
      while (!isPlaced && at < lines.length && (/^\S/.test(line) || /^\s/.test(lines[at]))) at++;
      lines.splice(at++, 0, line);
    } else {
      at = lines.indexOf(line);
      expect(lines).toContain(line);
      if (sign === '-') lines.splice(at, 1);
      else at++;
    }
    isPlaced = sign !== ' ';
  }
  return readContract('t.yml', `${lines.join('\n')}\n`);
}

const damage = `update raw.events set note = null where d = '2020-02-05';
  update raw.events set user_name = null where d = '2020-02-10';
  update raw.events set channel = 'kiosk' where d > '2020-02-20' and id % 4 = 0;
  update raw.events set channel = 'phone' where d > '2020-02-22' and id % 4 = 1;`;

test('each edit can be made alone, and together they leave nothing', async () => {
  const { contract, findings, edited, remaining } = await drift(eventsContract(), damage);
  const summary = ({ acknowledge, columns }) =>
    [...acknowledge.map(({ column }) => column), ...columns[1].cells[0].values.slice(3)].join(' ');
  expect(findings.map(({ diff }) => summary(applied(contract.text, diff)))).toEqual([
    'user_name',
    'note',
    'kiosk',
    'phone',
  ]);
  expect(findings.flatMap(({ after }) => after)).toEqual([]);
  expect(summary(edited.grid)).toBe('user_name note kiosk phone');
  expect(remaining).toEqual([]);
});

test('an edit that builds on a proposed era says so, and the others do not', async () => {
  const { contract, findings } = await drift(
    eventsContract(),
    `${newColumn} update raw.events set note = null where d in ('2020-01-05', '2020-02-05')`,
  );
  expect(findings.map(({ kind, after }) => [kind, ...after])).toEqual([
    ['new_era'],
    ['new_column', 'Add era 2.'],
    ['outage'],
    ['outage'],
  ]);
  expect(applied(contract.text, findings[3].diff).acknowledge).toMatchObject([{ first: '2020-02-05' }]);
});

// No one partition has enough rows to fail.
const moreNulls = (days) => `update raw.events set note = null where ${days} and id % 1000 <= 32;`;
const strict = eventsContract().replace('max: 0.2', 'max: 0.19');

test.each([
  ['in a proposed era', newColumn, "d >= '2020-02-10'", '2020-02-10', '2020-02-29'],
  ['in a declared era', '', "d >= '2020-01-31'", '2020-01-31', '2020-02-29'],
  ['and ends', '', "d between '2020-01-16' and '2020-02-19'", '2020-01-16', '2020-02-19'],
  ['with no step', '', 'true', '2020-01-01', '2020-02-29'],
])(
  'a null rate that fails only for the era is dated where it rose: %s',
  async (_, more, days, first, last) => {
    const { findings, remaining } = await drift(strict, more + moreNulls(days));
    expect(findings.filter(({ column }) => column === 'note')).toMatchObject([
      { kind: 'more_nulls', extent: { spans: [{ first, last }] }, message: expect.stringContaining('34%') },
    ]);
    expect(remaining).toEqual([]);
  },
);

test('so is a mean', async () => {
  const result = await drift(
    eventsContract().replace('price: {type: bigint}', 'price: {type: bigint, mean: {max: 170}}'),
    `delete from raw.events where id % 1000 > 60; update raw.events set price = price * 2 where d >= '2020-02-05'`,
  );
  expect(outline(result)).toEqual(['mean_shift price 2020-02-05']);
  expect(result.findings[0].message).toMatch(/mean of 26[01]/);
  expect(result.remaining).toEqual([]);
});
