// How each table keeps the partition column: under which of its names, and as what.
import { groupBy, sumOf } from '../../base/collections.js';
import { quoted, someOf } from '../../base/display.js';
import { InputError } from '../../base/problem.js';
import { listed, suggestion } from '../../base/words.js';
import type { Partition, PartitionReading } from '../../contract/grid/grid.js';
import { type ColumnType, isInteger, sameType } from '../../contract/values/column-type.js';
import type { Dialect } from '../../dialects/dialect.js';
import { pseudoColumn, storedName } from '../../dialects/identifier.js';
import { spelled } from '../../profile/columns/names.js';
import { type TimePatterns, timePatternsFor } from '../../profile/columns/time-patterns.js';
import { partitionOf } from '../../profile/scan.js';
import { sql } from '../../sql/sql.js';
import { keyHelp, matchColumn, requirePartitionColumn, tableSql } from '../../warehouse/table.js';
import type { Reader, Table, TableColumn } from '../../warehouse/warehouse.js';

export interface Described {
  readonly table: Table;
  readonly columns: readonly TableColumn[];
}

export interface TimeRequest extends Pick<Partition, 'grain' | 'timezone'> {
  /** The column in each of its spellings. It comes out under the first. */
  readonly names: readonly string[];
  /** How to read it where it is no date or timestamp. Absent: as its values show. */
  readonly pattern?: readonly string[];
}

export interface TimeColumns {
  readonly partition: Partition;
  /** For each table. */
  readonly readings: readonly (readonly PartitionReading[])[];
}

/** One spelling in one table. */
interface Holder {
  readonly table: Table;
  readonly column: TableColumn;
}

function holdersIn(dialect: Dialect, { table, columns }: Described, names: readonly string[]): Holder[] {
  const found = names
    .filter((name) => matchColumn(columns, name) ?? pseudoColumn(dialect, name))
    .map((name) => requirePartitionColumn(dialect, table, columns, name));
  if (found.length > 0) return [...new Set(found)].map((column) => ({ table, column }));
  const known = columns.map(({ name }) => name);
  throw new InputError({
    code: 'unknown-column',
    message: `${table.sql} has no column ${listed(
      names.map((name) => `"${name}"`),
      'or',
    )}.`,
    help:
      keyHelp(columns, names[0] ?? '') ??
      `${suggestion(names[0] ?? '', known)} If it was renamed, give each name: --partition new,old.`,
  });
}

const isTime = ({ column }: Holder): boolean => column.family === 'date' || column.family === 'timestamp';

/** The first five characters hold any day and month, so these few texts tell their order as well as all would. */
async function samplesOf(reader: Reader, holders: readonly Holder[]): Promise<string[][]> {
  const { asText, quote } = reader.dialect;
  const results = await reader.read(
    holders.map(
      ({ table, column }) => sql`select min(t) as low, max(t) as high
        from (select ${asText(quote(column.name), column.type)} as t from ${tableSql(table)}) texts
        where trim(t) <> '' group by substring(t, 1, 5), length(t) order by 1 limit 3000`,
    ),
  );
  return results.map((rows) => [...new Set(rows.flatMap(({ low, high }) => [low ?? '', high ?? '']))]);
}

/** A table too small to tell day from month is read as its like are, unless they disagree among themselves. */
function patternsOf(
  holders: readonly Holder[],
  samples: readonly string[][],
): Map<Holder, TimePatterns | undefined> {
  const sampled = holders.map((holder, index) => ({ holder, texts: samples[index] ?? [] }));
  const alike = groupBy(sampled, ({ holder }) => holder.column.name.toLowerCase()).flatMap((group) => {
    const together = timePatternsFor(group.flatMap(({ texts }) => texts));
    const own = group.map(({ texts }) => timePatternsFor(texts));
    const unreadApart = sumOf(
      group.map(({ texts }, at) => own[at]?.unread ?? texts.length),
      Number,
    );
    return group.map(({ holder }, at) => {
      const isShared = together && together.unread <= unreadApart;
      return [holder, isShared ? together : (own[at] ?? together)] as const;
    });
  });
  return new Map(alike);
}

/** Text such as 2026-03-01 or 20260301 is in the order of time as it is. */
const sortsAsText = ({ type, pattern }: TimePatterns, texts: readonly string[]): boolean =>
  type.kind === 'date' &&
  pattern.length <= 1 &&
  /^%Y.?%m/.test(pattern[0] ?? '%Y%m') &&
  new Set(texts.map(({ length }) => length)).size <= 1;

function refuseDoubt(
  { table, column }: Holder,
  found: TimePatterns | undefined,
  texts: readonly string[],
): TimePatterns {
  if (found && found.rivals.length === 0) return found;
  const flags = (found ? [found, ...found.rivals] : []).map(({ pattern }) =>
    pattern.map((one) => `--pattern '${one}'`).join(' '),
  );
  const examples = listed(someOf(texts.slice(0, 3).map(quoted)));
  throw new InputError({
    code: 'bad-partition',
    message: `${column.name} in ${table.sql} ${found ? 'could be read in more than one way' : 'holds no date that erawise knows'}${examples && `: ${examples}`}.`,
    help: found
      ? `Say which, with ${listed(flags, 'or')}.`
      : "Say how it is written, as in --pattern '%d/%m/%Y' or --pattern epoch_s.",
  });
}

type Form = Pick<PartitionReading, 'pattern' | 'truncate'> & { readonly type: ColumnType };

/** How to read each holder that is no date or timestamp. Empty where all of them can stay as they are. */
async function formsOf(
  reader: Reader,
  holders: readonly Holder[],
  request: TimeRequest,
): Promise<Map<Holder, Form>> {
  const others = holders.filter((holder) => !isTime(holder));
  const { pattern } = request;
  if (pattern) {
    const kind = pattern.some((one) => /%[HI]|^epoch|^iso/.test(one)) ? 'timestamp' : 'date';
    return new Map(others.map((holder) => [holder, { type: { kind }, pattern }]));
  }
  const isAlike = holders.every(({ column }) => column.family === others[0]?.column.family);
  if (others.length === 0 || (isAlike && others[0]?.column.family !== 'text')) return new Map();
  const samples = await samplesOf(reader, others);
  const found = patternsOf(others, samples);
  const staysText = (times?: TimePatterns) =>
    !times || (sortsAsText(times, samples.flat()) && !request.grain);
  if (isAlike && [...found.values()].every(staysText)) return new Map();
  return new Map(
    others.map((holder, index) => {
      const { type, pattern: own, truncate } = refuseDoubt(holder, found.get(holder), samples[index] ?? []);
      return [holder, { type, pattern: own.length > 0 ? own : undefined, truncate: truncate || undefined }];
    }),
  );
}

/** A type that holds them all. */
function commonType(types: readonly ColumnType[]): ColumnType | undefined {
  const [first] = types;
  if (types.every((type) => sameType(type, first))) return first;
  if (types.every(isInteger)) return { kind: 'bigint' };
  return types.some(({ kind }) => kind === 'date' || kind.startsWith('timestamp'))
    ? { kind: 'timestamp' }
    : first;
}

export async function readTimeColumns(
  reader: Reader,
  tables: readonly Described[],
  request: TimeRequest,
): Promise<TimeColumns> {
  const { dialect } = reader;
  const byTable = tables.map((table) => holdersIn(dialect, table, request.names));
  const holders = byTable.flat();
  const [named, ...rest] = request.names.map((name) => {
    const holder = holders.findLast(({ column }) => column.name.toLowerCase() === name.toLowerCase());
    // A name that no table has is a slip, unless it is the first, which may only name the output.
    if (!holder && name !== request.names[0] && tables[0]) holdersIn(dialect, tables[0], [name]);
    return holder;
  });
  const lead = named ?? rest.find(Boolean);
  if (!lead) throw new Error('No table holds the partition.');
  const forms = await formsOf(reader, holders, request);
  const typeOf = (holder: Holder) =>
    forms.get(holder)?.type ?? partitionOf(dialect, holder.column, {}).type ?? holder.column.type;
  const type = commonType(holders.map(typeOf)) ?? lead.column.type;
  const readingOf = (holder: Holder): PartitionReading => {
    const { name: column, quote } = spelled(dialect, holder.column.name);
    const { pattern, truncate } = forms.get(holder) ?? {};
    const isConverted = forms.has(holder) || (isTime(holder) && !sameType(typeOf(holder), type));
    const stored = holder.column.family === 'text' ? ({ kind: 'text' } as const) : holder.column.type;
    return { column, quote, stored: isConverted ? stored : undefined, pattern, truncate };
  };
  const { stored, pattern, truncate } = named
    ? readingOf(named)
    : { stored: undefined, pattern: undefined, truncate: undefined };
  const family =
    forms.size > 0 || isTime(lead) ? (type.kind === 'date' ? 'date' : 'timestamp') : lead.column.family;
  const output = {
    ...lead.column,
    name: named?.column.name ?? storedName(dialect, request.names[0] ?? ''),
    type,
    family,
  } as const;
  return {
    partition: { ...partitionOf(dialect, output, request), stored, pattern, truncate },
    readings: byTable.map((own) => own.map(readingOf)),
  };
}
