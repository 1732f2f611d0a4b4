// Which table the schemas are of: from the flags, and else from the newest file.
import { InputError, type Problem } from '../base/problem.js';
import { listed } from '../base/words.js';
import type { Grid } from '../contract/grid/grid.js';
import { parseRelationName, relationText } from '../contract/values/relation-name.js';
import type { TableSettings } from './draft.js';
import { outputName } from './output-name.js';
import type { Schema } from './schema.js';
import { columnCalled, partitionOf } from './terms.js';

export type TableFlags = Partial<TableSettings>;

const missingFlag = (message: string, help: string) =>
  new InputError({ code: 'missing-flag', message, help });

/** The flags with a name for the contract, and with physical names for any logical ones. */
export function withAnswers(flags: TableFlags, schema: Schema): TableFlags & { readonly name: string } {
  const { terms } = schema;
  const name = flags.name ?? (terms && outputName({ path: [terms.name.toLowerCase()] }, new Set()));
  if (name === undefined) throw missingFlag('The files do not name the contract.', 'Add --name.');
  const physical = (column?: string) =>
    (terms && column && columnCalled(schema, column)?.path.join('.')) || column;
  const versionColumn = flags.versionTable ? flags.versionColumn : physical(flags.versionColumn);
  return { ...flags, name, partition: physical(flags.partition), versionColumn };
}

export function tableSettings(flags: TableFlags & { readonly name: string }, schema: Schema): TableSettings {
  const { name, versionColumn, versionTable } = flags;
  const { relation = schema.terms?.relation, partition = partitionOf(schema) } = flags;
  const isVersioned = versionColumn ?? (schema.terms && !versionTable);
  if (relation && partition && isVersioned) return { name, relation, partition, versionColumn, versionTable };
  const given = { '--relation': relation, '--partition': partition, '--version-column': isVersioned };
  const missing = Object.entries(given).flatMap(([flag, value]) => (value ? [] : flag));
  throw missingFlag(
    `There is no contract named ${name} yet, and a new one needs ${listed(missing)}.`,
    schema.terms && !partition
      ? `The file marks ${listed(schema.terms.partitions) || 'no column'} as "partitioned". Name the one date or time by which rows arrive.`
      : 'Add what is missing, or correct --name.',
  );
}

/** What neither the flags nor the files said of a new contract. */
export function openQuestions({ at, relation, eras }: Grid, flags: TableFlags): Problem[] {
  const source = {
    code: 'no-source',
    at,
    message: `The file names no one schema for ${relationText(relation)}, so the contract takes it for a model.`,
    help: 'If it is a source, write "relation" as source_name.table.',
  };
  const starts = {
    code: 'no-starts',
    at,
    message:
      'Nothing says which rows each version wrote, so every era but the first is only planned, and all rows read as the first.',
    help: 'Give each era its "starts". If a column holds the version, delete the draft and add --version-column.',
  };
  return [
    ...(relation.kind === 'ref' && flags.relation === undefined ? [source] : []),
    ...(eras.some(({ stage }) => stage === 'planned') ? [starts] : []),
  ];
}

/** A flag that contradicts the contract is more likely a wrong --name than a wish to change it. */
export function mustMatch({ name, at, relation, partition, version }: Grid, options: TableFlags): void {
  const short = (text?: string) => {
    const parsed = text === undefined ? undefined : parseRelationName(text);
    return parsed ? relationText(parsed) : text;
  };
  const pairs = [
    ['--relation', short(options.relation), relationText(relation)],
    ['--partition', options.partition, partition.column],
    ['--version-column', options.versionColumn, 'column' in version ? version.column : 'none'],
    [
      '--version-table',
      short(options.versionTable),
      'table' in version ? relationText(version.table) : 'none',
    ],
  ] as const;
  const problems = pairs.flatMap(([flag, given, own]) =>
    given === undefined || given.toLowerCase() === own.toLowerCase()
      ? []
      : {
          code: 'flag-conflict',
          at,
          message: `${flag} is ${given}, but ${name} has ${own}.`,
          help: 'Leave the flag out, or correct --name.',
        },
  );
  if (problems.length > 0) throw new InputError(problems);
}
