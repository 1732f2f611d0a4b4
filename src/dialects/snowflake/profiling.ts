import { word } from '../../sql/fragment.js';
import { sql } from '../../sql/sql.js';
import { classifyType, type Profiling } from '../profiling.js';
import { fieldsInType, isRepeated } from '../structs.js';
import { keys } from './keys.js';
import { syntax, wallClockFormat } from './syntax.js';

const formats = {
  date: 'YYYY-MM-DD',
  time: 'HH24:MI:SS.FF9',
  timestamp_ntz: wallClockFormat,
  timestamp_ltz: `${wallClockFormat}TZH:TZM`,
  timestamp_tz: `${wallClockFormat}TZH:TZM`,
};

export const profiling: Profiling = {
  // Every float has eight bytes here. A collation changes no value.
  classify: (nativeType) =>
    classifyType(nativeType.replace(/^(real|float4)$/i, 'double').replace(/ collate .*/i, '')),
  // Only a structured OBJECT names its fields.
  structs: {
    fieldsIn: (type) => fieldsInType(' ')(type).filter((field) => !isRepeated(field)),
    member: (struct, name) => sql`${struct}[${syntax.string(name)}]`,
  },
  keys,
  // The session is a dbt call's own, and ends with it.
  transactionSettings: [
    sql`alter session set ${Object.entries(formats).map(
      ([type, format]) => sql`${word(type)}_output_format = ${syntax.string(format)}`,
    )}`,
  ],
  // hash(null) is not null.
  valueBits: (value) =>
    sql`bitor_agg(case when ${value} is not null then bitshiftleft(1, abs(hash(${value})) % 63) end)`,
  looseNumber: (text) => sql`try_cast(${text} as double)`,
};
