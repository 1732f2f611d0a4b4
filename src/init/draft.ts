// From a survey to the text of a contract.
import { wrapped } from '../base/display.js';
import type { Problem } from '../base/problem.js';
import { commented, draftContract, type Value } from '../contract/edit.js';
import type { Labels } from '../contract/grid/names.js';
import { conversionKeys } from '../contract/grid/partition-keys.js';
import { isInteger, typeText } from '../contract/values/column-type.js';
import type { Dialect, Syntax } from '../dialects/dialect.js';
import { identifier, isBuffered } from '../dialects/identifier.js';
import { outputNames, spelled } from '../profile/columns/names.js';
import { keyOutputName } from '../profile/keys/columns.js';
import { sql } from '../sql/sql.js';
import { mergeColumns } from './columns/merged-column.js';
import { type DraftColumn, draftColumn } from './draft-column.js';
import { changeText, type DraftEra, draftEras, extentText, rowsWithoutEra } from './draft-eras.js';
import { unreadFields } from './survey/struct-fields.js';
import type { Source } from './survey/survey-column.js';
import type { Survey, SurveyRequest } from './survey/survey.js';
import type { Timeline } from './survey/timeline.js';
import { isPadded, unversioned } from './survey/versions.js';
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

function partitionKeys(syntax: Syntax, { partition, arrangement }: DraftRequest): Value {
  const { grain, timezone, type } = partition;
  const { name: column, quote } = spelled(syntax, partition.column);
  // Text that looks like a date or a number must still be compared as text.
  const isTyped = type && (grain !== undefined || type.kind === 'text' || arrangement?.time !== undefined);
  return isTyped || quote
    ? {
        column,
        quote,
        type: isTyped ? typeText(type) : undefined,
        ...conversionKeys(partition),
        grain,
        timezone,
      }
    : column;
}

function versionKeys(syntax: Syntax, request: DraftRequest, { eras, slices }: Timeline): Value {
  if (!request.versioning) return undefined;
  const { column, metadata } = request.versioning;
  const { name, quote } = spelled(syntax, column.name);
  // Whole numbers are compared faster as they are than as text.
  const type = isInteger(column.type) ? typeText(column.type) : undefined;
  if (metadata) {
    const key = spelled(syntax, metadata.key.name);
    const table = request.versionRelation;
    const on = metadata.on && spelled(syntax, metadata.on.name);
    // One `quote` covers all the names.
    if (quote ?? key.quote ?? on?.quote)
      return {
        table,
        column: column.name,
        type,
        partition: metadata.key.name,
        on: metadata.on?.name,
        quote: true,
      };
    return {
      table,
      column: name,
      type,
      partition: metadata.key.name === (metadata.on?.name ?? request.partition.column) ? undefined : key.name,
      on: on?.name,
    };
  }
  const text = syntax.asText(identifier(syntax, name, quote));
  const trimmed = slices.some(({ version }) => isPadded(version)) ? sql`trim(${text})` : text;
  if (eras.some(({ version }) => version === unversioned)) {
    const filled = sql`coalesce(${trimmed}, ${syntax.string(unversioned)})`;
    return commented({ sql: String(filled) }, `The oldest rows have no ${name}.`);
  }
  return trimmed === text
    ? { column: name, type, quote }
    : commented({ sql: String(trimmed) }, 'Some versions have spaces around them.');
}

function eraEntry(era: DraftEra): Value {
  const { id, version, spans, dates, whereabouts = {} } = era;
  const { relation, partition, ends } = whereabouts;
  const oneOrList = (items: readonly string[] = []) => (items.length > 1 ? items : items[0]);
  const keys =
    version === undefined
      ? { id, starts: oneOrList(relation ? whereabouts.starts : spans.map(({ first }) => first)), ends }
      : { id, versions: version === id ? undefined : [version], ...dates };
  return commented(
    { ...keys, relation: oneOrList(relation), partition, note: changeText(era) },
    wrapped(extentText(era)),
  );
}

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
