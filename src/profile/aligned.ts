import type { Profile, Tally } from './profile.js';
import { type Slice, sliceKey } from './scan.js';

/** Tallies by subject, all on the same slices: rows may arrive between one query and the next. */
export function talliesOf(
  profiles: readonly Profile[],
  slices: readonly Slice[],
): (name: string) => readonly Tally[] {
  const keysOf = (some: readonly Slice[]) => some.map((it) => sliceKey(it.partition, it.version));
  const wanted = keysOf(slices);
  const none: Tally = { rows: 0, hits: 0, bits: 0n, numbers: 0 };
  const byName = new Map(
    profiles.flatMap((profile) => {
      const places = new Map(keysOf(profile.slices).map((key, index) => [key, index]));
      return profile.columns.map(
        ({ name, tallies }) => [name, wanted.map((key) => tallies[places.get(key) ?? -1] ?? none)] as const,
      );
    }),
  );
  return (name) => byName.get(name) ?? [];
}
