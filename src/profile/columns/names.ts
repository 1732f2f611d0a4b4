// What a column's name suggests, and the name that the draft gives it.
import type { Syntax } from '../../dialects/dialect.js';
import { storedName } from '../../dialects/identifier.js';

/** `customerID`, `Customer Id` and `customer_id` all give `customer`, `id`; `age<5` gives `age`, `lt`, `5`. */
export const wordsOf = (name: string): string[] =>
  name
    .replaceAll(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .replaceAll(/[<>](?==? ?\d)/g, (sign) => (sign === '<' ? ' lt ' : ' gt '))
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? [];

const wordTest = (words: string) => {
  const known = new Set(words.split(' '));
  return (word: string) => known.has(word);
};

const isIdWord = wordTest('id ids uid uuid guid key pk sk hash version seq sequence offset');
const isCodeWord = wordTest(
  'code codes zip zipcode postcode postal phone sku ean isbn ssn iban fips no nr number ref firmware release build port pid asn',
);
const isCategoryWord = wordTest(
  'status state type kind category class tier level code reason method channel',
);

// Words that a rename adds or drops without changing what the column means.
const isFiller = wordTest(
  'new old legacy raw text txt str string num int value val at on is has the v1 v2 v3',
);

const isUnitWord = wordTest(
  'cents pence minor major micros dollars euros usd eur gbp jpy cny inr chf cad aud thousands millions ' +
    'ns us ms millis milliseconds s sec secs seconds min mins minutes h hr hrs hours days weeks months years ' +
    'mg g grams kg kilograms tons tonnes lb lbs pounds oz ml l liters litres gal gallons ' +
    'mm cm m meters metres km kilometers kilometres mi miles inches ft feet mph kph kmh knots ' +
    'w kw mw wh kwh mwh kj kcal pa kpa hpa bar psi deg rad c f k celsius fahrenheit kelvin ' +
    'bits bytes kb mb gb tb kib mib gib pct percent bps net gross incl excl utc local',
);
const isNegation = wordTest('not non without');
const isQualifier = (word: string) => isUnitWord(word) || isNegation(word);

// Columns that come in pairs, and hold much the same values.
const opposites = [
  [
    'start from origin begin source src pickup departure first open',
    'end to stop dest destination dst target dropoff arrival last close',
  ],
  ['min minimum low lower lt', 'max maximum high upper gt'],
  ['lat latitude x width', 'lon lng long longitude y height'],
  [
    'home buyer sender billing debit in created',
    'away seller recipient receiver shipping credit out updated',
  ],
].map((sides) => sides.map(wordTest));

/** Such a column names a thing, so its size means nothing and its values are no categories. */
export const isIdentifier = (name: string): boolean => isIdWord(wordsOf(name).at(-1) ?? '');

/** Its digits are not a quantity. */
export const isCode = (name: string): boolean => isIdentifier(name) || isCodeWord(wordsOf(name).at(-1) ?? '');

export const suggestsCategory = (name: string): boolean => isCategoryWord(wordsOf(name).at(-1) ?? '');

/** Whether its numbers could have a unit. */
export const mayBeQuantity = (name: string): boolean => !isCode(name) && !suggestsCategory(name);

/** `lat` for `latitude`, and `qty` for `quantity`, but not `line1` for `line12`. */
function abbreviates(short: string, long: string): boolean {
  if (short.length < 3 || short.length > long.length || /\d/.test(short)) return short === long;
  const skeleton =
    !/[aeiou]/.test(short.slice(1)) && new RegExp(`^${Array.from(short).join('.*')}`).test(long);
  return long.startsWith(short) || skeleton;
}

export interface NameLikeness {
  /** `same` but for case, punctuation, abbreviation and filler; one `contains` the other's words; they `share` a word that is no number. */
  readonly grade: 'same' | 'contains' | 'share' | 'none';
  /** The words that only one of them has. */
  readonly extra: readonly string[];
  /** Each has a word of its own that is no unit or negation, as `doses_50plus` and `doses_12plus_pct` have. */
  readonly isOtherThing?: boolean;
}

/** Whether one name has a unit or a negation that the other lacks. */
export const changesMeaning = ({ extra }: NameLikeness): boolean => extra.some(isQualifier);

/** Whether they are the two sides of a pair, as `start_station` and `to_id` are. */
export const areOpposed = ({ extra }: NameLikeness): boolean =>
  opposites.some((sides) => sides.every((isOnSide) => extra.some(isOnSide)));

/** Two keys of one object are no more alike for that. */
function withoutSharedParents(a: string, b: string): [string, string] {
  const parent = a.slice(0, a.indexOf('.') + 1);
  return parent && b.startsWith(parent)
    ? withoutSharedParents(a.slice(parent.length), b.slice(parent.length))
    : [a, b];
}

export function compareNames(a: string, b: string): NameLikeness {
  const [left = [], right = []] = withoutSharedParents(a, b).map(wordsOf);
  if (left.join('') === right.join('')) return { grade: 'same', extra: [] };
  const unmatched = (words: string[], others: string[]) =>
    words.filter((word) => !others.some((other) => abbreviates(word, other) || abbreviates(other, word)));
  const [onlyLeft, onlyRight] = [unmatched(left, right), unmatched(right, left)];
  const extra = [...onlyLeft, ...onlyRight];
  if (onlyLeft.length === left.length) return { grade: 'none', extra };
  if (extra.every(isFiller)) return { grade: 'same', extra };
  if (onlyLeft.length === 0 || onlyRight.length === 0) return { grade: 'contains', extra };
  if (left.every((word) => onlyLeft.includes(word) || /^(\d+|lt|gt)$/.test(word)))
    return { grade: 'none', extra };
  return {
    grade: 'share',
    extra,
    isOtherThing: [onlyLeft, onlyRight].every((own) => !own.every(isQualifier)),
  };
}

/** A stored name as a contract spells it: in lower case where that means the same, else quoted if it must be. */
export function spelled(syntax: Syntax, name: string): { name: string; quote?: true } {
  if (name !== name.trim()) return { name, quote: true };
  if (storedName(syntax, name.toLowerCase()) === name) return { name: name.toLowerCase() };
  return storedName(syntax, name) === name ? { name } : { name, quote: true };
}

/** A name that needs no quotes anywhere. */
export function plainName(name: string): string {
  const plain = wordsOf(name.normalize('NFKD').replaceAll(/\p{M}/gu, ''))
    .join('_')
    .replaceAll(/[^a-z0-9_]/g, '');
  return /^[a-z]/.test(plain) ? plain : `c_${plain}`.replace(/_+$/, '');
}

/**
 * Gives each stored name an output name that is one word, and clear of the others and of those that `generate` adds.
 * A name that is fine as it is always keeps it.
 */
export function outputNames(partition: string, names: readonly string[]): string[] {
  const isWord = (name: string) => /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name);
  const taken = new Set(['era', partition.toLowerCase()]);
  const given = [...names];
  for (const [at, stored] of [...names.entries()].sort(
    ([, a], [, b]) => Number(isWord(b)) - Number(isWord(a)),
  )) {
    const base = (
      isWord(stored)
        ? stored
        : wordsOf(stored)
            .join('_')
            .replace(/^(?!\p{L})/u, 'c_')
    )
      .replace(/^erawise_/i, 'source_$&')
      .replace(/__(state|label)$/i, '_$1');
    let name = taken.has(base.toLowerCase()) ? `source_${base}` : base;
    for (let number = 2; taken.has(name.toLowerCase()); number++) name = `${base}_${number}`;
    taken.add(name.toLowerCase());
    given[at] = name;
  }
  return given;
}

/** An id that no era has, and that no selector would misread. */
export function freeEraId(eras: readonly { readonly id: string }[], wanted: string): string {
  const id = wanted.trim().replaceAll(/\.{2,}|^\.|\.$/g, '_');
  return eras.some((era) => era.id === id) ? freeEraId(eras, `v${id}`) : id;
}
