// What an audit says of each table, and of what it did not see.
import type { Grid } from '../contract/grid/grid.js';
import { partitionReadings, versionColumns } from '../contract/grid/homes.js';
import { relationText } from '../contract/values/relation-name.js';
import { sumOf } from '../base/collections.js';
import { recordedCells } from '../contract/grid/cells.js';
import { changeText } from '../init/draft-eras.js';
import { wordsIn } from '../lineage/unseen.js';
import type { Audit } from './audit.js';
import type { Planned } from './scope/plan.js';
import type { Contracted, Scope } from './scope/scope.js';
import type { Skipped } from './tables/apart.js';
import { wantedIn } from './tables/arranged.js';
import { type AuditedTable, labelsOf } from './tables/audited.js';
import type { Described } from './tables/describe.js';
import type { Drafted } from './tables/drafts.js';
import type { TimeColumn } from './tables/time-column.js';

export interface TableSummary {
  readonly relation: string;
  readonly partition: string | null;
  readonly partition_by: TimeColumn['by'] | 'contract' | null;
  /** The file of a contract that exists. */
  readonly contract: string | null;
  /** Those that a finding could rest on. A table with none is not scanned. */
  readonly columns: readonly string[];
  /** Before a scan, the catalog's estimates. */
  readonly rows: number | null;
  readonly bytes?: number | null;
  readonly eras: readonly {
    readonly id: string;
    readonly first: string | null;
    readonly last: string | null;
    readonly rows: number;
    readonly note?: string;
  }[];
  /** What was seen and not judged. */
  readonly questions: readonly string[];
}

function sizesOf(tables: readonly Described[]): Pick<TableSummary, 'rows' | 'bytes'> {
  const size = (key: 'rows' | 'bytes') =>
    tables.every(({ statistics }) => statistics[key] !== undefined)
      ? sumOf(tables, ({ statistics }) => statistics[key] ?? 0)
      : null;
  return { rows: size('rows'), bytes: size('bytes') };
}

const ofPlanned = (planned: Planned, time?: TimeColumn): TableSummary => ({
  relation: planned.relation,
  partition: time?.column.name ?? null,
  partition_by: time?.by ?? null,
  contract: null,
  columns: [
    ...new Set(planned.members.flatMap((member) => wantedIn(planned, member).map(({ name }) => name))),
  ],
  ...sizesOf(planned.members),
  eras: [],
  questions: [],
});

const namesIn = (grid: Grid): string[] =>
  grid.columns
    .flatMap(recordedCells)
    .flatMap(({ source }) =>
      source.kind === 'sql' ? [...wordsIn(source.sql)] : source.column.toLowerCase(),
    );

function ofContracted({ grid, homes, wanted }: Contracted): TableSummary {
  const known = [
    ...[
      grid.partition.column,
      ...partitionReadings(grid, grid.eras).map(({ column }) => column),
      ...versionColumns(grid.version),
    ].map((name) => name.toLowerCase()),
    ...namesIn(grid),
  ];
  const others = [...new Set(wanted)].filter((name) => !known.includes(name));
  return {
    relation: relationText(grid.family ?? grid.relation),
    partition: grid.partition.column,
    partition_by: 'contract',
    contract: grid.at.file,
    columns: [...new Set(wanted)].filter((name) => known.includes(name)),
    ...sizesOf(homes),
    eras: [],
    questions: [
      ...(others.length > 0 ? [`Not judged, since the contract leaves them out: ${others.join(', ')}.`] : []),
      ...grid.columns
        .filter(
          (column) =>
            column.backfilled !== undefined && labelsOf(column).some((name) => wanted.includes(name)),
        )
        .map(
          ({ name }) =>
            `${name}: Its old rows hold a made-up default, which is not counted. "erawise lint" names the models that read it from the raw table.`,
        ),
    ],
  };
}

const byRelation = (a: TableSummary, b: TableSummary): number => a.relation.localeCompare(b.relation);

export const plannedTables = ({ planned, contracted }: Scope): TableSummary[] =>
  [...contracted.map(ofContracted), ...planned.map((one) => ofPlanned(one, one.times.at(-1)?.[0]))].sort(
    byRelation,
  );

/** Those that may hide a wrong number. The advice that follows each is for a contract. */
function questionsOf({ draft, time, passedOver }: Drafted): string[] {
  const kinds = [
    'gap',
    'never_filled',
    'default_in_history',
    'unit_change',
    'possible_rename',
    'possible_recode',
  ];
  return [
    ...passedOver,
    ...(time ? draft.warnings : []).map(({ message }) => message),
    ...draft.columns.flatMap(({ name, observations }) =>
      observations.flatMap(({ kind, message }) =>
        kinds.includes(kind) ? `${name}: ${message.replace(/[;.] if .*/is, '.')}` : [],
      ),
    ),
  ];
}

function erasOf({ grid, slices = [], drafted }: AuditedTable): TableSummary['eras'] {
  if (drafted)
    return (drafted.time || drafted.draft.eras.length > 1 ? drafted.draft.eras : []).map((era) => ({
      id: era.id,
      first: (drafted.time && era.spans[0]?.first) ?? null,
      last: (drafted.time && era.spans.at(-1)?.last) ?? null,
      rows: era.rows,
      note: changeText(era),
    }));
  return grid.eras.map(({ id, note }) => {
    const own = slices.filter(({ era }) => era === id);
    const dated = own.flatMap(({ partition }) => partition ?? []);
    return {
      id,
      first: dated[0] ?? null,
      last: dated.at(-1) ?? null,
      rows: sumOf(own, ({ rows }) => rows),
      note,
    };
  });
}

export function auditedTables({ scope, tables, skipped }: Audit): TableSummary[] {
  return plannedTables(scope).flatMap((planned) => {
    const table = tables.find(({ relation }) => relation === planned.relation);
    if (!table && skipped.some(({ relation }) => relation === planned.relation)) return [];
    const drafted = table?.drafted;
    return {
      ...(drafted ? { ...ofPlanned(drafted, drafted.time), questions: questionsOf(drafted) } : planned),
      rows: table?.rows ?? null,
      bytes: undefined,
      eras: table ? erasOf(table) : [],
    };
  });
}

/** A contract that cannot be read is one more thing that was skipped. */
export const allSkipped = ({ broken }: Scope, skipped: readonly Skipped[]): Skipped[] => [
  ...skipped,
  ...broken.map(({ name, problems: [problem] }) => ({
    relation: problem?.at?.file ?? name,
    reason: `The contract was not used: ${problem?.message ?? ''}`,
  })),
];
