// The keys that say how each era of a column is read, and the evidence for them.
import { sum } from '../../base/collections.js';
import { counted, listed } from '../../base/words.js';
import type { Keys } from '../../contract/edit.js';
import { pathKey } from '../../contract/grid/cell-keys.js';
import { isTime, sameType, typeText } from '../../contract/values/column-type.js';
import { spanText } from '../../contract/values/partition-span.js';
import type { Dialect, Syntax } from '../../dialects/dialect.js';
import { isNameable } from '../../profile/columns/declared-type.js';
import { spelled } from '../../profile/columns/names.js';
import { namesAgree } from '../../profile/columns/renames.js';
import { pick } from '../../profile/statistics.js';
import { mergeValueCounts } from '../../profile/value-counts.js';
import { sql } from '../../sql/sql.js';
import { sourceSql } from '../../views/cell.js';
import type { Damage, Observation } from '../observation.js';
import { spansOf, type Timeline } from '../survey/timeline.js';
import type { Link } from './links.js';
import type { DraftReading, MergedColumn } from './merged-column.js';
import { spellingKeys, spellingObservations } from './spellings.js';
import { junkSlices, mostSpans } from './typing.js';

const mismatches = ({ agreement }: Link, slices: readonly number[]): number[] =>
  slices.filter((slice) => [...(agreement[slice]?.keys() ?? [])].some((kind) => kind !== 'same'));

/** A twin is tested where it can be named and compared, and was equal in most of the era. */
function testedTwin(
  syntax: Syntax,
  { link }: DraftReading,
  slices: readonly number[],
  timeline: Timeline,
): Link | undefined {
  if (!link?.isDualWrite || !sameType(link.older.type, link.newer.type)) return undefined;
  const unequal = mismatches(link, slices);
  const isSteady = unequal.length < slices.length && unequal.length <= Math.max(2, slices.length / 4);
  const { column, path, sql: own } = link.older.source;
  const isTestable =
    !own &&
    path.length === 0 &&
    !spelled(syntax, column).quote &&
    spansOf(timeline, unequal).length <= mostSpans;
  return isSteady && isTestable ? link : undefined;
}

function sourceKeys(
  dialect: Dialect,
  { type }: MergedColumn,
  { sources }: DraftReading,
  output: string,
): Keys {
  const [source, ...fallbacks] = sources;
  if (!source) return {};
  // A path gives text.
  const isMixed = fallbacks.some(
    (other) => !sameType(other.type, source.type) || other.source.path.length + source.source.path.length > 0,
  );
  const stored = isMixed || source.family === 'text' ? ({ kind: 'text' } as const) : source.type;
  const storedText = isNameable(stored) || stored.kind === 'other' ? typeText(stored) : 'numeric';
  const conversion = {
    stored: type && type.kind !== 'other' && !sameType(stored, type) ? storedText : undefined,
  };
  if (fallbacks.length === 0 && source.source.sql) return { sql: String(source.source.sql), ...conversion };
  if (fallbacks.length === 0) {
    const { name, quote } = spelled(dialect, source.source.column);
    return {
      column: name === output ? undefined : name,
      quote,
      path: pathKey(source.source.path),
      ...conversion,
    };
  }
  const columns = sources.map(({ source: { column, path, sql: own } }) => {
    const { name, quote = false } = spelled(dialect, column);
    const value = own ?? sourceSql(dialect, { kind: 'column', column: name, quote, path });
    return isMixed && path.length === 0 ? dialect.asText(value) : value;
  });
  return { sql: String(sql`coalesce(${columns})`), ...conversion };
}

export function readingKeys(
  dialect: Dialect,
  merged: MergedColumn,
  output: string,
  timeline: Timeline,
): (Keys | undefined)[] {
  return merged.readings.map((reading, at) => {
    if (reading.sources.length === 0) return undefined;
    const twin = testedTwin(dialect, reading, timeline.eras[at]?.slices ?? [], timeline);
    return {
      ...sourceKeys(dialect, merged, reading, output),
      ...spellingKeys(merged, reading.sources, at),
      dual_write: twin && spelled(dialect, twin.older.source.column).name,
    };
  });
}

export function readingDamage(syntax: Syntax, merged: MergedColumn, timeline: Timeline): Damage[] {
  const unequal = timeline.eras.flatMap(({ slices }, at) => {
    const twin = testedTwin(syntax, merged.readings[at] ?? { sources: [] }, slices, timeline);
    return twin ? mismatches(twin, slices) : [];
  });
  const junk = merged.parses ? merged.members.flatMap(junkSlices) : [];
  return [
    ...spansOf(timeline, unequal).map((span): Damage => ({
      check: 'dual_write',
      ...span,
      reason: 'The twins differ in some rows.',
    })),
    ...spansOf(timeline, junk, 20).map((span): Damage => ({
      check: 'parses',
      ...span,
      reason: `Some values are not ${merged.type && isTime(merged.type) ? 'times' : 'numbers'}.`,
    })),
  ];
}

function linkObservations(link: Link, timeline: Timeline): Observation[] {
  const { older, newer, overlap, names, values } = link;
  const when = listed(spansOf(timeline, overlap, 3).map(spanText));
  const renamed = `Renamed from ${older.name} to ${newer.name}`;
  if (link.isDualWrite) {
    const total = mergeValueCounts(pick(link.agreement, overlap));
    const unequal = sum([...total].map(([kind, rows]) => (kind === 'same' ? 0 : rows)));
    const equal = `${counted(total.get('same') ?? 0, 'row')}${unequal > 0 ? `, and not in ${counted(unequal, 'row')}` : ''}`;
    const dual: Observation = {
      kind: 'dual_write',
      message: `Dual write with ${older.name}, ${when}: equal in ${equal}.`,
    };
    return link.takesOver ? [{ kind: 'rename', message: `${renamed}.` }, dual] : [dual];
  }
  const evidence = [...(namesAgree(names) ? ['the names are alike'] : []), values.evidence];
  const rollout = overlap.length > 0 ? ` Rows of ${when} have one or the other.` : '';
  return [
    { kind: 'rename', message: `${renamed}: one ends as the other begins, ${listed(evidence)}.${rollout}` },
  ];
}

export const readingObservations = (merged: MergedColumn, timeline: Timeline): Observation[] => [
  ...merged.links.flatMap((link) => linkObservations(link, timeline)),
  ...spellingObservations(merged),
];
