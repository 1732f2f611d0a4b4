// Violations of one check, grouped into the events that a person would count.
import { groupBy, sum } from '../../base/collections.js';
import type { Cell } from '../../contract/grid/grid.js';
import type { Evidence, ReadColumn } from '../evidence/evidence.js';
import type { History } from '../evidence/history.js';
import type { Violation } from '../evidence/violations.js';
import type { DriftFinding, Extent } from '../finding.js';
import { narrowed } from './onset.js';

export interface Incident {
  readonly violations: readonly [Violation, ...Violation[]];
  readonly slices: readonly number[];
  readonly extent: Extent;
  /** No one partition is out of bounds, but an era is. */
  readonly isWholeEra: boolean;
}

/** `cell` is that of its first era. */
export interface ColumnIncident extends Incident {
  readonly read: ReadColumn;
  readonly cell?: Cell;
}

/** What an explanation adds to the facts of its incident. */
export type Explanation = Omit<DriftFinding, 'extent'> & Partial<Pick<DriftFinding, 'extent'>>;

/** This many clean partitions end an incident. */
const calm = 7;
const mostIncidents = 5;

/** Whether a violation with no partition is an era's, and not that of rows whose partition is null. */
export const isEraWide = ({ check, partition, expected }: Violation): boolean =>
  partition === undefined &&
  (['mean', 'distinct', 'era_has_rows'].includes(check) ||
    (check === 'null_rate' && /^(a null rate|some value)/.test(expected)));

function splitByTime(history: History, violations: readonly Violation[], most: number) {
  const placeOf = ({ partition = '' }: Violation) => history.placeOf(partition);
  let [number, previous] = [0, -Infinity];
  const groups = groupBy(
    violations.toSorted((a, b) => placeOf(a) - placeOf(b)),
    (violation) => {
      if (placeOf(violation) - previous > calm) number++;
      previous = placeOf(violation);
      return String(number);
    },
  );
  return groups.length > most ? groupBy(groups.flat(), () => '') : groups;
}

/** For the violations of one check. An era that fails along with some of its partitions adds nothing to them. */
export function incidentsOf(
  evidence: Evidence,
  violations: readonly Violation[],
  { isOne }: { readonly isOne: boolean },
): Incident[] {
  const { history } = evidence;
  const local = violations.filter((violation) => !isEraWide(violation));
  const eraWide = violations.filter((it) => isEraWide(it) && !local.some(({ era }) => era === it.era));
  return [
    ...splitByTime(history, local, isOne ? 1 : mostIncidents).map((group) => ({
      violations: group,
      slices: history.slicesAt(group),
      extent: history.extentAt(group),
      isWholeEra: false,
    })),
    ...eraWide.map((whole): Incident => {
      const { violation, slices } = narrowed(evidence, whole);
      return { violations: [violation], slices, extent: history.extentOf(slices), isWholeEra: true };
    }),
  ];
}

export function findingOf({ violations, extent }: Incident, explanation: Explanation): DriftFinding {
  const [{ check, column }] = violations;
  return { check, column, extent, rows: sum(violations.map(({ rows }) => rows)), ...explanation };
}

/** Whether it is the table's new habit, which calls for new bounds, and not an accident. */
export const isHabit = ({ isWholeEra, extent }: Incident): boolean =>
  isWholeEra || (extent.isOngoing && extent.partitions >= calm && !extent.hasUnpartitioned);
