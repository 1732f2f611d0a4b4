import { isOrdered, type Rewriting, standardRewriting, type StoredType } from '../rewriting.js';
import { syntax } from './syntax.js';

// BigQuery writes no zeros after a number's last digit.
const numberText = (value: string) => syntax.asText(value);

/** The text of whatever is no number, date or timestamp. */
function otherText(value: string, { nativeType, family }: StoredType): string {
  // An empty collation compares code points.
  if (family === 'text') return `collate(${value}, '')`;
  if (family === 'boolean') return syntax.asText(value);
  if (/^bytes/i.test(nativeType)) return `to_hex(${value})`;
  return `if(${value} is null, null, to_json_string(${value}))`;
}

function canonical(value: string, stored: StoredType): string {
  switch (stored.family) {
    case 'number':
    case 'date':
      return syntax.asText(value);
    case 'float':
      return `case when is_nan(${value}) then 'nan' when ${value} = 0 then '0' else format('%.17g', ${value}) end`;
    case 'timestamp': {
      const utc = stored.type.kind === 'timestamptz' ? `datetime(${value}, 'UTC')` : value;
      return `format_datetime('%E4Y-%m-%d %H:%M:%E6S', ${utc})`;
    }
    default:
      return otherText(value, stored);
  }
}

export const rewriting: Rewriting = {
  ...standardRewriting,
  comparable: (value, stored) => (isOrdered(stored) ? value : otherText(value, stored)),
  numberText,
  total: (value, { family }) => (family === 'float' ? `sum(${value})` : `sum(cast(${value} as bignumeric))`),
  canonical,
  md5: (text) => `to_hex(md5(${text}))`,
  hexNumber: (hex) => `cast(cast('0x' || substr(${hex}, 1, 15) as int64) as numeric)`,
  // A bare BEGIN opens a block, not a transaction.
  atomically: (statements) => ['begin transaction', ...statements, 'commit transaction'],
  retype: (column, nativeType) => `alter column ${column} set data type ${nativeType}`,
};
