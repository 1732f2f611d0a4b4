import { where } from '../../sql/conditions.js';
import { sql } from '../../sql/sql.js';
import { type JsonKeys, kindOfJson, membersBy } from '../keys.js';
import { reading } from './reading.js';

export const keys: JsonKeys = {
  members: membersBy({
    reading,
    objectAt(path) {
      const text = reading.field(sql`doc`, path);
      return sql`try_parse_json(${where(sql`substring(${text}, 1, 1) = '{'`, text)})`;
    },
    join: sql`, lateral flatten(input => objects.obj, mode => 'OBJECT') as entry`,
    name: sql`entry.key`,
    kind: kindOfJson(reading, sql`to_json(entry.value)`),
  }),
};
