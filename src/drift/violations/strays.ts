// Why a column holds values in an era that did not record it.
import { sum } from '../../base/collections.js';
import { quoted } from '../../base/display.js';
import { counted } from '../../base/words.js';
import { impliedValue } from '../../contract/grid/implied.js';
import { wereSyncedSince } from '../../profile/syncs.js';
import type { IsProposed } from '../changes/column-changes.js';
import { describes, setRecorded } from '../edits.js';
import type { Evidence } from '../evidence/evidence.js';
import type { EditStep } from '../finding.js';
import { eraText, examples } from '../wording.js';
import type { ColumnIncident, Explanation } from './incident.js';
import { offenders } from './values.js';

/** Old rows that a loader wrote again once the column was there. `only` is their one value, if they have no other. */
function resync(
  { history, syncs }: Evidence,
  { read, slices, extent }: ColumnIncident,
  message: string,
  only: string | undefined,
): Explanation | undefined {
  const { name } = read.column;
  const since = read.present.findIndex(({ hits }, slice) => hits > 0 && slice > (slices.at(-1) ?? 0));
  // A default reaches the rows that nothing synced, too.
  if (!syncs || !wereSyncedSince(syncs, slices, since, only === undefined ? 'last' : 'first'))
    return undefined;
  const cause = `A re-sync: by ${syncs.stamp}, these rows were loaded again after the column began. The values are the source's, and the view hides them.`;
  const whole = extent.eras.flatMap((id) => history.inEra(id));
  if (only === undefined && wereSyncedSince(syncs, whole, since, 'first')) {
    const edit = describes('Say that it is recorded there.', [setRecorded(name, extent.eras, true)], 'cells');
    return { kind: 'resync', message, cause, edit };
  }
  const repair =
    only === undefined
      ? `Re-sync the whole table and widen "since", or let the eras go by ${syncs.stamp}.`
      : `If ${quoted(only)} is true of these rows, widen "since". If the source made it up, declare it as "backfilled".`;
  return { kind: 'resync', value: only, message, cause, repair };
}

export function explainStrays(
  evidence: Evidence,
  incident: ColumnIncident,
  isProposed: IsProposed,
): Explanation {
  const { read, cell, slices, extent, violations } = incident;
  const { name, backfilled, implied } = read.column;
  const rows = sum(violations.map((violation) => violation.rows));
  const [only, ...others] = offenders(evidence, incident) ?? [];
  const where = `${eraText(extent.eras)}, which did not record it`;
  const message = `${name} holds values such as ${examples(violations.map(({ found }) => found))} in ${where}.`;
  // A default reaches every row.
  const isConstant = only && others.length === 0 && rows >= 0.9 * evidence.history.rowsIn(slices);
  const resynced = resync(evidence, incident, message, isConstant ? only.value : undefined);
  if (resynced) return resynced;
  if (isConstant) {
    const step: EditStep = (contract) => {
      contract.set(['columns', name, 'backfilled'], only.value);
    };
    const summary = `Declare the default. The reconciled model goes on saying "${implied ? 'implied' : 'not recorded'}" there.`;
    const harm =
      only.value === impliedValue(read.column)
        ? 'It is the implied value, and does no harm.'
        : `Whatever reads the raw table takes ${counted(rows, 'made-up value')} for real.`;
    return {
      kind: 'default_in_history',
      value: only.value,
      message: `${name} is ${quoted(only.value)} in ${where}.`,
      cause: `A migration or a backfill wrote a default into history. ${harm}`,
      edit: backfilled === undefined ? describes(summary, [step]) : undefined,
    };
  }
  if (cell && isProposed(cell.era)) {
    const edit = describes('Say that it is recorded there.', [setRecorded(name, extent.eras, true)], 'cells');
    return { kind: 'column_resumed', message, cause: 'The producer writes it again.', edit };
  }
  return {
    kind: 'stray_values',
    message,
    cause:
      'Old rows were updated or filled in later, or they have the wrong era. The view hides these values.',
    repair: 'If they are real, widen "since" or "until". If not, clear them.',
  };
}
