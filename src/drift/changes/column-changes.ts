// The findings for columns that start, stop or change their unit.
import { groupBy } from '../../base/collections.js';
import { someOf } from '../../base/display.js';
import { listed } from '../../base/words.js';
import type { Era } from '../../contract/grid/grid.js';
import { pooled } from '../../profile/statistics.js';
import { asDamage, describes, setRecorded } from '../edits.js';
import type { Evidence } from '../evidence/evidence.js';
import { unreadColumns } from '../evidence/tables.js';
import type { DriftFinding, Note } from '../finding.js';
import { isBlanked, placeholderFlood } from '../violations/nulls.js';
import { type Changes, isPrelude, isWritten, type Silence } from './changes.js';
import { newColumn } from './new-column.js';
import { asQuestion, findRenames, renameFinding } from './renames.js';
import { returnedEra } from './resemblance.js';
import { stepQuestion, unitChange } from './unit-change.js';

/** Whether drift itself proposed an era, so that nobody has yet said what changed in it. */
export type IsProposed = (era: Era) => boolean;

function columnEnded(
  { history }: Evidence,
  silences: readonly [Silence, ...Silence[]],
  arrivals: readonly { readonly name: string; readonly era?: Era }[],
): DriftFinding {
  const [{ read, cell }] = silences;
  const { name } = read.column;
  const slices = silences.flatMap((it) => it.slices);
  const extent = history.extentOf(slices);
  const heirs = arrivals.filter(({ era }) => era === cell.era).map((heir) => heir.name);
  const ifReplaced = ` If ${listed(someOf(heirs), 'or')} replaced it, read that with "column", and "scale" if the unit changed.`;
  return {
    kind: 'column_ended',
    check: 'null_rate',
    column: name,
    extent,
    rows: history.rowsIn(slices),
    message: `${name} is no longer written.`,
    cause: `The producer dropped it, or broke it with this change.${heirs.length > 0 ? ifReplaced : ''}`,
    edit: {
      effect: 'loosens',
      summary: 'Say that it is not recorded there.',
      steps: [setRecorded(name, extent.eras, false)],
      rereads: 'cells',
    },
  };
}

/** A column that the contract declared while it was still empty. */
function columnBegan({ history }: Evidence, silences: readonly [Silence, ...Silence[]]): DriftFinding {
  const [{ read }] = silences;
  const { name } = read.column;
  const empty = history.extentOf(silences.flatMap(({ slices }) => slices)).eras;
  const filled = [...read.present.keys()].filter((slice) => read.present[slice]?.hits);
  return {
    kind: 'column_began',
    column: name,
    extent: history.extentOf(filled),
    rows: pooled(read.present).hits,
    message: `${name} was always null, and now has values.`,
    cause: 'The producer began to write it. Its earlier nulls read as missing.',
    edit: describes('Say that it is not recorded before.', [setRecorded(name, empty, false)], 'cells'),
  };
}

function outage(evidence: Evidence, { read, cell, slices, reach }: Silence): DriftFinding {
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

export function columnFindings(evidence: Evidence, changes: Changes, isProposed: IsProposed) {
  const { grid, history, raws, fields } = evidence;
  // A column that came with a declared era, or before the current one, was left out by whoever wrote the contract.
  const arrivals = changes.arrivals.filter(
    ({ era, slice }) => isProposed(era) || (era === history.currentEra && history.inEra(era.id)[0] !== slice),
  );
  const { renames, questions } = findRenames(evidence, changes.silences, changes.arrivals);
  const silences = changes.silences.filter(
    ({ read, reach }) => reach === 'part' || !renames.some((it) => it.silence.read === read),
  );
  const added = arrivals.filter((arrival) => !renames.some((it) => it.arrival === arrival));
  const ended = silences.filter(
    (it) =>
      it.reach === 'all' && isProposed(it.cell.era) && !isBlanked(evidence, it.read, it.cell, it.slices),
  );
  const firstEra = ({ read }: Silence) => history.slices[read.present.findIndex(isWritten)]?.era;
  const began = silences.filter((it) => {
    const era = firstEra(it);
    return it.reach === 'all' && isPrelude(it) && era !== undefined && isProposed(era);
  });
  const beginnings = groupBy(began, ({ read }) => read.column.name);
  const newcomers = [
    ...added.map(({ raw, era }) => ({ name: raw.name, era })),
    ...beginnings.map(([it]) => ({ name: it.read.column.name, era: firstEra(it) })),
  ];
  const declaredSteps = changes.steps.filter(({ reach, cell }) => reach === 'all' && !isProposed(cell.era));
  const findings = [
    ...added.map((arrival) => newColumn(evidence, arrival)),
    ...renames.map((rename) => renameFinding(evidence, rename)),
    ...beginnings.map((alike) => columnBegan(evidence, alike)),
    ...groupBy(
      ended.filter((it) => !began.includes(it)),
      ({ read }) => read.column.name,
    ).map((alike) => asQuestion(evidence, columnEnded(evidence, alike, newcomers), alike[0], questions)),
    ...silences
      .filter(({ reach }) => reach !== 'all')
      .map((silence) => asQuestion(evidence, outage(evidence, silence), silence, questions)),
    ...changes.steps
      .filter((step) => !declaredSteps.includes(step))
      .map((step) => unitChange(evidence, step)),
  ];
  const reported = new Set([...added, ...renames.map(({ arrival }) => arrival)].map(({ raw }) => raw));
  const unread = [...unreadColumns(grid, raws), ...fields.filter(({ read }) => !read)]
    .filter((raw) => !reported.has(raw))
    .map(({ name }) => name);
  const notes = [...changes.knownSteps, ...declaredSteps].map((step) => stepQuestion(evidence, step));
  if (unread.length > 0) {
    const message = `The contract does not read ${listed(someOf(unread, 12))}. Add what you need, and list the rest under "ignore".`;
    notes.push({ kind: 'unread_columns', message });
  }
  notes.push(...evidence.blindSpots.map((message): Note => ({ kind: 'unread_columns', message })));
  return { findings, notes };
}
