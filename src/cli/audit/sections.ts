// What an audit says, in the order that it says it. Text and Markdown lay it out.
import type { Audit } from '../../audit/audit.js';
import type { AuditFinding } from '../../audit/findings/verdict.js';
import type { Scope } from '../../audit/scope/scope.js';
import { allSkipped, auditedTables, plannedTables, type TableSummary } from '../../audit/summary.js';
import type { Skipped } from '../../audit/tables/apart.js';
import { hasEras, type Written } from '../../audit/write-drafts.js';
import { roughly, shellWord, someOf } from '../../base/display.js';
import { counted, listed } from '../../base/words.js';
import { unanalysed } from '../lint/render.js';
import type { AuditFlags } from './command.js';

export interface Section {
  readonly title: string;
  /** The line of SQL that it is about. */
  readonly code?: string;
  /** Set for a finding, with its last items by their terms. */
  readonly finding?: AuditFinding;
  readonly facts?: readonly (readonly [string, string])[];
  /** Each may have lines of its own. */
  readonly items?: readonly (string | readonly [string, ...string[]])[];
}

type Options = Pick<AuditFlags, 'notes' | 'select'> & { readonly written?: readonly Written[] };

const notesShown = 3;

const ifAny = (title: string, items: NonNullable<Section['items']>): Section[] =>
  items.length > 0 ? [{ title, items }] : [];

function findingSection({ scope: { lineage } }: Audit, finding: AuditFinding): Section {
  const {
    model,
    name,
    file,
    line,
    severity,
    rule,
    message,
    measured,
    guesses,
    exposures = [],
    help,
  } = finding;
  const node = lineage.manifest.nodes.get(model);
  const code = (node ? lineage.text(node).source : '').split('\n')[line - 1];
  const readers = lineage.manifest.exposures.filter(({ id }) => exposures.includes(id));
  const facts = Object.entries({
    Rows: measured,
    'Seen in': listed(readers.map((exposure) => exposure.name)),
    Guessed: guesses.join(' '),
    Repair: help,
  }).filter(([, text]) => text !== '');
  return {
    ...{ finding, facts },
    title: `${name} (${file}:${line}): ${severity} [${rule}]`,
    code: code?.trim().replace(/(?<=^.{200}).+/, '...'),
    items: [message, ...facts.map((fact) => fact.join(': '))],
  };
}

const reasons: Readonly<Record<NonNullable<TableSummary['partition_by']>, string>> = {
  contract: 'as its contract says',
  settings: 'as the settings say',
  loaded_at_field: 'its loaded_at_field',
  partitioning: 'its partitioning',
  event_time: 'its event_time',
  snapshot: 'as a snapshot',
  name: 'a guess from its name and type',
};

const timeText = ({ partition, partition_by: by }: TableSummary): string =>
  by ? `by ${partition ?? ''} (${reasons[by]})` : 'with no time column, so for nulls and categories alone';

const isScanned = ({ columns, contract }: TableSummary): boolean => columns.length > 0 || contract !== null;

function readItem(table: TableSummary): [string, ...string[]] {
  const { relation, rows, columns, contract, eras, questions } = table;
  const facts = [counted(rows ?? 0, 'row'), contract ?? counted(columns.length, 'column'), timeText(table)];
  const changes = eras.map(
    ({ id, first, note }) => `Era ${id}${first === null ? '' : `, from ${first}`}${note ? `: ${note}` : '.'}`,
  );
  return [
    `${relation}: ${facts.join(', ')}.`,
    ...(eras.length > 1 && !contract ? someOf(changes, 8) : []),
    ...questions,
  ];
}

function unreadItems(tables: readonly TableSummary[], skipped: readonly Skipped[]): string[] {
  const idle = tables.filter((table) => !isScanned(table)).map(({ relation }) => relation);
  return [
    ...skipped.map(({ relation, reason }) => `${relation}: ${reason}`),
    ...(idle.length > 0
      ? [`${listed(someOf(idle))}: no SQL that was analysed makes a claim of any column.`]
      : []),
  ];
}

function unseenItems({ scope: { uncompiled, upstream }, coverage }: Audit): string[] {
  const names = (nodes: Scope['upstream']) => listed(someOf(nodes.map(({ name }) => name)));
  return [
    ...unanalysed(coverage),
    ...(uncompiled.length > 0
      ? [`The SQL that macros write in ${names(uncompiled)} was not seen. Run "dbt compile" first.`]
      : []),
    ...(upstream.length > 0
      ? [
          `Not selected, though their mistakes are inherited: ${names(upstream)}. A + before a selector adds them.`,
        ]
      : []),
  ];
}

function nextItems({ tables }: Audit, { written, select = [] }: Options): string[] {
  const selection = select.length > 0 ? ` --select ${select.map(shellWord).join(' ')}` : '';
  if (!written) {
    const withEras = tables.filter(({ drafted }) => drafted && hasEras(drafted));
    return withEras.length > 0
      ? [
          `"erawise audit${selection} --write" drafts ${counted(withEras.length, 'contract')}, so that "erawise lint" keeps watch with no warehouse.`,
        ]
      : [];
  }
  const items = written.map(({ relation, file, reason }) =>
    reason ? `Wrote no draft of ${relation}: ${reason}` : `Wrote ${file}.`,
  );
  if (written.length === 0) return ['Wrote no draft, since no table without a contract has eras.'];
  const next = [
    'Read each draft, then run "erawise generate", "dbt build" and "erawise lint".',
    `Lint is stricter: it also reports reads of the raw table, and 'unknown' over a gap, where the view says 'not recorded'. "erawise lint --write-baseline" accepts what is left.`,
  ];
  return written.some(({ reason }) => !reason) ? [...items, ...next] : items;
}

function headline({ findings, coverage, tables }: Audit, isPartial: boolean, questions: number): string {
  const wrong = findings.filter(({ severity }) => severity !== 'note');
  const models = new Set(wrong.map(({ model }) => model)).size;
  const read = `${counted(coverage.analysed, 'model')} over ${counted(tables.length, 'table')}`;
  if (wrong.length > 0)
    return `${counted(wrong.length, 'wrong number')} in ${counted(models, 'model')}, of ${read}.`;
  const open = questions > 0 ? ` The data leaves ${counted(questions, 'question')} open, under "Read".` : '';
  return `Nothing found in ${read}${isPartial ? ', but not all could be checked' : ''}.${open}`;
}

export function auditSections(audit: Audit, options: Options): Section[] {
  const { findings, scope, ignored } = audit;
  const notes = findings.filter(({ severity }) => severity === 'note');
  const tables = auditedTables(audit);
  const [skipped, unseen] = [allSkipped(scope, audit.skipped), unseenItems(audit)];
  const more = notes.length - notesShown;
  return [
    {
      title: headline(
        audit,
        skipped.length + unseen.length > 0,
        tables.flatMap(({ questions }) => questions).length,
      ),
    },
    ...findings
      .filter((one) => options.notes === true || !notes.includes(one))
      .map((one) => findingSection(audit, one)),
    ...ifAny('Notes', [
      ...(options.notes ? [] : notes.slice(0, notesShown)).map(
        ({ file, line, message, measured }) => [`${file}:${line}: ${message}`, measured] as const,
      ),
      ...(more > 0 && !options.notes ? [`${counted(more, 'more note')}: --notes shows them all.`] : []),
      ...(ignored > 0 ? [`${counted(ignored, 'finding')} ignored by a comment.`] : []),
    ]),
    ...ifAny('Read', tables.filter(isScanned).map(readItem)),
    ...ifAny('Skipped', unreadItems(tables, skipped)),
    ...ifAny('Not checked', unseen),
    ...ifAny('Next', [
      ...(findings.some(({ guesses }) => guesses.length > 0)
        ? ['If a time column is a wrong guess, name the right one under audit.time_columns in erawise.yml.']
        : []),
      ...nextItems(audit, options),
    ]),
  ];
}

function sizeText({ rows, bytes }: TableSummary): string {
  const sizes = [
    rows !== null && counted(rows, 'row'),
    typeof bytes === 'number' && `${roughly(bytes / 1e6)} MB in all`,
  ].filter(Boolean);
  return sizes.length > 0 ? `about ${sizes.join(' and ')}` : 'of a size that no catalog gives';
}

export function dryRunSections(scope: Scope): Section[] {
  const tables = plannedTables(scope);
  const scanned = tables.filter(isScanned);
  return [
    {
      title: `Would scan ${counted(scanned.length, 'table')} for ${counted(scope.models.length, 'model')}. Nothing was scanned.`,
    },
    ...ifAny(
      'Would read',
      scanned.map(
        (table) =>
          [
            `${table.relation}: ${sizeText(table)}, ${timeText(table)}.`,
            ...(table.columns.length > 0 ? [`Columns: ${table.columns.join(', ')}.`] : []),
          ] as const,
      ),
    ),
    ...ifAny('Skipped', unreadItems(tables, allSkipped(scope, scope.skipped))),
  ];
}
