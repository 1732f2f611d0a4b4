// Columns whose texts spell numbers or times, and numbers that spell times.
import { sum, sumOf } from '../../base/collections.js';
import type { Dialect } from '../../dialects/dialect.js';
import { isPlaceholder, placeholders } from '../../profile/columns/placeholders.js';
import { varietyOf } from '../../profile/profile.js';
import { pick } from '../../profile/statistics.js';
import { mergeValueCounts, type ValueCounts } from '../../profile/value-counts.js';
import { caseOf, FALSE, isIn, NULL } from '../../sql/conditions.js';
import type { Sql } from '../../sql/fragment.js';
import { sql } from '../../sql/sql.js';
import { numberSorter } from './number-kinds.js';
import type { Physical } from './physical.js';
import type { Sorter, TextReading } from './sorter.js';
import { timeSorter } from './time-kinds.js';
import type { Timeline } from './timeline.js';

export interface TypedText {
  readonly noun: Sorter['noun'];
  /** For each era. */
  readonly readings: readonly TextReading[];
  /** Empty unless the rows leave a doubt: then every reading that they allow, the likeliest first. */
  readonly choices: readonly TextReading[];
  /** See `Sorter`. */
  readonly doubt?: string;
  /** The stand-ins for null that it holds, such as `n/a`. */
  readonly nullIf: readonly string[];
  /** For each slice, the rows with such a stand-in, and those with anything else that cannot be read. */
  readonly blanks: readonly number[];
  readonly junk: readonly number[];
  /** The rows that can. */
  readonly values: number;
}

export const isInDoubt = ({ choices, doubt }: TypedText): boolean =>
  choices.length > 0 || doubt !== undefined;

/** What the second pass counts, and what to make of the counts: one for each slice, and one for the rows in none. */
export interface TypedTextProbe {
  readonly sql: Sql;
  readonly judge: (counts: readonly ValueCounts[], timeline: Timeline) => TypedText | undefined;
}

/** A stand-in for null is counted as itself, after this. */
const blank = '=';

function sorterOf(dialect: Dialect, column: Physical, unpartitioned: number): Sorter | undefined {
  const { family, tallies } = column;
  if (!['text', 'number', 'float'].includes(family)) return undefined;
  const ends = new Set(tallies.flatMap(({ min, max }) => [min ?? '', max ?? '']));
  const samples = [...ends].filter((text) => !isPlaceholder(text));
  const numbers = family === 'text' ? numberSorter(dialect, column, samples, unpartitioned) : undefined;
  // With no sample, a column of many values may still be times.
  if (samples.length === 0 && (numbers ?? varietyOf(tallies) < 10)) return numbers;
  return timeSorter(dialect, column, samples) ?? numbers;
}

/** Undefined for a column of words, or of plain numbers. */
export function typedTextProbe(
  dialect: Dialect,
  column: Physical,
  unpartitioned: number,
): TypedTextProbe | undefined {
  const sorter = sorterOf(dialect, column, unpartitioned);
  if (!sorter) return undefined;
  const { string } = dialect;
  const standIns = [...placeholders, ...(sorter.placeholders ?? [])].map(string);
  const isBlank = column.family === 'text' ? isIn(sql`lower(trim(${column.sql}))`, standIns) : FALSE;
  const other = caseOf([[isBlank, sql`${string(blank)} || ${column.sql}`]], sql`'junk'`);
  return {
    sql: caseOf([[sql`${column.sql} is null`, NULL]], sql`coalesce(${sorter.kind}, ${other})`),
    judge: (counts, timeline) => judge(sorter, counts, timeline),
  };
}

/** A writer that moved to ISO did so for good, so an era needs only its own side of that change. */
function withIsoOnlyIfUsed(whole: TextReading, { pattern: own }: TextReading): TextReading {
  if (!whole.pattern.includes('iso') || own.includes('iso')) return whole;
  return { ...whole, pattern: own.length > 0 ? whole.pattern.filter((one) => one !== 'iso') : [] };
}

function judge(sorter: Sorter, counts: readonly ValueCounts[], { eras }: Timeline): TypedText | undefined {
  const kinds = counts.map((own) => new Map([...own].filter(([kind]) => !kind.startsWith(blank))));
  const rowsIn = (own: ValueCounts = new Map()) => sumOf([...own], ([, rows]) => rows);
  const unread = (reading: TextReading, own: ValueCounts) =>
    sumOf([...own], ([kind, rows]) => (sorter.reads(reading, kind) ? 0 : rows));
  const total = mergeValueCounts(kinds);
  const whole = sorter.readings(total);
  const [best] = whole;
  if (!best) return undefined;

  // A writer may have changed its locale along with the schema.
  const apart = eras.map(({ slices }) => {
    const own = mergeValueCounts(pick(kinds, slices));
    const [reading = best, rival] = sorter.readings(own);
    return { reading, rival, gain: unread(best, own) - unread(reading, own) };
  });
  const isByEra = apart.every(({ rival }) => !rival) && sumOf(apart, ({ gain }) => gain) > 0;
  const readings = apart.map(({ reading }) => (isByEra ? reading : withIsoOnlyIfUsed(best, reading)));
  const bySlice = new Map(eras.flatMap(({ slices }, at) => slices.map((slice) => [slice, readings[at]])));
  const junk = kinds.map((own, slice) => unread(bySlice.get(slice) ?? best, own));
  const standIns = [...mergeValueCounts(counts).keys()].filter((kind) => kind.startsWith(blank));
  return {
    noun: sorter.noun,
    readings,
    choices: isByEra || whole.length === 1 ? [] : whole,
    doubt: sorter.doubt?.(best),
    nullIf: standIns.map((kind) => kind.slice(blank.length)).sort(),
    blanks: counts.map((own, slice) => rowsIn(own) - rowsIn(kinds[slice])),
    junk,
    values: rowsIn(total) - sum(junk),
  };
}
