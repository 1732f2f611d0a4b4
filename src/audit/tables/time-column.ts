// Which column says when a row was written.
import type { ManifestNode } from '../../dbt/manifest.js';
import type { Dialect } from '../../dialects/dialect.js';
import { pseudoColumn } from '../../dialects/identifier.js';
import { wordsIn } from '../../lineage/unseen.js';
import { wordsOf } from '../../profile/columns/names.js';
import { requirePartitionColumn } from '../../warehouse/table.js';
import type { Table, TableColumn } from '../../warehouse/warehouse.js';

export interface TimeColumn {
  readonly column: TableColumn;
  /** The last is a guess. */
  readonly by: 'settings' | 'loaded_at_field' | 'partitioning' | 'event_time' | 'snapshot' | 'name';
}

/** Best first: when it was loaded, when it came to be, when it happened, and when it was last touched. */
const ranks = [
  /\b(partition|load|ingest|insert|etl|import|receiv|collect|batch|snapshot|dbt valid from)/,
  /\b(creat|record|logged|report|placed|submit|regist|sign)/,
  /^((event|order|transaction|activity) )?(date|day|dt|ds|time|timestamp|datetime|ts|at)$|\boccur/,
  /^(?!.*\b(updat|modif|chang|edit|sync|extract|emit|last))/,
  /./,
];

/** Times in the life of what a row describes. A column may well be null for the young, or for what has not ended. */
const isOtherTime =
  /\b(birth|born|dob|death|due|expir|(end(s|ed)?|stop)(time|date)?\b|until|valid to|delet|cancel|clos|resol|complet|finish|ship|limit|deliver|refund|return|churn|terminat|next|estimat|expect|schedul|plan|deadline|renew|found|last (login|seen|activ))/;

const isTime = ({ family }: TableColumn): boolean => family === 'date' || family === 'timestamp';

/** Names under which text or a number may be a time. */
const timeNames: Partial<Record<TableColumn['family'], RegExp>> = {
  text: /(\b(at|on|dt|ds|ts|day|month|partition( key)?|last update)|date|time|timestamp)$|^date\b/,
  number: /^(partition( key)?|dt|ds|(\w+ )?date( key| id)?|year|season)$/,
};

function byName(columns: readonly TableColumn[]): TableColumn[] {
  const spoken = ({ name }: TableColumn) => wordsOf(name).join(' ');
  const rank = (column: TableColumn) =>
    ranks.findIndex((pattern) => pattern.test(spoken(column))) + (isTime(column) ? 0 : ranks.length);
  return columns
    .filter((column) => isTime(column) || timeNames[column.family]?.test(spoken(column)))
    .filter((column) => !isOtherTime.test(spoken(column)))
    .sort((a, b) => rank(a) - rank(b));
}

/** Best first. `setting` names the only one to use, or is `none`. */
export function timeColumns(
  dialect: Dialect,
  table: Table,
  columns: readonly TableColumn[],
  hints: { readonly node: ManifestNode; readonly partitioning?: string; readonly setting?: string },
): TimeColumn[] {
  const { node, partitioning, setting } = hints;
  const named = (name: string) => requirePartitionColumn(dialect, table, columns, name);
  if (setting !== undefined) return setting === 'none' ? [] : [{ column: named(setting), by: 'settings' }];
  const mentioned = (text = '') => {
    const words = wordsIn(text);
    const pseudo = [...words].filter((word) => pseudoColumn(dialect, word)).map(named);
    return [...columns.filter(({ name }) => words.has(name.toLowerCase())), ...pseudo];
  };
  // A table may be partitioned by its tenant or its region.
  const partitions = mentioned([partitioning, ...(node.partitionedBy ?? [])].join());
  const found = (by: TimeColumn['by'], all: readonly TableColumn[]) => all.map((column) => ({ column, by }));
  return [
    ...found('loaded_at_field', mentioned(node.loadedAt)),
    ...found('partitioning', [...partitions.filter(isTime), ...byName(partitions)]),
    ...found('event_time', mentioned(node.eventTime)),
    ...found('snapshot', node.kind === 'snapshot' ? mentioned('dbt_valid_from') : []),
    ...found('name', byName(columns)),
  ].filter(({ column }, index, all) => all.findIndex((other) => other.column.name === column.name) === index);
}
