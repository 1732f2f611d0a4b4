// The law of drafts: drift on an untouched draft and unchanged data reports nothing but notes.
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { driftOn, outline } from '../drift/support.js';
import { duckdb } from '../support/engines.js';
import { dice, initOn, tableSql } from './support.js';

const when = (condition, value) => `case when ${condition} then ${value} end`;
const either = (condition, a, b) => `case when ${condition} then ${a} else ${b} end`;
const byDay = (seed, days = 1) => `cast(hash(d // ${days}, ${seed}) % 1000 as int)`;
const later = (days) => `date '2025-01-01' + cast(d + ${days} as int)`;

/** Each gives some columns, from its place in the table, two days in order, a seed, the last day and some values. */
const shapes = {
  steady: ({ c, value }) => ({ [c]: value }),
  begins: ({ c, a, value }) => ({ [c]: when(`d >= ${a}`, value) }),
  ends: ({ c, a, value }) => ({ [c]: when(`d < ${a}`, value) }),
  outage: ({ c, a, b, value }) => ({ [c]: when(`d not between ${a} and ${b}`, value) }),
  outages: ({ c, s, value }) => ({ [c]: when(`${byDay(s, 2)} > 80`, value) }),
  weekdays: ({ c, a, value }) => ({ [c]: when(`d >= ${a} and d % 7 < 5`, value) }),
  sparse: ({ c, s, value }) => ({ [c]: when(`${dice(s + 1)} < ${1 + (s % 60)}`, value) }),
  patchy: ({ c, s, value }) => ({ [c]: when(`${dice(s + 1)} < 2 * ${byDay(s, 5)} - 600`, value) }),
  bursty: ({ c, s, value }) => ({ [c]: when(`${byDay(s, 1 + (s % 3))} < 70`, value) }),
  seeps: ({ c, a, s, value }) => ({ [c]: when(`d + ${dice(s + 1)} % 20 > ${a}`, value) }),
  heavy: ({ c, s }) => ({ [c]: `exp(${byDay(s, 1 + (s % 9))} % 12) * (1 + i % 3)` }),
  rescaled: ({ c, a, s }) => ({ [c]: `(20 + ${dice(s)}) * ${either(`d < ${a}`, 1, 100)}` }),
  renamed: ({ c, a, value }) => ({
    [c]: when(`n < ${a}001`, value),
    [`${c}_new`]: when(`n >= ${a}001`, value),
  }),
  twins: ({ c, a, b, value }) => ({ [c]: when(`d <= ${b}`, value), [`${c}_v2`]: when(`d >= ${a}`, value) }),
  rolledBack: ({ c, a, b, value }) => ({
    [c]: when(`d not between ${a} and ${b}`, value),
    [`${c}_new`]: when(`d between ${a} and ${b}`, value),
  }),
  retyped: ({ c, a, s }) => ({
    [c]: when(`d < ${a}`, dice(s)),
    [`${c}_text`]: when(`d >= ${a}`, either(`${dice(s)} < 9`, "'n/a'", `cast(${dice(s)} as text)`)),
  }),
  recoded: ({ c, a, s }) => ({
    [c]: `${either(`d < ${a}`, "['Customer', 'Subscriber']", "['casual', 'member']")}[1 + sign(${dice(s)} // 300)]`,
  }),
  defaulted: ({ c, a, s }) => ({ [c]: either(`d < ${a}`, "'x'", `['x', 'y', 'z'][1 + ${dice(s)} % 3]`) }),
  junk: ({ c, a, s }) => ({ [c]: either(`n = ${a}000`, "'12,5'", `cast(${dice(s)} as text)`) }),
  variant: ({ c, a, s }) => ({
    [c]: when(`d < ${a} or i > 0`, dice(s)),
    [`${c}__v_text`]: when(`d >= ${a} and i = 0`, "'x'"),
  }),
  keys: ({ c, a, b, s, value }) => ({
    [c]: `json_merge_patch('{}', json_object('k', ${when(`d >= ${a}`, value)}, 'old', ${when(`d <= ${b}`, dice(s))}, 'rare', ${when(`${byDay(s)} < 70`, value)}))`,
  }),
  feed: ({ c, s, value }) => ({
    [c]: "'thing ' || (d // 4 + i)",
    [`${c}_fact`]: when(`hash(d // 4 + i, ${s}) % 3 > 0`, value),
  }),
  late: ({ c, s, last }) => ({
    [`${c}_closed_at`]: when(`d + 2 + ${dice(s)} % 9 <= ${last}`, later(`2 + ${dice(s)} % 9`)),
  }),
  resynced: ({ c, a, b, last, value }) => {
    const synced = either(`d between ${a >> 1} and ${a}`, last, 'd');
    return { [c]: when(`${synced} >= ${b}`, value), _fivetran_synced: later(`${synced} - d`) };
  },
};

const values = {
  number: (s) => `20 + ${dice(s)}`,
  word: (s) => `['web', 'app', 'shop'][1 + ${dice(s)} % 3]`,
  text: (s) => `'user ' || ${dice(s)}`,
  flag: (s) => `${dice(s)} < 200`,
};

const versions = {
  none: () => undefined,
  cutover: (a, b) => `1 + (d >= ${a})::int + (d > ${b})::int`,
  rollout: (a) => either(`${dice(99)} < (d - ${a}) * 100`, 2, 1),
  lapses: (a, b) => when(`d <> ${b}`, either(`d < ${a}`, 1, 2)),
  rollback: (a, b) => either(`d between ${a} and ${b}`, 2, 1),
};

const keyOf = (object) => fc.constantFrom(...Object.keys(object));
const tables = fc.constantFrom(5, 30, 90, 200).chain((days) => {
  // Few days to choose from, so that changes often coincide.
  const day = fc
    .constantFrom(1, 0.3 * days, 0.5 * days, 0.5 * days + 2, 0.8 * days, days - 3, days - 1)
    .map(Math.floor);
  const span = fc.tuple(day, day).map((both) => both.sort((x, y) => x - y));
  const column = fc.record({ shape: keyOf(shapes), kind: keyOf(values), s: fc.nat(90), span });
  return fc.record({
    days: fc.constant(days),
    rows: fc.constantFrom('1', '3', '25', '120', `1 + ${byDay(7)} % 40`),
    day: fc.constantFrom("date '2025-01-01' + d", "date '2031-01-01' + d", 'd', when('n <> 2000', 'd')),
    version: fc.record({ kind: fc.oneof(fc.constant('none'), keyOf(versions)), span }),
    columns: fc.array(column, { minLength: 1, maxLength: 5 }),
  });
});

let database;
beforeAll(async () => (database = await duckdb.open()));
afterAll(() => database.close());

test('drift finds nothing in a table that was just drafted', async () => {
  const law = fc.asyncProperty(tables, async ({ days, rows, day, version, columns }) => {
    const v = versions[version.kind](...version.span);
    const made = columns.map(({ shape, kind, s, span: [a, b] }, at) =>
      shapes[shape]({ c: `${'abcde'[at]}_${kind}`, a, b, s, last: days - 1, value: values[kind](s) }),
    );
    await database.query(tableSql(Object.assign(v ? { v } : {}, ...made), { days, rows, day }));
    const { text } = await initOn(duckdb, database, { version: v && 'v' });
    expect(outline(await driftOn(duckdb, database, text)), text).toEqual([]);
  });
  await fc.assert(law, { seed: 1, numRuns: 25 });
});
