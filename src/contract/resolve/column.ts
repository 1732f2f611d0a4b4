import { suggestion } from '../../base/words.js';
import type { YamlPath } from '../../yaml/file.js';
import { isConverted, isEraDependent } from '../grid/cells.js';
import type { Cell, Column, Era } from '../grid/grid.js';
import { withoutRepeats } from '../grid/runs.js';
import { type CellInput, cellKeyNames, type ColumnInput } from '../schema/schema.js';
import { isPastPatterns } from '../values/pattern.js';
import { checkCell } from './cell-rules.js';
import type { Resolving } from './context.js';
import { checkImplied } from './implied.js';
import { selectEras } from './selector.js';

type CellKey = keyof CellInput;

/** The cell keys in force for one era, and the selector that set each one which the column did not. */
interface Settings {
  readonly keys: CellInput;
  readonly selectors: Partial<Record<CellKey, string>>;
}

const noSettings: Settings = { keys: {}, selectors: {} };

function keyPath(column: YamlPath, { selectors }: Settings, key: CellKey): YamlPath {
  const selector = selectors[key];
  return selector === undefined ? [...column, key] : [...column, 'eras', selector, key];
}

// Keys that say one thing in two ways. An override of one drops what the column said with the other.
const rivals: Partial<Record<CellKey, readonly CellKey[]>> = {
  sql: ['column', 'path'],
  column: ['sql'],
  path: ['sql'],
  required: ['null_rate'],
  null_rate: ['required'],
};

export function resolveColumn(
  name: string,
  input: ColumnInput,
  eras: readonly Era[],
  resolving: Resolving,
): Column {
  const path = ['columns', name];
  const ids = eras.map((era) => era.id);
  const span = recordedSpan(input, ids, path, resolving);
  const overrides = collectOverrides(input, ids, path, resolving);
  // Most eras of a column have no override, so each distinct set of keys is resolved and judged once.
  const resolved = new Map<Settings, Cell>();
  const cells = eras.map((era, index): Cell => {
    const settings = overrides[index] ?? noSettings;
    const inSpan = index >= span.first && index <= span.last;
    if (!inSpan && settings.keys.recorded) {
      const message = `Era ${era.id} is outside "since" and "until", so it cannot record ${name}.`;
      resolving.report(
        'recorded-outside',
        keyPath(path, settings, 'recorded'),
        message,
        'Widen them, and mark the gap "recorded: false".',
      );
    }
    let first = resolved.get(settings);
    if (!first) {
      const keys = inherit(input, settings.keys);
      const pathOf = (key: CellKey) => keyPath(path, settings, key);
      checkCell({ name, type: input.type, keys, pathOf }, resolving);
      first = toCell(name, input, keys, era, resolving.locate(keys.sql ? pathOf('sql') : []));
      resolved.set(settings, first);
    }
    return { ...first, era, recorded: inSpan && first.recorded };
  });
  if (!cells.some((cell) => cell.recorded) && span.first <= span.last) {
    resolving.report(
      'never-recorded',
      path,
      `No era records ${name}.`,
      'Remove the column, or a "recorded: false".',
    );
  }
  const { type, description, since, until, backfilled, implied } = input;
  const converted = withoutRepeats(cells).some((cell) => cell.recorded && isConverted(input, cell));
  const column: Column = {
    name,
    type,
    description,
    since,
    until,
    backfilled,
    implied,
    cells,
    at: resolving.locate(path),
    quote: input.quote ?? false,
    hasState: input.state === true || converted || isEraDependent({ cells }),
    severity: input.severity ?? {},
    dbt: input.dbt ? resolving.dbtProperties([...path, 'dbt']) : {},
  };
  checkImplied(column, resolving);
  return column;
}

function recordedSpan(input: ColumnInput, ids: readonly string[], path: YamlPath, resolving: Resolving) {
  const position = (key: 'since' | 'until', fallback: number) => {
    const id = input[key];
    if (id === undefined) return fallback;
    if (ids.includes(id)) return ids.indexOf(id);
    reportUnknownEra(id, ids, [...path, key], resolving);
    return fallback;
  };
  const span = { first: position('since', 0), last: position('until', ids.length - 1) };
  if (span.first > span.last) {
    const message = `"since" (${input.since ?? ''}) comes after "until" (${input.until ?? ''}).`;
    resolving.report(
      'reversed-eras',
      [...path, 'since'],
      message,
      'Swap them. For a gap, use "recorded: false".',
    );
  }
  return span;
}

function reportUnknownEra(id: string, ids: readonly string[], path: YamlPath, resolving: Resolving): void {
  // With the list of eras malformed, every id would look unknown.
  if (ids.some((other) => other.startsWith('?')) && resolving.isBroken(['eras'])) return;
  const help =
    ids.length <= 12 ? `The eras are ${ids.join(', ')}. A range is written 1..2.` : suggestion(id, ids);
  resolving.report('unknown-era', path, `There is no era ${id}.`, help);
}

/** Eras that the same selectors cover share one object. */
function collectOverrides(input: ColumnInput, ids: readonly string[], path: YamlPath, resolving: Resolving) {
  const overrides: (Settings | undefined)[] = [];
  for (const [selector, keys] of Object.entries(input.eras ?? {})) {
    const here = [...path, 'eras', selector];
    const selection = selectEras(selector, ids);
    if (selection.kind === 'unknown') reportUnknownEra(selection.id, ids, here, resolving);
    if (selection.kind === 'reversed') {
      resolving.report(
        'reversed-eras',
        here,
        `The range ${selector} runs backwards.`,
        'Put the older era first.',
      );
    }
    if (selection.kind !== 'eras') continue;
    const own = cellKeyNames.filter((name) => keys[name] !== undefined);
    const extended = new Map<Settings, Settings>();
    for (let index = selection.first; index <= selection.last; index++) {
      const before = overrides[index] ?? noSettings;
      let settings = extended.get(before);
      if (!settings) {
        settings = { keys: { ...before.keys, ...keys }, selectors: { ...before.selectors } };
        extended.set(before, settings);
        for (const key of own) {
          const other = before.selectors[key];
          settings.selectors[key] = selector;
          if (other === undefined) continue;
          const message = `"${other}" and "${selector}" both set "${key}" for era ${ids[index] ?? ''}.`;
          resolving.report('overlapping-eras', [...here, key], message, 'Narrow one of the two.');
        }
      }
      overrides[index] = settings;
    }
  }
  return overrides;
}

function inherit(column: CellInput, override: CellInput): CellInput {
  if (override === noSettings.keys) return column;
  const dropped = cellKeyNames.flatMap((key) => (override[key] ? (rivals[key] ?? []) : []));
  // `null_rate: {max: 0}` is another way to say required, so an era that is not required drops it too.
  if (override.required !== undefined && column.null_rate?.max === '0') dropped.push('null_rate');
  if (override.stored && isPastPatterns(override.stored, column.pattern ?? [])) dropped.push('pattern');
  return { ...column, ...Object.fromEntries(dropped.map((key) => [key, undefined])), ...override };
}

function toCell(name: string, column: ColumnInput, keys: CellInput, era: Era, at: Column['at']): Cell {
  const required = keys.required === true || keys.null_rate?.max === '0';
  // A quoted name is exact. The header of a CSV file often leaves a space around one.
  const physical = keys.quote ? keys.column : keys.column?.trim();
  return {
    era,
    recorded: keys.recorded !== false,
    source: keys.sql
      ? { kind: 'sql', sql: keys.sql, at }
      : { kind: 'column', column: physical ?? name, quote: keys.quote ?? false, path: keys.path ?? [] },
    nullIf: [...new Set(keys.null_if)],
    stored: keys.stored ?? (keys.pattern || keys.truncate ? { kind: 'text' } : column.type),
    pattern: keys.pattern ?? undefined,
    truncate: keys.truncate || undefined,
    scale: keys.scale === '1' ? undefined : (keys.scale ?? undefined),
    map: new Map(Object.entries(keys.map ?? {})),
    dualWrite: keys.dual_write ?? undefined,
    required,
    nullRate: required ? undefined : (keys.null_rate ?? undefined),
    values: keys.values ? [...new Set(keys.values)] : undefined,
    distinct: keys.distinct ?? undefined,
    range: keys.range ?? undefined,
    mean: keys.mean ?? undefined,
    meaning: keys.meaning ?? undefined,
    declared: keys.declared ?? undefined,
  };
}
