// What no check can know: where columns start, stop or change their unit.
import { recordedCells } from '../../contract/grid/cells.js';
import type { Cell, Era } from '../../contract/grid/grid.js';
import { unmarked } from '../../profile/presence.js';
import { type Count, isTellingAbsence, pick, pooled, within } from '../../profile/statistics.js';
import { absentRuns, findEmptyRuns, isSharp } from '../../profile/steps/boundaries.js';
import { couldRest } from '../../profile/steps/bursts.js';
import { findConstantHistory } from '../../profile/steps/constant-history.js';
import { unitFactor } from '../../profile/steps/magnitude-steps.js';
import { audible } from '../../profile/steps/muted.js';
import { findUnitChanges } from '../../profile/steps/unit-changes.js';
import { wereSyncedSince } from '../../profile/syncs.js';
import type { Evidence, RawColumn, RawField, ReadColumn } from '../evidence/evidence.js';
import { plainSource, unreadColumns } from '../evidence/tables.js';

/** The first values of a column that the contract does not read, or of a field that it does not name. */
export interface Arrival {
  readonly raw: RawColumn | RawField;
  readonly slice: number;
  readonly era: Era;
  /** It is well filled from the start, so that the date can be trusted. */
  readonly isSharp: boolean;
  /** What every earlier row holds, where the column was added with a default. */
  readonly backfilled?: string;
  /** Earlier rows have values too, which a loader brought when it synced them again. */
  readonly isResynced: boolean;
}

/** Slices of one era in which a column that the era records has no value at all. */
export interface Silence {
  readonly read: ReadColumn;
  readonly cell: Cell;
  readonly slices: readonly number[];
  /** It lasts to the end of the era, or through all of it. */
  readonly reach: 'part' | 'end' | 'all';
}

/** Slices of one era whose numbers are some common ratio of units away from those before. */
export interface UnitStep extends Silence {
  /** What would bring them back: 100 where they are a hundred times smaller. */
  readonly correction: number;
}

export interface Changes {
  readonly arrivals: readonly Arrival[];
  readonly silences: readonly Silence[];
  readonly steps: readonly UnitStep[];
  /** Steps that were there when the contract was reviewed, and break nothing that it says. They are only questions. */
  readonly knownSteps: readonly UnitStep[];
}

function arrivalOf({ history, syncs }: Evidence, raw: RawColumn): Arrival | undefined {
  if (raw.muted?.reason === 'bookkeeping') return undefined;
  const [emptyRun] = findEmptyRuns(audible(raw.tallies, raw.muted)).emptyRuns;
  const constant = findConstantHistory(raw.tallies);
  const isLate = emptyRun?.start === 0;
  const slice = isLate ? emptyRun.end : (constant?.index ?? -1);
  const era = history.slices[slice]?.era;
  const earlier = [...raw.tallies.keys()].filter((at) => at < slice && raw.tallies[at]?.hits);
  const isResynced = syncs !== undefined && wereSyncedSince(syncs, earlier, slice, 'first');
  return (
    era && {
      ...{ raw, slice, era, isResynced },
      isSharp: !isResynced && (!isLate || emptyRun.fullAfter),
      backfilled: isLate || isResynced ? undefined : constant?.value,
    }
  );
}

/** A field has no default to fill its history with, and one that came with its column is no news of its own. */
function fieldArrivalOf(evidence: Evidence, field: RawField): Arrival | undefined {
  const arrival = field.read === 'named' ? undefined : arrivalOf(evidence, field);
  if (!arrival || arrival.backfilled !== undefined) return undefined;
  const earlier = evidence.raws.find(({ name }) => name === field.column)?.tallies.slice(0, arrival.slice);
  return earlier?.some(({ hits }) => hits > 0) ? arrival : undefined;
}

const reachOf = (slices: readonly number[], era: readonly number[]): Silence['reach'] =>
  slices.at(-1) !== era.at(-1) ? 'part' : slices[0] === era[0] ? 'all' : 'end';

function silencesOf({ grid, history, raws }: Evidence, read: ReadColumn): Silence[] {
  const cells = recordedCells(read.column);
  const recorded = cells.flatMap(({ era }) => history.inEra(era.id));
  const filled = cells
    .map(({ era }) => pick(read.present, history.inEra(era.id)))
    .filter((it) => pooled(it).hits > 0);
  const everywhere = pooled(pick(read.present, recorded));
  // A short era holds too few weekends, or bursts, to show the habit by itself.
  const resting = new Set(
    findEmptyRuns(unmarked(pick(read.present, recorded))).habitual.flatMap((run) => within(recorded, run)),
  );
  const isUnusual = (run: readonly number[]) => run.some((slice) => !resting.has(slice));
  function nullRuns({ nullRate }: Cell, era: readonly number[], counts: readonly Count[]) {
    if (nullRate?.max === '1' || nullRate?.min === '1') return [];
    const { rows, hits } = pooled(counts);
    if (hits === 0 && isTellingAbsence(rows, everywhere) && !couldRest(filled.flat(), era.length))
      return [era];
    return findEmptyRuns(unmarked(counts))
      .emptyRuns.filter(isSharp)
      .map((emptyRun) => within(era, emptyRun))
      .filter(isUnusual);
  }
  return cells.flatMap((cell) => {
    const era = history.inEra(cell.era.id);
    const counts = pick(audible(read.present, plainSource(raws, cell)?.muted), era);
    // Where versions make the eras, a part of one that lacks the column is judged by its nulls.
    const absent = absentRuns(counts)
      .map((run) => within(era, run))
      .filter((run) => grid.version.kind === 'starts' || run.length === era.length);
    return (absent.length > 0 ? absent : nullRuns(cell, era, counts))
      .map((run) => run.filter((slice) => history.isJudged(slice, 'null_rate', read.column.name)))
      .filter((slices) => slices.length > 0)
      .map((slices) => ({ read, cell, slices, reach: reachOf(slices, era) }));
  });
}

export const isWritten = ({ hits, inSchema }: Count): boolean => inSchema ?? hits > 0;

/** Whether the column had no value before these slices either, so that its first comes after them. */
export const isPrelude = ({ read, slices }: Silence): boolean =>
  read.present.findIndex(isWritten) > (slices.at(-1) ?? 0);

/** The common ratio of units, or its inverse, that would undo a factor. */
export function correctionFor(factor: number): number | undefined {
  const unit = unitFactor(factor);
  return unit && (factor < 1 ? unit : 1 / unit);
}

function stepsOf({ history }: Evidence, read: ReadColumn): UnitStep[] {
  const cells = recordedCells(read.column);
  // By era first, since eras that share partitions would otherwise take turns.
  const order = cells.flatMap(({ era }) => history.inEra(era.id));
  const steps = findUnitChanges([read.column.name], pick(read.values, order));
  const undoes = (index: number) =>
    Math.abs(Math.log10((steps[index]?.factor ?? NaN) * (steps[index - 1]?.factor ?? NaN))) < 0.2;
  let isAway = false;
  return steps.flatMap(({ index: start, factor }, index) => {
    const isReturn = isAway && undoes(index);
    isAway = !isReturn;
    const cell = cells.find(({ era }) => era === history.slices[order[start] ?? -1]?.era);
    const correction = correctionFor(factor);
    if (isReturn || !cell || !correction) return [];
    const era = history.inEra(cell.era.id);
    const slices = order
      .slice(start, steps[index + 1]?.index)
      .filter(
        (slice) =>
          history.slices[slice]?.era === cell.era && history.isJudged(slice, 'mean', read.column.name),
      );
    return slices.length > 0 ? { read, cell, slices, correction, reach: reachOf(slices, era) } : [];
  });
}

export function findChanges(evidence: Evidence): Changes {
  const { grid, history, raws, fields, columns, violations } = evidence;
  // A partition that is still being written may yet get its values.
  const hasSettled = ({ slices }: Silence) => history.isClosed(history.partitionOf(slices[0]));
  const steps = columns
    .flatMap((read) => stepsOf(evidence, read))
    .filter((it) => it.reach === 'all' || hasSettled(it));
  const breaksBounds = ({ read, slices }: UnitStep) => {
    const own = violations.filter(
      ({ check, column }) => ['mean', 'range'].includes(check) && column === read.column.name,
    );
    return history.slicesAt(own).some((slice) => slices.includes(slice));
  };
  const knownSteps = steps.filter((step) => history.wasReviewed(step.slices[0]) && !breaksBounds(step));
  return {
    arrivals: [
      ...unreadColumns(grid, raws).flatMap((raw) => arrivalOf(evidence, raw) ?? []),
      ...fields.flatMap((field) => fieldArrivalOf(evidence, field) ?? []),
    ],
    silences: columns
      .flatMap((read) => silencesOf(evidence, read))
      .filter((it) => it.reach === 'all' || hasSettled(it)),
    steps: steps.filter((step) => !knownSteps.includes(step)),
    knownSteps,
  };
}
