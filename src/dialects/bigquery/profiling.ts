import { sql } from '../../sql/sql.js';
import { classifyType, type Profiling } from '../profiling.js';
import { dottedMember, fieldsInType } from '../structs.js';
import { keys } from './keys.js';
import { syntax } from './syntax.js';

// dbt gives some types the names that they have in BigQuery's API.
const meanings: Partial<Record<string, string>> = {
  INTEGER: 'bigint',
  NUMERIC: 'numeric(38,9)',
  TIMESTAMP: 'timestamptz',
};

export const profiling: Profiling = {
  classify: (nativeType) => classifyType(meanings[nativeType.toUpperCase()] ?? nativeType),
  structs: {
    fieldsIn: fieldsInType(' '),
    member: dottedMember(syntax.quote),
    firstOf: (list, item, pick) =>
      sql`(select ${pick} from unnest(${list}) as ${item} where ${pick} is not null limit 1)`,
  },
  keys,
  transactionSettings: [],
  valueBits: (value) => sql`bit_or(1 << mod(farm_fingerprint(cast(${value} as string)) & 2147483647, 63))`,
  // The cast would also read hexadecimal. A regular expression refuses text with a collation.
  looseNumber: (text) =>
    sql`if(regexp_contains(collate(${text}, ''), '[xX]'), null, safe_cast(${text} as float64))`,
};
