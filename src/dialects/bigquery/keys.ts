import { sql } from '../../sql/sql.js';
import { type JsonKeys, kindOfJson, membersBy } from '../keys.js';
import { reading } from './reading.js';

// json_keys writes a name with special characters as a JSON string.
const name = sql`if(starts_with(entry, '"'), json_value(entry), entry)`;

export const keys: JsonKeys = {
  members: membersBy({
    reading,
    objectAt: (path) => sql`safe.parse_json(${reading.field(sql`doc`, path)}, wide_number_mode => 'round')`,
    join: sql`cross join unnest(json_keys(objects.obj, 1)) as entry`,
    name,
    kind: kindOfJson(reading, sql`to_json_string(objects.obj[${name}])`),
  }),
};
