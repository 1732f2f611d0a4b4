// Work on many tables, of which one that cannot be read stops no other.
import { setImmediate } from 'node:timers/promises';
import { InputError } from '../../base/problem.js';
import { sql } from '../../sql/sql.js';
import type { Reader, Warehouse } from '../../warehouse/warehouse.js';

export interface Failure<Item> {
  readonly item: Item;
  readonly error: InputError;
}

export interface Outcomes<Item, Result> {
  readonly results: Result[];
  readonly failures: Failure<Item>[];
}

export const isRefusal = (error: InputError): boolean => error.problems[0]?.code === 'query-failed';

/**
 * Reads that start together are one call of dbt, and fail together, so those that fail are tried again in two groups.
 * A direct connection takes one table at a time, and reads none twice.
 */
export async function eachApart<Item, Result>(
  warehouse: Warehouse,
  items: readonly Item[],
  nameOf: (item: Item) => string,
  work: (group: readonly Item[]) => Promise<PromiseSettledResult<Result>[]>,
): Promise<Outcomes<Item, Result>> {
  const done = new Map<Item, Result>();
  const failures: Failure<Item>[] = [];
  const groups = warehouse.route === 'dbt' ? [items] : items.map((item) => [item]);
  let isReachable = warehouse.route === 'direct';
  for (const group of groups) {
    const refused: Failure<Item>[] = [];
    const settled = group.length > 0 ? await work(group) : [];
    for (const [index, item] of group.entries()) {
      const outcome = settled[index];
      const error: unknown = outcome?.status === 'rejected' ? outcome.reason : undefined;
      if (outcome?.status === 'fulfilled') done.set(item, outcome.value);
      else if (!(error instanceof InputError) || /^no-(connection|dbt)$/.test(error.problems[0]?.code ?? ''))
        throw error;
      else (isRefusal(error) && group.length > 1 ? refused : failures).push({ item, error });
    }
    if (refused.length === 0) continue;
    // dbt reports a warehouse that is out of reach as it does a refusal.
    isReachable ||= (await warehouse.read([sql`select 1 as n`])).length > 0;
    const named = refused.filter(({ item, error }) =>
      error.message.toLowerCase().includes(nameOf(item).toLowerCase()),
    );
    const first = named.length % refused.length > 0 ? named : refused.slice(0, refused.length / 2);
    groups.push(
      ...[first, refused.filter((one) => !first.includes(one))].map((part) => part.map(({ item }) => item)),
    );
  }
  return { results: items.flatMap((item) => done.get(item) ?? []), failures };
}

/** Starts all before any is awaited, so that their reads go as one batch. */
export const together =
  <Item, Result>(work: (item: Item) => Promise<Result>) =>
  (group: readonly Item[]): Promise<PromiseSettledResult<Result>[]> =>
    Promise.allSettled(group.map(work));

export interface Skipped {
  readonly relation: string;
  readonly reason: string;
}

export const skippedOf = ({ item, error }: Failure<{ readonly relation: string }>): Skipped => ({
  relation: item.relation,
  reason: error.message.replaceAll(/\s+/g, ' '),
});

/** Tables take different numbers of steps between two reads. This waits for the slowest, so that all go as one batch. */
export function gathering(reader: Reader): Reader {
  let gate: Promise<void> | undefined;
  return {
    ...reader,
    async read(queries) {
      await (gate ??= setImmediate().then(() => (gate = undefined)));
      return reader.read(queries);
    },
  };
}
