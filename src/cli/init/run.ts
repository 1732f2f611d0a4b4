import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { today } from '../../base/display.js';
import { writeText } from '../../base/files.js';
import { InputError } from '../../base/problem.js';
import { readContract } from '../../contract/read.js';
import { contractsFolder, loadContracts } from '../../dbt/contracts.js';
import { editorLine, keepEditorSchema } from '../../dbt/editor-schema.js';
import { type Project, shownPath } from '../../dbt/project.js';
import { isPlainIdentifier } from '../../dialects/identifier.js';
import { draftFrom } from '../../init/draft.js';
import { surveyTable } from '../../init/survey/survey.js';
import { surveyColumnOf } from '../../init/survey/survey-column.js';
import type { Versioning } from '../../init/survey/versions.js';
import { plainName, wordsOf } from '../../profile/columns/names.js';
import { partitionOf } from '../../profile/scan.js';
import type { Session } from '../../warehouse/session.js';
import {
  describeExisting,
  matchColumn,
  requireColumn,
  requirePartitionColumn,
} from '../../warehouse/table.js';
import type { Table, TableColumn } from '../../warehouse/warehouse.js';
import { print, printJson, warn } from '../output.js';
import { withSession } from '../warehouse-session.js';
import type { InitFlags } from './command.js';
import { linesToAdd, namingOf } from './new-sources.js';
import { initJson, type InitResult, initText } from './render.js';

/** The file for a new contract. No file is ever replaced, and no name used twice. */
function freePath(project: Project, name: string): string {
  if (!isPlainIdentifier(name)) {
    const help = 'Use letters, digits and _, and start with a letter.';
    throw new InputError({
      code: 'bad-name',
      message: `"${name}" cannot be the prefix of a model's name.`,
      help,
    });
  }
  const path = join(contractsFolder(project), `${name}.yml`);
  const file = existsSync(path)
    ? shownPath(project, path)
    : loadContracts(project).find((grid) => grid.name.toLowerCase() === name.toLowerCase())?.at.file;
  if (file === undefined) return path;
  throw new InputError({
    code: 'contract-exists',
    at: { file },
    message: `There is a contract for ${name} already, and init never overwrites one.`,
    help: 'Run "erawise drift --update" to bring it up to date, or draft another with --name.',
  });
}

function metadataOf(table: Table, columns: readonly TableColumn[], flags: InitFlags): Versioning {
  const ask = (what: string, flag: string) =>
    new InputError({
      code: 'unknown-column',
      message: `Which column of ${table.sql} holds the ${what}?`,
      help: `Name it with ${flag}. Its columns are ${columns.map(({ name }) => name).join(', ')}.`,
    });
  const named = (name?: string) => (name === undefined ? undefined : requireColumn(table, columns, name));
  const key = named(flags.versionPartition) ?? matchColumn(columns, flags.partition);
  if (!key) throw ask('partition', '--version-partition');
  const others = columns.filter((column) => column !== key);
  const likely =
    others.length === 1 ? others : others.filter(({ name }) => wordsOf(name).includes('version'));
  const column = named(flags.versionColumn) ?? (likely.length === 1 ? likely[0] : undefined);
  if (!column) throw ask('version', '--version-column');
  return { column, metadata: { table, key } };
}

function refuseUnfit(table: Table, columns: readonly TableColumn[], partition: string): void {
  const [message, help] = columns.every(({ name }) => name === partition)
    ? [`${table.sql} has no column but its partition.`, 'Name the table that holds the data.']
    : partition.toLowerCase() === 'era'
      ? [
          'The partition column collides with the generated "era".',
          'Rename it in a model, and read that model.',
        ]
      : [];
  if (message) throw new InputError({ code: 'bad-partition', message, help });
}

async function draftContractFor(session: Session, relation: string, flags: InitFlags): Promise<InitResult> {
  const { project, warehouse, progress } = session;
  const { dialect } = warehouse;
  const tables = await session.resolve(
    flags.versionTable === undefined ? [relation] : [relation, flags.versionTable],
  );
  progress('Listing columns');
  const [columns = [], versionColumns = []] = (await describeExisting(warehouse, tables)).map(
    (description) => description.columns,
  );
  progress('Reading the project');
  const manifest = await session.manifest();
  const namings = tables.map((each) => namingOf(dialect, each, manifest));
  const [[table, versionTable], [naming, versionNaming]] = [tables, namings];
  if (!table || !naming) throw new Error('A name was resolved to no table.');
  const name = flags.name ?? (isPlainIdentifier(naming.table) ? naming.table : plainName(naming.table));
  freePath(project, name);

  const partitionColumn = requirePartitionColumn(dialect, table, columns, flags.partition);
  const partition = partitionOf(dialect, partitionColumn, flags);
  refuseUnfit(table, columns, partition.column);
  const onRows = flags.versionColumn;
  const versioning = versionTable
    ? metadataOf(versionTable, versionColumns, flags)
    : onRows === undefined
      ? undefined
      : { column: requireColumn(table, columns, onRows) };
  const request = {
    table,
    columns: columns.map((column) => surveyColumnOf(dialect, column)),
    partition,
    versioning,
    progress,
    range: { first: flags.first, last: flags.last },
  };
  const draft = draftFrom(dialect, await surveyTable(warehouse, request), {
    ...request,
    name,
    relation: naming.relation,
    versionRelation: versionNaming?.relation,
    labels: project.settings.labels,
    today: today(),
  });

  // Asked again, since a scan can take long enough for someone to write the file.
  const path = freePath(project, name);
  const file = shownPath(project, path);
  session.signal.throwIfAborted();
  const text = editorLine + draft.text;
  writeText(path, text);
  keepEditorSchema(project);
  // Written first: should a table be odd enough to give a draft with a mistake, the scans are not lost.
  readContract(file, text);
  return { table: table.sql, file, draft, sources: linesToAdd(dialect, namings) };
}

export async function runInit(relation: string, flags: InitFlags): Promise<void> {
  if (flags.versionPartition !== undefined && flags.versionTable === undefined) {
    const message = '--version-partition names a column of the version table, and there is none.';
    throw new InputError({ code: 'bad-flags', message, help: 'Add --version-table.' });
  }
  const result = await withSession(flags, (session) => draftContractFor(session, relation, flags));
  if (flags.format === 'json') printJson(initJson(result));
  else print(initText(result));
  warn(result.draft.warnings);
}
