import { where } from '../../sql/conditions.js';
import { sql } from '../../sql/sql.js';
import { type JsonKeys, kindOfJson, membersBy } from '../keys.js';
import { reading } from './reading.js';
import { superText } from './syntax.js';

export const keys: JsonKeys = {
  members: membersBy({
    reading,
    // Through text, since a step into a SUPER follows the session's setting for case.
    objectAt(path) {
      const text = path.length > 0 ? reading.field(sql`doc`, path) : superText(sql`cast(doc as super)`);
      const json = sql`json_parse(${text})`;
      return where(sql`can_json_parse(${text})`, where(sql`json_typeof(${json}) = 'object'`, json));
    },
    join: sql`, unpivot objects.obj as entry_value at entry_name`,
    name: sql`entry_name`,
    kind: kindOfJson(reading, sql`json_serialize(entry_value)`),
  }),
};
