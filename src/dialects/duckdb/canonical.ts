// The text from which DuckDB's fingerprints are made. Stored files depend on every character of it.
import { withoutTrailingZeros } from '../rewriting.js';
import { standardString } from '../standard.js';

/** DuckDB leaves out the zero before the point where a decimal has no whole digits. */
export const numberText = (value: string): string =>
  withoutTrailingZeros(`regexp_replace(cast(${value} as text), '^(-?)[.]', '\\10.')`);

const timestampText = (value: string) => `strftime(${value}, '%Y-%m-%d %H:%M:%S.%f')`;

const scalars: readonly (readonly [RegExp, (value: string) => string])[] = [
  [/^DECIMAL/i, numberText],
  [
    // The bits, since the shortest spelling of a float is the printer's choice.
    /^(DOUBLE|FLOAT)$/i,
    (value) =>
      `case when isnan(${value}) then 'nan' when ${value} = 0 then '0' else lpad(lower(hex(cast(cast(cast(${value} as double) as bit) as ubigint))), 16, '0') end`,
  ],
  [
    /^TIMESTAMP WITH TIME ZONE$/i,
    (value) =>
      `case when isfinite(${value}) then ${timestampText(`make_timestamp(epoch_us(${value}))`)} else cast(${value} as text) end`,
  ],
  [/^TIMESTAMP_NS$/i, (value) => `regexp_replace(strftime(${value}, '%Y-%m-%d %H:%M:%S.%n'), '000$', '')`],
  [/^TIMESTAMP/i, (value) => timestampText(`cast(${value} as timestamp)`)],
  [
    /^INTERVAL$/i,
    (value) => {
      const part = (name: string) => `datepart('${name}', ${value})`;
      const microseconds = `(${part('hour')} * 60 + ${part('minute')}) * 60000000 + ${part('microsecond')}`;
      return `(${part('year')} * 12 + ${part('month')}) || ' ' || ${part('day')} || ' ' || (${microseconds})`;
    },
  ],
  [/^BLOB$/i, (value) => `lower(hex(${value}))`],
];

/** `depth` keeps the parameters of nested lambdas apart. */
export function canonical(value: string, type: string, depth = 0): string {
  const part = (inner: string, innerType: string) =>
    `coalesce(md5(${canonical(inner, innerType, depth + 1)}), '-')`;
  const whole = (parts: string) =>
    `case when ${value} is not null then coalesce(array_to_string(${parts}, ','), '') end`;
  const item = `erawise_item_${depth}`;
  const [, element] = /^(.*)\[\d*\]$/s.exec(type) ?? [];
  if (element !== undefined) return whole(`list_transform(${value}, lambda ${item}: ${part(item, element)})`);

  const [, kind = '', inside = ''] = /^(STRUCT|UNION|MAP)\((.*)\)$/is.exec(type) ?? [];
  if (kind.toUpperCase() === 'MAP') {
    const [keyType = '', valueType = ''] = splitAtCommas(inside);
    const entry = `${part(`${item}.key`, keyType)} || ${part(`${item}.value`, valueType)}`;
    return whole(`list_sort(list_transform(map_entries(${value}), lambda ${item}: ${entry}))`);
  }
  if (kind) {
    const parts = splitAtCommas(inside).map((field) => {
      const [, quoted, bare = '', fieldType = ''] = /^(?:"((?:[^"]|"")*)"|(\S+)) (.*)$/s.exec(field) ?? [];
      const name = standardString(quoted?.replaceAll('""', '"') ?? bare);
      return part(`${kind.toLowerCase()}_extract(${value}, ${name})`, fieldType);
    });
    return whole(`[${parts.join(', ')}]`);
  }
  return scalars.find(([pattern]) => pattern.test(type))?.[1](value) ?? `cast(${value} as text)`;
}

/** Splits at the commas that lie outside brackets and quotes. */
function splitAtCommas(text: string): string[] {
  const items: string[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: token, index } of `${text},`.matchAll(/"[^"]*"|'[^']*'|[(),]/g)) {
    if (token === '(') depth++;
    else if (token === ')') depth--;
    else if (token === ',' && depth === 0) {
      items.push(text.slice(start, index).trim());
      start = index + 1;
    }
  }
  return items;
}
