import { roughly } from '../../base/display.js';
import { recordedCells } from '../../contract/grid/cells.js';
import { plainDecimal } from '../../contract/values/decimal.js';
import { pick, pooled } from '../../profile/statistics.js';
import { asDamage, describes, setCells } from '../edits.js';
import type { Evidence } from '../evidence/evidence.js';
import type { DriftFinding, Note } from '../finding.js';
import { extentText } from '../wording.js';
import type { UnitStep } from './changes.js';

export const sizeText = (correction: number): string =>
  correction > 1 ? `${roughly(correction)} times smaller` : `${roughly(1 / correction)} times larger`;

/** For a step that nothing in the contract rules out. */
export function stepQuestion(
  { history }: Evidence,
  { read, cell, slices, correction, reach }: UnitStep,
): Note {
  const seen = `${read.column.name} is about ${sizeText(correction)}`;
  if (reach === 'all') {
    const message = `${seen} in era ${cell.era.id} than before. If its unit changed, set "scale".`;
    return { kind: 'step_between_eras', message };
  }
  const when = extentText(history.extentOf(slices));
  const message = `Change of unit? ${seen} than before: ${when}. If so, give these rows an era with "scale".`;
  return { kind: 'possible_unit_change', message };
}

export function unitChange(
  { history }: Evidence,
  { read, cell, slices, correction, reach }: UnitStep,
): DriftFinding {
  const { name } = read.column;
  const exact = (scale = '1') => plainDecimal((Number(scale) * correction).toPrecision(12));
  const scale = exact(cell.scale);
  const former = recordedCells(read.column).findLast((other) => (other.scale ?? '1') === scale);
  const finding: DriftFinding = {
    kind: 'unit_change',
    check: 'mean',
    column: name,
    extent: history.extentOf(slices),
    rows: pooled(pick(read.values, slices)).hits,
    message: `${name} is about ${sizeText(correction)} than before.`,
    cause: former
      ? `It is in the unit of era ${former.era.id}, as after a rollback. Totals over these rows are wrong.`
      : 'Its unit seems to have changed. If so, totals over these rows are wrong.',
  };
  // A sixtieth has no exact decimal, and a conversion never rounds.
  if (reach !== 'all' || !read.column.type || (scale?.length ?? 0) > 11) {
    const era = former ? `era ${former.era.id}` : `an era of their own with "scale: ${scale ?? ''}"`;
    return asDamage(history, { ...finding, repair: `Rewrite these rows, or give them ${era}.` });
  }
  const comment = 'The scale is a guess by drift, from the size of the values. Confirm it with the producer.';
  const step = setCells(name, ({ era }) => (era.id === cell.era.id ? { scale } : undefined), comment);
  return {
    ...finding,
    edit: describes(
      `Set "scale: ${scale ?? ''}". It is a guess: confirm it with the producer.`,
      [step],
      'cells',
    ),
  };
}
