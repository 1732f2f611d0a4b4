// Lists, maps and sums.

/** Items with equal keys, in order of first appearance. */
export function groupBy<T>(items: Iterable<T>, key: (item: T) => string): [T, ...T[]][] {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    const name = key(item);
    const group = groups.get(name);
    if (group) group.push(item);
    else groups.set(name, [item]);
  }
  return [...groups.values()];
}

/** Each item under every one of its keys. */
export function indexBy<Key, T>(items: readonly T[], keys: (item: T) => readonly Key[]): Map<Key, T[]> {
  const index = new Map<Key, T[]>();
  for (const item of items) {
    for (const key of keys(item)) {
      if (!index.get(key)?.push(item)) index.set(key, [item]);
    }
  }
  return index;
}

export const sum = (numbers: readonly number[]): number => numbers.reduce((total, next) => total + next, 0);

export const sumOf = <T>(items: readonly T[], count: (item: T) => number): number =>
  items.reduce((sum, item) => sum + count(item), 0);

export const chunked = <T>(items: readonly T[], size: number): T[][] =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );

/** An order that no collation or rule for nulls can change. Null is last. */
export const compareText = (a: string | null = null, b: string | null = null): number =>
  a === null || b === null ? Number(a === null) - Number(b === null) : a < b ? -1 : Number(a > b);

interface Cache<Key, Value> {
  get(key: Key): Value | undefined;
  has(key: Key): boolean;
  set(key: Key, value: Value): unknown;
}

/** Caches a function by the identity of its argument. */
export function memo<Key, Value>(
  compute: (key: Key) => Value,
  cache?: Cache<Key, Value>,
): (key: Key) => Value {
  return (key) => {
    // Many are never called.
    cache ??= new Map();
    const known = cache.get(key);
    if (known !== undefined || cache.has(key)) return known as Value;
    const value = compute(key);
    cache.set(key, value);
    return value;
  };
}

/** The same for an object that never changes, and only while it lives. */
export const weakMemo = <Key extends object, Value>(compute: (key: Key) => Value): ((key: Key) => Value) =>
  memo(compute, new WeakMap());

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
