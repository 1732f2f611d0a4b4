import { caseOf } from '../../sql/conditions.js';
import type { Sql } from '../../sql/fragment.js';
import { sql } from '../../sql/sql.js';
import { type JsonKeys, kindOfJson, membersBy, type Path } from '../keys.js';
import { asJson } from './json.js';
import { reading } from './reading.js';
import { syntax } from './syntax.js';

const fenced = (query: Sql): Sql => sql`${query} offset 0`;

const at = (path: Path): Sql => path.reduce((json, step) => sql`${json} -> ${syntax.string(step)}`, sql`doc`);

const members = membersBy({
  reading,
  objectAt: at,
  join: sql`cross join lateral jsonb_each(case when jsonb_typeof(obj) = 'object' then obj end) as entry`,
  name: sql`entry.key`,
  kind: caseOf(
    [[sql`jsonb_typeof(entry.value) in ('object', 'array')`, sql`jsonb_typeof(entry.value)`]],
    kindOfJson(reading, sql`cast(entry.value as text)`),
  ),
});

export const keys: JsonKeys = {
  members: (documents, parents) =>
    members(sql`(${fenced(sql`select p, ${asJson(sql`doc`)} as doc from ${documents}`)}) as parsed`, parents),
  parsed: (column, wanted, name) => ({
    sql: asJson(column),
    values: wanted.map(({ path }) => sql`jsonb_extract_path_text(${name}, ${path.map(syntax.string)})`),
    isTyped: false,
  }),
  fenced,
};
