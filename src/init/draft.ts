// From a survey to the text of a contract.
import { wrapped } from '../base/display.js';
import type { Problem } from '../base/problem.js';
import { commented, draftContract, type Value } from '../contract/edit.js';
import type { Labels } from '../contract/grid/names.js';
import type { Dialect, Syntax } from '../dialects/dialect.js';
import { isBuffered } from '../dialects/identifier.js';
import { outputNames, spelled } from '../profile/columns/names.js';
import { keyOutputName } from '../profile/keys/columns.js';
import { mergeColumns } from './columns/merged-column.js';
import { type DraftColumn, draftColumn } from './draft-column.js';
import { type DraftEra, draftEras, rowsWithoutEra } from './draft-eras.js';
import { eraEntry, partitionKeys, seenThrough, versionKeys } from './draft-placing.js';
import { unreadFields } from './survey/struct-fields.js';
import type { Source } from './survey/survey-column.js';
import type { Survey, SurveyRequest } from './survey/survey.js';
import { writeTimeWarnings } from './survey/write-time.js';

export interface DraftRequest extends SurveyRequest {
  readonly name: string;
  /** The table and any metadata table, as a contract names them. */
  readonly relation: string;
  readonly versionRelation?: string;
  readonly labels: Labels;
  /** An ISO date. `generate` asks for a review three months after it. */
  readonly today: string;
}

export interface Draft {
  readonly text: string;
  readonly eras: readonly DraftEra[];
  readonly columns: readonly DraftColumn[];
  readonly warnings: readonly Problem[];
}

const advice = `Drafted by erawise init from the data alone, so every line is a guess. To tighten it:
1. Check the eras, and answer each comment that asks a question.
2. Narrow "null_rate" and "values", and add "required: true" where no row may be null.
3. Repair or explain whatever is under "acknowledge".
4. Once the producer agrees, set "status: agreed" and "on_violation: reject". Until then tests only warn.`;

const wantedName = (syntax: Syntax, { column, path }: Source): string =>
  path.length === 0 ? spelled(syntax, column).name : keyOutputName(column, path);

function draftColumns(dialect: Dialect, survey: Survey, request: DraftRequest): DraftColumn[] {
  const { partition, versioning, labels } = request;
  const mergedColumns = mergeColumns(dialect, survey);
  const version =
    versioning?.metadata || versioning?.column.name === partition.column ? undefined : versioning?.column;
  const sources = [
    ...(version ? [{ column: version.name, path: [] }] : []),
    ...mergedColumns.map(({ main }) => main.source),
  ];
  // A key gives way to a column that has its name.
  const ranked = sources.toSorted((a, b) => Math.sign(a.path.length) - Math.sign(b.path.length));
  const names = outputNames(
    partition.column,
    ranked.map((source) => wantedName(dialect, source)),
  );
  const outputName = (source?: Source) => (source && names[ranked.indexOf(source)]) ?? '';
  const drafted = mergedColumns.map((merged) =>
    draftColumn(dialect, merged, outputName(merged.main.source), survey, labels),
  );
  if (!version) return drafted;
  // The version is passed through as it is: 1.10 is no number, and known_era already tests its values.
  const { name: column, quote } = spelled(dialect, version.name);
  const name = outputName(sources[0]);
  return [
    { name, settings: { column: name === column ? undefined : column, quote }, observations: [], damage: [] },
    ...drafted,
  ];
}

function columnEntry({ name, settings, observations }: DraftColumn): [string, Value] {
  const isEmpty = Object.values(settings).every((value) => value === undefined);
  return [
    name,
    commented(isEmpty ? null : settings, observations.map(({ message }) => wrapped(message)).join('\n')),
  ];
}

function unusedVersion({ columns, versioning, arrangement }: DraftRequest): Problem[] {
  const column = columns.find(({ name }) => /schema_?version/i.test(name));
  if ((versioning ?? arrangement?.version) || !column) return [];
  const message = `The eras were guessed from nulls, though the table has the column ${column.name}.`;
  return [
    {
      code: 'unused-version',
      message,
      help: `If it is each row's version, draft again with --version-column ${column.name}.`,
    },
  ];
}

export function draftFrom(dialect: Dialect, survey: Survey, request: DraftRequest): Draft {
  const eras = draftEras(survey, request);
  const columns = draftColumns(dialect, survey, request);
  const unpartitioned = isBuffered(dialect, request.partition.column) ? 0 : survey.unpartitioned;
  const withoutEra = rowsWithoutEra({ ...survey, unpartitioned }, request);
  // A row's own version, load or table tells its era whenever it was written.
  const goesByPartition =
    !request.arrangement?.version && (!request.versioning || request.versioning.metadata);
  const warnings = [
    ...(goesByPartition ? writeTimeWarnings(request.partition, survey.timeline, survey.columns) : []),
    ...unusedVersion(request),
    ...withoutEra.warnings,
    ...survey.warnings,
  ];
  const acknowledge = [
    ...withoutEra.damage,
    ...columns.flatMap(({ name, damage }) => damage.map((entry) => ({ column: name, ...entry }))),
  ];
  const ignore = survey.columns.flatMap(unreadFields);
  const { first, last } = request.range;
  const part =
    (first ?? last)
      ? [`Only the partitions from ${first ?? 'the oldest'} to ${last ?? 'the newest'} were read.`]
      : [];
  const remarks = [...part, ...warnings.map(({ message, help }) => `Warning: ${message} ${help ?? ''}`)];
  const text = draftContract(
    {
      format: 1,
      name: request.name,
      relation: request.relation,
      partition: partitionKeys(dialect, request),
      version: versionKeys(dialect, request, survey.timeline),
      status: 'observed',
      reviewed: request.today,
      seen_through: seenThrough(survey.timeline, request),
      on_violation: 'pass',
      ignore: ignore.length > 0 ? commented(ignore, 'Fields that init did not look into.') : undefined,
      eras: eras.map(eraEntry),
      columns: new Map(columns.map(columnEntry)),
      acknowledge:
        acknowledge.length > 0 ? commented(acknowledge, 'Damage that was already there.') : undefined,
    },
    [advice, ...remarks.map((remark) => wrapped(remark))].join('\n'),
  );
  return { text, eras, columns, warnings };
}
