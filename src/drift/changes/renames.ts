// A column that stops as a like one starts.
import { typeText } from '../../contract/values/column-type.js';
import { identifier } from '../../dialects/identifier.js';
import { compareWindows } from '../../profile/columns/likeness.js';
import { compareNames, spelled } from '../../profile/columns/names.js';
import { type Candidate, renameScore, settleRenames } from '../../profile/columns/renames.js';
import type { Tally } from '../../profile/profile.js';
import { sql } from '../../sql/sql.js';
import { describes, setCells } from '../edits.js';
import type { Evidence, RawColumn } from '../evidence/evidence.js';
import { plainSource } from '../evidence/tables.js';
import type { DriftFinding } from '../finding.js';
import { storedType } from './catalog.js';
import type { Arrival, Silence } from './changes.js';

export interface Rename extends Candidate {
  readonly silence: Silence;
  readonly arrival: Arrival;
  readonly older: RawColumn;
  readonly newer: RawColumn;
}

const windowOf = (raw: RawColumn, tallies: readonly Tally[]) => ({
  column: raw,
  tallies: tallies.filter(({ hits }) => hits > 0).slice(0, 14),
});

function renameOf({ raws, history }: Evidence, silence: Silence, arrival: Arrival): Rename | undefined {
  const [start = 0] = silence.slices;
  const older = plainSource(raws, silence.cell);
  // One partition may hold both names, and a new version may share partitions with the old.
  const distance =
    history.placeOf(history.partitionOf(start)) - history.placeOf(history.partitionOf(arrival.slice));
  if (!older || silence.reach === 'part' || Math.abs(distance) > 1 || arrival.backfilled !== undefined)
    return undefined;
  if ('path' in arrival.raw) return undefined;
  const names = compareNames(older.name, arrival.raw.name);
  const values = compareWindows(
    windowOf(older, older.tallies.slice(0, start).reverse()),
    windowOf(arrival.raw, arrival.raw.tallies),
  );
  return {
    silence,
    arrival,
    older,
    newer: arrival.raw,
    names,
    values,
    score: renameScore({ names, values }),
  };
}

/** Only pairs in which neither column has another likely partner. */
export function findRenames(
  evidence: Evidence,
  silences: readonly Silence[],
  arrivals: readonly Arrival[],
): Rename[] {
  const pairs = silences.flatMap((silence) =>
    arrivals.flatMap((it) => renameOf(evidence, silence, it) ?? []),
  );
  return settleRenames(pairs).sure;
}

export function renameFinding(
  { dialect, history }: Evidence,
  { silence, older, newer, values }: Rename,
): DriftFinding {
  const { column } = silence.read;
  const { name, quote } = spelled(dialect, newer.name);
  const isRetyped = newer.nativeType !== older.nativeType;
  const sqlOf = (raw: RawColumn) => {
    const spelling = spelled(dialect, raw.name);
    const value = identifier(dialect, spelling.name, spelling.quote);
    return isRetyped ? dialect.asText(value) : value;
  };
  const stored = (type: string) => (isRetyped && column.type ? { stored: type } : {});
  const whole = { column: name, ...(quote && { quote }), ...stored(typeText(storedType(newer))) };
  // An era that wrote both names needs both.
  const both = {
    sql: String(sql`coalesce(${sqlOf(newer)}, ${sqlOf(older)})`),
    column: null,
    ...stored('text'),
  };
  const from = column.cells.indexOf(silence.cell);
  const later = column.cells.slice(from + 1).map(({ era }) => era.id);
  const step = setCells(column.name, ({ era }) => {
    if (era.id === silence.cell.era.id) return silence.reach === 'all' ? whole : both;
    return later.includes(era.id) && history.inEra(era.id).some((slice) => newer.tallies[slice]?.hits)
      ? whole
      : undefined;
  });
  return {
    kind: 'renamed_column',
    check: 'null_rate',
    column: column.name,
    value: newer.name,
    extent: history.extentOf(silence.slices),
    rows: history.rowsIn(silence.slices),
    message: `${older.name} ends as ${newer.name} begins, which leaves ${column.name} null.`,
    cause: `It was renamed: ${values.evidence}.`,
    edit: describes(`Read ${column.name} from ${newer.name}.`, [step], 'cells'),
  };
}
