import { caseOf } from '../../sql/conditions.js';
import { sql } from '../../sql/sql.js';
import { type JsonKeys, membersBy } from '../keys.js';
import { reading } from './reading.js';

export const keys: JsonKeys = {
  members: membersBy({
    reading,
    objectAt: (path) => reading.field(sql`doc`, path),
    join: sql`lateral view explode(from_json(obj, 'map<string,string>')) entry as entry_name, entry_value`,
    name: sql`entry_name`,
    // The map drops a string's quotes, so a number cannot be told from a code. Both are profiled as text.
    kind: caseOf(
      [
        [sql`entry_value is null`, sql`'null'`],
        [
          sql`left(entry_value, 1) = '{' and from_json(entry_value, 'map<string,string>') is not null`,
          sql`'object'`,
        ],
        [
          sql`left(entry_value, 1) = '[' and from_json(entry_value, 'array<string>') is not null`,
          sql`'array'`,
        ],
        [sql`entry_value in ('true', 'false')`, sql`'boolean'`],
      ],
      sql`'text'`,
    ),
  }),
};
