import { describe, expect, test } from 'vitest';
import { duckdb } from '../support/engines.js';
import { outline, withDatabase } from './support.js';

const contract = `format: 1
name: t
relation: raw.t
partition: d
eras: [{id: 1}]
columns:
  seen: {type: date, pattern: '%d/%m/%Y'}
  stamp: {type: timestamp, stored: text}
  sent: {type: timestamp, stored: bigint, pattern: epoch_s}
  price: {type: 'numeric(10,2)', stored: text}
`;

describe('drift on texts that a pattern does not read', () => {
  const drift = withDatabase(
    duckdb,
    `create table raw.t as select date '2020-01-01' + (i // 28)::int as d, i % 28 + 1 as n,
       strftime(date '2020-03-01' + (i % 28)::int, '%d/%m/%Y') as seen, '2020-01-01 10:00:' || (10 + i % 28) as stamp,
       1600000000 + i as sent, (900 + i % 28) || '.25' as price
     from range(560) t(i)`,
  );
  const after = async (change, where = "d = '2020-01-15'") => {
    const found = await drift(`${contract}ignore: [n]\n`, `update raw.t set ${change} where ${where}`);
    return { ...found, finding: found.findings.find(({ kind }) => kind === 'unparseable') };
  };

  test.each([
    ["seen = n || '/03/20'", "Also read '%d/%m/%y'."],
    ["seen = '2020-03-01'", 'Also read iso.'],
    ["stamp = 'Mar ' || n || ' 2020 1:05PM'", "Also read '%b %d %Y %I:%M%p'."],
    ["stamp = stamp || '.1234567'", 'Cut the digits past the microsecond.'],
    ['sent = sent * 1000', 'Also read epoch_ms.'],
    ["price = '1,0' || (10 + n) || '.25'", "Read it as '1,234.5'."],
  ])('after %s it offers the edit that reads them', async (change, summary) => {
    const { finding, remaining } = await after(change);
    expect(finding.edit).toMatchObject({ effect: 'describes', summary });
    expect(remaining).toEqual([]);
  });

  test.each([
    [
      "seen = '03/' || n || '/2020'",
      /written as '%d\/%m\/%Y'.*read wrongly.*start an era at 2020-01-15.*'%m\/%d\/%Y'/,
    ],
    ["seen = '01.02.2020'", /order of day and month.*'%d.%m.%Y' or '%m.%d.%Y'/],
    ["seen = seen || ' 10:30'", /type: timestamp/],
    ["price = replace(price, '.', ',')", /decimal comma.*start an era at 2020-01-15.*1\.234,5/],
    ["price = '1,234'", /which mark is for thousands/],
  ])('after %s it does not guess', async (change, advice) => {
    const { finding } = await after(change);
    expect(finding.edit.effect).toBe('acknowledges');
    expect([finding.message, finding.cause, finding.repair].join(' ')).toMatch(advice);
  });

  test('an era that has a decimal comma throughout gets the pattern', async () => {
    const { finding, remaining } = await after("price = replace(price, '.', ',')", 'true');
    expect([finding.edit.summary, remaining]).toEqual(["Read it as '1.234,5'.", []]);
  });

  test('a column that was given the type itself loses its pattern', async () => {
    const found = await drift(
      `${contract}ignore: [n]\n`,
      "alter table raw.t alter seen type date using strptime(seen, '%d/%m/%Y')",
    );
    expect([outline(found), found.remaining]).toEqual([['type_change seen'], []]);
  });
});
