// The draft's keys that give a row its partition and its era.
import { wrapped } from '../base/display.js';
import { commented } from '../contract/edit.js';
import { conversionKeys } from '../contract/grid/partition-keys.js';
import { isInteger, typeText } from '../contract/values/column-type.js';
import type { Syntax } from '../dialects/dialect.js';
import { identifier } from '../dialects/identifier.js';
import { spelled } from '../profile/columns/names.js';
import { dayOf } from '../profile/syncs.js';
import { sql } from '../sql/sql.js';
import type { Value } from '../yaml/layout.js';
import { changeText, type DraftEra, extentText } from './draft-eras.js';
import type { DraftRequest } from './draft.js';
import type { Timeline } from './survey/timeline.js';
import { isPadded, unversioned } from './survey/versions.js';

export function partitionKeys(syntax: Syntax, { partition, arrangement }: DraftRequest): Value {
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
export function versionKeys(syntax: Syntax, request: DraftRequest, { eras, slices }: Timeline): Value {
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
export function eraEntry(era: DraftEra): Value {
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
/** A stray date in the future must not vouch for the partitions that are still to come. */
export const seenThrough = ({ slices }: Timeline, { today }: DraftRequest): string | undefined =>
  (slices.findLast(({ partition }) => dayOf(partition) <= dayOf(today) + 1) ?? slices.at(-1))?.partition;
