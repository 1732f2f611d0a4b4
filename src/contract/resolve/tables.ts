// Which tables each era lives in, and the rules for eras that share one.
import { groupBy } from '../../base/collections.js';
import type { Era, Partition, PartitionReading } from '../grid/grid.js';
import { erasByTable } from '../grid/homes.js';
import { partitionReadingKeys } from '../grid/partition-keys.js';
import type { ContractInput } from '../schema/schema.js';
import { isTime } from '../values/column-type.js';
import { isFamily, type RelationName, relationText } from '../values/relation-name.js';
import type { Resolving } from './context.js';

/** Undefined for an era that lives in the contract's table alone. */
export function ownTables({ eras, relation }: ContractInput, index: number): RelationName[] | undefined {
  const own = groupBy(eras[index]?.relation ?? [], relationText).map(([first]) => first);
  return own.every((it) => relationText(it) === relationText(relation)) ? undefined : own;
}

/** Each era's `household`. */
export function householdsOf({ eras, relation }: ContractInput): string[] {
  const tables = eras.map((era) => (era.relation ?? [relation]).map(relationText));
  const heads = new Map<string, string>();
  const headOf = (table: string): string => (heads.has(table) ? headOf(heads.get(table) ?? '') : table);
  for (const [first = '', ...others] of tables) {
    for (const other of others) if (headOf(other) !== headOf(first)) heads.set(headOf(other), headOf(first));
  }
  const main = headOf(relationText(relation));
  return tables.map(([first = '']) => (headOf(first) === main ? '' : headOf(first)));
}

export function checkTables(
  eras: readonly Era[],
  partition: Partition,
  input: ContractInput,
  resolving: Resolving,
): void {
  const { report, isBroken } = resolving;
  const main = relationText(input.relation);
  const hasFamily = isFamily(input.relation);
  if (!hasFamily && eras.every((era) => era.household !== '') && !isBroken(['relation'])) {
    const message = `No era lives in ${main}: each has a table of its own.`;
    report('unused-relation', ['relation'], message, "Name the newest era's table here.");
  }
  const firsts = new Map(eras.toReversed().map((era) => [era.household, era]));
  eras.forEach((era, index) => {
    if (era.relations?.some(isFamily) ?? hasFamily) {
      const help = `List them by name under its "relation". A * belongs in the contract's own.`;
      report('no-tables', ['eras', index], `Nothing says which tables hold era ${era.id}.`, help);
    }
    const first = firsts.get(era.household);
    if (!first || first.where === era.where) return;
    const message = `Eras ${first.id} and ${era.id} share a table, but not their "where".`;
    report('two-filters', ['eras', index], message, 'Give both the same condition.');
  });
  checkPartitionReadings(eras, partition, resolving);
}

const wayOf = (reading: PartitionReading): string =>
  JSON.stringify({ ...partitionReadingKeys(reading), column: '' });

function checkPartitionReadings(eras: readonly Era[], partition: Partition, { report }: Resolving): void {
  const readings = eras.flatMap((era, index) =>
    (era.partition ?? [partition]).map((reading) => ({
      era,
      reading,
      path: era.partition ? ['eras', index, 'partition'] : ['partition'],
    })),
  );
  for (const { reading, path } of readings) {
    const { type } = partition;
    if (!reading.stored || (type && (isTime(type) || !reading.pattern))) continue;
    const help = 'Give the contract\'s "partition" a "type", such as date or timestamp.';
    report(
      'no-type',
      path,
      `${reading.column} is converted, and the partition has no type ${type ? 'that a pattern gives' : 'to convert it to'}.`,
      help,
    );
  }
  const keyOf = ({ era, reading }: (typeof readings)[number]) =>
    `${era.household}\n${reading.column.toLowerCase()}`;
  // A row's era may rest on its partition, so the partition cannot rest on the era.
  for (const [first, ...others] of groupBy(readings, keyOf)) {
    const other = others.find(({ reading }) => wayOf(reading) !== wayOf(first.reading));
    if (!other) continue;
    const message = `Eras ${first.era.id} and ${other.era.id} share a table, but read ${other.reading.column} in two ways.`;
    report('two-readings', other.path, message, 'Read it alike in both. A "pattern" may be a list.');
  }
}

/** In a family, `starts` tells apart only the eras of one table. */
export function checkFamilyStarts(eras: readonly Era[], input: ContractInput, resolving: Resolving): void {
  const { report, isBroken } = resolving;
  for (const [table, housemates] of erasByTable(input, eras)) {
    housemates.forEach((era, place) => {
      const path = ['eras', eras.indexOf(era), 'starts'];
      const before = housemates.slice(0, place);
      const twin = before.find((other) => other.starts.some((start) => era.starts.includes(start)));
      if (twin) {
        const message = `Eras ${twin.id} and ${era.id} share ${relationText(table)}, and a start.`;
        report('shared-start', path, message, `Give era ${era.id} a later start, or merge the two.`);
      }
      if (place === 0 || era.starts.length > 0 || era.stage === 'planned' || isBroken(path)) return;
      const message = `Nothing says which rows of ${relationText(table)} belong to era ${era.id}.`;
      report('no-start', path, message, 'Give it "starts", or list the table under one era only.');
    });
  }
}
