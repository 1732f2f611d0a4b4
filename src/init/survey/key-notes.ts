// What the draft says of keys: what was not looked into, and which changed their type.
import { compareText, groupBy } from '../../base/collections.js';
import { someOf } from '../../base/display.js';
import { counted, listed } from '../../base/words.js';
import { spanText } from '../../contract/values/partition-span.js';
import { comparePartitionValues } from '../../contract/values/partition-value.js';
import type { KeyKind } from '../../dialects/keys.js';
import { documentRows, isDocumentType, keyLabel } from '../../profile/keys/columns.js';
import type { FoundKey } from '../../profile/keys/find.js';
import { isReadable, type JsonKey, keyLimits, rowsWith, withDescendants } from '../../profile/keys/list.js';
import type { Tally } from '../../profile/profile.js';
import type { Observation } from '../observation.js';
import type { SurveyColumn } from './survey-column.js';

export const notExamined = (message: string): Observation => ({ kind: 'not_examined', message });

const arrays = notExamined('It holds arrays, which are left whole.');
const tooMany = `It is left whole: at most ${counted(keyLimits.keys, 'key')} of a column are read.`;

const reasons = {
  data: 'It is left whole: its keys are so many that they look like data, such as ids or dates.',
  keys: tooMany,
  depth: `It is left whole: keys are read ${keyLimits.depth} levels deep.`,
};

const wholeNotes = ({ leftWhole }: JsonKey): Observation[] =>
  leftWhole ? [notExamined(`${reasons[leftWhole]} To read a key, give it a column with "path".`)] : [];

const plurals: Record<KeyKind, string> = {
  ...{ object: 'objects', array: 'arrays', text: 'text', boolean: 'booleans' },
  ...{ integer: 'numbers', number: 'numbers', null: '' },
};

function retyping({ uses }: JsonKey): Observation[] {
  const kinds = groupBy(
    uses.filter(({ kind }) => kind !== 'null'),
    ({ kind }) => plurals[kind],
  ).map((alike) => {
    const ends = alike
      .flatMap(({ span }) => (span ? [span.first, span.last] : []))
      .sort(comparePartitionValues);
    return { what: plurals[alike[0].kind], first: ends[0] ?? '', last: ends.at(-1) ?? '' };
  });
  if (kinds.length < 2) return [];
  const parts = kinds
    .sort((a, b) => comparePartitionValues(a.first, b.first) || compareText(a.what, b.what))
    .map((kind) => (kind.first ? `${kind.what} (${spanText(kind)})` : kind.what));
  return [{ kind: 'retyped_key', message: `The key holds ${listed(parts)}.` }];
}

export function keyNotes(found: FoundKey, tallies: readonly Tally[]): Observation[] {
  const { key } = found;
  const holdsJsonText =
    key.keys.length === 0 &&
    tallies.some(({ max }) => max?.startsWith('{"')) &&
    documentRows(found, tallies) > 0;
  return [
    ...retyping(key),
    ...wholeNotes(key),
    ...(rowsWith(key, 'array') > 0 ? [arrays] : []),
    ...(holdsJsonText ? [notExamined('It holds JSON inside a string, which is left whole.')] : []),
  ];
}

/** For a physical column. `root` is what a search for keys found, if there was one. */
export function columnNotes(column: SurveyColumn, tallies: readonly Tally[], root?: JsonKey): Observation[] {
  if (root?.leftWhole) return wholeNotes(root);
  if (root?.keys.length) {
    const odd = withDescendants(root).filter((key) => !isReadable(key));
    const names = listed(someOf(odd.map(({ path }) => keyLabel(column.name, path))));
    return odd.length > 0 ? [notExamined(`No "path" can name ${names}.`)] : [];
  }
  if ((column.fields?.length ?? 0) > keyLimits.keys) return [notExamined(tooMany)];
  const filled = tallies.filter(({ hits }) => hits > 0);
  if (filled.length === 0) return [];
  if (isDocumentType(column)) return [notExamined('It holds no object with a key, and is left whole.')];
  if (/^map\b/i.test(column.nativeType)) return [notExamined('It holds maps, which are left whole.')];
  const isList =
    /\]$|^(array|list)\b/i.test(column.nativeType) ||
    filled.every(({ min = '', max = '' }) =>
      [min, max].every((end) => /^\[\s*([\]["{]|-?[\d.]+\s*[,\]])/.test(end)),
    );
  return isList ? [arrays] : [];
}
