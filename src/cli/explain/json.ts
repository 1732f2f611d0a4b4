// The keys are those of a contract. One that does not apply is left out.
import { changelog } from '../../compat/changelog.js';
import { cellKeys } from '../../contract/grid/cell-keys.js';
import type { Cell, Era, Grid } from '../../contract/grid/grid.js';
import { partitionReadingKeys } from '../../contract/grid/partition-keys.js';
import { typeText } from '../../contract/values/column-type.js';
import { relationsKey, relationText } from '../../contract/values/relation-name.js';
import { changeJson } from '../compat/json.js';

const tableJson = (grid: Grid) => ({
  table: grid.name,
  file: grid.at.file,
  relation: relationText(grid.family ?? grid.relation),
  partition: grid.partition.column,
  compatibility: grid.compatibility,
  status: grid.status,
  owner: grid.owner,
  consumers: grid.consumers.map(({ name, contact, columns }) => ({ name, contact, columns })),
});

const eraJson = (
  { version }: Grid,
  { id, versions, starts, ends, relations, partition, note, breaking, stage }: Era,
) => ({
  id,
  versions: version.kind === 'starts' ? [] : versions,
  starts,
  ends,
  relation: relations && relationsKey(relations),
  partition: partition?.map(partitionReadingKeys),
  note,
  breaking,
  stage,
});

const cellJson = (cell: Cell) => ({
  era: cell.era.id,
  recorded: cell.recorded,
  ...(cell.recorded && { ...cellKeys(cell), required: cell.required }),
});

export const gridJson = (grid: Grid) => ({
  ...tableJson(grid),
  eras: grid.eras.map((era) => eraJson(grid, era)),
  columns: grid.columns.map(({ name, type, description, backfilled, implied, hasState, cells }) => ({
    name,
    type: type && typeText(type),
    description,
    backfilled,
    implied,
    state: hasState,
    cells: cells.map(cellJson),
  })),
});

export const changelogJson = (grid: Grid) => ({
  ...tableJson(grid),
  eras: changelog(grid).map(({ era, bump, changes, notes }) => ({
    ...eraJson(grid, era),
    bump,
    changes: changes.map(changeJson),
    notes,
  })),
});
