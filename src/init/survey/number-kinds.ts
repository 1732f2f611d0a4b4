// The kinds of number in a text column.
import { sumOf } from '../../base/collections.js';
import type { ColumnType } from '../../contract/values/column-type.js';
import { groupedNumber, padded } from '../../dialects/conversion/patterns.js';
import type { Dialect } from '../../dialects/dialect.js';
import { numberIn } from '../../profile/profile.js';
import { pooled } from '../../profile/statistics.js';
import type { ValueCounts } from '../../profile/value-counts.js';
import { caseOf, FALSE, TRUE } from '../../sql/conditions.js';
import type { Sql } from '../../sql/fragment.js';
import { sql } from '../../sql/sql.js';
import type { Physical } from './physical.js';
import type { Sorter, TextReading } from './sorter.js';

/** Widest first. A code has leading zeros or too many digits, and is better kept as text. */
const types = {
  code: undefined,
  double: { kind: 'double' },
  cents: { kind: 'numeric', precision: 20, scale: 2 },
  integer: { kind: 'bigint' },
} as const satisfies Record<string, ColumnType | undefined>;

type Size = keyof typeof types;
const sizes = Object.keys(types) as Size[];

const [plain, point, comma] = ['', '1,234.5', '1.234,5'] as const;
type Way = typeof plain | typeof point | typeof comma;

const eachSize = (name: string, ways: readonly Way[]) =>
  sizes.map((size) => [`${name} ${size}`, Object.fromEntries(ways.map((way) => [way, size]))] as const);

/** For each kind of text, what each way to read it makes of it. */
const kinds = new Map<string, Partial<Record<string, Size>>>([
  ...eachSize('whole', [plain, point, comma]),
  ...eachSize('point', [plain, point]),
  ...eachSize('grouped', [point]),
  ...eachSize('comma', [comma]),
  ['exponent', { [plain]: 'double' }],
  ['1.234', { [plain]: 'double', [point]: 'double', [comma]: 'integer' }],
  ['1,234', { [point]: 'integer', [comma]: 'double' }],
]);

const shapes = {
  [point]: padded(groupedNumber({ group: ',', point: '.' })),
  [comma]: padded(groupedNumber({ group: '.', point: ',' })),
};

/** Three or more numbers with commas between them, or two with a space too. */
const list = { kind: 'list', shape: padded('[0-9]+(,[0-9]+(,[0-9]+)+|(, [0-9]+)+)') };

const isGrouped = new RegExp(`^(?=.*[,.])(${shapes[point]}|${shapes[comma]})$`);

function kindSql(dialect: Dialect, column: Physical, mayHoldOthers: boolean): Sql {
  const { string, reading } = dialect;
  const text = column.sql;
  // LIKE is far cheaper than a regular expression, so it comes first.
  const like = (pattern: string) => sql`${text} like ${string(pattern)}`;
  const isCode = (mark: string) =>
    sql`${like('+%')} or ${like('0%')} and ${text} <> '0' and not ${like(`0${mark}%`)}`;
  const sized = (name: string, mark: string) => {
    const kind = (size: Size) => string(`${name} ${size}`);
    const isLong = sql`length(${text}) > 18`;
    return caseOf(
      [
        [isCode(mark), kind('code')],
        [
          sql`not ${like(`%${mark}%`)} or ${like(`%${mark}0`)}`,
          caseOf([[isLong, kind('code')]], kind('integer')),
        ],
        [sql`${isLong} or ${like(`%${mark}___%`)}`, kind('double')],
      ],
      kind('cents'),
    );
  };
  const [byPoint, byComma] = [reading.matches(text, shapes[point]), reading.matches(text, shapes[comma])];
  const isOther = sql`coalesce(abs(${numberIn(dialect, column)}), 1e100) >= 1e100`;
  const other = caseOf([
    [byPoint, caseOf([[byComma, string('1,234')]], sized('grouped', '.'))],
    [byComma, sized('comma', ',')],
    [reading.matches(text, list.shape), string(list.kind)],
  ]);
  return caseOf([
    [mayHoldOthers ? isOther : FALSE, other],
    [isCode('.'), string('whole code')],
    [sql`${like('%e%')} or ${like('%E%')} or ${like('%.')}`, string('exponent')],
    [sql`not ${like('%.%')}`, sized('whole', '.')],
    [sql`${like('%.___')} and ${byComma}`, string('1.234')],
    [TRUE, sized('point', '.')],
  ]);
}

function readings(counts: ValueCounts): TextReading[] {
  const rowsBy = (reads: (sizes: Partial<Record<string, Size>>) => unknown) =>
    sumOf([...counts], ([kind, rows]) => (reads(kinds.get(kind) ?? {}) ? rows : 0));
  const only = (way: Way, other: Way) => rowsBy((sizes) => sizes[way] && !sizes[other]);
  // Beside `7,19,22`, the text `12,34` is a list too, and `5` a list of one.
  const [lists, commas] = [counts.get(list.kind) ?? 0, rowsBy((sizes) => sizes[comma] && !sizes[plain])];
  if (lists > 0.01 * commas && lists + commas > 0.01 * rowsBy(() => true)) return [];
  // A few decimal commas are a stray writer's.
  const isLocale = only(comma, point) > 0.01 * rowsBy(() => true);
  const [best = plain] = [plain, point, ...(isLocale ? [comma] : [])].sort((a, b) => only(b, a) - only(a, b));
  const rival = best === comma ? point : comma;
  // Prices may all have three decimals. Among whole numbers, that is how thousands look.
  const isInDoubt = counts.has('1,234') || (counts.has('1.234') && counts.has('whole integer'));
  const ways = isInDoubt && only(best, rival) <= 100 * only(rival, best) ? [best, rival] : [best];
  return ways.flatMap((way) => {
    const type = types[sizes.find((size) => rowsBy((found) => found[way] === size) > 0) ?? 'code'];
    return type ? { type, pattern: way === plain ? [] : [way], truncate: false } : [];
  });
}

/** Undefined for a column of words. `samples` are some of its values. */
export function numberSorter(
  dialect: Dialect,
  column: Physical,
  samples: readonly string[],
  unpartitioned: number,
): Sorter | undefined {
  const [numbers, { hits }] = [sumOf(column.tallies, (tally) => tally.numbers), pooled(column.tallies)];
  const grouped = samples.filter((sample) => isGrouped.test(sample)).length;
  if (numbers <= 0.05 * hits && grouped <= samples.length / 4) return undefined;
  return {
    noun: 'number',
    // Rows with no partition are in no tally.
    kind: kindSql(dialect, column, numbers < hits || unpartitioned > 0),
    readings,
    reads: ({ pattern: [way = plain] }, kind) => kinds.get(kind)?.[way] !== undefined,
  };
}
