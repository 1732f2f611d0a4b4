import type { Field } from './schema.js';

/** A plain identifier for the field, that `taken` (in lower case) does not hold yet. */
export function outputName({ path, label }: Pick<Field, 'path' | 'label'>, taken: Set<string>): string {
  const stem = (label ?? path)
    .map((step) => step.replaceAll(/[^\p{L}\p{N}_]+/gu, '_'))
    .join('_')
    .replace(/^(?=\d|erawise_|$)/i, '_')
    .replace(/__(state|label)$/i, '_$1');
  let name = stem;
  for (let count = 2; taken.has(name.toLowerCase()); count++) name = `${stem}_${count}`;
  taken.add(name.toLowerCase());
  return name;
}
