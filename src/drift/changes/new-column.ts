import { quoted } from '../../base/display.js';
import { pathKey } from '../../contract/grid/cell-keys.js';
import { typeText } from '../../contract/values/column-type.js';
import { declaredType, isNameable } from '../../profile/columns/declared-type.js';
import { outputNames, plainName, spelled } from '../../profile/columns/names.js';
import { keyOutputName } from '../../profile/keys/columns.js';
import { pick, pooled } from '../../profile/statistics.js';
import { describes } from '../edits.js';
import type { Evidence } from '../evidence/evidence.js';
import type { DriftFinding, EditStep } from '../finding.js';
import { type Arrival, isWritten } from './changes.js';

export function newColumn(
  { grid, dialect, history }: Evidence,
  { raw, slice, era, backfilled, isResynced }: Arrival,
): DriftFinding {
  const slices = raw.tallies.flatMap((tally, at) =>
    (at >= slice || isResynced) && isWritten(tally) ? at : [],
  );
  const rows = pooled(pick(raw.tallies, slices)).hits;
  const field = 'path' in raw ? raw : undefined;
  const { name: physical, quote } = spelled(dialect, field?.column ?? raw.name);
  // A path gives text, of which only the types that every warehouse has can be made.
  const type = field && !isNameable(raw.type) ? undefined : declaredType(dialect, raw);
  const own = field ? keyOutputName(field.column, field.path) : quote ? plainName(physical) : physical;
  const opensEra = !isResynced && history.inEra(era.id)[0] === slice;
  const add: EditStep = (contract, { columns }) => {
    const taken = columns.map((column) => column.name);
    const isTaken = taken.some((other) => other.toLowerCase() === (field ? own : physical).toLowerCase());
    const wanted = isTaken ? `source_${field ? own : physical}` : own;
    const name = outputNames(grid.partition.column, [...taken, wanted]).at(-1) ?? wanted;
    const since = grid.eras.find(({ id }) => history.inEra(id).some((at) => slices.includes(at)));
    const keys = {
      type: type && typeText(type),
      column: name === physical ? undefined : physical,
      path: field && pathKey(field.path),
      quote,
      ...(since !== grid.eras[0] && { since: since?.id, backfilled }),
      // The era does not say where the column began, so the rows before that cannot be told from missing ones.
      null_rate: opensEra && rows > 0 ? undefined : { max: 1 },
    };
    contract.addColumn(name, keys, `Seen by drift from ${history.partitionOf(slice)}.`);
  };
  const ignore: EditStep = (contract) => {
    contract.append(['ignore'], raw.name);
  };
  const earlier = isResynced
    ? ' A re-sync then filled older rows, with what the source held.'
    : backfilled === undefined
      ? ''
      : ` Earlier rows all hold ${quoted(backfilled)}, probably its default.`;
  const unmarked =
    opensEra || isResynced
      ? ''
      : ` Nothing marks the change, so earlier rows of era ${era.id} will not read as not recorded.`;
  return {
    kind: 'new_column',
    column: raw.name,
    extent: history.extentOf([...history.slices.keys()].slice(slice)),
    rows,
    message: `${raw.name} (${raw.nativeType.toLowerCase()}) is ${field ? 'a new field' : 'new'}, and the contract does not ${field?.read ? 'name' : 'read'} it.`,
    cause: `The producer added it.${earlier}${unmarked}`,
    edit: field?.isRepeated
      ? describes('List it under "ignore": no "path" reads a field of every item.', [ignore])
      : describes('Add it. To leave it out, list it under "ignore".', [add]),
  };
}
