// The text from which Postgres's fingerprints are made. Stored files depend on every character of it.
import { withoutTrailingZeros } from '../rewriting.js';

export const numberText = (value: string): string => withoutTrailingZeros(`cast(${value} as text)`);

export const md5 = (text: string): string => `md5(convert_to(${text}, 'UTF8'))`;

/** A cast to text would follow DateStyle. to_char does not, but it drops the era and has no infinity. */
const formatted = (value: string, format: string) =>
  `coalesce(to_char(${value}, '${format}') || case when ${value} < timestamp '0001-01-01' then ' (BC)' else '' end, cast(${value} as text))`;

const timestampText = (value: string) => formatted(value, 'YYYY-MM-DD HH24:MI:SS.US');

const rangeElements: Partial<Record<string, string>> = {
  date: 'date',
  ts: 'timestamp',
  tstz: 'timestamp with time zone',
};

const scalars: readonly (readonly [RegExp, (value: string) => string])[] = [
  [/^numeric\b/, numberText],
  [/^money$/, (value) => numberText(`cast(${value} as numeric)`)],
  [
    // The bits, since a float's text follows extra_float_digits and the server's version.
    /^(double precision|real)$/,
    (value) =>
      `case when ${value} = 'NaN' then 'nan' when ${value} = 0 then '0' else encode(float8send(${value}), 'hex') end`,
  ],
  [/^date$/, (value) => formatted(`cast(${value} as timestamp)`, 'YYYY-MM-DD')],
  [/^timestamp\b.*with time zone$/, (value) => timestampText(`timezone('UTC', ${value})`)],
  [/^timestamp\b/, timestampText],
  [
    /^interval\b/,
    (value) => {
      const part = (name: string) => `cast(extract(${name} from ${value}) as bigint)`;
      const microseconds = `(${part('hour')} * 60 + ${part('minute')}) * 60000000 + ${part('microseconds')}`;
      return `(${part('year')} * 12 + ${part('month')}) || ' ' || ${part('day')} || ' ' || (${microseconds})`;
    },
  ],
  [/^bytea$/, (value) => `encode(${value}, 'hex')`],
];

export function canonical(value: string, type: string): string {
  const part = (inner: string, innerType: string) => `coalesce(${md5(canonical(inner, innerType))}, '-')`;
  if (type.endsWith('[]')) {
    const item = part(`erawise_items.item`, type.slice(0, -2));
    // Unnested in a select list, a composite stays in one column.
    const items = `(select unnest(${value}) as item, generate_series(1, cardinality(${value})) as place) erawise_items`;
    const parts = `(select string_agg(${item}, ',' order by erawise_items.place) from ${items})`;
    const bounds = `case when array_ndims(${value}) > 1 or array_lower(${value}, 1) <> 1 then array_dims(${value}) else '' end`;
    return `case when cardinality(${value}) >= 0 then ${bounds} || coalesce(${parts}, '') end`;
  }
  const element = rangeElements[type.replace(/range$/, '')];
  if (element && type.endsWith('range')) {
    const end = (side: string) => `${side}_inc(${value}) || ${part(`${side}(${value})`, element)}`;
    return `case when isempty(${value}) then 'empty' else ${end('lower')} || ${end('upper')} end`;
  }
  return scalars.find(([pattern]) => pattern.test(type))?.[1](value) ?? `cast(${value} as text)`;
}
