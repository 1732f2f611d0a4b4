import { type Keys, sameValue } from '../contract/edit.js';

/** Given the keys of each era in turn, joins equal neighbours into ranges and leaves out the empty. */
export function bySelector(overrides: readonly Keys[], ids: readonly string[]): Map<string, Keys> {
  const selectors = new Map<string, Keys>();
  let first = 0;
  overrides.forEach((keys, last) => {
    if (sameValue(keys, overrides[last + 1])) return;
    const ends = new Set([ids[first], ids[last]]);
    if (Object.keys(keys).length > 0) selectors.set([...ends].join('..'), keys);
    first = last + 1;
  });
  return selectors;
}
