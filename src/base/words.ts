import { closest, distance } from 'fastest-levenshtein';

/** `1 row`, `1,200 rows`. */
export const counted = (count: number | bigint, one: string, many = `${one}s`): string =>
  `${count.toLocaleString('en-US')} ${Number(count) === 1 ? one : many}`;

/** `a`, `a and b`, `a, b and c`. */
export const listed = (items: readonly string[], last: 'and' | 'or' = 'and'): string =>
  items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} ${last} ${items.slice(-1).join('')}`;

/** The one that a name is probably a slip for. */
export function likelyName(name: string, known: readonly string[]): string | undefined {
  if (known.length === 0) return undefined;
  const nearest = known.find((other) => other.toLowerCase() === name.toLowerCase()) ?? closest(name, known);
  const isNear = distance(name.toLowerCase(), nearest.toLowerCase()) <= Math.max(2, name.length / 2);
  return isNear ? nearest : undefined;
}

/** The next step after an unknown name: the likely one, else the choices if there are at `most` so many, else the nearest. */
export function suggestion(name: string, known: readonly string[], most = 30): string {
  if (known.length === 0) return 'There are none to choose from.';
  const likely = likelyName(name, known);
  if (likely !== undefined) return `Did you mean "${likely}"?`;
  if (known.length <= most) return `Use ${listed(known, 'or')}.`;
  return `The nearest are ${listed(nearestNames(name, known).map((other) => `"${other}"`))}.`;
}

/** A few, the nearest first. */
export function nearestNames(name: string, known: readonly string[]): string[] {
  const lower = name.toLowerCase();
  // `orders` is nearer to `landing.orders` than any count of letters says.
  const away = (other: string) =>
    other.includes(lower) || lower.includes(other) ? 0 : distance(lower, other);
  return [...new Set(known)]
    .map((other) => ({ other, away: away(other.toLowerCase()) }))
    .sort((a, b) => a.away - b.away)
    .slice(0, few)
    .map(({ other }) => other);
}

const few = 3;

/** The same among a project's relations, which are too many to read through. */
export const relationSuggestion = (name: string, known: readonly string[]): string =>
  suggestion(name, known, few);
