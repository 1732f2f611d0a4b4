import { groupBy } from '../../base/collections.js';
import type { Era, Partition, PartitionReading, VersionSource } from '../grid/grid.js';
import type { ContractInput } from '../schema/schema.js';
import { comparePartitionValues, partitionValueHelp, readPartitionValue } from '../values/partition-value.js';
import { isFamily } from '../values/relation-name.js';
import type { Resolving } from './context.js';
import { checkFamilyStarts, checkTables, householdsOf, ownTables } from './tables.js';

const withStored = <T extends PartitionReading>(reading: T): T =>
  (reading.pattern ?? reading.truncate)
    ? { ...reading, stored: reading.stored ?? { kind: 'text' } }
    : reading;

export function resolvePartition({ partition }: ContractInput): Partition {
  const { settle, timezone, ...rest } = partition;
  return {
    ...withStored(rest),
    timezone: timezone?.toUpperCase() === 'UTC' ? undefined : timezone,
    settleHours: settle,
  };
}

export function resolveVersion(
  { version, partition }: ContractInput,
  { report, isBroken }: Resolving,
): VersionSource {
  if (!version) return { kind: 'starts' };
  const { table, column, sql, on, where, quote, type } = version;
  const stray = !table && (version.partition ?? on ?? where) !== undefined;
  if (!stray && column !== undefined && sql === undefined) {
    if (!table) return { kind: 'column', column, quote, type };
    return {
      kind: 'table',
      table,
      column,
      partition: version.partition ?? on ?? partition.column,
      on,
      where,
      quote,
      type,
    };
  }
  if (!isBroken(['version']) && (stray || table || column !== undefined || sql === undefined)) {
    const help =
      'Write {table, column} for a metadata table, or {column} or {sql} for a version on each row.';
    report('bad-version', ['version'], 'These keys do not say where the version is.', help);
  }
  return { kind: 'sql', sql: sql ?? '', type };
}

export function resolveEras(input: ContractInput, partition: Partition, resolving: Resolving): Era[] {
  const { report, locate, isBroken } = resolving;
  const households = householdsOf(input);
  const eras = input.eras.map((era, index): Era => {
    const starts = (era.starts ?? []).flatMap((text) => {
      const value = readPartitionValue(partition, text);
      if (value !== undefined) return value;
      report(
        'bad-start',
        ['eras', index, 'starts'],
        `"${text}" is not a partition.`,
        partitionValueHelp(partition),
      );
      return [];
    });
    const relation = ownTables(input, index);
    if (era.where !== undefined && !relation) {
      const message = `Era ${era.id} has a "where", but no table of its own.`;
      report('stray-where', ['eras', index, 'where'], message, 'Move it to the top of the contract.');
    }
    starts.sort(comparePartitionValues);
    return {
      ...era,
      at: locate(['eras', index]),
      versions: [...new Set(era.versions ?? [era.id])],
      starts,
      ends: resolveEnd(input, index, starts, partition, resolving),
      staysOpen: era.ends === null || undefined,
      relations: relation,
      partition: era.partition?.map(withStored),
      household: households[index] ?? '',
    };
  });
  checkIdentity(eras, resolving);
  if (!isBroken(['eras']) && !isBroken(['version'])) {
    checkTables(eras, partition, input, resolving);
    if (!input.version) checkStarts(eras, input, resolving);
    if (!input.version && isFamily(input.relation)) checkFamilyStarts(eras, input, resolving);
  }
  return eras;
}

function resolveEnd(
  { eras, version, relation }: ContractInput,
  index: number,
  starts: readonly string[],
  partition: Partition,
  { report, isBroken }: Resolving,
): string | undefined {
  const { id = '', ends: text } = eras[index] ?? {};
  const path = ['eras', index, 'ends'];
  if (text === undefined || text === null) return undefined;
  if (!version && !isFamily(relation)) {
    const message = `Era ${id} has "ends", but with no "version" an era runs until the next one starts.`;
    const help = 'Remove it, and give the next era "starts". Or add "version" to the contract.';
    if (!isBroken(['version'])) report('end-without-version', path, message, help);
    return undefined;
  }
  const [ends, start] = [readPartitionValue(partition, text, 'last'), starts.at(-1)];
  if (ends === undefined) {
    report('bad-end', path, `"${text}" is not a partition.`, partitionValueHelp(partition));
  } else if (start !== undefined && comparePartitionValues(ends, start) < 0) {
    const help = '"ends" is the last partition that holds rows of the era, after any rollback.';
    report('end-before-start', path, `Era ${id} ends on ${text}, before it starts on ${start}.`, help);
  }
  return ends;
}

function checkIdentity(eras: readonly Era[], { report }: Resolving): void {
  const owners = new Map<string, string>();
  const ids = new Set<string>();
  eras.forEach(({ id, versions }, index) => {
    const path = ['eras', index];
    if (ids.has(id)) {
      const help = 'Give each its own id. An era that came back after a rollback is listed once.';
      report('repeated-era', path, `Two eras have the id ${id}.`, help);
      return;
    }
    ids.add(id);
    if (id.includes('..'))
      report('bad-era-id', path, `The id ${id} reads as a range of eras.`, 'Leave out the "..".');
    if (versions.length === 0)
      report('no-versions', path, `Era ${id} has no versions.`, 'List one, or remove the key.');
    for (const version of versions) {
      const owner = owners.get(version);
      owners.set(version, id);
      if (owner === undefined) continue;
      report(
        'shared-version',
        path,
        `Eras ${owner} and ${id} both have version ${version}.`,
        'Give it to one of them.',
      );
    }
  });
}

function checkStarts(eras: readonly Era[], input: ContractInput, { report, isBroken }: Resolving): void {
  const households = new Map(groupBy(eras, (era) => era.household).map((all) => [all[0].household, all]));
  const seen: { id: string; start: string }[] = [];
  let previous: Era | undefined;
  let latest: string | undefined;
  eras.forEach((era, index) => {
    const path = ['eras', index, 'starts'];
    const housemates = households.get(era.household) ?? [];
    if (input.eras[index]?.versions) {
      const message = `Era ${era.id} lists versions, but nothing says where a row's version is.`;
      report('no-version-source', ['eras', index, 'versions'], message, 'Add "version" to the contract.');
      return;
    }
    if (isFamily(input.relation)) return;
    const [first] = era.starts;
    if (first === undefined) {
      const reachesBack = housemates[0] === era && seen.length === 0;
      if (
        reachesBack ||
        era.stage === 'planned' ||
        (era.relations && housemates.length === 1) ||
        isBroken(path)
      )
        return;
      const help = 'Give it "starts", its first partition, or add "version" to the contract.';
      report('no-start', path, `Nothing says which rows belong to era ${era.id}.`, help);
      return;
    }
    const before = previous;
    previous = era;
    if (before?.starts[0] !== undefined && comparePartitionValues(first, before.starts[0]) < 0) {
      const message = `Era ${era.id} starts on ${first}, before era ${before.id}.`;
      report('eras-out-of-order', path, message, 'List the eras oldest first.');
    }
    for (const start of era.starts) {
      // Nearly every start is later than all before it, and needs no search.
      const isLatest = latest === undefined || comparePartitionValues(start, latest) > 0;
      if (isLatest) latest = start;
      const twin = !isLatest && seen.find((other) => comparePartitionValues(other.start, start) === 0);
      seen.push({ id: era.id, start });
      if (!twin) continue;
      const help = `Give era ${era.id} a later start, or merge the two.`;
      report('shared-start', path, `Eras ${twin.id} and ${era.id} both start on ${start}.`, help);
    }
  });
}
