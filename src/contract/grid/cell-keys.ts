import { typeText } from '../values/column-type.js';
import { patternKey } from '../values/pattern.js';
import type { Declaration } from './declaration.js';
import type { Cell } from './grid.js';

type Bounds = { readonly min?: string; readonly max?: string };

/** The keys that a contract would write for a recorded cell. Those at their default are undefined. */
export type CellKeys = {
  readonly column?: string;
  readonly path?: string | readonly string[];
  readonly sql?: string;
  readonly quote?: true;
  readonly null_if?: readonly string[];
  readonly stored?: string;
  readonly pattern?: string | readonly string[];
  readonly truncate?: true;
  readonly scale?: string;
  readonly map?: Readonly<Record<string, string>>;
  readonly dual_write?: string;
  readonly required?: true;
  readonly null_rate?: Bounds;
  readonly values?: readonly string[];
  readonly distinct?: Bounds;
  readonly range?: Bounds;
  readonly mean?: Bounds;
  readonly meaning?: string;
  readonly declared?: Declaration;
};

/** Dotted, unless a step holds a dot of its own. */
export const pathKey = (path: readonly string[]): CellKeys['path'] =>
  path.length === 0 ? undefined : path.some((step) => step.includes('.')) ? path : path.join('.');

export function cellKeys(cell: Cell): CellKeys {
  const { source, stored, scale, values, distinct, range, mean, meaning, declared } = cell;
  return {
    ...(source.kind === 'sql'
      ? { sql: source.sql }
      : { column: source.column, path: pathKey(source.path), quote: source.quote || undefined }),
    null_if: cell.nullIf.length > 0 ? cell.nullIf : undefined,
    stored: stored && typeText(stored),
    pattern: patternKey(cell.pattern),
    truncate: cell.truncate,
    scale,
    map: cell.map.size > 0 ? Object.fromEntries(cell.map) : undefined,
    dual_write: cell.dualWrite,
    required: cell.required || undefined,
    null_rate: cell.nullRate,
    ...{ values, distinct, range, mean, meaning, declared },
  };
}
