import { sql } from '../../sql/sql.js';
import { type JsonKeys, kindOfJson, membersBy } from '../keys.js';
import { reading } from './reading.js';

export const keys: JsonKeys = {
  members: membersBy({
    reading,
    objectAt: (path) => reading.field(sql`doc`, path),
    join: sql`cross join unnest(try(cast(json_parse(obj) as map(varchar, json)))) as entry (entry_name, entry_value)`,
    name: sql`entry_name`,
    kind: kindOfJson(reading, sql`json_format(entry_value)`),
  }),
};
