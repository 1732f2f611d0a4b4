// The edits that findings propose, built from a few moves.
import { type Keys, sameValue } from '../contract/edit.js';
import { cellKeys } from '../contract/grid/cell-keys.js';
import type { Cell, Column, Era, Grid } from '../contract/grid/grid.js';
import { partitionKey } from '../contract/grid/partition-keys.js';
import { cellKeyNames } from '../contract/schema/schema.js';
import { relationsKey } from '../contract/values/relation-name.js';
import type { History } from './evidence/history.js';
import type { DriftFinding, Edit, EditStep } from './finding.js';

const columnOf = (grid: Grid, name: string): Column | undefined =>
  grid.columns.find((it) => it.name === name);

/** Sets the keys that `keysOf` gives for each cell. Neighbours that agree share a selector. */
export const setCells =
  (name: string, keysOf: (cell: Cell) => Keys | undefined, comment?: string): EditStep =>
  (contract, grid) => {
    const cells = columnOf(grid, name)?.cells ?? [];
    const wanted = cells.map((cell) => (cell.recorded ? keysOf(cell) : undefined));
    const [shared, ...others] = wanted.filter((_, index) => cells[index]?.recorded);
    if (shared && others.every((keys) => sameValue(keys, shared))) {
      const released = Object.fromEntries(Object.keys(shared).map((key) => [key, undefined]));
      contract.override(name, `${grid.eras[0]?.id ?? ''}..`, released);
      for (const [key, value] of Object.entries(shared))
        contract.set(['columns', name, key], value ?? undefined);
      return;
    }
    wanted.forEach((keys, start) => {
      if (!keys || (start > 0 && sameValue(keys, wanted[start - 1]))) return;
      const end = wanted.findIndex((other, index) => index > start && !sameValue(other, keys));
      const [first = '', last = ''] = [grid.eras[start]?.id, grid.eras[end - 1]?.id];
      contract.override(name, first === last ? first : `${first}..${last}`, keys, comment);
    });
  };

/** The same keys for some eras. */
export const setEras = (name: string, eras: readonly string[], keys: Keys, comment?: string): EditStep =>
  setCells(name, ({ era }) => (eras.includes(era.id) ? keys : undefined), comment);

/** Says whether some eras record a column, by `since` and `until` where they can say it. */
export const setRecorded =
  (name: string, eras: readonly string[], recorded: boolean): EditStep =>
  (contract, grid) => {
    const column = columnOf(grid, name);
    if (!column) return;
    const ids = grid.eras.map(({ id }) => id);
    const wanted = column.cells.map((cell) => (eras.includes(cell.era.id) ? recorded : cell.recorded));
    const had = column.cells.map((cell) => cell.recorded);
    if (sameValue(wanted, had)) return;
    const [first, last] = [wanted.indexOf(true), wanted.lastIndexOf(true)];
    if (first !== had.indexOf(true))
      contract.set(['columns', name, 'since'], first > 0 ? ids[first] : undefined);
    if (last !== had.lastIndexOf(true))
      contract.set(['columns', name, 'until'], last < ids.length - 1 ? ids[last] : undefined);
    ids.forEach((id, index) => {
      const isHole = !wanted[index] && index > first && index < last;
      if (isHole || eras.includes(id)) contract.override(name, id, { recorded: isHole ? false : undefined });
    });
  };

/** Appends an era that reads and expects what `model` does, whatever the selectors would have given it. */
export function addEraLike(model: Era, id: string, keys: Keys, comment: string): EditStep[] {
  const cellsOf = ({ cells }: Column) => [model.id, id].map((era) => cells.find((it) => it.era.id === era));
  const home = {
    relation: model.relations && relationsKey(model.relations),
    partition: model.partition && partitionKey(model.partition),
    where: model.where,
  };
  const add: EditStep = (contract) => {
    contract.addEra({ id, ...home, ...keys }, comment);
  };
  const record: EditStep = (contract, grid) => {
    for (const column of grid.columns)
      setRecorded(column.name, [id], cellsOf(column)[0]?.recorded ?? false)(contract, grid);
  };
  const copy: EditStep = (contract, grid) => {
    for (const column of grid.columns) {
      const [from, to] = cellsOf(column);
      if (!from?.recorded || !to) continue;
      const [wanted, had]: [Keys, Keys] = [cellKeys(from), cellKeys(to)];
      const unlike = cellKeyNames.filter((key) => !sameValue(wanted[key], had[key]));
      if (unlike.length > 0)
        contract.override(
          column.name,
          `${id}..`,
          Object.fromEntries(unlike.map((key) => [key, wanted[key] ?? null])),
        );
    }
  };
  return [add, record, copy];
}

const mostEntries = 12;

/**
 * The finding, with an edit that has its check skip the damaged partitions. An entry always has an end, so damage
 * that goes on fails again.
 */
export function asDamage(history: History, finding: DriftFinding): DriftFinding {
  const { check, column, message, extent } = finding;
  const [first, last] = [extent.spans[0]?.first, extent.spans.at(-1)?.last];
  const isScattered = extent.spans.length > mostEntries;
  const spans = [
    // Rows with a null partition sort before all others.
    ...(extent.hasUnpartitioned && history.partitions.length > 0 ? [{ last: history.partitions[0] }] : []),
    ...(isScattered ? [{ first, last }] : extent.spans),
  ];
  if (spans.length === 0) return finding;
  const add: EditStep = (contract) => {
    const reason = `Not repaired. ${message}`;
    contract.append(['acknowledge'], ...spans.map((span) => ({ column, check, ...span, reason })));
  };
  const skipped = isScattered ? 'these partitions and all between them' : 'these partitions';
  const summary = `Have ${check ?? ''} skip ${skipped}. The data stays as it is.`;
  return { ...finding, edit: { effect: 'acknowledges', summary, steps: [add] } };
}

export const describes = (summary: string, steps: readonly EditStep[], rereads?: Edit['rereads']): Edit => ({
  effect: 'describes',
  summary,
  steps,
  rereads,
});

export const loosens = (summary: string, step: EditStep): Edit => ({
  effect: 'loosens',
  summary,
  steps: [step],
});
