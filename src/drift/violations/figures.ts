// Why a mean, a count of distinct values, a range or a dual write fails.
import { sum } from '../../base/collections.js';
import { percent, quoted, roughly } from '../../base/display.js';
import { recordedCells } from '../../contract/grid/cells.js';
import { mayBeQuantity } from '../../profile/columns/names.js';
import type { Tally } from '../../profile/profile.js';
import { median, pick, pooled } from '../../profile/statistics.js';
import { mergeValueCounts } from '../../profile/value-counts.js';
import { correctionFor } from '../changes/changes.js';
import type { IsProposed } from '../changes/column-changes.js';
import { sizeText } from '../changes/unit-change.js';
import { loosens, setCells, setEras } from '../edits.js';
import type { Evidence } from '../evidence/evidence.js';
import { examples } from '../wording.js';
import { type ColumnIncident, type Explanation, isHabit } from './incident.js';

/** The slices in which the column is recorded and this check has nothing to say. */
function otherSlices({ history }: Evidence, { read, slices }: ColumnIncident): number[] {
  const own = new Set(slices);
  return recordedCells(read.column).flatMap(({ era }) => history.inEra(era.id).filter((it) => !own.has(it)));
}

const figures = (tallies: readonly Tally[], key: 'mean' | 'magnitude'): number[] =>
  tallies.flatMap((tally) => tally[key] ?? []);

export function explainMean(evidence: Evidence, incident: ColumnIncident): Explanation {
  const { read, slices, violations, extent } = incident;
  const { name } = read.column;
  const [own, others] = [pick(read.values, slices), pick(read.values, otherSlices(evidence, incident))];
  const means = violations.map(({ found }) => Number(found));
  const message = `${name} has a mean of ${roughly(median(means))}, and the contract expects ${violations[0].expected}.`;
  const factor = 10 ** (median(figures(own, 'magnitude')) - median(figures(others, 'magnitude')));
  const correction = mayBeQuantity(name) && correctionFor(factor);
  if (correction) {
    const cause = `Its unit changed: values are about ${sizeText(correction)} than elsewhere. Totals over these rows are wrong.`;
    return {
      kind: 'unit_change',
      message,
      cause,
      repair: 'Rewrite these rows, or give their era a "scale".',
    };
  }
  const shift = median(means) / median(figures(others, 'mean'));
  if (Math.abs(Math.log10(factor)) < 0.1 && !(Math.abs(Math.log10(shift)) < 0.2) && others.length > 0) {
    const ends = own
      .flatMap(({ min, max }) => [min, max])
      .map(Number)
      .filter(Number.isFinite);
    const extreme = ends.reduce((a, b) => (Math.abs(b) > Math.abs(a) ? b : a), 0);
    const cause = `Typical values are unchanged, so outliers, zeros or signs moved it. The largest value is ${roughly(extreme)}.`;
    return {
      kind: 'mean_shift',
      message,
      cause,
      repair: 'Correct those rows, or list a stand-in under "null_if".',
    };
  }
  const step = setCells(name, ({ era, mean }) => {
    if (!mean || !extent.eras.includes(era.id)) return undefined;
    const roomy = (side: number) =>
      means.map((it) => Number((it + (side * Math.abs(it)) / 5).toPrecision(2)));
    const [min, max] = [Math.min(Number(mean.min), ...roomy(-1)), Math.max(Number(mean.max), ...roomy(1))];
    return { mean: { min: mean.min && min, max: mean.max && max } };
  });
  return {
    kind: 'mean_shift',
    message,
    cause:
      'The values moved, by no common ratio of units: another currency, another meaning, or a real change.',
    edit: isHabit(incident) ? loosens('Allow the mean that was found.', step) : undefined,
  };
}

export function explainDistinct(evidence: Evidence, incident: ColumnIncident): Explanation {
  const { read, cell, slices, violations, extent } = incident;
  const { name } = read.column;
  const counts = violations.map(({ found }) => Number(found));
  const [most, expected] = [Math.max(...counts), violations[0].expected];
  const message = `The count of distinct values of ${name} is ${most}, and the contract expects ${expected.replace(/^.* values/, 'one')}.`;
  if (most > Number(cell?.distinct?.max ?? Infinity)) {
    const step = setCells(name, ({ era, distinct }) =>
      extent.eras.includes(era.id) ? { distinct: { ...distinct, max: most } } : undefined,
    );
    const edit = isHabit(incident) ? loosens('Allow the count that was found.', step) : undefined;
    return {
      kind: 'distinct_count',
      message,
      cause: 'Values were added, or are spelled in several ways.',
      edit,
    };
  }
  const [[value, rows] = []] = mergeValueCounts(pick(read.valueCounts ?? [], slices));
  if (value === undefined || (rows ?? 0) < 0.9 * pooled(pick(read.values, slices)).hits) {
    return {
      kind: 'distinct_count',
      message,
      cause: 'Some values are no longer written, or a part of the rows is missing.',
    };
  }
  const elsewhere = mergeValueCounts(pick(read.valueCounts ?? [], otherSlices(evidence, incident)));
  const share = (elsewhere.get(value) ?? 0) / sum([...elsewhere.values()]);
  return {
    kind: 'default_flood',
    value,
    message: `${name} is ${most > 1 ? 'nearly ' : ''}always ${quoted(value)}${elsewhere.size > 0 ? `, which elsewhere is ${percent(share)} of its values` : ''}.`,
    cause: 'A default took the place of the real values, as when a lookup fails.',
    repair: 'Reload these partitions.',
  };
}

export function explainRange({ read, violations }: ColumnIncident): Explanation {
  const found = violations.map((violation) => violation.found);
  const isSentinel = found.every((value) => /^(-1|0|-?9{2,})(\.0*)?$|^(0001|1900|1970|9999)-/.test(value));
  return {
    kind: 'out_of_range',
    message: `${read.column.name} holds ${examples(found)}, and the contract expects ${violations[0].expected}.`,
    cause: isSentinel
      ? 'A writer that had no value sent a stand-in.'
      : 'The rows are wrong, or the range is too narrow.',
    repair: isSentinel ? 'List it under "null_if".' : 'Correct the rows, or widen "range".',
  };
}

export function explainTwins(
  { read, cell, violations, extent }: ColumnIncident,
  isProposed: IsProposed,
): Explanation {
  const { name } = read.column;
  const [twin, found] = [cell?.dualWrite ?? 'its twin', violations.map((violation) => violation.found)];
  const message = `${name} and ${twin} differ, as in ${examples(found.slice(0, 1))}.`;
  if (!found.every((pair) => pair.endsWith(' and null'))) {
    const cause =
      'A writer or an update sets only one of the two, so readers of each name get different answers.';
    return { kind: 'twins_differ', message, cause, repair: 'Copy the right one over the other.' };
  }
  const edit = loosens('End the dual write.', setEras(name, extent.eras, { dual_write: null }));
  return {
    kind: 'twins_differ',
    message,
    cause: `${twin} is not written there, so whatever still reads it gets null.`,
    edit: cell && isProposed(cell.era) ? edit : undefined,
  };
}
