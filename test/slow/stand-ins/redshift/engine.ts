// Postgres, from which Redshift descends, with Redshift's own functions written in shims.sql.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { dialectFor } from '../../../../src/dialects/registry.js';
import { postgres } from '../../../support/engines.js';

/** Rewrites each `try_cast(VALUE as TYPE)`, innermost first, as a call of the shim. */
function withoutTryCast(sql) {
  const start = sql.lastIndexOf('try_cast(');
  if (start < 0) return sql;
  let depth = 0;
  const { index: end } = [...sql.slice(start).matchAll(/'[^']*'|[()]/g)].find(
    ([token]) => (depth += { '(': 1, ')': -1 }[token] ?? 0) === 0,
  );
  const [, value, type] = /^try_cast\((.*) as (.*)$/s.exec(sql.slice(start, start + end));
  const call = `cast("try_cast"(${value}, cast(null as ${type}), '${type}') as ${type})`;
  return withoutTryCast(sql.slice(0, start) + call + sql.slice(start + end + 1));
}

/** The spellings that are syntax, so that no function can stand in for them. */
const translated = (sql) =>
  withoutTryCast(sql)
    .replaceAll(/\bdateadd\(\s*(\w+),/g, "dateadd('$1',")
    .replaceAll(/\bunpivot (\S+)\s+as (\w+) at (\w+)/g, 'unpivot($1) as entry ($3, $2)')
    .replaceAll(/\bcollate\(/g, 'with_collation(')
    .replaceAll(/cast\((\w+) as super\)/g, 'to_super($1)');

export const shimmedPostgres = {
  name: 'redshift',
  dialect: dialectFor('redshift'),
  async open() {
    const database = await postgres.open();
    await database.query(readFileSync(join(import.meta.dirname, 'shims.sql'), 'utf8'));
    return {
      query: (sql) => database.query(translated(sql)),
      columnsOf: (table) => database.query(`${postgres.dialect.profiling.catalog.columns(table)}`),
      close: database.close,
    };
  },
};
