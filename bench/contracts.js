// Of ten columns, four are passed through. The others are added late, renamed, converted, required or categorical.
const kinds = [
  (n, era) => ({ type: 'text', since: era + 1, values: ['a', 'b', 'c'], null_rate: { max: 0.2 } }),
  (n, era) => ({ type: 'text', eras: { [`..${era}`]: { column: `old_${n}` } } }),
  (n, era) => ({ type: 'text', eras: { [`${era + 1}..`]: { null_if: [''] } } }),
  (n, era) => ({ type: 'numeric(20,2)', eras: { [`..${era}`]: { stored: 'text', scale: 100 } } }),
  () => ({ type: 'bigint', required: true }),
  () => ({ type: 'date', description: 'When it happened.' }),
  ...Array(4).fill(() => ({ type: 'text' })),
];

/** A contract with a version column. Its columns change at 19 points, spread over its history. */
export function contractOf(name, columns, eras) {
  const column = (n) => kinds[n % kinds.length](n, Math.ceil(((1 + (n % 19)) * (eras - 1)) / 19));
  return {
    format: 1,
    name,
    relation: `raw.${name}`,
    partition: 'p',
    version: { column: 'v' },
    eras: Array.from({ length: eras }, (_, index) => ({ id: index + 1 })),
    columns: Object.fromEntries(Array.from({ length: columns }, (_, n) => [`c${n}`, column(n)])),
  };
}
