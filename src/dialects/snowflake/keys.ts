import { sql } from '../../sql/sql.js';
import { type JsonKeys, kindOfJson, membersBy } from '../keys.js';
import { reading } from './reading.js';

export const keys: JsonKeys = {
  members: membersBy({
    reading,
    objectAt: (path) => sql`try_parse_json(${reading.field(sql`doc`, path)})`,
    join: sql`, lateral flatten(input => objects.obj, mode => 'OBJECT') as entry`,
    name: sql`entry.key`,
    kind: kindOfJson(reading, sql`to_json(entry.value)`),
  }),
};
