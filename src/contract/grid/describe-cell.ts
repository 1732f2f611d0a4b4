// A cell in words, one short phrase for each key.
import { typeText } from '../values/column-type.js';
import { patternText } from '../values/pattern.js';
import type { Bounds, Cell, CellSource } from './grid.js';

const value = (text: string): string => (/^[\p{L}\p{N}_.-]+$/u.test(text) ? text : JSON.stringify(text));
const list = (items: readonly string[]): string => `[${items.join(', ')}]`;

const sourceText = (source: CellSource): string =>
  source.kind === 'sql'
    ? `sql ${source.sql.replaceAll(/\s+/g, ' ')}`
    : `from ${[source.quote ? `"${source.column}"` : source.column, ...source.path].join('.')}`;

/** `implied` is the column's implied value, if it has one. */
export function describeReading(
  { recorded, source, nullIf, stored, pattern, truncate, scale, map }: Cell,
  implied?: string,
): string[] {
  if (!recorded) return [implied === undefined ? 'not recorded' : `implied ${value(implied)}`];
  return [
    sourceText(source),
    nullIf.length > 0 && `null if ${list(nullIf.map(value))}`,
    stored && `stored ${typeText(stored)}`,
    pattern && `pattern ${patternText(pattern)}`,
    truncate && 'cut to microseconds',
    scale !== undefined && `times ${scale}`,
    map.size > 0 && `map ${list([...map].map((pair) => pair.map(value).join(' -> ')))}`,
  ].filter((phrase) => typeof phrase === 'string');
}

function bounds(name: string, { min, max }: Bounds = {}): string | undefined {
  if (min === undefined) return max && `${name} at most ${max}`;
  return max === undefined ? `${name} at least ${min}` : `${name} ${min} to ${max}`;
}

export function describeExpectations(cell: Cell): string[] {
  if (!cell.recorded) return [];
  return [
    cell.dualWrite && `dual write ${cell.dualWrite}`,
    cell.required && 'required',
    bounds('null rate', cell.nullRate),
    cell.values && `values ${list(cell.values.map(value))}`,
    bounds('distinct', cell.distinct),
    bounds('range', cell.range),
    bounds('mean', cell.mean),
    cell.meaning && `means ${JSON.stringify(cell.meaning)}`,
  ].filter((phrase) => typeof phrase === 'string');
}
