import {
  isOrdered,
  type Rewriting,
  standardRewriting,
  type StoredType,
  withoutTrailingZeros,
} from '../rewriting.js';
import { scientific, syntax, uncollated, wallClockText } from './syntax.js';

const numberText = (value: string, type?: StoredType) =>
  withoutTrailingZeros(syntax.asText(value, type?.type));

/** The text of whatever is no number, date or timestamp. */
function otherText(value: string, { nativeType, family }: StoredType): string {
  if (family === 'text') return uncollated(value);
  if (family === 'boolean') return syntax.asText(value);
  if (/^time\b/i.test(nativeType)) return `to_varchar(${value}, 'HH24:MI:SS.FF9')`;
  if (/^(var)?binary/i.test(nativeType)) return `hex_encode(${value}, 0)`;
  if (/^geo/i.test(nativeType)) return `hex_encode(st_asewkb(${value}), 0)`;
  return `to_json(cast(${/^vector/i.test(nativeType) ? `cast(${value} as array)` : value} as variant))`;
}

function canonical(value: string, stored: StoredType): string {
  switch (stored.family) {
    case 'number':
      return numberText(value);
    case 'float':
      return `case when ${value} = 'NaN' then 'nan' when ${value} = 0 then '0' else ${scientific(value, 17)} end`;
    case 'date':
      return syntax.asText(value, stored.type);
    case 'timestamp': {
      const utc = stored.type.kind === 'timestamptz' ? `convert_timezone('UTC', ${value})` : value;
      // Six digits as on other warehouses, and nine only where the last three count.
      return `regexp_replace(${wallClockText(utc)}, '000$', '')`;
    }
    default:
      return otherText(value, stored);
  }
}

export const rewriting: Rewriting = {
  ...standardRewriting,
  ignoresCase: false,
  comparable: (value, stored) => (isOrdered(stored) ? value : otherText(value, stored)),
  numberText,
  canonical,
  hexNumber: (hex) => `to_number(substr(${hex}, 1, 15), '${'X'.repeat(15)}')`,
  retype: (column, nativeType) => `alter column ${column} set data type ${nativeType}`,
};
