import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { today } from '../../base/display.js';
import { writeText } from '../../base/files.js';
import { InputError } from '../../base/problem.js';
import { readContract } from '../../contract/read.js';
import { contractNamed, contractsFolder } from '../../dbt/contracts.js';
import { editorLine, keepEditorSchema } from '../../dbt/editor-schema.js';
import { type Project, shownPath } from '../../dbt/project.js';
import { isPlainIdentifier } from '../../dialects/identifier.js';
import { draftFrom } from '../../init/draft.js';
import { surveyTable } from '../../init/survey/survey.js';
import { plainName } from '../../profile/columns/names.js';
import type { Session } from '../../warehouse/session.js';
import type { Table, TableColumn } from '../../warehouse/warehouse.js';
import { print, printJson, warn } from '../output.js';
import { withSession } from '../warehouse-session.js';
import type { InitFlags } from './command.js';
import { linesToAdd } from './new-sources.js';
import { initJson, type InitResult, initText } from './render.js';
import { subjectOf } from './subject.js';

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
  const file = existsSync(path) ? shownPath(project, path) : contractNamed(project, name)?.at.file;
  if (file === undefined) return path;
  throw new InputError({
    code: 'contract-exists',
    at: { file },
    message: `There is a contract for ${name} already, and init never overwrites one.`,
    help: 'Run "erawise drift --update" to bring it up to date, or draft another with --name.',
  });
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
  const subject = await subjectOf(session, relation, flags);
  const name = flags.name ?? (isPlainIdentifier(subject.name) ? subject.name : plainName(subject.name));
  freePath(project, name);

  const request = { ...(await subject.request()), progress, range: { first: flags.first, last: flags.last } };
  const { table, columns, partition } = request;
  refuseUnfit(table, columns, partition.column);
  const found = draftFrom(dialect, await surveyTable(warehouse, request), {
    ...request,
    name,
    labels: project.settings.labels,
    today: today(),
  });
  const draft = { ...found, warnings: [...subject.warnings, ...found.warnings] };

  // Asked again, since a scan can take long enough for someone to write the file.
  const path = freePath(project, name);
  const file = shownPath(project, path);
  session.signal.throwIfAborted();
  const text = editorLine + draft.text;
  writeText(path, text);
  keepEditorSchema(project);
  // Written first: should a table be odd enough to give a draft with a mistake, the scans are not lost.
  readContract(file, text);
  return { table: table.sql, file, draft, sources: linesToAdd(dialect, subject.namings) };
}

export async function runInit(relation: string, flags: InitFlags): Promise<void> {
  if ((flags.versionPartition ?? flags.versionOn) !== undefined && flags.versionTable === undefined) {
    const flag = flags.versionPartition === undefined ? '--version-on' : '--version-partition';
    const message = `${flag} names ${flags.versionPartition === undefined ? 'the column that refers to' : 'a column of'} the version table, and there is none.`;
    throw new InputError({ code: 'bad-flags', message, help: 'Add --version-table.' });
  }
  const result = await withSession(flags, (session) => draftContractFor(session, relation, flags));
  if (flags.format === 'json') printJson(initJson(result));
  else print(initText(result));
  warn(result.draft.warnings);
}
