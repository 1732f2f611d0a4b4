// sqlglot reads every kind of SQL that erawise sends to a cloud warehouse. test/slow/stand-ins runs it.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { venvEnv } from '../../scripts/venv.js';
import { createStore, discard, readStates, storeIn } from '../../src/backfill/ledger/ledger.js';
import { scriptOf } from '../../src/backfill/publish/script.js';
import { checksOf } from '../../src/checks/contract-checks.js';
import { quarantineSql, reconciledSql } from '../../src/checks/quarantine.js';
import { combinedViolations, violationsOf } from '../../src/checks/queries.js';
import { defaultLabels } from '../../src/contract/grid/names.js';
import { readContract } from '../../src/contract/read.js';
import { typeText } from '../../src/contract/values/column-type.js';
import { identifier } from '../../src/dialects/identifier.js';
import { dialectFor } from '../../src/dialects/registry.js';
import { noRows } from '../../src/diff/fingerprint.js';
import { declaredType } from '../../src/profile/columns/declared-type.js';
import { TRUE } from '../../src/sql/conditions.js';
import { word } from '../../src/sql/fragment.js';
import { sql } from '../../src/sql/sql.js';
import { byEraSql } from '../../src/views/by-era.js';
import { duckdb } from '../support/engines.js';
import { readerOn } from '../support/reader.js';
import { marts } from './cloud/audit.js';
import { commands, loadFixtures } from './cloud/commands.js';

const file = (name) => join(import.meta.dirname, 'cloud', name);

const parsed = (adapter, statements) =>
  JSON.parse(
    execFileSync('python', [file('read-sql.py'), adapter], {
      input: JSON.stringify(statements.map(String)),
      env: venvEnv(),
    }),
  );

function generated(dialect) {
  const grid = readContract('everything.yml', readFileSync(file('everything.yml'), 'utf8'));
  const context = { grid, dialect, relation: ({ source, table }) => word(`${source}.${table}`) };
  const source = { from: word('by_era'), rows: TRUE, isFullData: TRUE, isAllHistory: TRUE };
  const checks = checksOf(context);
  return [
    byEraSql(context),
    ...[reconciledSql, quarantineSql].map((sqlOf) => sqlOf(context, defaultLabels, word('by_era'))),
    ...checks.map((check) => violationsOf(context, check, source)),
    combinedViolations(context, checks, source),
  ];
}

/** What backfill writes: its log, and the script of a swap. */
async function written(dialect) {
  const sent = [];
  const send = async (statements) => void sent.push(...statements);
  const writer = { dialect, execute: send, read: (queries) => send(queries).then(() => []) };
  const store = storeIn(dialect, 'db', 'side');
  await createStore({ ...writer, describe: async () => [] }, store);
  await readStates({ ...writer, describe: async () => [{}] }, store, 'a1');
  await discard(writer, store, 'a1');
  const { swap, retype } = dialect.rewriting;
  const columns = ['a', 'b'].map(word);
  const moves = swap({ table: word('t'), source: word('s'), columns, row: columns, range: sql`a > 1` });
  const column = { name: 'a', nativeType: 'bigint', type: { kind: 'bigint' }, family: 'number' };
  const table = { table: { sql: 't' }, columns: [column], range: sql`a > 1` };
  const entry = { plan_id: 'a1', event: 'published' };
  const scripted = { store, entry, published: table, incoming: table, before: noRows, after: noRows };
  const { transactionSettings } = dialect.profiling;
  const script = scriptOf(dialect, scripted, moves).filter((one) => !transactionSettings.includes(one));
  return [...sent, ...script, sql`alter table t ${retype(word('a'), 'bigint')}`];
}

// A command's later queries depend on its earlier answers, so DuckDB's answers are played back to it.
const fixtures = loadFixtures(duckdb);
const answers = [];
async function runCommands(reader) {
  for (const command of Object.values(commands)) await command(reader, fixtures.tables);
}

beforeAll(() =>
  runCommands(
    readerOn(duckdb.dialect, {
      query: async (text) => {
        const rows = await fixtures.database.query(text);
        if (!/information_schema|describe|duckdb_views/.test(text)) answers.push(rows);
        return rows;
      },
    }),
  ),
);

async function asked(dialect) {
  const sent = [];
  const { describe: describeTables } = readerOn(duckdb.dialect, fixtures.database);
  const player = readerOn(dialect, { query: async (text) => answers[sent.push(text) - 1] });
  await runCommands({ ...player, describe: describeTables });
  expect(sent).toHaveLength(answers.length);
  const { catalog, transactionSettings } = dialect.profiling;
  const table = { database: 'db', ...fixtures.tables.history };
  return [...sent, ...transactionSettings, ...(catalog ? [catalog.kind(table), catalog.columns(table)] : [])];
}

test('on DuckDB, which the stand-ins must match, audit counts the rows of each wrong mart', async () => {
  const { rows, skipped } = await commands.audit(
    readerOn(duckdb.dialect, fixtures.database),
    fixtures.tables,
  );
  expect(skipped).toEqual([]);
  expect(Object.entries(rows)).toEqual(Object.entries(marts).map(([name, [, wanted]]) => [name, wanted]));
});

describe.each(['snowflake', 'bigquery', 'redshift', 'trino', 'athena'])('%s', (adapter) => {
  const dialect = dialectFor(adapter);

  test('parses every statement, and none uses a reserved word as a name', async () => {
    // Athena's DDL is Hive's, so backfill does not run there.
    const writes = adapter === 'athena' ? [] : await written(dialect);
    const results = parsed(adapter, [...generated(dialect), ...(await asked(dialect)), ...writes]);
    expect(results.flatMap(({ error }) => error ?? [])).toEqual([]);
    const names = new Set(results.flatMap((result) => result.names));
    // A reserved word may follow a dot, as in information_schema.columns. The schema is this test's own.
    for (const name of ['columns', 'raw']) names.delete(name);
    expect([...names].filter((name) => String(identifier(dialect, name)) !== name)).toEqual([]);
  });

  test("a user's text stays text", () => {
    const texts = ["it's", 'a\\', "\\'; drop table t; --", 'two\nlines\t', '"`$1 😀'];
    const name = 'a "b" `c`';
    const [{ strings, quoted }] = parsed(adapter, [
      `select ${texts.map(dialect.string)} as ${dialect.quote(name)}`,
    ]);
    expect(strings).toEqual(texts);
    expect(quoted).toEqual([name]);
  });
});

test.each([
  ['snowflake', 'NUMBER(38,0)', 'numeric(38,0)', 'number'],
  ['snowflake', 'character varying(16777216)', 'text', 'text'],
  ['snowflake', "VARCHAR(10) COLLATE 'en-ci'", 'text', 'text'],
  ['snowflake', 'TIMESTAMP_LTZ(9)', 'timestamptz', 'timestamp'],
  ['snowflake', 'FLOAT', 'double', 'float'],
  ['snowflake', 'VARIANT', 'VARIANT', 'complex'],
  ['bigquery', 'INTEGER', 'bigint', 'number'],
  ['bigquery', 'NUMERIC', 'numeric(38,9)', 'number'],
  ['bigquery', 'BIGNUMERIC', 'BIGNUMERIC', 'number'],
  ['bigquery', 'TIMESTAMP', 'timestamptz', 'timestamp'],
  ['bigquery', 'DATETIME', 'timestamp', 'timestamp'],
  ['bigquery', 'ARRAY<INT64>', 'ARRAY<INT64>', 'complex'],
  ['redshift', 'character varying(256)', 'text', 'text'],
  ['redshift', 'super', 'super', 'complex'],
  ['trino', 'timestamp(3) with time zone', 'timestamptz', 'timestamp'],
  ['trino', 'decimal(10,2)', 'numeric(10,2)', 'number'],
  ['trino', 'row(at timestamp(3))', 'row(at timestamp(3))', 'complex'],
])('%s calls %s %s', (adapter, nativeType, type, family) => {
  const found = dialectFor(adapter).profiling.classify(nativeType);
  expect([typeText(found.type), found.family]).toEqual([type, family]);
});

test.each([
  ['trino', 'timestamp(3)', 'timestamp'],
  ['athena', 'timestamp(3)', 'timestamp(3)'],
  ['athena', 'timestamp', undefined],
  ['athena', 'timestamp(6)', undefined],
  ['athena', 'timestamp(6) with time zone', undefined],
  ['athena', 'date', 'date'],
])('on %s a column of %s is drafted with the type %s', (adapter, nativeType, type) => {
  const dialect = dialectFor(adapter);
  const declared = declaredType(dialect, { nativeType, ...dialect.profiling.classify(nativeType) });
  expect(declared && typeText(declared)).toBe(type);
});
