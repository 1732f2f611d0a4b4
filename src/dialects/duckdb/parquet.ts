// Tables that are Parquet files, and their footers.
import { verbatim } from '../../sql/fragment.js';
import { sql } from '../../sql/sql.js';
import type { Parquet } from '../profiling.js';
import { standardString as string } from '../standard.js';

const literal = "'(?:[^']|'')*'";
const list = String.raw`(?:\[|(?:main\.)?list_value\()\s*${literal}(?:\s*,\s*${literal})*\s*[\])]`;
const call = new RegExp(
  String.raw`^(?:read_parquet|parquet_scan)\s*\(\s*(${literal}|${list})\s*(,.*)?\)$`,
  'is',
);

/** Whether nothing follows the first closing bracket at the top level, as a join or a filter would. */
function isOneCall(text: string): boolean {
  let depth = 0;
  const brackets = text.replaceAll(new RegExp(`${literal}|[^()]`, 'g'), '');
  return Array.from(brackets.slice(0, -1)).every((bracket) => (depth += bracket === '(' ? 1 : -1) > 0);
}

export const parquet: Parquet = {
  viewSource: ({ database, schema, name }) =>
    sql`select regexp_extract(sql, ${string(String.raw`(?s)^[^(]*? AS SELECT \* FROM (.*?);?\s*$`)}, 1) as source
    from duckdb_views()
    where lower(database_name) = lower(${database === undefined ? sql`current_database()` : string(database)})
      and lower(schema_name) = lower(${string(schema)}) and lower(view_name) = lower(${string(name)})`,
  filesIn(source) {
    const text = source.trim();
    // A view's text has a file's name in double quotes.
    const [, quoted] = /^"([^"]+\.parquet)"$/i.exec(text) ?? [];
    const [, named] = /^'([^']+\.parquet)'$/i.exec(text) ?? [];
    const [, listed, options = ''] = (isOneCall(text) ? call.exec(text) : undefined) ?? [];
    const path = quoted ?? named;
    const files = path === undefined ? listed : String(string(path));
    if (files === undefined) return undefined;
    return {
      rows: verbatim(text),
      fileName: sql`filename`,
      footers: sql`select file_name, cast(to_json(list([name, cast(num_children as text)] order by column_id)) as text) as layout
        from parquet_schema(${verbatim(files)}) group by file_name`,
      mergesLayouts: /\b(union_by_name\W+(?!false|0|cast\('f')\w|schema\s*:?=)/i.test(options),
      merging: `read_parquet(${files}, union_by_name = true)`,
    };
  },
};
