// Values that stop as others take their place: `Subscriber` became `member`.
import { compareText, sum } from '../../base/collections.js';
import { percent, quoted, someOf } from '../../base/display.js';
import { listed } from '../../base/words.js';
import { falseWords, trueWords } from '../../contract/values/typed-value.js';
import { isTellingAbsence } from '../statistics.js';
import { mergeValueCounts, type ValueCounts } from '../value-counts.js';
import { compareNames, isIdentifier, suggestsCategory, wordsOf } from './names.js';
import { namesAgree } from './renames.js';

export interface Recode {
  /** Each old value with the new one that its name or its share points to. */
  readonly map: ReadonlyMap<string, string>;
  /** Values that were replaced too, where nothing tells which by which. */
  readonly unmatched: { readonly older: readonly string[]; readonly newer: readonly string[] };
  /** The share of the old rows whose value stopped, and is not in the map. */
  readonly left: number;
  /** How far the shares moved at most, in log odds. */
  readonly distance: number;
  readonly evidence: string;
}

interface Share {
  readonly value: string;
  readonly share: number;
}

const rowsOf = (counts: ValueCounts): number => sum([...counts.values()]);
const total = (values: readonly Share[]): number => sum(values.map(({ share }) => share));
const logOdds = (share: number): number => Math.log((share + 0.002) / (1.002 - share));
const distanceOf = (a: Share, b: Share): number => Math.abs(logOdds(a.share) - logOdds(b.share));

/** The first four weeks that have values, or more if they hold few. */
function nearest(series: readonly ValueCounts[]): ValueCounts {
  let rows = 0;
  const filled = series.filter((counts) => counts.size > 0);
  return mergeValueCounts(filled.filter((counts, at) => (rows += rowsOf(counts)) < 500 || at < 28));
}

/** The values of one side that the other lacks, and not by chance. The commonest first, on every warehouse. */
function onlyIn(own: ValueCounts, other: ValueCounts): Share[] {
  const [rows, others] = [rowsOf(own), rowsOf(other)];
  return [...own]
    .filter(([value, hits]) => !other.has(value) && isTellingAbsence(others, { rows: rows + others, hits }))
    .map(([value, hits]) => ({ value, share: hits / rows }))
    .sort((a, b) => b.share - a.share || compareText(a.value, b.value));
}

const truthOf = (value: string): number =>
  [falseWords, trueWords].findIndex((words) => words.includes(value.toLowerCase()));

/** `US` and `USA`, `m` and `Male`, `Y` and `true`. */
function areSpelledAlike(a: string, b: string): boolean {
  if (truthOf(a) >= 0 && truthOf(b) >= 0) return truthOf(a) === truthOf(b);
  const [short = '', long = ''] = [a, b]
    .map((it) => wordsOf(it).join(''))
    .sort((x, y) => x.length - y.length);
  if (!/\p{L}/u.test(short) || short.replaceAll(/\D/g, '') !== long.replaceAll(/\D/g, '')) return false;
  return long.startsWith(short) || compareNames(a, b).grade === 'same';
}

/** The pairs that are each other's nearest, by a clear margin. */
function mutualPairs(
  older: readonly Share[],
  newer: readonly Share[],
  distance: (a: Share, b: Share) => number,
  most: number,
): [Share, Share][] {
  const all = older.flatMap((a) => newer.map((b) => ({ a, b, apart: distance(a, b) })));
  return all
    .filter(({ apart }) => apart <= most)
    .filter(({ a, b, apart }) => !all.some((it) => (it.a === a) !== (it.b === b) && it.apart < apart + 0.25))
    .map(({ a, b }) => [a, b]);
}

/** Amounts, dates, ids and prose give way to others all the time. A number counts where the name says that it is a code. */
function mayBeRecoded(names: readonly string[], series: readonly ValueCounts[]): boolean {
  const values = [...mergeValueCounts(series).keys()];
  const hasWords = values.some((value) => /\p{L}/u.test(value) && !/^\d{4}-\d\d/.test(value));
  const isProse = values.some((value) => value.length > 64);
  return !names.some(isIdentifier) && !isProse && (hasWords || names.some(suggestsCategory));
}

function recodeBetween(earlier: ValueCounts, later: ValueCounts): Recode | undefined {
  const [gone, come] = [onlyIn(earlier, later), onlyIn(later, earlier)];
  const left = (pairs: readonly Share[][], values: readonly Share[]) =>
    values.filter((it) => !pairs.some((pair) => pair.includes(it)));
  const spelling = (a: Share, b: Share) => (areSpelledAlike(a.value, b.value) ? distanceOf(a, b) : Infinity);
  const byName = mutualPairs(gone, come, spelling, 2);
  // Where every value is replaced, their order says more than their exact shares, which move with the season.
  const isWhole = Math.min(total(gone), total(come)) > 0.95;
  // One constant after another is a setting or a date.
  const isTelling = ({ share }: Share) => share >= 0.01 && share <= 0.99;
  const rest = (pairs: readonly Share[][], values: readonly Share[]) => left(pairs, values).filter(isTelling);
  const pairs = [
    ...byName,
    ...mutualPairs(rest(byName, gone), rest(byName, come), distanceOf, isWhole ? 1.25 : 0.5),
  ];
  const [older, newer] = [rest(pairs, gone), rest(pairs, come)];
  const isSwapped =
    older.length > 1 &&
    older.length === newer.length &&
    older.every((a, at) => distanceOf(a, newer[at] ?? a) <= 0.5);
  if (pairs.length === 0 && !isSwapped) return undefined;
  if (isWhole && !isSwapped && total(older) + total(newer) > 0.5) return undefined;
  const shown = ({ value, share }: Share) => `${quoted(value)} (${percent(share)})`;
  const list = (values: readonly Share[]) => listed(someOf(values.map(shown)));
  const values = (some: readonly Share[]) => (isSwapped ? some.map(({ value }) => value) : []);
  return {
    map: new Map(pairs.map(([a, b]) => [a.value, b.value])),
    unmatched: { older: values(older), newer: values(newer) },
    left: total(older),
    distance: Math.max(0, ...pairs.map(([a, b]) => distanceOf(a, b))),
    evidence: listed([
      ...someOf(pairs.map(([a, b]) => `${shown(a)} gives way to ${shown(b)}`)),
      ...(isSwapped ? [`${list(older)} give way to ${list(newer)}, in no known order`] : []),
    ]),
  };
}

// When a whole schema is replaced, each column is compared with many.
const windows = new WeakMap<readonly ValueCounts[], { first: ValueCounts; last: ValueCounts }>();

function windowsOf(series: readonly ValueCounts[]) {
  const found = windows.get(series) ?? { first: nearest(series), last: nearest(series.toReversed()) };
  windows.set(series, found);
  return found;
}

interface Counted {
  readonly name: string;
  /** In the order of time. */
  readonly valueCounts?: readonly ValueCounts[];
}

/** From the last values of one column to the first of another. */
export function recodeAcross(older: Counted, newer: Counted): Recode | undefined {
  if (!older.valueCounts || !newer.valueCounts) return undefined;
  const sides = [windowsOf(older.valueCounts).last, windowsOf(newer.valueCounts).first] as const;
  const recode = mayBeRecoded([older.name, newer.name], sides) ? recodeBetween(...sides) : undefined;
  // Where nothing but the values says that they are one column, several values must all find a partner.
  const isTelling = recode && recode.map.size > 1 && recode.left < 0.05;
  return recode && (isTelling || namesAgree(compareNames(older.name, newer.name))) ? recode : undefined;
}

/** The recodings inside one column, each with the place in the series where the new values begin. */
export function findRecodes(
  names: readonly string[],
  series: readonly ValueCounts[],
): (Recode & { readonly index: number })[] {
  if (!mayBeRecoded(names, series)) return [];
  const spans = [...mergeValueCounts(series).keys()].map((value) => ({
    value,
    start: series.findIndex((counts) => counts.has(value)),
    end: series.findLastIndex((counts) => counts.has(value)) + 1,
  }));
  const starts = [...new Set(spans.map(({ start }) => start))].filter(Boolean).sort((a, b) => a - b);
  const found: (Recode & { index: number })[] = [];
  // Values that keep coming and going, as campaigns do, replace nothing.
  if (new Set(spans.map(({ end }) => end).filter((end) => end < series.length - 14)).size > 6) return found;
  for (const index of starts) {
    // During a rollout both are written.
    const ends = spans
      .filter(({ start, end }) => start < index && end >= index && end <= index + 14 && end < series.length)
      .map(({ end }) => end);
    const recode = recodeBetween(
      nearest(series.slice(0, index).reverse()),
      nearest(series.slice(Math.max(index, ...ends))),
    );
    const [older, newer] = recode ? valuesOf(recode) : [[], []];
    // Values that come back take turns, and those that begin later belong to a later change.
    const isLasting = spans.every(
      ({ value, start, end }) =>
        (!older.includes(value) || end <= index + 14) && (!newer.includes(value) || start >= index),
    );
    const opens = spans.some(({ value, start }) => start === index && newer.includes(value));
    if (recode && isLasting && opens) found.push({ ...recode, index });
  }
  return found;
}

/** The old values and the new. */
export const valuesOf = ({ map, unmatched }: Recode): [string[], string[]] => [
  [...map.keys(), ...unmatched.older],
  [...map.values(), ...unmatched.newer],
];

/** The `map` that reads the old values as the new. What is unmatched is for a person to fill in. */
export const towardsNewer = ({ map, unmatched }: Recode): Map<string, string> =>
  new Map([...map, ...unmatched.older.map((value) => [value, '...'] as const)]);

/** The reverse, which keeps today's readers working. */
export const towardsOlder = ({ map, unmatched }: Recode): Map<string, string> =>
  new Map([
    ...[...map].map(([older, newer]) => [newer, older] as const),
    ...unmatched.newer.map((value) => [value, '...'] as const),
  ]);
