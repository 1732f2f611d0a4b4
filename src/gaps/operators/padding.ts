// A union of a table for each period fills in a column that the older tables lack. That is where its gap begins.
import type { Column } from '../../contract/grid/grid.js';
import type { Field } from '../../lineage/field.js';
import { erasIn, gapOf } from '../gap.js';
import type { Frame, Strand, Vector } from '../rows.js';
import { claimsOn, derived, isNull, restsOnGap, shownNull, type Value } from '../values/value.js';

/** The contract's column that the other arms read. */
export const cellAmong = (vectors: readonly (Vector | undefined)[]): Column | undefined =>
  vectors.flatMap((vector) => vector ?? []).find((value) => value.cell)?.cell;

/** An arm's values of a column. In an era that did not record it a null shows the gap, and a constant is a default. */
export function padded(
  vector: Vector,
  { grid, cohorts }: Strand,
  column: Column,
  { name, field, at }: { readonly name: string; readonly field?: Field; readonly at: number },
  frame: Frame,
): Vector {
  if (!grid?.columns.includes(column) || column.implied) return vector;
  const sources = [{ gap: gapOf(grid, column), via: { node: frame.node, column: name } }];
  return vector.map((value, index): Value => {
    const eras = erasIn(grid, cohorts[index]?.eras ?? 0n);
    const isInGap =
      eras.length > 0 && column.cells.every((cell) => !cell.recorded || !eras.includes(cell.era));
    const [constant, ...others] = value.published.values ?? [];
    if (!isInGap || constant === undefined || others.length > 0 || restsOnGap(value)) return value;
    if (isNull(value)) return shownNull(sources);
    if (typeof constant === 'string' && frame.saysNotRecorded(constant))
      return { ...value, shows: sources, inWords: true };
    const words = typeof constant === 'string' ? `'${constant}'` : String(constant);
    const site = frame.site(
      field ?? column,
      'default',
      (field?.kind === 'computed' ? field.at : undefined) ?? at,
      words,
    );
    return derived(value.published, [value], claimsOn(sources, site, 'invented'));
  });
}
