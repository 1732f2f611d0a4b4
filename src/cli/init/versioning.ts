// Where the flags say that the versions are.
import { InputError } from '../../base/problem.js';
import type { Described } from '../../init/family/time-columns.js';
import type { Versioning } from '../../init/survey/versions.js';
import { wordsOf } from '../../profile/columns/names.js';
import { matchColumn, requireColumn } from '../../warehouse/table.js';
import type { TableColumn } from '../../warehouse/warehouse.js';
import type { InitFlags } from './command.js';

/** As dlt's `_dlt_load_id` holds the `load_id` of `_dlt_loads`. */
const refersTo = (ours: TableColumn, key: TableColumn): boolean =>
  wordsOf(key.name).length > 1 &&
  wordsOf(key.name).at(-1) === 'id' &&
  ours.name.toLowerCase().endsWith(key.name.toLowerCase());

const theOnly = <T>(items: readonly T[]): T | undefined => (items.length === 1 ? items[0] : undefined);

function metadataOf(
  own: Described,
  { table, columns }: Described,
  partition: string,
  flags: InitFlags,
): Versioning {
  const ask = (what: string, flag: string) =>
    new InputError({
      code: 'unknown-column',
      message: `Which column of ${table.sql} holds the ${what}?`,
      help: `Name it with ${flag}. Its columns are ${columns.map(({ name }) => name).join(', ')}.`,
    });
  const named = (name?: string) => (name === undefined ? undefined : requireColumn(table, columns, name));
  const given =
    flags.versionOn === undefined ? undefined : requireColumn(own.table, own.columns, flags.versionOn);
  const plain = named(flags.versionPartition) ?? matchColumn(columns, given?.name ?? partition);
  const loads = (given ? [given] : own.columns).flatMap((on) =>
    columns.filter((key) => refersTo(on, key)).map((key) => ({ key, on })),
  );
  const { key, on } = plain ? { key: plain, on: given } : (theOnly(loads) ?? {});
  if (!key) throw ask(given ? 'key' : 'partition', '--version-partition');
  const others = columns.filter((column) => column !== key);
  const likely =
    others.length === 1 ? others : others.filter(({ name }) => wordsOf(name).includes('version'));
  const column = named(flags.versionColumn) ?? theOnly(likely);
  if (!column) throw ask('version', '--version-column');
  return { column, metadata: { table, key, on: on?.name === partition ? undefined : on } };
}

export function versioningOf(
  own: Described,
  metadata: Described | undefined,
  partition: string,
  flags: InitFlags,
): Versioning | undefined {
  if (metadata) return metadataOf(own, metadata, partition, flags);
  const { versionColumn } = flags;
  return versionColumn === undefined
    ? undefined
    : { column: requireColumn(own.table, own.columns, versionColumn) };
}
