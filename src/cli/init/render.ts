import { sum } from '../../base/collections.js';
import { someOf, wrapped } from '../../base/display.js';
import { counted, listed } from '../../base/words.js';
import { changeText, extentText } from '../../init/draft-eras.js';
import type { Draft } from '../../init/draft.js';
import { isDecision } from '../../init/observation.js';
import type { linesToAdd } from './new-sources.js';

export interface InitResult {
  /** The full name that was read. */
  readonly table: string;
  readonly file: string;
  readonly draft: Draft;
  readonly sources: ReturnType<typeof linesToAdd>;
}

const observationsOf = ({ columns }: Draft) =>
  columns.flatMap(({ name, observations }) =>
    observations.map((observation) => ({ column: name, ...observation })),
  );

export const initJson = ({ table, file, draft, sources }: InitResult): object => ({
  table,
  file,
  eras: draft.eras,
  findings: observationsOf(draft),
  warnings: draft.warnings,
  sources,
});

const item = (text: string) => `  ${wrapped(text).replaceAll('\n', '\n    ')}`;

function section(title: string, lines: readonly string[]): string[] {
  const shown = lines.slice(0, 20).map(item);
  const more =
    lines.length > shown.length ? [`  ...and ${lines.length - shown.length} more, in the contract.`] : [];
  return lines.length > 0 ? [[title, ...shown, ...more].join('\n')] : [];
}

export function initText({ table, file, draft, sources }: InitResult): string {
  const observations = observationsOf(draft);
  const line = ({ column, message }: (typeof observations)[number]) => `${column}: ${message}`;
  const numbers = observations.filter(({ kind }) => kind === 'number_as_text').map(({ column }) => column);
  return [
    `Read ${table}: ${counted(sum(draft.eras.map(({ rows }) => rows)), 'row')} in ${counted(draft.eras.length, 'era')}.`,
    ...section(
      'Eras',
      draft.eras.map((era) => `${era.id}: ${extentText(era)} ${changeText(era) ?? ''}`.trim()),
    ),
    ...section('Proposed', [
      ...observations
        .filter((observation) => isDecision(observation) && observation.kind !== 'number_as_text')
        .map(line),
      ...(numbers.length > 0 ? [`Numbers stored as text: ${listed(someOf(numbers, 12))}.`] : []),
    ]),
    ...section(
      'For you to decide',
      observations.filter((it) => !isDecision(it) && it.kind !== 'not_examined').map(line),
    ),
    ...section('Not looked into', observations.filter(({ kind }) => kind === 'not_examined').map(line)),
    ...sources.map(({ file: home, source, yaml }) => {
      const where = home
        ? `under the tables of the source ${source} in ${home}`
        : 'as a YAML file among your models';
      return `The contract reads a table that is not a dbt source yet. Add this ${where}:\n\n${yaml.trimEnd()}`;
    }),
    `Wrote ${file}. Its tests only warn, and its header says how to tighten it.\nNext: erawise generate && dbt build`,
  ].join('\n\n');
}
