// What the files say and the contract does not.
import { groupBy } from '../base/collections.js';
import type { Problem } from '../base/problem.js';
import { listed } from '../base/words.js';
import type { Schema } from './schema.js';

export interface Unexpressed {
  readonly file: string;
  readonly what: string;
  /** The fields, or other parts of the file, that say it. */
  readonly names: readonly string[];
}

/** Each field is named once, with the first file that says it. */
export function unexpressedIn(schemas: readonly Schema[]): Unexpressed[] {
  const said = new Set<string>();
  return schemas.flatMap(({ file, unexpressed }) =>
    [...unexpressed].flatMap(([what, all]) => {
      const names = all.filter((name) => !said.has(`${what} ${name}`));
      for (const name of names) said.add(`${what} ${name}`);
      return names.length > 0 ? { file, what, names } : [];
    }),
  );
}

/** `isJoined`: a data contract has dozens of keys for people, so those of the same parts share a line. */
export const unexpressedProblems = (all: readonly Unexpressed[], isJoined: boolean): Problem[] =>
  groupBy(all, ({ file, what, names }) => JSON.stringify([file, names, isJoined || what])).map((alike) => {
    const [{ file, names }] = alike;
    const what = alike.map((one) => one.what).join('; ');
    const help =
      what === 'default'
        ? 'A default never becomes a value: eras without the field read as "not recorded".'
        : undefined;
    return {
      code: 'not-expressed',
      at: { file },
      message: `Not in the contract (${what}): ${listed(names)}.`,
      help,
    };
  });
