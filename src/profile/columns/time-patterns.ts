// Which patterns read a column of times, from the evidence of its texts.
import { groupBy, sumOf } from '../../base/collections.js';
import { formsLike, isFinerThanMicroseconds, isReadBy, type TimeForm } from './time-forms.js';

export interface TimeReading {
  readonly type: { readonly kind: 'date' | 'timestamp' };
  /** The most used first. Empty for ISO. */
  readonly pattern: readonly string[];
  readonly truncate: boolean;
  /** How many of the texts it cannot read. */
  readonly unread: number;
}

export interface TimePatterns extends TimeReading {
  /** Other readings that the texts do not rule out: with the month first, say. With any, this one is a guess. */
  readonly rivals: readonly TimeReading[];
}

/** Some texts, and the forms that read each of them. */
export interface Sighting {
  readonly forms: readonly TimeForm[];
  readonly isFiner: boolean;
  readonly count: number;
}

export const formKey = ({ pattern, isDate }: TimeForm): string => `${pattern} ${String(isDate)}`;

const spread = (numbers: readonly number[]): number =>
  numbers.reduce((a, b) => Math.max(a, b), 0) - numbers.reduce((a, b) => Math.min(a, b), 99);

/** 14/08/21 may always be a day of 2014. That is worth a thought only where the first field moves less than the last. */
function mayStartWithYear(texts: readonly string[]): boolean {
  const dates = texts.flatMap((text) => {
    const [, first, last] = /^\D*(\d\d?)\D\d\d?\D(\d\d)(?!\d)/.exec(text) ?? [];
    return first ? { first: Number(first), last: Number(last) } : [];
  });
  return (
    dates.some(({ first }) => first > 31) ||
    spread(dates.map(({ first }) => first)) < spread(dates.map(({ last }) => last))
  );
}

/** The forms that look like any of these texts, the commonest first. */
export function formsAmong(texts: readonly string[]): TimeForm[] {
  const takesYearFirst = mayStartWithYear(texts);
  const forms = texts.flatMap(formsLike).filter(({ order }) => takesYearFirst || order?.first !== 'year');
  return groupBy(forms, formKey)
    .sort((a, b) => b.length - a.length)
    .map(([form]) => form);
}

const countOf = (sightings: readonly Sighting[]): number => sumOf(sightings, ({ count }) => count);

function readingBy(sightings: readonly Sighting[], isChosen: (form: TimeForm) => boolean): TimeReading {
  const used: TimeForm[] = [];
  let unread = sightings;
  // Each time the form that reads most of what is left, so that `May` brings in no second pattern.
  for (;;) {
    const votes = unread.flatMap(({ forms, count }) =>
      forms.filter(isChosen).map((form) => ({ form, count })),
    );
    const [best] = groupBy(votes, ({ form }) => formKey(form))
      .map((alike) => ({ form: alike[0].form, count: sumOf(alike, ({ count }) => count) }))
      .sort((a, b) => b.count - a.count);
    if (!best) break;
    used.push(best.form);
    unread = unread.filter(({ forms }) => !forms.map(formKey).includes(formKey(best.form)));
  }
  const pattern = [...new Set(used.map((form) => form.pattern))];
  return {
    type: { kind: used.every(({ isDate }) => isDate) ? 'date' : 'timestamp' },
    pattern: pattern.join() === 'iso' ? [] : pattern,
    truncate: sightings.some(({ forms, isFiner }) => isFiner && forms.some(isChosen)),
    unread: countOf(unread),
  };
}

const orders = ['day', 'month', 'year'] as const;

/** The best order first, and then each that it does not rule out. A few texts in another order are damage. */
function possibleOrders(sightings: readonly Sighting[], separator: string) {
  const readBy = (first: string) =>
    sightings.filter(({ forms }) =>
      forms.some(({ order }) => order?.separator === separator && order.first === first),
    );
  const ranked = orders
    .map((first) => ({ first, read: readBy(first) }))
    .filter(({ read }) => read.length > 0)
    .sort((a, b) => countOf(b.read) - countOf(a.read));
  const best = ranked[0]?.read ?? [];
  const only = (these: readonly Sighting[], those: readonly Sighting[]) =>
    countOf(these.filter((sighting) => !those.includes(sighting)));
  // One slip among many first days of a month must not decide the order.
  const isRuledOut = (read: readonly Sighting[]) =>
    only(best, read) > 100 * only(read, best) && only(best, read) >= 0.02 * countOf(best);
  return ranked.filter(({ read }) => !isRuledOut(read)).map(({ first }) => first);
}

/** Undefined unless most of the texts are times. */
export function chooseTimePatterns(sightings: readonly Sighting[]): TimePatterns | undefined {
  const separators = new Set(
    sightings.flatMap(({ forms }) => forms.flatMap(({ order }) => order?.separator ?? [])),
  );
  const possible = new Map(
    [...separators].map((separator) => [separator, possibleOrders(sightings, separator)]),
  );
  const readingAt = (rank: number) =>
    readingBy(sightings, ({ order }) => {
      const ranked = order && possible.get(order.separator);
      return !ranked || order.first === (ranked[rank] ?? ranked[0]);
    });
  const best = readingAt(0);
  if (best.unread * 2 >= countOf(sightings)) return undefined;
  const rivals = [1, 2].filter((rank) => [...possible.values()].some(({ length }) => rank < length));
  return { ...best, rivals: rivals.map(readingAt) };
}

/** How to read texts like these as dates or timestamps. Undefined unless most of them are. */
export function timePatternsFor(texts: readonly string[]): TimePatterns | undefined {
  const forms = formsAmong(texts);
  const each = texts.map((text) => ({
    forms: forms.filter((form) => isReadBy(form, text)),
    isFiner: isFinerThanMicroseconds(text),
  }));
  return chooseTimePatterns(
    groupBy(each, (one) => [one.isFiner, ...one.forms.map(formKey)].join()).map((alike) => ({
      ...alike[0],
      count: alike.length,
    })),
  );
}
