// What the keys of one cell must agree on, with each other and with the column's type.
import type { YamlPath } from '../../yaml/file.js';
import type { Bounds } from '../grid/grid.js';
import type { CellInput } from '../schema/schema.js';
import { type ColumnType, isNumber, isTime, typeText } from '../values/column-type.js';
import { plainDecimal } from '../values/decimal.js';
import { isPastPatterns, parsePattern } from '../values/pattern.js';
import { isoTime, typedValue } from '../values/typed-value.js';
import type { Resolving } from './context.js';

interface CellUnderCheck {
  readonly name: string;
  readonly type: ColumnType | undefined;
  readonly keys: CellInput;
  readonly pathOf: (key: keyof CellInput) => YamlPath;
}

export function checkCell(cell: CellUnderCheck, resolving: Resolving): void {
  checkConflicts(cell, resolving);
  checkPatternSource(cell, resolving);
  for (const key of ['null_rate', 'distinct', 'range', 'mean'] as const) {
    checkBounds(cell.keys[key], cell.pathOf(key), resolving);
  }
  if (cell.type) checkAgainstType(cell, cell.type, resolving);
  else if (!resolving.isBroken(['columns', cell.name, 'type'])) checkUntyped(cell, resolving);
}

function checkConflicts({ name, keys, pathOf }: CellUnderCheck, { report }: Resolving): void {
  if (keys.sql && (keys.column ?? keys.path)) {
    report('two-sources', pathOf('sql'), `${name} has both "sql" and a "column" or "path".`, 'Keep one.');
  }
  if (keys.path?.includes(''))
    report('bad-path', pathOf('path'), 'The path has an empty step.', 'Write it as a.b.c.');
  if (keys.required && Object.values(keys.null_rate ?? {}).some((bound) => bound !== '0')) {
    report(
      'required-with-nulls',
      pathOf('null_rate'),
      `${name} is required, so its null rate is 0.`,
      'Keep one of the two.',
    );
  }
  if (keys.values?.length === 0) {
    report('no-values', pathOf('values'), 'The list of values is empty.', 'List some, or remove the key.');
  }
  if (keys.dual_write === (keys.column ?? name) && !keys.sql && !keys.path) {
    report(
      'own-twin',
      pathOf('dual_write'),
      `${keys.dual_write} would be compared with itself.`,
      'Name the other column.',
    );
  }
}

function checkPatternSource({ name, keys, pathOf }: CellUnderCheck, { report }: Resolving): void {
  if (!keys.pattern || !keys.stored || !isPastPatterns(keys.stored, keys.pattern)) return;
  report(
    'pattern-of-typed',
    pathOf('pattern'),
    `${name} is stored as ${typeText(keys.stored)}, which leaves this "pattern" nothing to read.`,
    'Write "stored: text" beside it, or give the pattern only to the eras that wrote text.',
  );
}

export function checkBounds(
  bounds: Bounds | null | undefined,
  path: YamlPath,
  { report, isBroken }: Resolving,
): void {
  if (!bounds || isBroken(path)) return;
  const { min, max } = bounds;
  if (min === undefined && max === undefined)
    report('no-bounds', path, 'There is no bound here.', 'Give "min", "max" or both.');
  if (min === undefined || max === undefined) return;
  const size = (text: string) => isoTime(text) ?? Number(plainDecimal(text));
  if (size(min) > size(max))
    report('reversed-bounds', path, `"min" (${min}) is above "max" (${max}).`, 'Swap them.');
}

function checkUntyped({ name, keys, pathOf }: CellUnderCheck, { report }: Resolving): void {
  for (const key of ['stored', 'pattern', 'truncate', 'scale'] as const) {
    if (keys[key])
      report(
        'needs-type',
        pathOf(key),
        `"${key}" converts ${name}, which has no type.`,
        'Give the column a "type".',
      );
  }
}

function checkAgainstType(
  { name, keys, pathOf }: CellUnderCheck,
  type: ColumnType,
  { report }: Resolving,
): void {
  const isOfType = `${name} is ${typeText(type)}`;
  const misplaced = (key: keyof CellInput, needs: string) => {
    report(
      'wrong-type',
      pathOf(key),
      `"${key}" needs ${needs}, and ${isOfType}.`,
      'Change the "type", or remove the key.',
    );
  };
  const checkValues = (key: keyof CellInput, values: readonly string[], asType: ColumnType) => {
    for (const value of values.filter((text) => typedValue(asType, text) === undefined)) {
      report(
        'bad-value',
        pathOf(key),
        `${isOfType}, and cannot be "${value}".`,
        'Correct the value, or change the "type".',
      );
    }
  };
  for (const key of ['scale', 'mean'] as const) if (keys[key] && !isNumber(type)) misplaced(key, 'a number');
  const kinds = (keys.pattern ?? [])
    .map((text) => parsePattern(text).kind)
    .filter((kind) => kind !== 'refused');
  if (kinds.includes('number') && !isNumber(type)) misplaced('pattern', 'a number');
  else if (kinds.some((kind) => kind !== 'number') && !isTime(type))
    misplaced('pattern', 'a date or a timestamp');
  if (keys.truncate && (!isTime(type) || type.kind === 'date')) misplaced('truncate', 'a timestamp');
  if (keys.range && (type.kind === 'text' || type.kind === 'boolean'))
    misplaced('range', 'a number, a date or a time');
  // A bound on a number need not be a value of its type: 0.5 bounds an integer well enough.
  else checkValues('range', Object.values(keys.range ?? {}), isNumber(type) ? { kind: 'double' } : type);
  checkValues('values', keys.values ?? [], type);
  checkValues('map', Object.values(keys.map ?? {}), type);
}
