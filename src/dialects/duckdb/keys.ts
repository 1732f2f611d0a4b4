import type { Sql } from '../../sql/fragment.js';
import { select } from '../../sql/query.js';
import { sql } from '../../sql/sql.js';
import type { JsonKeys, Path, WantedKey } from '../keys.js';
import { syntax } from './syntax.js';

const pointer = (path: Path): Sql =>
  syntax.string(path.map((step) => `/${step.replaceAll('~', '~0').replaceAll('/', '~1')}`).join(''));

const kind = sql`case member_type when 'VARCHAR' then 'text' when 'UBIGINT' then 'integer' when 'BIGINT' then 'integer'
  when 'DOUBLE' then 'number' else lower(member_type) end`;

// json_structure, json_each and json_tree are several times slower, and the first loses the keys of a mixed value.
const members: JsonKeys['members'] = (documents, parents) => {
  const json = sql`try_cast(doc as json)`;
  const isTop = parents.every((path) => path.length === 0);
  const objects = select({
    items: isTop
      ? [sql`p`, sql`0 as parent`, sql`${json} as obj`]
      : [
          sql`p`,
          sql`unnest(range(${parents.length})) as parent`,
          sql`unnest(json_extract(${json}, [${parents.map(pointer)}])) as obj`,
        ],
    from: documents,
  });
  const listed = select({
    items: [
      sql`p, parent, unnest(json_keys(obj)) as member_name, unnest(json_type(obj, '$.*')) as member_type`,
    ],
    from: sql`(${objects}) as objects`,
  });
  return sql`select p, parent, member_name, ${kind} as member_kind from (${listed}) as listed`;
};

const types = { text: 'VARCHAR', boolean: 'BOOLEAN', integer: 'HUGEINT', number: 'DOUBLE' };

/** By name in lower case, since a struct cannot hold two fields that differ only in that. */
type Structure = Map<string, { readonly name: string; readonly holds: string | Structure }>;

/** Adds the key, unless its place is taken. */
function place(structure: Structure, [name = '', ...rest]: Path, as: WantedKey['as']): boolean {
  const known = structure.get(name.toLowerCase());
  const field = known ?? { name, holds: rest.length > 0 ? new Map() : types[as] };
  structure.set(name.toLowerCase(), field);
  if (field.name !== name) return false;
  return typeof field.holds === 'string' ? !known : rest.length > 0 && place(field.holds, rest, as);
}

const textOf = (holds: string | Structure): string =>
  typeof holds === 'string'
    ? JSON.stringify(holds)
    : `{${[...holds.values()].map((field) => `${JSON.stringify(field.name)}: ${textOf(field.holds)}`).join(', ')}}`;

export const keys: JsonKeys = {
  members,
  parsed(column, wanted, name) {
    const structure: Structure = new Map();
    const values = wanted.map(({ path, as }) =>
      place(structure, path, as)
        ? path.reduce((struct, step) => sql`struct_extract(${struct}, ${syntax.string(step)})`, name)
        : undefined,
    );
    return {
      sql: sql`json_transform(try_cast(${column} as json), ${syntax.string(textOf(structure))})`,
      values,
      isTyped: true,
    };
  },
};
