// The one type of a merged column, whose members may be numbers or times of several types, or texts that spell them.
import { sum } from '../../base/collections.js';
import {
  type ColumnType,
  exactDigits,
  isNumber,
  isTime,
  sameType,
} from '../../contract/values/column-type.js';
import { commonNumberType } from '../../contract/values/type-order.js';
import type { Syntax } from '../../dialects/dialect.js';
import { declaredType, isNameable } from '../../profile/columns/declared-type.js';
import { isCode } from '../../profile/columns/names.js';
import { mergeValueCounts } from '../../profile/value-counts.js';
import type { Surveyed } from '../survey/survey.js';
import { spansOf, type Timeline } from '../survey/timeline.js';
import { isInDoubt } from '../survey/typed-text.js';

export const mostSpans = 5;

/** The slices of a text column that hold something other than a value or a stand-in for null. */
export const junkSlices = ({ typedText }: Surveyed): number[] =>
  typedText?.junk.flatMap((rows, slice) => (rows > 0 ? slice : [])) ?? [];

/** As numbers, the releases 1.1 and 1.10 would be one. */
function spellsANumberTwice({ valueCounts = [] }: Surveyed): boolean {
  const numbers = [...mergeValueCounts(valueCounts).keys()].flatMap((value) =>
    /^\d+\.\d*[1-9]0*$/.test(value) ? Number(value) : [],
  );
  return new Set(numbers).size < numbers.length;
}

/** Whether the draft may parse it. A little junk in a few places is damage. More means that it is something else. */
function isParseable(column: Surveyed, timeline: Timeline): boolean {
  const { typedText } = column;
  if (!typedText || isInDoubt(typedText) || sum(typedText.junk) > 0.01 * typedText.values) return false;
  if (typedText.noun === 'number' && spellsANumberTwice(column)) return false;
  // Junk in the rows with no partition cannot be acknowledged by its place.
  if (typedText.junk[timeline.slices.length]) return false;
  // What dlt set aside in a variant column is known not to be of the column's type, however scattered.
  if (column.source.sql) return true;
  const junk = junkSlices(column);
  return (
    spansOf(timeline, junk).length <= mostSpans && junk.length <= Math.max(1, timeline.slices.length / 10)
  );
}

/** A type that holds every value of each of these, if they are all numbers or all times. */
function commonType(types: readonly ColumnType[]): ColumnType | undefined {
  if (types.every(isTime)) {
    if (types.every(({ kind }) => kind === 'date')) return { kind: 'date' };
    return { kind: types.some(({ kind }) => kind === 'timestamptz') ? 'timestamptz' : 'timestamp' };
  }
  return types.every(isNumber) ? commonNumberType(types) : undefined;
}

/** An era that takes the first of several columns has one pattern of numbers for them all. */
function areSpelledAlike(sources: readonly Surveyed[], era: number): boolean {
  const readings = sources.map(({ typedText, type }) => typedText?.readings[era] ?? { type, pattern: [] });
  const marked = readings.filter(
    ({ type, pattern }) => pattern.length > 0 || exactDigits(type)?.fraction !== 0,
  );
  return (
    readings.some(({ type }) => isTime(type)) ||
    new Set(marked.map(({ pattern }) => pattern.join())).size <= 1
  );
}

export interface Typing {
  /** Absent where a contract has no name for it. */
  readonly type?: ColumnType;
  /** Whether its members' `typedText` is followed. */
  readonly parses: boolean;
}

/** `sources` are the members that each era reads. */
export function typingOf(
  syntax: Syntax,
  members: readonly Surveyed[],
  main: Surveyed,
  sources: readonly (readonly Surveyed[])[],
  timeline: Timeline,
): Typing {
  const spelled = members.filter(({ typedText }) => typedText);
  if (spelled.length > 0 && !isCode(main.name) && spelled.every((member) => isParseable(member, timeline))) {
    const type = commonType(
      members.flatMap(({ typedText, type }) => typedText?.readings.map((it) => it.type) ?? type),
    );
    const isAllowed = type && !syntax.refusedInViews?.types.test(String(syntax.typeName(type)));
    if (isAllowed && sources.every(areSpelledAlike)) return { type, parses: true };
  }
  if (members.every(({ family, type }) => family !== 'text' && sameType(type, main.type))) {
    const type = declaredType(syntax, main);
    const fitsAll = members.every((member) => sameType(declaredType(syntax, member), type));
    return { type: fitsAll ? type : undefined, parses: false };
  }
  const isPlain = members.length > 1 || isNameable(main.type);
  return {
    type: commonType(members.map(({ type }) => type)) ?? (isPlain ? { kind: 'text' } : undefined),
    parses: false,
  };
}
