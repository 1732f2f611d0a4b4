// Names and values that mean something to SQL, YAML, Jinja or a driver go through every command unchanged.
import fc from 'fast-check';
import { createHash } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { defaultLabels } from '../../src/contract/grid/names.js';
import { readContract } from '../../src/contract/read.js';
import { compare } from '../../src/diff/comparison.js';
import { diff } from '../../src/diff/diff.js';
import { fingerprint } from '../../src/diff/fingerprint.js';
import { openPartitionedTable, openSides } from '../../src/diff/partitioned-table.js';
import { investigate } from '../../src/drift/investigate.js';
import { draftFrom } from '../../src/init/draft.js';
import { surveyTable } from '../../src/init/survey/survey.js';
import { surveyColumnOf } from '../../src/init/survey/survey-column.js';
import { closePeriod } from '../../src/periods/close.js';
import { loadPeriods } from '../../src/periods/period-file.js';
import { verifyPeriod } from '../../src/periods/verify.js';
import { tableNamed } from '../../src/warehouse/table.js';
import { codes, range, shop } from '../backfill/shop.js';
import { onEachEngine } from '../support/engines.js';

const pieces = [
  ...['\n  ', '\r\n ', '\r', '\t', ' ', '\u2028', "'", '"', '`', '\\', '--', '/*', '*/', ';', '(', '.', ','],
  ...['{{', '{%', '{#', '?', '\\?', '$1', '$&', '%s', ':x', ': ', ' #', 'é', '😀', 'a', 'Z'],
];
const hostile = fc.string({ unit: fc.constantFrom(...pieces), minLength: 1, maxLength: 6 });
const distinct = (texts, length) =>
  fc.uniqueArray(texts, { minLength: length, maxLength: length, selector: (text) => text.toLowerCase() });
// A contract refuses a name that is only white space, and init takes what begins like JSON for no category.
const columnName = hostile.filter((text) => text.trim() !== '');
const categoryValue = hostile.filter((text) => !/^[{\s]+"/.test(text));
const cases = fc.record({
  table: hostile,
  names: distinct(columnName, 4),
  values: distinct(categoryValue, 3),
});

/** A quote in a name, a line break in one, spaces around one, and a line separator in a value. */
const onceMangled = {
  table: 'a\n  b',
  names: ['say "id"', 'two\r\n  lines', ' padded ', 'new '],
  values: ['a\n  b', 'c\u2028d', "it's\r"],
};

// Not the dialect's own spelling: line breaks stand in these as they would in a user's model.
const quoted = (name) => `"${name.replaceAll('"', '""')}"`;
const literal = (text) => `'${text.replaceAll("'", "''")}'`;

/** Four days of 120 rows: a key, a category that takes these values in turn, a note, and any more items. */
const rowsSql = ([key, category, note], values, more = []) => `
  select ${[
    "date '2026-01-01' + cast(d as int) as day",
    `cast(d * 1000 + i as int) as ${quoted(key)}`,
    `case i % 2 when 0 then ${literal(values[0])} else ${literal(values[1])} end as ${quoted(category)}`,
    `${literal(values[0])} || i as ${quoted(note)}`,
    ...more,
  ].join(', ')}
  from generate_series(0, 3) days(d), generate_series(1, 120) numbers(i) -- The model ends in a comment.`;

const digestOf = (texts) =>
  BigInt.asUintN(
    60,
    texts.reduce(
      (sum, text) => sum + BigInt(`0x${createHash('md5').update(text).digest('hex').slice(0, 15)}`),
      0n,
    ),
  )
    .toString(16)
    .padStart(15, '0');

onEachEngine('hostile text', (engine) => {
  const { dialect } = engine;
  let project;
  beforeAll(async () => (project = await shop(engine)));
  afterAll(() => project.close());

  const holds = (numRuns, property) =>
    fc.assert(
      fc.asyncProperty(cases, async (given) => {
        await project.reset();
        await property(given);
      }),
      { seed: 7, numRuns, examples: [[onceMangled]], endOnFailure: true },
    );

  async function make(name, query) {
    await project.query(
      `drop table if exists raw.${quoted(name)}; create table raw.${quoted(name)} as ${query}`,
    );
    return tableNamed(dialect, { database: project.output.dbname ?? 'warehouse', schema: 'raw', name });
  }

  const draftOf = (table) =>
    project.session(async ({ warehouse }) => {
      const { columns, partition } = await openPartitionedTable(warehouse, table, { partition: 'day' });
      const request = {
        table,
        columns: columns.map((column) => surveyColumnOf(dialect, column)),
        partition,
        range: {},
      };
      const names = { name: 't', relation: 'raw.t', labels: defaultLabels, today: '2026-02-01' };
      return draftFrom(dialect, await surveyTable(warehouse, request), { ...request, ...names }).text;
    });

  const driftOf = (table, text) =>
    project.session(async ({ warehouse }) => {
      const [{ columns }] = await warehouse.describe([table]);
      const request = { tables: () => ({ ...table, columns }), range: {}, verify: true };
      return investigate(warehouse, { grid: readContract('t.yml', text), text }, request);
    });

  const sourcesOf = ({ columns }) => columns.map(({ cells }) => cells.at(-1).source.column);
  const valuesOf = ({ columns }) => columns[1].cells.at(-1).values.toSorted();

  test('is drafted by init, and then found and accepted by drift', () =>
    holds(4, async ({ table: name, names, values }) => {
      const table = await make(name, rowsSql(names, values));
      const text = await draftOf(table);
      const grid = readContract('t.yml', text);
      expect(sourcesOf(grid)).toEqual(names.slice(0, 3));
      expect(valuesOf(grid)).toEqual(values.slice(0, 2).sort());
      expect((await driftOf(table, text)).findings).toEqual([]);

      await make(name, rowsSql(names, values, [`case when d > 1 then i end as ${quoted(names[3])}`]));
      await project.query(
        `update ${table.sql} set ${quoted(names[1])} = ${literal(values[2])} where ${quoted(names[0])} > 3100`,
      );
      const { findings, edited, remaining } = await driftOf(table, text);
      expect(findings).toContainEqual(expect.objectContaining({ kind: 'new_column', column: names[3] }));
      expect(findings).toContainEqual(
        expect.objectContaining({ check: 'accepted_values', value: values[2] }),
      );
      expect(sourcesOf(edited.grid)).toEqual(names);
      expect(remaining).toEqual([]);
    }));

  test("counts as read where a contract's own SQL names it", () =>
    holds(3, async ({ table: name, names, values }) => {
      const table = await make(name, rowsSql(names, values));
      const columns = { both: { sql: `concat(${names.slice(0, 3).map(quoted).join(', ')})` } };
      const keys = { format: 1, name: 't', relation: 'raw.t', partition: 'day', eras: [{ id: 1 }], columns };
      const { findings, notes } = await driftOf(table, JSON.stringify(keys));
      expect([...findings, ...notes]).toEqual([]);
    }));

  test('is compared and fingerprinted', () =>
    holds(4, async ({ table: name, names, values }) => {
      const [key, category, note] = names;
      const published = await make(name, rowsSql(names, values));
      const candidate = await make(`${name}2`, rowsSql(names, [values[2], values[1]]));
      await project.session(async ({ warehouse }) => {
        const sides = await openSides(warehouse, { published, candidate }, { partition: 'day' });
        const diffBy = (options) => diff(warehouse, compare(dialect, sides, options), { samples: 1 });
        expect(await diffBy({ key: [key], ignore: [note] })).toMatchObject({
          columns: [{ column: category, rows: 240 }],
          samples: [
            {
              key: { [key]: '2' },
              published: { [category]: values[0] },
              candidate: { [category]: values[2] },
            },
          ],
        });
        expect((await diffBy({ ignore: [note] })).columns).toMatchObject([{ column: category, rows: 240 }]);
        const { columns } = await fingerprint(warehouse, sides.published);
        expect(columns[category]).toBe(
          digestOf(Array.from({ length: 480 }, (_, index) => values[index % 2])),
        );
      });
    }));

  test('is published into a closed period, and rolled back by a script', () =>
    holds(2, async ({ table: name, names, values }) => {
      const table = await make(name, rowsSql(names, values));
      project.model(rowsSql(names, [values[0], values[2]]), { relation_name: table.sql });
      const odd = () =>
        project.query(
          `select ${quoted(names[1])} as value from ${table.sql} where ${quoted(names[0])} in (1, 1001) order by day`,
        );
      const moved = () =>
        project.session(async (session) => {
          const { moved: partitions, missing } = await verifyPeriod(
            session,
            loadPeriods(session.project)[0],
            table,
          );
          return [...partitions, ...missing];
        });
      await project.session((session) =>
        closePeriod(session, { ...range, relation: 'orders', key: [names[0]] }),
      );

      const plan = await project.plan({ key: [names[0]] });
      expect(plan.differences).toMatchObject([{ kind: 'column', column: names[1] }]);
      expect(codes(await project.publish(plan))).toBe('done');
      expect(await odd()).toEqual([{ value: values[1] }, { value: values[2] }]);
      expect(await moved()).toEqual([]);
      expect(parse(project.read('backfills/restatements.yml')).restatements[0].reasons).toHaveLength(1);

      const { script } = await project.rollback(plan, { script: true });
      await project.query(project.read(script));
      expect(codes(await project.rollback(plan))).toBe('already');
      expect(await odd()).toEqual([{ value: values[1] }, { value: values[1] }]);
      expect(await moved()).toEqual([]);
    }));
});
