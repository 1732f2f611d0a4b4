// The dates of eras that go by version or table: rows outside them, and those that the contract does not give yet.
import { groupBy, sum } from '../base/collections.js';
import { listed } from '../base/words.js';
import { erasText } from '../contract/grid/describe-eras.js';
import { hasDatedEras } from '../contract/grid/era-dates.js';
import type { Era, Grid } from '../contract/grid/grid.js';
import { currentHome, homesOf } from '../contract/grid/homes.js';
import { isInteger } from '../contract/values/column-type.js';
import { isWithin } from '../contract/values/partition-span.js';
import { comparePartitionValues } from '../contract/values/partition-value.js';
import { canBeDated, type EraSpan, eraSpans } from '../profile/era-spans.js';
import { matchColumn } from '../warehouse/table.js';
import { erasLike } from './changes/resemblance.js';
import { describes, loosens } from './edits.js';
import type { Evidence } from './evidence/evidence.js';
import { type Tables } from './evidence/tables.js';
import type { Violation } from './evidence/violations.js';
import type { DriftFinding, Edit, EditStep } from './finding.js';

/** By the era's id. `last` leaves out the partitions after it. */
function spansSeen({ grid, history }: Evidence, last?: string): Map<string | undefined, EraSpan> {
  const known = history.slices.flatMap(({ partition, era }) =>
    era && isWithin({ last }, partition) ? { partition, era: grid.eras.indexOf(era) } : [],
  );
  return new Map([...eraSpans(known, history.range)].map(([at, span]) => [grid.eras[at]?.id, span]));
}

const setDates =
  (id: string, keysOf: (era: Era) => { starts?: string | string[]; ends?: string }): EditStep =>
  (contract, grid) => {
    const era = grid.eras.find((other) => other.id === id);
    if (era) contract.setEra(id, keysOf(era));
  };

/** Replaces the first start, and keeps those of its returns. */
const startingOn = (first: string, { starts }: Era) => ({
  starts: starts.length > 1 ? [first, ...starts.slice(1)] : first,
});

function explainOutside(
  evidence: Evidence,
  era: Era,
  violations: readonly Violation[],
  isLate: boolean,
): DriftFinding {
  const { history } = evidence;
  const extent = history.extentAt(violations);
  const [first = '', last = ''] = [extent.spans[0]?.first, extent.spans.at(-1)?.last];
  const like = erasLike(evidence, history.slicesAt(violations));
  const others = like.includes(era) ? [] : like.slice(0, 3).map(({ id }) => id);
  const story = isLate
    ? 'The producer was rolled back, or a writer was never upgraded.'
    : 'Older history was loaded, or old rows were written again under a newer version.';
  const seen = spansSeen(evidence).get(era.id);
  // While it is still being written, any end would fail again with the next partition.
  const isOpen = history.range.last === undefined && !seen?.isOver && seen?.last === last;
  const [summary, keysOf] = !isLate
    ? [`Have era ${era.id} start on ${first}.`, (now: Era) => startingOn(first, now)]
    : isOpen
      ? [`Remove the "ends" of era ${era.id}, which may still be written.`, () => ({ ends: undefined })]
      : [`Have era ${era.id} end on ${last}.`, () => ({ ends: last })];
  return {
    kind: 'outside_dates',
    check: 'era_dates',
    value: era.id,
    extent,
    rows: sum(violations.map(({ rows }) => rows)),
    message: isLate
      ? `Era ${era.id} has rows after its end, ${era.ends ?? ''}.`
      : `Era ${era.id} has rows before its start, ${era.starts[0] ?? ''}.`,
    cause: `${others.length > 0 ? `The version is probably wrong: the rows look like those of era ${listed(others, 'or')}.` : story} A filter on dates that should leave this era out lets these rows in.`,
    repair: others.length > 0 ? 'Correct their version.' : undefined,
    // An acknowledgement would leave the dates trusted, and untrue.
    edit: loosens(summary, setDates(era.id, keysOf)),
  };
}

/** One finding for each era and side, since one edit takes in all of it. */
export function outsideDates(evidence: Evidence): DriftFinding[] {
  const violations = evidence.violations.filter(({ check }) => check === 'era_dates');
  return evidence.grid.eras.flatMap((era) => {
    const isLate = ({ partition = '' }: Violation) => !isWithin({ last: era.ends }, partition);
    return groupBy(
      violations.filter((it) => it.era === era.id),
      (it) => String(isLate(it)),
    ).map((alike) => explainOutside(evidence, era, alike, isLate(alike[0])));
  });
}

/** Whether a test could compare the partitions with dates. Some warehouses must be told that a column is text. */
function takesDates({ grid, dialect, history }: Evidence, tables: Tables): boolean {
  const { type: declared } = grid.partition;
  const { relations, partition } = currentHome(grid);
  const stored = matchColumn(tables(relations[0] ?? grid.relation).columns, partition[0]?.column ?? '');
  const type = declared ?? stored?.type;
  if (!declared && type?.kind === 'text' && !dialect.reading.coercesLiterals) return false;
  return canBeDated(history.partitions, type !== undefined && isInteger(type));
}

/** Gives each live era the dates that it lacks and that its rows show. `grid` may have been edited since the reading. */
export function datingEdit(evidence: Evidence, grid: Grid, tables: Tables): Edit | undefined {
  const { range } = evidence.history;
  const isDated = hasDatedEras(grid);
  // Where a start parts the eras of one table, to move it would move rows.
  const isParted =
    grid.version.kind === 'starts' && (!grid.family || homesOf(grid).some(({ only }) => !only));
  if (isParted || !(isDated || takesDates(evidence, tables))) return undefined;
  // The first `ends` puts every `starts` to the test, and what lies before `--first` was not seen.
  const seesStart = range.first === undefined;
  if (!isDated && !seesStart && grid.eras.some(({ starts }) => starts.length > 0)) return undefined;
  const spans = spansSeen(evidence);
  // An era that was over when the contract was drafted had its end then, so somebody has removed it.
  const drafted = grid.seenThrough === undefined ? undefined : spansSeen(evidence, grid.seenThrough);
  const staysOpen = (era: Era) => era.staysOpen || drafted?.get(era.id)?.isOver;
  const wanted = grid.eras.flatMap((era) => {
    const span = era.stage ? undefined : spans.get(era.id);
    if (!span) return [];
    const [start] = era.starts;
    const moves =
      seesStart &&
      (start === undefined
        ? isWithin({ last: era.ends }, span.first)
        : !isDated && comparePartitionValues(span.first, start) < 0);
    const starts = moves ? [span.first, ...era.starts.slice(1)] : era.starts;
    const ends =
      era.ends === undefined &&
      !staysOpen(era) &&
      span.isOver &&
      starts.every((it) => isWithin({ last: span.last }, it));
    const keys = { ...(moves && startingOn(span.first, era)), ...(ends && { ends: span.last }) };
    return moves || ends ? { era, keys } : [];
  });
  // With no `ends`, no test would hold a start to its word.
  if (wanted.length === 0 || !(isDated || wanted.some(({ keys }) => keys.ends))) return undefined;
  const eras = wanted.map(({ era }) => era);
  return describes(
    `The rows show dates that the contract does not give for ${erasText(grid, eras)}. With them, lint knows which filters on dates leave an era out, and the test era_dates keeps them true.`,
    wanted.map(({ era, keys }) => setDates(era.id, () => keys)),
  );
}
