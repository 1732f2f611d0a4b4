import { sql } from '../../sql/sql.js';
import { number } from '../conversion/patterns.js';
import { classifyType, type Profiling } from '../profiling.js';
import { dottedMember, fieldsInType } from '../structs.js';
import { keys } from './keys.js';
import { reading } from './reading.js';
import { syntax } from './syntax.js';

// Names that mean something else on other warehouses.
const standardNames: Partial<Record<string, string>> = { float: 'real', timestamp: 'timestamptz' };

export const profiling: Profiling = {
  classify(nativeType) {
    const name = nativeType.replace(/^(\w+(\(\d+\))?) collate .*/i, '$1');
    return classifyType(standardNames[name.toLowerCase()] ?? name);
  },
  lowersTableNames: true,
  structs: {
    fieldsIn: fieldsInType(':'),
    member: dottedMember(syntax.quote),
    firstOf: (list, item, pick) =>
      sql`try_element_at(filter(transform(${list}, ${item} -> ${pick}), ${item} -> ${item} is not null), 1)`,
  },
  keys,
  transactionSettings: [],
  // hash(null) is not null.
  valueBits: (value) =>
    sql`bit_or(case when ${value} is not null then shiftleft(1L, pmod(hash(${value}), 63)) end)`,
  // Java alone reads 1d and 0x1p3. And a cast that fails is slow.
  looseNumber: (text) =>
    sql`case when ${reading.matches(text, ` *${number} *`)} then try_cast(${text} as double) end`,
};
