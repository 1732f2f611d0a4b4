// init in process, on a table made by one query, with the draft's own checks run against that table.
import { parse } from 'yaml';
import { checkLabel, checksOf } from '../../src/checks/contract-checks.js';
import { violationsOf } from '../../src/checks/queries.js';
import { defaultLabels } from '../../src/contract/grid/names.js';
import { readContract } from '../../src/contract/read.js';
import { relationText } from '../../src/contract/values/relation-name.js';
import { draftFrom } from '../../src/init/draft.js';
import { surveyTable } from '../../src/init/survey/survey.js';
import { surveyColumnOf } from '../../src/init/survey/survey-column.js';
import { partitionOf } from '../../src/profile/scan.js';
import { TRUE } from '../../src/sql/conditions.js';
import { verbatim } from '../../src/sql/fragment.js';
import { sql } from '../../src/sql/sql.js';
import { byEraSql } from '../../src/views/by-era.js';
import { helperName } from '../../src/views/context.js';
import { parseTableName, requireColumn } from '../../src/warehouse/table.js';
import { readerOn } from '../support/reader.js';

/** A number from 0 to 999 that looks random, is the same on every engine, and differs with the seed. */
export const dice = (seed) => {
  const mixed = `((cast(n as bigint) * ${48271 + 9176 * seed} + ${seed * 7919}) % 1000003)`;
  return `(${mixed} * ${mixed} % 999983 % 1000)`;
};

/** Makes raw.t. Expressions see the day `d` from 0, the row `i` of that day from 0, and a unique `n`. */
export const tableSql = (columns, { days = 120, rows = 100, day = "date '2025-01-01' + d" } = {}) => `
  create schema if not exists raw; drop table if exists raw.t;
  create table raw.t as
  select ${day} as day, ${Object.entries(columns).map(([name, value]) => `${value} as "${name}"`)}
  from (select cast(d as int) as d, cast(i as int) as i, cast(d * 1000 + i as int) as n
    from generate_series(0, ${days - 1}) a(d), generate_series(0, 999) b(i) where i < ${rows}) grid`;

export const dayOf = (d) => new Date(Date.UTC(2025, 0, 1 + d)).toISOString().slice(0, 10);

export function readerOf({ dialect }, database) {
  const queries = [];
  const query = (text) => (queries.push(text), database.query(text));
  return { ...readerOn(dialect, { query }), queries };
}

export async function columnsOf({ dialect }, database, name) {
  const [{ columns }] = await readerOn(dialect, database).describe([parseTableName(dialect, name)]);
  return columns;
}

export async function initOn(engine, database, options = {}) {
  const { relation = 'raw.t', partition = 'day', version, metadata, range = {} } = options;
  const { dialect } = engine;
  const reader = readerOf(engine, database);
  const table = { ...parseTableName(dialect, relation), node: options.node };
  const columns = await columnsOf(engine, database, relation);
  const versionColumns = metadata ? await columnsOf(engine, database, metadata) : columns;
  const named = (name) => requireColumn(table, versionColumns, name);
  const request = {
    ...{ table, range, relation, name: 't', versionRelation: metadata },
    columns: columns.map((column) => surveyColumnOf(dialect, column)),
    partition: partitionOf(dialect, requireColumn(table, columns, partition), options),
    versioning: version && {
      column: named(version),
      metadata: metadata && { table: parseTableName(dialect, metadata), key: named(partition) },
    },
    keys: options.keys,
    labels: defaultLabels,
    today: '2026-01-01',
  };
  const draft = draftFrom(dialect, await surveyTable(reader, request), request);
  const context = {
    grid: readContract('t.yml', draft.text),
    dialect,
    relation: (name) => verbatim(relationText(name)),
  };
  const from = sql`(${byEraSql(context)}) by_era`;
  return {
    ...draft,
    contract: parse(draft.text, { schema: 'failsafe' }),
    queries: reader.queries,
    starts: draft.eras.map(({ spans }) => spans.map(({ first }) => first).join(' ')),
    observations: draft.columns.flatMap(({ name, observations }) =>
      observations.map(({ kind }) => `${name} ${kind}`),
    ),
    /** How many rows have a value in the reconciled column. */
    async filled(name) {
      const [{ n }] = await database.query(
        `select count(${helperName({ name }, 'value')}) as n from ${from}`,
      );
      return Number(n);
    },
    /** The checks that fail. */
    async failing() {
      const failing = [];
      for (const check of checksOf(context)) {
        const query = violationsOf(context, check, {
          from,
          rows: TRUE,
          isFullData: TRUE,
          isAllHistory: TRUE,
        });
        if ((await database.query(String(query))).length > 0) failing.push(checkLabel(check));
      }
      return failing;
    },
  };
}
