// Whether the values that one column ended with look like those that another began with.
import { sum } from '../../base/collections.js';
import { percent, quoted, roughly } from '../../base/display.js';
import { readBy } from '../../dialects/conversion/pattern-values.js';
import type { TableColumn } from '../../warehouse/warehouse.js';
import { bitsOf, countBits, type Tally, varietyOf } from '../profile.js';
import { median, pick, pooled, shareOf } from '../statistics.js';
import { unitFactor } from '../steps/magnitude-steps.js';
import { compareNames, isCode } from './names.js';
import { formsLike } from './time-forms.js';

/** A column near the change. */
export interface ColumnWindow<Column extends TableColumn = TableColumn> {
  readonly column: Column;
  readonly tallies: readonly Tally[];
}

export interface Likeness {
  /** `alike` is evidence of one column under two names, `unlike` evidence against, and `possible` neither. */
  readonly grade: 'alike' | 'possible' | 'unlike';
  readonly evidence: string;
}

function average(tallies: readonly Tally[], key: 'magnitude' | 'mean' | 'length'): number {
  const known = tallies.filter((tally) => tally[key] !== undefined);
  return sum(known.map((tally) => (tally[key] ?? 0) * tally.hits)) / pooled(known).hits;
}

export const holdsNumbers = ({ column, tallies }: ColumnWindow): boolean =>
  column.family === 'text'
    ? sum(tallies.map(({ numbers }) => numbers)) >= 0.8 * pooled(tallies).hits
    : column.family === 'number' || column.family === 'float';

/** Whether one output column could hold both. */
export const areOneKind = (a: ColumnWindow, b: ColumnWindow): boolean =>
  a.column.nativeType === b.column.nativeType ||
  (a.column.family === 'text' && b.column.family === 'text') ||
  (holdsNumbers(a) && holdsNumbers(b));

const ratio = (a: number, b: number) => (a === b ? 1 : Math.max(a, b) / Math.min(a, b));
const isNear = (a: number, b: number, share: number) =>
  Math.abs(a - b) <= share * Math.max(Math.abs(a), Math.abs(b));

/**
 * Whether every slice of one side is apart from every slice of the other, as miles are from kilometres or debits from
 * credits. Where the number of rows changes too, a row may stand for something else, and sizes prove nothing.
 */
function differInEverySlice(a: ColumnWindow, b: ColumnWindow): boolean {
  const [m = 0, n = 0] = [a, b].map(({ tallies }) => median(tallies.map(({ rows }) => rows)));
  if (Math.min(a.tallies.length, b.tallies.length) < 3 || ratio(m, n) >= 3) return false;
  const figures = ({ tallies }: ColumnWindow, key: 'magnitude' | 'mean') =>
    tallies.flatMap((it) => it[key] ?? []);
  const isBelow = (low: ColumnWindow, high: ColumnWindow) => {
    const [under, over] = [figures(low, 'magnitude'), figures(high, 'magnitude')];
    const isSmaller =
      Math.max(...under) < Math.min(...over) && median(over) - median(under) > Math.log10(1.15);
    return isSmaller || (Math.max(...figures(low, 'mean')) < 0 && Math.min(...figures(high, 'mean')) > 0);
  };
  return isBelow(a, b) || isBelow(b, a);
}

function compareNumbers(a: ColumnWindow, b: ColumnWindow): Likeness {
  const [x = NaN, y = NaN] = [a, b].map(({ tallies }) => 10 ** average(tallies, 'magnitude'));
  const [m = NaN, n = NaN] = [a, b].map(({ tallies }) => average(tallies, 'mean'));
  if (Number.isNaN(x + y)) return { grade: 'possible', evidence: 'one of them is all zeros' };
  const signed = (size: number, mean: number) => roughly(mean < -size / 2 ? -size : size);
  const evidence = `typical values are ${signed(x, m)} and ${signed(y, n)}`;
  const unit = unitFactor(x / y);
  const reason = unit ? `, as after a change of unit by ${roughly(unit)} times` : '';
  if (ratio(x, y) >= 2 || differInEverySlice(a, b)) return { grade: 'unlike', evidence: evidence + reason };
  // Any two flags, or small counts, have much the same size.
  const isVaried = Math.min(varietyOf(a.tallies), varietyOf(b.tallies)) > 3;
  // One range of ids is as large as the next.
  const names = [a.column.name, b.column.name] as const;
  if (names.some(isCode) && ['share', 'none'].includes(compareNames(...names).grade))
    return { grade: 'possible', evidence };
  return { grade: isVaried && isNear(x, y, 0.1) && isNear(m, n, 0.1) ? 'alike' : 'possible', evidence };
}

function compareTexts(a: ColumnWindow, b: ColumnWindow): Likeness {
  const ends = ({ tallies }: ColumnWindow) => tallies.flatMap(({ min = '', max = '' }) => [min, max]);
  const shared = ends(a).find((value) => ends(b).includes(value));
  const [left, right] = [bitsOf(a.tallies), bitsOf(b.tallies)];
  const few = Math.min(varietyOf(a.tallies), varietyOf(b.tallies));
  if (few <= 30) {
    const overlap = countBits(left & right) / countBits(left | right);
    if (shared === undefined && overlap < 0.3)
      return { grade: 'unlike', evidence: 'they hold different values' };
    const evidence = shared === undefined ? 'they share values' : `both hold ${quoted(shared)}`;
    // Any two flags share Y and N.
    const isTelling = few > 2 || (few === 2 && !/^(y|n|yes|no|t|f|true|false)$/i.test(shared ?? ''));
    return { grade: isTelling && overlap >= 0.6 ? 'alike' : 'possible', evidence };
  }
  const [x, y] = [average(a.tallies, 'length'), average(b.tallies, 'length')];
  const evidence = `values are about ${roughly(x)} and ${roughly(y)} characters long`;
  if (ratio(x, y) >= 3 && shared === undefined) return { grade: 'unlike', evidence };
  // Values that never repeat, such as addresses or tokens, can still have one pattern.
  const pattern = (value: string) => value.replaceAll(/\d+/g, '0');
  const patterns = new Set(ends(a).map(pattern));
  const match = shared ?? ends(b).find((value) => /\p{L}{2}/u.test(value) && patterns.has(pattern(value)));
  return match && isNear(x, y, 0.15)
    ? { grade: 'alike', evidence: `both hold values like ${quoted(match)}` }
    : { grade: 'possible', evidence };
}

/** What a column's values stand for, even as text that the first pass could not measure. */
function standsFor(window: ColumnWindow): 'numbers' | 'times' | undefined {
  const { column, tallies } = window;
  if (holdsNumbers(window)) return 'numbers';
  if (column.family !== 'text') return ['date', 'timestamp'].includes(column.family) ? 'times' : undefined;
  const ends = tallies.slice(0, 7).flatMap(({ min = '', max = '' }) => [min, max]);
  const areMost = (test: (text: string) => unknown) =>
    ends.filter(test).length >= Math.max(1, ends.length / 2);
  if (areMost((text) => readBy('1,234.5', text) ?? readBy('1.234,5', text))) return 'numbers';
  return areMost((text) => formsLike(text).length > 0) ? 'times' : undefined;
}

function compareValues(a: ColumnWindow, b: ColumnWindow): Likeness {
  const types = `${a.column.nativeType} and ${b.column.nativeType}`.toLowerCase();
  if (!areOneKind(a, b)) {
    const kind = standsFor(a);
    return kind && kind === standsFor(b)
      ? { grade: 'possible', evidence: `both hold ${kind}` }
      : { grade: 'unlike', evidence: `their types are ${types}` };
  }
  if (holdsNumbers(a) && holdsNumbers(b)) return compareNumbers(a, b);
  const [first, second] = [a, b].map((window) => standsFor(window) === 'times');
  if (first !== second) return { grade: 'unlike', evidence: 'only one of them holds times' };
  if (a.column.family === 'text') return compareTexts(a, b);
  return { grade: 'possible', evidence: `both are ${a.column.nativeType.toLowerCase()}` };
}

export function compareWindows(a: ColumnWindow, b: ColumnWindow): Likeness {
  const likeness = compareValues(a, b);
  // A slice that straddles the change is only partly filled.
  const [x = 0, y = 0] = [a, b].map(({ tallies }) =>
    Math.max(shareOf(pooled(tallies.slice(1, -1))), shareOf(pooled(tallies))),
  );
  if (likeness.grade !== 'alike' || Math.abs(x - y) <= 0.2) return likeness;
  return {
    grade: 'possible',
    evidence: `${likeness.evidence}, but they are ${percent(x)} and ${percent(y)} filled`,
  };
}

type Tallied = TableColumn & Pick<ColumnWindow, 'tallies'>;

/** Whether others hold such values too when it begins, as each bookmaker's odds do. Like values then tell little. */
export function isOneOfACrowd(column: Tallied, all: readonly Tallied[]): boolean {
  const slices = [...column.tallies.keys()].filter((slice) => column.tallies[slice]?.hits).slice(0, 28);
  const windowOf = (it: Tallied) => ({
    column: it,
    tallies: pick(it.tallies, slices).filter(({ hits }) => hits > 0),
  });
  const own = windowOf(column);
  const beside = all.filter(({ name }) => name !== column.name).map(windowOf);
  // Any two long texts, or times, are `possible`.
  const weights = { alike: 3, possible: holdsNumbers(own) ? 1 : 0, unlike: 0 };
  const filled = beside.filter(({ tallies }) => tallies.length > 0);
  return sum(filled.map((other) => weights[compareWindows(own, other).grade])) >= 6;
}
