// What a query can read from. Columns are looked up by name and made on demand, because without a catalog
// nobody knows all the columns of a source, or of a `select *` from one.
import { memo } from '../base/collections.js';
import type { ManifestNode } from '../dbt/manifest.js';
import { type Field, unresolved } from './field.js';
import type { SetOp } from './plan.js';

/** `unlikely`: the catalog lacks the column, though the catalog may be stale. */
export const certainty = { unlikely: 0, possible: 1, sure: 2 } as const;

export interface Match {
  readonly field: Field;
  readonly certainty: number;
}

export interface Relation {
  /** Undefined when it has no such column. */
  readonly find: (name: string) => Match | undefined;
  /** The columns that are known, in order. */
  readonly fields: () => readonly Field[];
  /** Whether those are all. */
  readonly complete: boolean;
  /** The nodes whose every column, a future one included, arrives here through `*`. */
  readonly starred: ReadonlySet<ManifestNode>;
}

export const sure = (field: Field): Match => ({ field, certainty: certainty.sure });

export function once<T>(compute: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= compute());
}

const noNodes: ReadonlySet<ManifestNode> = new Set();

export const starredIn = (relations: readonly Relation[]): ReadonlySet<ManifestNode> =>
  relations.length === 1 && relations[0]
    ? relations[0].starred
    : new Set(relations.flatMap(({ starred }) => [...starred]));

/** Of several relations' answers for one name, the surest. Valid SQL cannot mean two, so a tie is unresolved. */
export function likeliest(name: string, matches: readonly (Match | undefined)[]): Match | undefined {
  let best: Match[] = [];
  for (const match of matches) {
    const lead = match ? match.certainty - (best[0]?.certainty ?? -1) : -1;
    if (match && lead >= 0) best = lead > 0 ? [match] : [...best, match];
  }
  const [first, second] = best;
  if (!first || !second) return first;
  const candidates = best.map(({ field }) => field);
  return { ...first, field: unresolved(name, 'more than one table may have it', candidates) };
}

/** A relation that may have any column. `make` says what is known of one. */
export function openRelation(make: (name: string) => Field, known: readonly string[] = []): Relation {
  const field = memo(make);
  return {
    find: (name) => ({
      field: field(name),
      certainty: known.includes(name) ? certainty.sure : certainty.possible,
    }),
    fields: () => known.map(field),
    complete: false,
    starred: noNodes,
  };
}

export const unknownRelation = (reason: string, known?: readonly string[]): Relation =>
  openRelation((name) => unresolved(name, reason), known);

/** The same columns, each through `wrap`. */
export function wrapped(relation: Relation, wrap: (field: Field) => Field): Relation {
  const field = memo(wrap);
  return {
    find(name) {
      const match = relation.find(name);
      return match && { field: field(match.field), certainty: match.certainty };
    },
    fields: once(() => relation.fields().map(field)),
    complete: relation.complete,
    starred: relation.starred,
  };
}

export function listedRelation(fields: readonly Field[]): Relation {
  const byName = once(() => {
    const found = new Map<string, Field>();
    for (const field of fields) if (!found.has(field.name)) found.set(field.name, field);
    return found;
  });
  const find = (name: string) => {
    const field = byName().get(name);
    return field && sure(field);
  };
  return { find, fields: () => fields, complete: true, starred: noNodes };
}

/** Relations side by side, as the items of a SELECT are. Of two sure columns with one name, the first wins. */
export function sideBySide(parts: readonly Relation[]): Relation {
  if (parts.length === 1 && parts[0]) return parts[0];
  return {
    find: memo((name: string) => {
      const matches = parts.map((part) => part.find(name));
      return matches.find((match) => match?.certainty === certainty.sure) ?? likeliest(name, matches);
    }),
    fields: once(() => parts.flatMap((part) => part.fields())),
    complete: parts.every((part) => part.complete),
    starred: starredIn(parts),
  };
}

/** The relation with some columns replaced, renamed or, where `changes` holds null, left out. */
export function edited(relation: Relation, changes: ReadonlyMap<string, Field | null>): Relation {
  if (changes.size === 0) return relation;
  const added = listedRelation([...changes.values()].filter((field) => field !== null));
  return {
    ...relation,
    find: (name) => added.find(name) ?? (changes.has(name) ? undefined : relation.find(name)),
    fields: once(() => [
      ...new Set([
        ...relation
          .fields()
          .flatMap((field) => (changes.has(field.name) ? (changes.get(field.name) ?? []) : field)),
        ...added.fields(),
      ]),
    ]),
  };
}

export function unionByName(owner: SetOp, arms: readonly Relation[]): Relation {
  const find = memo((name: string): Match | undefined => {
    const matches = arms.map((arm) => arm.find(name));
    const certainties = matches.flatMap((match) => match?.certainty ?? []);
    if (certainties.length === 0) return undefined;
    const field: Field = { kind: 'united', name, owner, arms: matches.map((match) => match?.field) };
    return { field, certainty: Math.max(...certainties) };
  });
  const names = () => new Set(arms.flatMap((arm) => arm.fields().map(({ name }) => name)));
  return {
    find,
    fields: once(() => [...names()].flatMap((name) => find(name)?.field ?? [])),
    complete: arms.every((arm) => arm.complete),
    starred: starredIn(arms),
  };
}

/** The first arm names the columns. */
export function unionByPosition(owner: SetOp, first: Relation, others: readonly Relation[]): Relation {
  const union = wrapped(first, (field) => {
    const index = first.complete ? first.fields().indexOf(field) : -1;
    const arms = others.map((arm) => {
      const match = arm.complete ? arm.fields()[index] : undefined;
      if (match) return match;
      const namesake = arm.find(field.name)?.field;
      return unresolved(
        field.name,
        'the order of the columns in a UNION is not known',
        namesake && [namesake],
      );
    });
    return { kind: 'united', name: field.name, owner, arms: [field, ...arms] };
  });
  return { ...union, starred: starredIn([first, ...others]) };
}
