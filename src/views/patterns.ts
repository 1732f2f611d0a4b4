// From a text that a cell's `pattern` describes. It is rewritten as what `fromText` reads, which does the rest.
import { InputError } from '../base/problem.js';
import { type ColumnType, exactDigits, typeText } from '../contract/values/column-type.js';
import {
  isField,
  type Pattern,
  patternOf,
  patternText,
  type Token,
  widths,
} from '../contract/values/pattern.js';
import { isBetween } from '../dialects/conversion/exact.js';
import { epochLimits, groupedNumber, padded } from '../dialects/conversion/patterns.js';
import { asIso, shapeOf } from '../dialects/conversion/strftime.js';
import type { Dialect } from '../dialects/dialect.js';
import { type Branch, caseOf, where } from '../sql/conditions.js';
import type { Sql } from '../sql/fragment.js';
import { macro, named } from '../sql/macros.js';
import { sql } from '../sql/sql.js';
import { plainName } from './context.js';
import { type Conversion, conversionName, fromText, fromTimeText } from './conversions.js';

/** How a text spells its value. With no pattern, it is ISO. */
export interface Spelling {
  readonly pattern?: readonly string[];
  readonly truncate?: boolean;
}

const text: ColumnType = { kind: 'text' };
const bigint: ColumnType = { kind: 'bigint' };

/** From text to a time or a number, by the first pattern that reads it. Refuses what the warehouse cannot do exactly. */
export function fromPattern(
  dialect: Dialect,
  type: ColumnType,
  { pattern = [], truncate = false }: Spelling,
  scale = '1',
): Conversion {
  const ways = (pattern.length > 0 ? pattern : ['iso']).map((one) => {
    const body = reader(dialect, type, patternOf(one), truncate, scale);
    const name = `${conversionName(text, type, scale)}_as ${one}${truncate ? ' cut' : ''}`;
    const about = [
      `Converts text written as ${patternText([one])} to ${type.kind === 'other' ? 'a type of the warehouse' : typeText(type)}`,
      scale === '1' ? '.' : `, multiplied by ${scale}.`,
      truncate ? ' Digits past the microsecond are cut.' : '',
      ' Null for any other text.',
    ].join('');
    return macro(plainName(name, 70), ['value'], about, body);
  });
  return {
    convert: (value) => {
      const tries = ways.map((way) => way(value));
      return tries.length > 1 ? sql`coalesce(${tries})` : sql`${tries}`;
    },
    fallible: true,
  };
}

function exactly(dialect: Dialect, type: ColumnType, conversion?: Conversion): Conversion['convert'] {
  if (conversion) return conversion.convert;
  throw new InputError({
    code: 'no-safe-conversion',
    message: `No pattern can be read as ${typeText(type)} on ${dialect.name} without raising or rounding.`,
    help: 'Use date, timestamp, timestamptz, bigint, double, or a numeric with its digits, such as numeric(20,2).',
  });
}

function reader(
  dialect: Dialect,
  type: ColumnType,
  pattern: Pattern,
  truncate: boolean,
  scale: string,
): Conversion['convert'] {
  const { reading, string } = dialect;
  const parse = exactly(dialect, type, fromText(dialect, type, scale));
  const cut = (value: Sql, digits: number, after: string) =>
    truncate
      ? named('cut', reading.replace(value, `([.][0-9]{${digits}})[0-9]+(${after})`, '\\1\\2'))
      : value;
  const finer = truncate ? '[0-9]*' : '0*';
  switch (pattern.kind) {
    case 'iso':
      return (value) =>
        exactly(
          dialect,
          type,
          truncate ? fromTimeText(dialect, type) : fromText(dialect, type),
        )(cut(value, 6, '.*'));
    case 'strftime':
      return (value) => caseOf(byStrftime(dialect, value, type, pattern.tokens, finer, parse));
    case 'epoch': {
      const count = exactly(dialect, bigint, fromText(dialect, bigint, String(10 ** pattern.power)));
      return (value) => {
        const other = count(cut(value, pattern.power, `${padded('')}$`));
        const microseconds = named(
          'microseconds',
          caseOf(plainEpochs(dialect, value, pattern.power, finer), other),
        );
        return where(
          isBetween(dialect, microseconds, epochLimits(0), bigint),
          timeAt(dialect, microseconds, type),
        );
      };
    }
    case 'number':
      return (value) => {
        const ungrouped = sql`replace(${value}, ${string(pattern.group)}, '')`;
        const plain = pattern.point === '.' ? ungrouped : sql`replace(${ungrouped}, ',', '.')`;
        return where(reading.matches(value, padded(groupedNumber(pattern))), parse(named('plain', plain)));
      };
  }
}

/** An engine's own strptime is faster, and safe once the text has passed, if no field's width is in doubt. */
function byStrftime(
  dialect: Dialect,
  value: Sql,
  type: ColumnType,
  tokens: readonly Token[],
  finer: string,
  parse: Conversion['convert'],
): Branch[] {
  const { matches, strptime, usualTimes } = dialect.reading;
  const general: Branch = [matches(value, shapeOf(tokens, finer)), parse(asIso(dialect, value, tokens))];
  if (widths(tokens).includes('vf')) return [general];
  const usual = usualTimes?.(value, tokens, type);
  const native = strptime?.(value, tokens, type);
  if (!native) return usual ? [usual, general] : [general];
  const hasFraction = tokens.some((token) => isField(token) && token.directive === 'f');
  return [[matches(value, shapeOf(tokens, '')), native], ...(hasFraction ? [general] : [])];
}

/** Nearly every epoch is plain digits. As a bigint they parse many times faster than as a wide decimal. */
function plainEpochs(
  { reading, string, typeName }: Dialect,
  value: Sql,
  power: number,
  finer: string,
): Branch[] {
  const whole = `-?[0-9]{1,${18 - power}}`;
  const shifted = reading.replace(
    sql`${value} || ${string('0'.repeat(power))}`,
    `[.]([0-9]{${power}})[0-9]*`,
    '\\1',
  );
  return [
    [reading.matches(value, whole), sql`cast(${value} as ${typeName(bigint)}) * ${10 ** power}`],
    [
      reading.matches(value, `${whole}[.][0-9]{1,${power}}${finer}`),
      sql`cast(${shifted} as ${typeName(bigint)})`,
    ],
  ];
}

/** A count of microseconds within the years 1 to 9999. As from text, only midnight is a date. */
function timeAt(dialect: Dialect, microseconds: Sql, type: ColumnType): Sql {
  if (type.kind === 'timestamptz') return dialect.time.instantAt(microseconds);
  const wallClock = dialect.time.wallClockAt(microseconds);
  if (type.kind === 'timestamp') return wallClock;
  if (type.kind === 'date')
    return where(sql`mod(${microseconds}, 86400000000) = 0`, dialect.time.truncate(wallClock, 'day'));
  return exactly(dialect, type, fromText(dialect, type))(dialect.asText(wallClock, { kind: 'timestamp' }));
}

/** From whole numbers that are an epoch, by arithmetic, which is far cheaper than by text. Undefined for all else. */
export function fromWholeEpoch(
  dialect: Dialect,
  from: ColumnType,
  type: ColumnType,
  [name, ...others]: readonly string[],
): Conversion | undefined {
  const pattern = name === undefined || others.length > 0 ? undefined : patternOf(name);
  if (pattern?.kind !== 'epoch' || exactDigits(from)?.fraction !== 0 || type.kind === 'other')
    return undefined;
  const about = `Converts a whole number, as ${name ?? ''}, to ${type.kind}. Null for what that type cannot hold.`;
  const convert = macro(`${name ?? ''}_to_${type.kind}`, ['value'], about, (value) => {
    const count = sql`(cast(${value} as ${dialect.typeName(bigint)}) * ${10 ** pattern.power})`;
    return where(
      isBetween(dialect, value, epochLimits(pattern.power), bigint),
      timeAt(dialect, named('microseconds', count), type),
    );
  });
  return { convert, fallible: true };
}
