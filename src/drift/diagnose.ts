// From the evidence about one grid to its findings.
import { groupBy } from '../base/collections.js';
import { isWithin } from '../contract/values/partition-span.js';
import { findChanges } from './changes/changes.js';
import { columnFindings, type IsProposed } from './changes/column-changes.js';
import { missingPaths } from './changes/missing-paths.js';
import { boundaryFindings } from './changes/new-eras.js';
import { outsideDates } from './dates.js';
import { asDamage } from './edits.js';
import type { Evidence } from './evidence/evidence.js';
import type { Violation } from './evidence/violations.js';
import { type DriftFinding, type Note, nowhere } from './finding.js';
import { explainDistinct, explainMean, explainRange, explainTwins } from './violations/figures.js';
import {
  explainEmptyEra,
  explainGaps,
  explainRepeats,
  explainStale,
  explainVolume,
} from './violations/guarantees.js';
import {
  type ColumnIncident,
  type Explanation,
  findingOf,
  type Incident,
  incidentsOf,
  isEraWide,
} from './violations/incident.js';
import { explainNulls, vanishedNulls } from './violations/nulls.js';
import { explainStrays } from './violations/strays.js';
import { unknownEras } from './violations/unknown-eras.js';
import { explainUnparseable, explainValues } from './violations/values.js';

export interface Diagnosis {
  readonly findings: readonly DriftFinding[];
  readonly notes: readonly Note[];
}

/** Whether a finding accounts for a violation. */
export function covers({ check, column, extent }: DriftFinding, violation: Violation): boolean {
  const { partition, era = '' } = violation;
  if (check !== violation.check || column !== violation.column) return false;
  if (isEraWide(violation)) return extent.eras.includes(era);
  return partition === undefined
    ? extent.hasUnpartitioned
    : extent.spans.some((span) => isWithin(span, partition));
}

const cellOf = ({ grid }: Evidence, { column, era }: Violation) =>
  grid.columns.find(({ name }) => name === column)?.cells.find((cell) => cell.era.id === era);

function explainColumn(evidence: Evidence, incident: ColumnIncident, isProposed: IsProposed): Explanation[] {
  switch (incident.violations[0].check) {
    case 'accepted_values':
      return explainValues(evidence, incident, isProposed);
    case 'parses':
      return explainUnparseable(evidence, incident);
    case 'dual_write':
      return [explainTwins(incident, isProposed)];
    case 'range':
      return [explainRange(incident)];
    case 'distinct':
      return [explainDistinct(evidence, incident)];
    case 'mean':
      return [explainMean(evidence, incident)];
    default:
      return [
        incident.cell?.recorded === false
          ? explainStrays(evidence, incident, isProposed)
          : explainNulls(evidence, incident),
      ];
  }
}

function explainTable(evidence: Evidence, incident: Incident): Explanation {
  switch (incident.violations[0].check) {
    case 'era_has_rows':
      return explainEmptyEra(evidence, incident);
    case 'freshness':
      return explainStale(incident);
    case 'volume':
      return explainVolume(evidence, incident);
    case 'complete':
      return explainGaps(incident);
    default:
      return explainRepeats(evidence, incident);
  }
}

function explain(evidence: Evidence, incident: Incident, isProposed: IsProposed): DriftFinding[] {
  const [first] = incident.violations;
  const read = evidence.columns.find(({ column }) => column.name === first.column);
  const explanations = read
    ? explainColumn(evidence, { ...incident, read, cell: cellOf(evidence, first) }, isProposed)
    : [explainTable(evidence, incident)];
  return (
    explanations
      .map((explanation) => findingOf(incident, explanation))
      // To skip the newest partition would keep a dead table fresh for good.
      .map((finding) =>
        finding.edit || finding.kind === 'stale' ? finding : asDamage(evidence.history, finding),
      )
  );
}

/** A value is one finding however scattered it is, so its violations are not split by time. */
function incidentsIn(evidence: Evidence, violations: readonly Violation[]): Incident[] {
  const keyOf = (it: Violation) =>
    JSON.stringify([it.check, it.column, cellOf(evidence, it)?.recorded === false]);
  return groupBy(violations, keyOf).flatMap((alike) =>
    incidentsOf(evidence, alike, { isOne: alike[0].check === 'accepted_values' }),
  );
}

/** What lies past `--last` was not read, and is not late or missing. */
const isInRange = ({ history: { range } }: Evidence, { check, partition = '' }: Violation): boolean =>
  range.last === undefined || (check !== 'freshness' && (check !== 'complete' || isWithin(range, partition)));

export function diagnose(evidence: Evidence, isProposed: IsProposed): Diagnosis {
  const { history } = evidence;
  if (history.slices.length + history.unpartitioned === 0) {
    const isPart = (history.range.first ?? history.range.last) !== undefined;
    const message = `The table has no rows${isPart ? ' in that range' : ''}, so nothing was checked.`;
    const cause = 'The target holds no data, the load has stopped, or a filter keeps nothing.';
    return { findings: [{ kind: 'empty_table', extent: nowhere, rows: 0, message, cause }], notes: [] };
  }
  const changes = findChanges(evidence);
  const { findings, notes } = columnFindings(evidence, changes, isProposed);
  const observed = [
    ...unknownEras(evidence),
    ...outsideDates(evidence),
    ...boundaryFindings(evidence, changes),
    ...findings,
    ...evidence.columns.flatMap((read) => missingPaths(evidence, read)),
    ...evidence.columns.flatMap((read) => vanishedNulls(evidence, read)),
  ];
  const unexplained = evidence.violations.filter(
    (it) =>
      it.check !== 'known_era' && isInRange(evidence, it) && !observed.some((finding) => covers(finding, it)),
  );
  const explained = incidentsIn(evidence, unexplained).flatMap((it) => explain(evidence, it, isProposed));
  return { findings: [...observed, ...explained], notes };
}
