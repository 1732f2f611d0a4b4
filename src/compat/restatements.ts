// Edits to a contract that change what old rows read as.
import type { Location, Problem } from '../base/problem.js';
import { listed } from '../base/words.js';
import { readingKey } from '../contract/grid/cells.js';
import { describeReading } from '../contract/grid/describe-cell.js';
import type { Cell, Column, Era, Grid } from '../contract/grid/grid.js';
import { positionOf, tablesOf } from '../contract/grid/homes.js';
import { impliedValue } from '../contract/grid/implied.js';
import { partitionKey } from '../contract/grid/partition-keys.js';
import { relationText } from '../contract/values/relation-name.js';

export interface Restatement {
  readonly kind: 'edit-reading' | 'delete-column' | 'move-era' | 'delete-era';
  readonly at: Location;
  readonly era?: string;
  readonly column?: string;
  readonly message: string;
  readonly help: string;
  /** The `breaking` reason that came with the edit. */
  readonly accepted?: string;
}

const unlessMeant = (id: string) => `If history was read wrongly, say so in a new "breaking" on era ${id}.`;

export function restatements(earlier: Grid, grid: Grid): Restatement[] {
  const byId = ({ eras }: Grid) => new Map(eras.map((era) => [era.id, era]));
  const [oldEras, newEras] = [byId(earlier), byId(grid)];
  const newReason = ({ id, breaking }: Era) =>
    breaking === oldEras.get(id)?.breaking ? undefined : breaking;
  const columns = new Map(grid.columns.map((column) => [column.name, column]));
  const edits = earlier.eras.flatMap((was, position): Restatement[] => {
    // No SQL read a staged era, so no result rests on it.
    if (was.stage) return [];
    const era = newEras.get(was.id);
    if (!era) return [deletedEra(was, grid)];
    const readings = earlier.columns.flatMap((old) => {
      const column = columns.get(old.name);
      const [before, after] = [old.cells[position], column?.cells[positionOf(grid, era)]];
      return column && before && after ? editedReading([old, before], [column, after]) : [];
    });
    return [...movedEra(was, era, grid), ...readings].map((edit) => ({ ...edit, accepted: newReason(era) }));
  });
  const anyNewReason = grid.eras.map(newReason).findLast((reason) => reason !== undefined);
  const deleted = earlier.columns
    .filter(({ name, cells }) => !columns.has(name) && cells.some((cell) => cell.recorded && !cell.era.stage))
    .map(({ name }) => ({ ...deletedColumn(name, grid), accepted: anyNewReason }));
  return [...edits, ...deleted];
}

function editedReading([old, before]: [Column, Cell], [column, after]: [Column, Cell]): Restatement[] {
  const { name, at } = column;
  // Stating a type that was left unsaid converts nothing.
  const stored = before.stored && after.stored ? after.stored : before.stored;
  const isReadAlike = readingKey(before) === readingKey({ ...after, stored });
  if (isReadAlike && (after.recorded || impliedValue(old) === impliedValue(column))) return [];
  const was = describeReading(before, impliedValue(old)).join(', ');
  const is = describeReading(after, impliedValue(column)).join(', ');
  const era = after.era.id;
  const otherwise = isReadAlike
    ? 'Every figure over those rows may change.'
    : `If the producer changed, add an era, and keep the old reading under this column's "eras".`;
  return [
    {
      kind: 'edit-reading',
      at,
      era,
      column: name,
      message: `${name} was read in era ${era} as (${was}), and is now read as (${is}).`,
      help: `${otherwise} ${unlessMeant(era)}`,
    },
  ];
}

/** Another version or start only takes in rows that the era was always meant to have. Losing one is an edit. */
function movedEra(was: Era, era: Era, grid: Grid): Restatement[] {
  const key = grid.version.kind === 'starts' ? 'starts' : 'versions';
  // In a family, the dates of an era that shares no table decide nothing.
  if (
    grid.family &&
    key === 'starts' &&
    !grid.eras.some((it) => it !== era && it.household === era.household)
  )
    return [];
  const lost = was[key].filter((value) => !era[key].includes(value));
  if (lost.length === 0) return [];
  const message = `Era ${era.id} no longer has ${listed(lost)} among its ${key}, so rows change era.`;
  return [{ kind: 'move-era', at: era.at, era: era.id, message, help: unlessMeant(era.id) }];
}

/** Edits to which rows are read. A table that was renamed restates nothing and a new filter does, so none is judged. */
export function changesOfRows(earlier: Grid, grid: Grid): Problem[] {
  const kept = earlier.eras.flatMap((was) => {
    const era = grid.eras.find(({ id }) => id === was.id);
    if (!era || was.stage) return [];
    // Another member of a family only takes in rows that the era was always meant to have.
    const old = new Set(tablesOf(earlier, was).map(relationText));
    const relations = tablesOf(grid, era).filter((table) => old.has(relationText(table)));
    return [[rowKeys(earlier, was), rowKeys(grid, { ...era, relations })] as const];
  });
  return (['relation', 'where', 'partition', 'version'] as const)
    .filter((key) => kept.some(([was, is]) => was[key] !== is[key]))
    .map((key) => ({
      code: 'not-judged',
      at: grid.at,
      message: `The "${key}" by which ${grid.name} reads its old eras has changed.`,
      help: 'That is not judged. Check that they have the same rows as before, or tell their readers.',
    }));
}

const rowKeys = ({ relation, where, partition, version }: Grid, era: Era) => ({
  relation: JSON.stringify(tablesOf({ relation }, era).map(relationText).sort()),
  where: era.where ?? where,
  partition: JSON.stringify([
    partitionKey(era.partition ?? [{ ...partition, quote: undefined }]),
    partition.grain,
    partition.timezone,
  ]),
  version: JSON.stringify({ ...version, type: undefined }),
});

const deletedEra = ({ id }: Era, grid: Grid): Restatement => ({
  kind: 'delete-era',
  at: grid.at,
  era: id,
  message: `Era ${id} has left the contract.`,
  help: 'Keep it. Once its rows are gone, give it "stage: expired"; a later change may then delete it.',
});

const deletedColumn = (name: string, grid: Grid): Restatement => ({
  kind: 'delete-column',
  at: grid.at,
  column: name,
  message: `${name} has left the contract, and its history with it.`,
  help: 'If the producer dropped it, keep it with "until". To delete it, give a new "breaking" reason on any era.',
});
