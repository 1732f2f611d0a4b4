// A column that stops as a like one starts.
import { listed } from '../../base/words.js';
import { keysText } from '../../contract/edit.js';
import { pathKey } from '../../contract/grid/cell-keys.js';
import { typeText } from '../../contract/values/column-type.js';
import type { Dialect } from '../../dialects/dialect.js';
import { compareWindows, isOneOfACrowd } from '../../profile/columns/likeness.js';
import { compareNames, spelled } from '../../profile/columns/names.js';
import { type Recode, recodeAcross, towardsOlder } from '../../profile/columns/recodes.js';
import { type Candidate, renameScore, settleRenames } from '../../profile/columns/renames.js';
import type { Tally } from '../../profile/profile.js';
import { sql } from '../../sql/sql.js';
import { sourceSql } from '../../views/cell.js';
import { describes, setCells } from '../edits.js';
import type { Evidence, RawColumn, RawField } from '../evidence/evidence.js';
import { fieldSource } from '../evidence/fields.js';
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

function renameOf(
  { raws, fields, history }: Evidence,
  silence: Silence,
  arrival: Arrival,
): Rename | undefined {
  const [start = 0] = silence.slices;
  const older = plainSource(raws, silence.cell) ?? fieldSource(fields, silence.cell);
  // One partition may hold both names, and a new version may share partitions with the old.
  const distance =
    history.placeOf(history.partitionOf(start)) - history.placeOf(history.partitionOf(arrival.slice));
  if (!older || silence.reach === 'part' || Math.abs(distance) > 1 || arrival.backfilled !== undefined)
    return undefined;
  if ('path' in arrival.raw && arrival.raw.isRepeated) return undefined;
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

/** A pair that may be one column, with its values recoded if there is a `recode`. */
interface Question extends Rename {
  readonly recode?: Recode;
}

/** `renames` are those that the evidence tells apart from every other candidate. */
export function findRenames(
  evidence: Evidence,
  silences: readonly Silence[],
  arrivals: readonly Arrival[],
): { renames: Rename[]; questions: Question[] } {
  const pairs = silences.flatMap((silence) =>
    arrivals.flatMap((it) => renameOf(evidence, silence, it) ?? []),
  );
  const { sure, open } = settleRenames(pairs, (newer) =>
    isOneOfACrowd(newer, [...evidence.raws, ...evidence.fields]),
  );
  const settled = new Set(sure.flatMap(({ older, newer }) => [older, newer]));
  const recodes = new Map(
    pairs.flatMap((pair) => {
      const recode =
        !settled.has(pair.older) && !settled.has(pair.newer) && recodeAcross(pair.older, pair.newer);
      return recode ? [[pair, recode] as const] : [];
    }),
  );
  const recoded = [...recodes]
    .map(([pair, recode]) => ({ ...pair, recode }))
    .sort((a, b) => a.recode.distance - b.recode.distance);
  const alike = open.filter((pair) => pair.values.grade !== 'unlike' && !recodes.has(pair));
  return { renames: sure, questions: [...recoded, ...alike] };
}

/** The keys that read the new name: alone, and in an era that has both. */
function readings(dialect: Dialect, { silence, older, newer }: Rename) {
  const { column } = silence.read;
  const sourceOf = (raw: RawColumn | RawField) => {
    const [stored, path] = 'path' in raw ? [raw.column, raw.path] : [raw.name, []];
    const { name, quote = false } = spelled(dialect, stored);
    return { kind: 'column', column: name, quote, path } as const;
  };
  const { column: name, quote, path } = sourceOf(newer);
  const noPath = 'path' in older && { path: null };
  const isRetyped = newer.nativeType !== older.nativeType;
  // A path gives text.
  const isMixed = isRetyped || 'path' in older || 'path' in newer;
  const sqlOf = (raw: RawColumn) => {
    const value = sourceSql(dialect, sourceOf(raw));
    return isMixed && !('path' in raw) ? dialect.asText(value) : value;
  };
  const stored = (differs: boolean, type: string) => (differs && column.type ? { stored: type } : {});
  const whole = {
    column: name,
    ...(quote && { quote }),
    ...(path.length > 0 ? { path: pathKey(path) } : noPath),
    ...stored(isRetyped, typeText(storedType(newer))),
  };
  const both = {
    sql: String(sql`coalesce(${sqlOf(newer)}, ${sqlOf(older)})`),
    column: null,
    ...noPath,
    ...stored(isMixed, 'text'),
  };
  return { whole, both };
}

/** The finding about a column that has stopped, as a question if others may have taken over. Its edit merges nothing. */
export function asQuestion(
  { dialect }: Evidence,
  finding: DriftFinding,
  silence: Silence,
  questions: readonly Question[],
): DriftFinding {
  const own = questions.filter((it) => it.silence === silence).slice(0, 4);
  const [best] = own;
  if (!best) return finding;
  const answers = own.map((question) => {
    const { whole, both } = readings(dialect, question);
    const map = question.recode && towardsOlder(question.recode);
    const keys = { ...(silence.reach === 'all' ? whole : both), map };
    return `for ${question.newer.name}, ${keysText({ eras: new Map([[`${silence.cell.era.id}..`, keys]]) })}`;
  });
  const names = listed(
    own.map(({ newer }) => newer.name),
    'or',
  );
  return {
    ...finding,
    kind: best.recode ? 'possible_recode' : 'possible_rename',
    message: `${silence.read.column.name} is no longer written. Was it renamed to ${names}${best.recode ? ', and recoded' : ''}?`,
    cause: `${best.newer.name} begins as it ends, and ${best.recode?.evidence ?? best.values.evidence}. That is no proof, so they are kept apart.`,
    repair: `If so, leave that column out, keep this one recorded, and add to it: ${answers.join('; ')}.`,
  };
}

export function renameFinding({ dialect, history }: Evidence, rename: Rename): DriftFinding {
  const { silence, older, newer, values } = rename;
  const { column } = silence.read;
  const { whole, both } = readings(dialect, rename);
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
