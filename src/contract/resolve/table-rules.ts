// Rules that span the whole contract: names that collide, and keys that name columns.
import { suggestion } from '../../base/words.js';
import type { YamlPath } from '../../yaml/file.js';
import { hasLabel } from '../grid/cells.js';
import type { Acknowledgement, Grid, Partition } from '../grid/grid.js';
import { labelName, stateName, tableChecks } from '../grid/names.js';
import type { ContractInput } from '../schema/schema.js';
import { comparePartitionValues, partitionValueHelp, readPartitionValue } from '../values/partition-value.js';
import { checkBounds } from './cell-rules.js';
import type { Resolving } from './context.js';

export function checkTable(grid: Grid, resolving: Resolving): void {
  checkOutputNames(grid, resolving);
  checkReferences(grid, resolving);
  checkGuarantees(grid, resolving);
  if (grid.partition.type?.kind === 'date' && grid.partition.grain === 'hour') {
    const help = 'Use another grain, or correct the "type".';
    resolving.report('wrong-type', ['partition', 'grain'], 'A date has no hours.', help);
  }
}

function checkOutputNames({ columns, partition, onViolation }: Grid, { report }: Resolving): void {
  // Compared without case, as some warehouses do even for quoted names.
  const taken = new Map([
    ['era', 'the generated column "era"'],
    [partition.column.toLowerCase(), 'the partition column, which is always in the output'],
  ]);
  if (taken.size === 1) {
    report(
      'name-collision',
      ['partition'],
      'The partition column collides with the generated "era".',
      'Rename it in a model, and read that model.',
    );
  }
  if (onViolation === 'quarantine') taken.set('quarantine_reason', 'the generated reason of a quarantine');
  for (const column of columns) {
    if (column.hasState)
      taken.set(stateName(column.name).toLowerCase(), `the generated state of ${column.name}`);
    if (hasLabel(column))
      taken.set(labelName(column.name).toLowerCase(), `the generated label of ${column.name}`);
  }
  for (const { name } of columns) {
    const other = /^erawise_/i.test(name)
      ? 'the names that start with erawise_'
      : taken.get(name.toLowerCase());
    taken.set(name.toLowerCase(), `the column ${name}`);
    if (name.trim() === '') report('bad-name', ['columns', name], 'A column has no name.', 'Give it one.');
    if (other === undefined) continue;
    const help = `Remove it, or give it another output name with "column: ${name}" beneath.`;
    report('name-collision', ['columns', name], `The output name ${name} collides with ${other}.`, help);
  }
}

function checkReferences(grid: Grid, { report, isBroken }: Resolving): void {
  const declared = new Set(grid.columns.map((column) => column.name));
  const mustExist = (name: string, path: YamlPath, others = [grid.partition.column, 'era']) => {
    if (declared.has(name) || others.includes(name) || (declared.has('?') && isBroken(['columns']))) return;
    report(
      'unknown-column',
      path,
      `The contract has no column ${name}.`,
      suggestion(name, [...declared, ...others]),
    );
  };
  for (const name of grid.key) mustExist(name, ['key'], [grid.partition.column]);
  grid.consumers.forEach((consumer, index) => {
    for (const name of consumer.columns) mustExist(name, ['consumers', index, 'columns']);
  });
  grid.acknowledge.forEach(({ column, check }, index) => {
    const path = ['acknowledge', index];
    if (column !== undefined) mustExist(column, [...path, 'column'], []);
    if (isBroken([...path, 'check'])) return;
    if (check === 'era_has_rows') {
      report(
        'bad-acknowledgement',
        path,
        'An empty era has no partitions to skip.',
        'Give the era "stage: expired".',
      );
    } else if (isTableCheck(check) !== (column === undefined)) {
      const [whose, help] = isTableCheck(check)
        ? ['the table', 'Remove "column".']
        : ['a column', 'Add "column".'];
      report('bad-acknowledgement', path, `${check} is a check of ${whose}.`, help);
    }
  });
  for (const { name, severity } of grid.columns) {
    for (const check of Object.keys(severity).filter(isTableCheck)) {
      const help = 'Set its severity at the top of the contract.';
      report(
        'misplaced-severity',
        ['columns', name, 'severity', check],
        `${check} is a check of the table.`,
        help,
      );
    }
  }
}

const isTableCheck = (check: string): boolean => tableChecks.some((name) => name === check);

function checkGuarantees({ guarantees, key }: Grid, resolving: Resolving): void {
  checkBounds(guarantees.volume, ['guarantees', 'volume'], resolving);
  if (guarantees.unique && key.length === 0 && !resolving.isBroken(['key'])) {
    resolving.report(
      'no-key',
      ['guarantees', 'unique'],
      'Nothing says what is unique.',
      'List the key columns under "key".',
    );
  }
}

export function resolveAcknowledgements(
  input: ContractInput,
  partition: Partition,
  { report }: Resolving,
): Acknowledgement[] {
  return input.acknowledge.map((entry, index) => {
    const [first, last] = (['first', 'last'] as const).map((edge) => {
      const text = entry[edge];
      const value = text === undefined ? undefined : readPartitionValue(partition, text, edge);
      if (text !== undefined && value === undefined) {
        report(
          'bad-partition',
          ['acknowledge', index, edge],
          `"${text}" is not a partition.`,
          partitionValueHelp(partition),
        );
      }
      return value;
    });
    if (first !== undefined && last !== undefined && comparePartitionValues(first, last) > 0) {
      report(
        'reversed-bounds',
        ['acknowledge', index],
        `"first" (${first}) is after "last" (${last}).`,
        'Swap them.',
      );
    }
    return { ...entry, first, last };
  });
}
