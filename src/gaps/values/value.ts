// A value in some rows: what the SQL publishes, and how that rests on what nobody recorded.
import type { Column } from '../../contract/grid/grid.js';
import type { Claim, Eras, Gap, Site, Source } from '../gap.js';
import { anything, either, exactly, isOnly, type Known, mayBeNull } from './known.js';

export interface Value {
  readonly published: Known;
  /** The gaps that it shows honestly. Wherever it is not null, it is what it would be had they been recorded. */
  readonly shows: readonly Source[];
  /** Set when it shows them by saying "not recorded", and is never null. */
  readonly inWords?: boolean;
  readonly claims: readonly Claim[];
  /** For a sum or a count over a group that mixes recorded and unrecorded rows. */
  readonly total?: Total;
  /** For an aggregate: whether those of two groups add up to that of both, or one of them is that of both. */
  readonly folds?: 'adds' | 'picks';
  /** The contract's column that it was read from, under whatever name. */
  readonly cell?: Column;
  /** What that column meant, where that differs by era. */
  readonly meaning?: { readonly gap: Gap; readonly text: string };
  /** For a JSON value or a struct: the keys that have a gap in some era, in lower case and dotted. */
  readonly keys?: ReadonlyMap<string, Value>;
  /** Set for the column that tells a table's rows apart. */
  readonly isKey?: boolean;
}

export interface Total {
  /** The gaps whose rows it leaves out. Empty when it is over all rows. */
  readonly leavesOut: readonly Source[];
  /** Whether it stands under the line of a fraction. */
  readonly isDivisor?: boolean;
  /** Whether it is 0 for unrecorded rows alone, which is a claim of its own. */
  readonly startsAtZero?: boolean;
}

const none: readonly never[] = [];

export const plain = (published: Known): Value =>
  published === anything ? unknownValue : { published, shows: none, claims: none };

/** Of which nothing is known, but that no gap reaches it. */
export const unknownValue: Value = { published: anything, shows: none, claims: none };

export const nullValue = plain(exactly(null));

export const shownNull = (sources: readonly Source[]): Value => ({
  published: exactly(null),
  shows: sources,
  claims: none,
});

export const isNull = ({ published }: Value): boolean => isOnly(published, null);

/** Whether it would differ, had the gaps been recorded. */
export const restsOnGap = ({ shows, claims }: Value): boolean =>
  shows.length > 0 || claims.some(({ effect }) => effect !== 'mixed');

/** Whether it may be null because of a gap. */
export const showsNull = (value: Value): boolean => value.shows.length > 0 && !value.inWords;

/** Lists are mostly empty, or one and the same, and then no new one is made. */
function distinct<T>(
  lists: readonly (readonly T[])[],
  gapOf: (item: T) => Gap,
  isSame: (a: T, b: T) => boolean,
): readonly T[] {
  let only: readonly T[] = none;
  if (lists.every((list) => list.length === 0 || list === (only = only.length > 0 ? only : list)))
    return only;
  const found: T[] = [];
  const byGap = new Map<Gap, T[]>();
  for (const list of lists) {
    for (const item of list) {
      const kin = byGap.get(gapOf(item));
      if (kin?.some((other) => isSame(other, item))) continue;
      if (!kin?.push(item)) byGap.set(gapOf(item), [item]);
      found.push(item);
    }
  }
  return found.length === only.length ? only : found;
}

const isSameSource = (a: Source, b: Source) => a.eras === b.eras;

const isSameClaim = (a: Claim, b: Claim) =>
  a.site === b.site &&
  a.effect === b.effect &&
  a.isOfNullGroup === b.isOfNullGroup &&
  isSameSource(a.source, b.source);

export const allSources = (...lists: (readonly Source[])[]): readonly Source[] =>
  distinct(lists, ({ gap }) => gap, isSameSource);

export const allClaims = (...lists: (readonly Claim[])[]): readonly Claim[] =>
  distinct(lists, ({ source }) => source.gap, isSameClaim);

export const sourcesOfClaims = (claims: readonly Claim[]): readonly Source[] =>
  claims.length === 0
    ? none
    : allSources(...claims.map(({ effect, source }) => (effect === 'mixed' ? none : [source])));

export const sourcesOf = ({ shows, claims }: Value): readonly Source[] =>
  allSources(shows, sourcesOfClaims(claims));

export const claimsOn = (
  sources: readonly Source[],
  site: Site,
  effect: Claim['effect'],
  more?: Partial<Claim>,
): readonly Claim[] => sources.map((source) => ({ site, source, effect, ...more }));

/** A value made from others. It rests on whatever they do, and a null is honest however it came about. */
export function derived(published: Known, inputs: readonly Value[], more: readonly Claim[] = none): Value {
  let [shows, claims]: [readonly Source[], readonly Claim[]] = [none, none];
  let total, folds, cell, meaning;
  for (const input of inputs) {
    if (input.shows.length > 0) shows = allSources(shows, input.shows);
    if (input.claims.length > 0) claims = allClaims(claims, input.claims);
    total ??= input.total;
    folds ??= input.folds;
    cell ??= input.cell;
    meaning ??= input.meaning;
  }
  if (more.length > 0) claims = allClaims(claims, more);
  if (isOnly(published, null))
    return shows.length + claims.length > 0
      ? shownNull(allSources(shows, sourcesOfClaims(claims)))
      : nullValue;
  if (shows.length + claims.length === 0 && !(total ?? folds ?? cell ?? meaning)) return plain(published);
  return { published, shows: mayBeNull(published) ? shows : none, claims, total, folds, cell, meaning };
}

/** What a value holds under some keys. Undefined where no gap is known there. */
export function valueAt(holder: Value, path: readonly string[]): Value | undefined {
  if (!holder.keys || path.length === 0) return holder.keys && holder;
  const label = path.join('.').toLowerCase();
  const inner = [...holder.keys].flatMap(([key, value]) =>
    key.startsWith(`${label}.`) ? [[key.slice(label.length + 1), value] as const] : [],
  );
  const own = holder.keys.get(label);
  return inner.length > 0 ? { ...(own ?? derived(holder.published, [holder])), keys: new Map(inner) } : own;
}

/** A value that is one of several, by a choice that rests on no gap. */
export function oneOf(values: readonly Value[]): Value {
  const first = values[0] ?? nullValue;
  if (values.every((value) => value === first)) return first;
  const all = values.length > 2 ? [...new Set(values)] : values;
  const published = all.map((value) => value.published).reduce(either);
  const worded = all.filter((value) => value.inWords);
  const keys = all.find((value) => value.keys)?.keys;
  const value = keys ? { ...derived(published, all), keys } : derived(published, all);
  // Words stay words, unless a null of some gap may stand in their place.
  if (worded.length === 0 || all.some(showsNull)) return value;
  return { ...value, shows: allSources(...worded.map(({ shows }) => shows)), inWords: true };
}

export const pinnedSources = (sources: readonly Source[], eras: Eras): readonly Source[] =>
  sources.map((source) => (source.eras === undefined ? { ...source, eras } : source));

export const pinnedClaims = (claims: readonly Claim[], eras: Eras): readonly Claim[] =>
  claims.map((claim) =>
    claim.source.eras === undefined ? { ...claim, source: { ...claim.source, eras } } : claim,
  );

/** For a value that moves to another row: it keeps the eras of the row that it came from. */
export function pinned(value: Value, eras: Eras): Value {
  if (value.shows.length + value.claims.length === 0) return value;
  const total = value.total && { ...value.total, leavesOut: pinnedSources(value.total.leavesOut, eras) };
  return {
    ...value,
    shows: pinnedSources(value.shows, eras),
    claims: pinnedClaims(value.claims, eras),
    total,
  };
}
