// The first pass over a table: a few aggregates of every column, for each partition and version.
import { chunked, compareText, memo, sum } from '../base/collections.js';
import { InputError } from '../base/problem.js';
import { counted } from '../base/words.js';
import type { Dialect } from '../dialects/dialect.js';
import { asDouble, fitsDouble } from '../dialects/double.js';
import { columnsPerQuery } from '../dialects/limits.js';
import { where } from '../sql/conditions.js';
import { type Sql, word } from '../sql/fragment.js';
import { aliased, select } from '../sql/query.js';
import { sql } from '../sql/sql.js';
import type { Reader, Row } from '../warehouse/warehouse.js';
import {
  type Scan,
  scannedRows,
  type Slice,
  sliceItems,
  sliceKey,
  sliceKeys,
  sortWithinPartitions,
  type Subject,
} from './scan.js';
import type { Count } from './statistics.js';

/** One column in one slice. `hits` counts the rows where it is not null. */
export interface Tally extends Count {
  /** A bit for each distinct value, by its hash: see `varietyOf`. */
  readonly bits: bigint;
  /** Cut to 100 characters. */
  readonly min?: string;
  readonly max?: string;
  /** How many values are finite numbers, or text that reads as one. */
  readonly numbers: number;
  readonly mean?: number;
  /** The mean of log10 of the sizes of the numbers but zero. Outliers barely move it; a change of unit shifts it. */
  readonly magnitude?: number;
  /** The mean length of text. */
  readonly length?: number;
  /** How many texts have an opening brace, as JSON objects do. */
  readonly braced?: number;
}

/** The slices in which a column's nulls and values say nothing about eras. */
export interface Muted {
  /** `pending`: it is filled later in a row's life, and the newest rows are still waiting. `repeated`: see `repeatedKey`. */
  readonly reason: 'bookkeeping' | 'pending' | 'resynced' | 'repeated';
  readonly slices: ReadonlySet<number>;
}

export interface ColumnProfile extends Subject {
  readonly muted?: Muted;
  /** One for each of the profile's slices. */
  readonly tallies: readonly Tally[];
}

export interface Profile {
  /** In the warehouse's order of the partition. */
  readonly slices: readonly Slice[];
  /** Rows whose partition is null. They are in no slice. */
  readonly unpartitioned: number;
  readonly columns: readonly ColumnProfile[];
}

export const profileLimits = { slices: 50_000, tallies: 5_000_000 };

const mostAggregates = 9;

function aggregates(dialect: Dialect, { family, valueType }: Subject, index: number): Sql[] {
  const { profiling, asText } = dialect;
  const [value, double] = [word(`c${index}`), word(`n${index}`)];
  // NaN, infinities and sizes that would overflow a sum are left out.
  const number =
    family === 'number' && fitsDouble(valueType) ? double : where(sql`abs(${double}) < 1e100`, double);
  const items: Record<string, Sql> = { hits: sql`count(${value})` };
  if (family !== 'complex') {
    items.bits = asText(profiling.valueBits(value));
    for (const end of ['min', 'max']) {
      // Not every warehouse can order booleans and UUIDs.
      const ordered =
        family === 'boolean' || family === 'scalar'
          ? asText(value, family === 'boolean' ? { kind: family } : undefined)
          : value;
      items[end] = sql`substring(${asText(sql`${word(end)}(${ordered})`)}, 1, 100)`;
    }
  }
  // On Redshift the mean of integers is an integer.
  if (family === 'text') {
    items.length = asText(sql`avg(${asDouble(dialect, sql`length(${value})`, { kind: 'integer' })})`);
    items.braced = sql`count(${where(sql`${value} like ${dialect.string('%{%')}`, sql`1`)})`;
  }
  if (mayHoldNumbers(family)) {
    items.numbers = sql`count(${number})`;
    items.mean = asText(sql`avg(${number})`);
    items.magnitude = asText(sql`avg(ln(abs(nullif(${number}, 0))))`);
  }
  return Object.entries(items).map(([name, item]) => aliased(item, word(`${name}${index}`)));
}

const mayHoldNumbers = (family: Subject['family']) => ['text', 'number', 'float'].includes(family);

/** The subject as a double, which may be NaN or infinite. */
export const numberIn = (dialect: Dialect, { sql: value, family, valueType }: Subject): Sql =>
  family === 'text' ? dialect.profiling.looseNumber(value) : asDouble(dialect, value, valueType);

function tallyQuery(dialect: Dialect, scan: Scan, subjects: readonly Subject[], limit: number): Sql {
  const inputs = subjects.flatMap((subject, index) => [
    sql`${subject.sql} as c${index}`,
    ...(mayHoldNumbers(subject.family) ? [sql`${numberIn(dialect, subject)} as n${index}`] : []),
  ]);
  const items = [
    ...sliceItems(dialect, scan),
    sql`count(*) as slice_rows`,
    ...subjects.flatMap((subject, index) => aggregates(dialect, subject, index)),
  ];
  const keys = sliceKeys(scan);
  return sql`${select({ items, from: scannedRows(scan, inputs), groupBy: keys })} order by ${keys} limit ${limit}`;
}

/** `keyOf` gives the name under which the row holds one of the subject's aggregates. */
function tallyOf(row: Row, keyOf: (name: string) => string): Tally {
  const text = (name: string) => row[keyOf(name)] ?? undefined;
  const number = (name: string, unit = 1) =>
    text(name) === undefined ? undefined : Number(text(name)) / unit;
  return {
    rows: Number(row.slice_rows ?? 0),
    hits: number('hits') ?? 0,
    bits: BigInt(text('bits') ?? 0),
    min: text('min'),
    max: text('max'),
    numbers: number('numbers') ?? 0,
    mean: number('mean'),
    magnitude: number('magnitude', Math.LN10),
    length: number('length'),
    braced: number('braced'),
  };
}

export const sliceLimit = (columns: number): number =>
  Math.min(profileLimits.slices, Math.floor(profileLimits.tallies / columns));

export const tooManySlices = (columns: number): InputError =>
  new InputError({
    code: 'limit',
    message: `The table has over ${counted(sliceLimit(columns), 'partition')}, the limit for ${counted(columns, 'column')}.`,
    help: 'Check that the partition is a date or a time, use a coarser grain, or read a part with --first and --last.',
  });

/** One scan, or one for every 200 columns or so of a wide table, sent as one batch. */
export async function readProfile(
  reader: Reader,
  scan: Scan,
  subjects: readonly Subject[],
): Promise<Profile> {
  const { dialect } = reader;
  const size = columnsPerQuery(dialect.limits, mostAggregates);
  const groups = subjects.length > 0 ? chunked(subjects, size) : [[]];
  const limit = sliceLimit(subjects.length);
  const results = await reader.read(groups.map((group) => tallyQuery(dialect, scan, group, limit + 1)));
  const [first = []] = results;
  if (first.length > limit) throw tooManySlices(subjects.length);
  const found = first.flatMap(({ slice_partition: partition, slice_version: version = null, slice_rows }) =>
    typeof partition === 'string' ? { partition, version, rows: Number(slice_rows) } : [],
  );
  const slices = sortWithinPartitions(found, (a, b) => compareText(a.version, b.version));
  const columns = groups.flatMap((group, at) => {
    const byKey = new Map(results[at]?.map((row) => [sliceKey(row.slice_partition, row.slice_version), row]));
    const rows = slices.map(({ partition, version }) => byKey.get(sliceKey(partition, version)) ?? {});
    return group.map((subject, index) => {
      // To look up a newly made string costs more than all the rest of a tally.
      const keyOf = memo((name: string) => `${name}${index}`);
      return { ...subject, tallies: rows.map((row) => tallyOf(row, keyOf)) };
    });
  });
  const unpartitioned = first.filter((row) => row.slice_partition === null);
  return { slices, unpartitioned: sum(unpartitioned.map((row) => Number(row.slice_rows))), columns };
}

export const bitsOf = (tallies: readonly Tally[]): bigint =>
  tallies.reduce((all, { bits }) => all | bits, 0n);

export const countBits = (bits: bigint): number => bits.toString(2).replaceAll('0', '').length;

/** About how many distinct values these slices hold between them: close up to 50, and Infinity from some 300. */
export const varietyOf = (tallies: readonly Tally[]): number =>
  Math.round(-63 * Math.log(1 - countBits(bitsOf(tallies)) / 63)) || 0;

/** Whether the slice holds one value, however many times. */
export const isConstant = ({ bits, min, max }: Tally): boolean => min === max && countBits(bits) === 1;
