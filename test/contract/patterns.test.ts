import { expect, test } from 'vitest';
import { judge } from '../../src/compat/judge.js';
import { describeReading } from '../../src/contract/grid/describe-cell.js';
import { readContract } from '../../src/contract/read.js';

const read = (column) =>
  readContract(
    't.yml',
    `format: 1\nname: t\nrelation: raw.t\npartition: day\nversion: v\neras: [1, 2]\ncolumns:\n  x: ${column}\n`,
  );

test('a pattern reads text unless "stored" says otherwise, and gives the column a state', () => {
  const [column] = read(
    "{type: timestamp, truncate: true, pattern: ['%d %b, %Y', iso], eras: {2: {stored: bigint, pattern: epoch_ms, truncate: null}}}",
  ).columns;
  expect(column.hasState).toBe(true);
  expect(column.cells.map((cell) => describeReading(cell).join('; '))).toEqual([
    "from x; stored text; pattern '%d %b, %Y' or iso; cut to microseconds",
    'from x; stored bigint; pattern epoch_ms',
  ]);
});

test("an era that stored the type itself drops the column's pattern", () => {
  const [{ cells }] = read("{type: double, pattern: '1.234,5', eras: {2: {stored: bigint}}}").columns;
  expect(cells.map(({ pattern }) => pattern)).toEqual([['1.234,5'], undefined]);
});

test.each([
  ['{type: date, pattern: DD/MM/YYYY}', 'it has no field'],
  ["{type: date, pattern: '%d/%m'}", 'it has no year'],
  ["{type: date, pattern: '%d/%M/%Y'}", 'it gives the day but no month'],
  ["{type: timestamp, pattern: '%F %H:%m'}", 'it gives the month twice'],
  ["{type: timestamp, pattern: '%F %I:%M'}", '%I and %p go together'],
  ["{type: timestamp, pattern: '%F %T %Z'}", '%Z cannot be read'],
  ["{type: date, pattern: '%Y%'}", '% cannot be read'],
  ["{type: date, pattern: '%-d%-m%Y'}", 'split in two ways'],
  [`{type: date, pattern: "%b '%y"}`, `it holds "'"`],
  ["{type: date, pattern: '%Y{{ x }}'}", 'it holds "{"'],
  ['{type: date, pattern: []}', 'is empty'],
  ["{type: double, pattern: ['1.234,5', '1,234.5']}", 'stands alone'],
  ["{pattern: '%Y'}", 'has no type'],
  ["{type: date, pattern: '1.234,5'}", 'needs a number'],
  ['{type: bigint, pattern: epoch_s}', 'needs a date or a timestamp'],
  ['{type: date, truncate: true}', 'needs a timestamp'],
  ["{type: double, stored: double, eras: {2: {pattern: '1.234,5'}}}", 'is stored as double'],
  ["{type: date, pattern: '%Y', stored: date}", 'is stored as date'],
])('%s is refused', (column, message) => expect(() => read(column)).toThrow(message));

test.each(["pattern: '%m/%d/%Y'", "pattern: '%d/%m/%Y', truncate: true"])(
  '%s restates an old era',
  (keys) => {
    const earlier = read("{type: timestamp, pattern: '%d/%m/%Y'}");
    const { restatements } = judge(read(`{type: timestamp, ${keys}}`), { earlier });
    expect(restatements.map(({ kind, era }) => `${kind} ${era}`)).toEqual([
      'edit-reading 1',
      'edit-reading 2',
    ]);
  },
);
