import { classifyType, type Profiling } from '../profiling.js';
import { wallClockFormat } from './syntax.js';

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
  // The session is a dbt call's own, and ends with it.
  transactionSettings: [
    `alter session set ${Object.entries(formats)
      .map(([type, format]) => `${type}_output_format = '${format}'`)
      .join(', ')}`,
  ],
  // hash(null) is not null.
  valueBits: (value) =>
    `bitor_agg(case when ${value} is not null then bitshiftleft(1, abs(hash(${value})) % 63) end)`,
  looseNumber: (text) => `try_cast(${text} as double)`,
  limits: { selectItems: 1600, groupingSets: 100 },
};
