// The findings for columns that start, stop or change their unit.
import { groupBy, recordedCells } from '../../contract/cells.js';
import { typeText } from '../../contract/column-type.js';
import { plainDecimal } from '../../contract/decimal.js';
import type { Era } from '../../contract/grid.js';
import { listed } from '../../diagnostics/words.js';
import { outputNamer, plainName } from '../init/names.js';
import { spelled } from '../init/readings.js';
import { pick } from '../init/timeline.js';
import { quoted, roughly, someOf } from '../init/wording.js';
import { pooled } from '../statistics.js';
import type { Arrival, Changes, Silence, UnitStep } from './changes.js';
import { asDamage, describes, setCells, setRecorded } from './edits.js';
import type { Evidence } from './evidence.js';
import type { EditStep, Finding, Note } from './finding.js';
import { isBlanked, placeholderFlood } from './nulls.js';
import { findRenames, renameFinding } from './renames.js';
import { returnedEra } from './resemblance.js';
import { unreadColumns } from './tables.js';

/** Whether drift itself proposed an era, so that nobody has yet said what changed in it. */
export type IsProposed = (era: Era) => boolean;

function newColumn({ grid, dialect, history }: Evidence, { raw, slice, era, backfilled }: Arrival): Finding {
  const slices = [...raw.tallies.keys()].filter((at) => at >= slice && raw.tallies[at]?.hits);
  const { name: physical, quote } = spelled(dialect, raw.name);
  const opensEra = history.inEra(era.id)[0] === slice;
  const add: EditStep = (contract, { columns }) => {
    const taken = columns.map((column) => column.name);
    const isTaken = taken.some((other) => other.toLowerCase() === physical.toLowerCase());
    const wanted = isTaken ? `source_${physical}` : quote ? plainName(physical) : physical;
    const name = outputNamer(grid.partition.column, [...taken, wanted])(wanted);
    const since = grid.eras.find(({ id }) => history.inEra(id).some((at) => slices.includes(at)));
    const keys = {
      type: raw.type.kind === 'other' ? undefined : typeText(raw.type),
      column: name === physical ? undefined : physical,
      quote,
      ...(since !== grid.eras[0] && { since: since?.id, backfilled }),
      // The era does not say where the column began, so the rows before that cannot be told from missing ones.
      null_rate: opensEra ? undefined : { max: 1 },
    };
    contract.addColumn(name, keys, `Seen by drift from ${history.partitionOf(slice)}.`);
  };
  const earlier =
    backfilled === undefined ? '' : ` Earlier rows all hold ${quoted(backfilled)}, probably its default.`;
  const unmarked = opensEra
    ? ''
    : ` Nothing marks the change, so earlier rows of era ${era.id} will not read as not recorded.`;
  return {
    kind: 'new_column',
    column: raw.name,
    extent: history.extentOf([...history.slices.keys()].slice(slice)),
    rows: pooled(pick(raw.tallies, slices)).hits,
    message: `${raw.name} (${raw.nativeType.toLowerCase()}) is new, and the contract does not read it.`,
    cause: `The producer added it.${earlier}${unmarked}`,
    edit: describes('Add it. To leave it out, list it under "ignore".', [add]),
  };
}

function columnEnded(
  { history }: Evidence,
  silences: readonly [Silence, ...Silence[]],
  arrivals: readonly Arrival[],
): Finding {
  const [{ read, cell }] = silences;
  const { name } = read.column;
  const slices = silences.flatMap((it) => it.slices);
  const extent = history.extentOf(slices);
  const heirs = arrivals.filter(({ era }) => era === cell.era).map(({ raw }) => raw.name);
  const doubt = ` If ${listed(someOf(heirs), 'or')} replaced it, read that with "column", and "scale" if the unit changed.`;
  return {
    kind: 'column_ended',
    check: 'null_rate',
    column: name,
    extent,
    rows: history.rowsIn(slices),
    message: `${name} is no longer written.`,
    cause: `The producer dropped it, or broke it with this change.${heirs.length > 0 ? doubt : ''}`,
    edit: {
      effect: 'loosens',
      summary: 'Say that it is not recorded there.',
      steps: [setRecorded(name, extent.eras, false)],
      rereads: 'cells',
    },
  };
}

function outage(evidence: Evidence, { read, cell, slices, reach }: Silence): Finding {
  const { history } = evidence;
  const extent = history.extentOf(slices);
  const seen = {
    check: 'null_rate',
    column: read.column.name,
    extent,
    rows: history.rowsIn(slices),
  } as const;
  if (isBlanked(evidence, read, cell, slices))
    return asDamage(history, { ...seen, ...placeholderFlood(read, cell) });
  const returned = returnedEra(evidence, slices, cell.era);
  const isOpening = slices[0] === history.inEra(cell.era.id)[0];
  const cause = returned
    ? `The rows look like those of era ${returned.id}: a rollback, or a wrong version.`
    : reach === 'end'
      ? 'The producer stopped writing it with no new era, or it is broken.'
      : isOpening
        ? `The producer began to write it later than era ${cell.era.id} did.`
        : 'An outage of whatever fills it: it has values before and after.';
  return asDamage(history, {
    ...seen,
    kind: 'outage',
    message: `${read.column.name} is null in every row.`,
    cause,
    repair: returned
      ? 'Give these rows their right era.'
      : 'Reload these partitions. If it was never recorded there, they need an era of their own.',
  });
}

export const sizeText = (correction: number): string =>
  correction > 1 ? `${roughly(correction)} times smaller` : `${roughly(1 / correction)} times larger`;

function unitChange({ history }: Evidence, { read, cell, slices, correction, reach }: UnitStep): Finding {
  const { name } = read.column;
  const exact = (scale = '1') => plainDecimal((Number(scale) * correction).toPrecision(12));
  const scale = exact(cell.scale);
  const former = recordedCells(read.column).findLast((other) => (other.scale ?? '1') === scale);
  const finding: Finding = {
    kind: 'unit_change',
    check: 'mean',
    column: name,
    extent: history.extentOf(slices),
    rows: pooled(pick(read.values, slices)).hits,
    message: `${name} is about ${sizeText(correction)} than before.`,
    cause: former
      ? `It is in the unit of era ${former.era.id}, as after a rollback. Totals over these rows are wrong.`
      : 'Its unit changed. Totals over these rows are wrong.',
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

export function columnFindings(evidence: Evidence, changes: Changes, isProposed: IsProposed) {
  const { grid, history, raws } = evidence;
  // A column that came with a declared era, or before the current one, was left out by whoever wrote the contract.
  const arrivals = changes.arrivals.filter(
    ({ era, slice }) => isProposed(era) || (era === history.currentEra && history.inEra(era.id)[0] !== slice),
  );
  const renames = findRenames(evidence, changes.silences, changes.arrivals);
  const silences = changes.silences.filter(
    ({ read, reach }) => reach === 'part' || !renames.some((it) => it.silence.read === read),
  );
  const added = arrivals.filter((arrival) => !renames.some((it) => it.arrival === arrival));
  const ended = silences.filter(
    (it) =>
      it.reach === 'all' && isProposed(it.cell.era) && !isBlanked(evidence, it.read, it.cell, it.slices),
  );
  const declaredSteps = changes.steps.filter(({ reach, cell }) => reach === 'all' && !isProposed(cell.era));
  const findings = [
    ...added.map((arrival) => newColumn(evidence, arrival)),
    ...renames.map((rename) => renameFinding(evidence, rename)),
    ...groupBy(ended, ({ read }) => read.column.name).map((alike) => columnEnded(evidence, alike, added)),
    ...silences.filter(({ reach }) => reach !== 'all').map((silence) => outage(evidence, silence)),
    ...changes.steps
      .filter((step) => !declaredSteps.includes(step))
      .map((step) => unitChange(evidence, step)),
  ];
  const reported = new Set([...added, ...renames.map(({ arrival }) => arrival)].map(({ raw }) => raw));
  const unread = unreadColumns(grid, raws)
    .filter((raw) => !reported.has(raw))
    .map(({ name }) => name);
  const notes = declaredSteps.map(({ read, cell, correction }): Note => ({
    kind: 'step_between_eras',
    message: `${read.column.name} is about ${sizeText(correction)} in era ${cell.era.id} than before. If its unit changed, set "scale".`,
  }));
  if (unread.length > 0) {
    const message = `The contract does not read ${listed(someOf(unread, 12))}. Add what you need, and list the rest under "ignore".`;
    notes.push({ kind: 'unread_columns', message });
  }
  return { findings, notes };
}
