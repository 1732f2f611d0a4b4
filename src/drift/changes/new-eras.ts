// Where eras go by `starts`, nothing but the data says that another has begun.
import { groupBy } from '../../base/collections.js';
import { someOf } from '../../base/display.js';
import { listed } from '../../base/words.js';
import type { Era } from '../../contract/grid/grid.js';
import { freeEraId } from '../../profile/columns/names.js';
import { pick } from '../../profile/statistics.js';
import { findEmptyRuns, isSharp } from '../../profile/steps/boundaries.js';
import { audible } from '../../profile/steps/muted.js';
import { addEraLike, describes } from '../edits.js';
import type { Evidence } from '../evidence/evidence.js';
import type { DriftFinding, EditStep } from '../finding.js';
import { type Changes, isPrelude, type Silence } from './changes.js';
import { returnedEra } from './resemblance.js';

/** A column that has been empty for fewer partitions is more likely broken than retired. */
const lasting = 3;

function rollback(evidence: Evidence, { cell, slices }: Silence): DriftFinding | undefined {
  const { history } = evidence;
  const returned = returnedEra(evidence, slices, cell.era);
  if (!returned || slices[0] === history.inEra(cell.era.id)[0]) return undefined;
  const next = history.slices[(slices.at(-1) ?? 0) + 1];
  const start =
    (era: Era, partition: string): EditStep =>
    (contract, grid) => {
      const index = grid.eras.findIndex(({ id }) => id === era.id);
      // An era that reaches back without limit must now say where it began.
      const first = grid.eras[index]?.starts.length === 0 ? history.partitions.slice(0, 1) : [];
      contract.append(['eras', index, 'starts'], ...first, partition);
    };
  const steps = [
    start(returned, history.partitionOf(slices[0])),
    ...(next?.era === cell.era ? [start(cell.era, next.partition)] : []),
  ];
  // The oldest partition is unknown when only a part was read.
  const canEdit = returned.starts.length > 0 || history.range.first === undefined;
  return {
    kind: 'rollback',
    value: returned.id,
    extent: history.extentOf(slices),
    rows: history.rowsIn(slices),
    message: `Rows in era ${cell.era.id} look like those of era ${returned.id}.`,
    cause: 'The producer was rolled back.',
    edit: canEdit ? describes(`Have era ${returned.id} start again.`, steps, 'eras') : undefined,
  };
}

/** What starts or stops for good inside the current era. */
function events({ grid, history, raws }: Evidence, { arrivals, silences, steps }: Changes, era: Era) {
  const slices = history.inEra(era.id);
  const began = arrivals.filter((it) => it.era === era && it.isSharp);
  const lasts = ({ cell, reach, slices: run }: Silence) =>
    cell.era === era &&
    reach === 'end' &&
    (run.length >= lasting || began.some(({ slice }) => slice === run[0]));
  const cells = grid.columns.flatMap((column) => column.cells.filter((cell) => cell.era === era));
  // A twin that stops, or a retired column that starts again, is in no output column.
  const turned = raws.flatMap(({ name, tallies, muted }) => {
    const is = (other?: string) => other?.toLowerCase() === name.toLowerCase();
    const emptyRun = findEmptyRuns(pick(audible(tallies, muted), slices)).emptyRuns.findLast(isSharp);
    if (!emptyRun) return [];
    if (
      cells.some((cell) => cell.recorded && is(cell.dualWrite)) &&
      emptyRun.end === slices.length &&
      emptyRun.end - emptyRun.start >= lasting
    )
      return { slice: slices[emptyRun.start] ?? 0, text: `${name} ends` };
    const readers = cells.filter(({ source }) => source.kind === 'column' && is(source.column));
    const isRetired = readers.length > 0 && readers.every((cell) => !cell.recorded);
    return isRetired && emptyRun.start === 0 && slices.length - emptyRun.end >= lasting
      ? { slice: slices[emptyRun.end] ?? 0, text: `${name} begins again` }
      : [];
  });
  return [
    ...began.map(({ slice, raw }) => ({ slice, text: `${raw.name} begins` })),
    ...silences
      .filter(lasts)
      .map(({ slices: [slice = 0], read }) => ({ slice, text: `${read.column.name} ends` })),
    ...steps
      .filter(lasts)
      .map(({ slices: [slice = 0], read }) => ({ slice, text: `${read.column.name} changes its unit` })),
    ...silences
      .filter((it) => it.cell.era === era && it.reach === 'part' && isPrelude(it))
      .map(({ slices: run, read }) => ({ slice: (run.at(-1) ?? 0) + 1, text: `${read.column.name} begins` })),
    ...turned,
  ].filter(({ slice }) => slice !== slices[0]);
}

function newEras(evidence: Evidence, changes: Changes): DriftFinding[] {
  const { grid, history } = evidence;
  const era = history.currentEra;
  if (!era || history.range.last !== undefined) return [];
  // Before its last start, an era that came back would cut the new one short.
  const lastStart = history.slices.findLastIndex((slice) => slice.era && slice.era !== era) + 1;
  const found = events(evidence, changes, era).filter(({ slice }) => slice > lastStart);
  const groups = groupBy(found, ({ slice }) => String(slice)).sort(([a], [b]) => a.slice - b.slice);
  const number = Number(grid.eras.at(-1)?.id);
  return groups.map((together, index) => {
    const [{ slice }] = together;
    const starts = history.partitionOf(slice);
    const slices = history
      .inEra(era.id)
      .filter((at) => at >= slice && at < (groups[index + 1]?.[0].slice ?? Infinity));
    const id = freeEraId(grid.eras, Number.isInteger(number) ? String(number + index + 1) : starts);
    const what = listed(someOf(together.map(({ text }) => text)));
    return {
      kind: 'new_era',
      value: id,
      extent: history.extentOf(slices),
      rows: history.rowsIn(slices),
      message: `There is a boundary inside era ${era.id}: ${what}.`,
      cause: 'The producer changed its schema.',
      edit: describes(`Add era ${id}.`, addEraLike(era, id, { starts }, `Seen by drift: ${what}.`), 'eras'),
    };
  });
}

export function boundaryFindings(evidence: Evidence, changes: Changes): DriftFinding[] {
  if (evidence.grid.version.kind !== 'starts') return [];
  const runs = groupBy([...changes.silences, ...changes.steps], ({ slices }) => String(slices[0]));
  const rollbacks = runs.flatMap(([silence]) => rollback(evidence, silence) ?? []);
  return rollbacks.length > 0 ? rollbacks : newEras(evidence, changes);
}
