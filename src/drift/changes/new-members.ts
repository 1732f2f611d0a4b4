// A table that has joined a family, and the era that it fits.
import { someOf } from '../../base/display.js';
import { listed } from '../../base/words.js';
import { liveEras } from '../../contract/grid/cells.js';
import type { Era, Grid } from '../../contract/grid/grid.js';
import { partitionReadings, tablesOf } from '../../contract/grid/homes.js';
import { sameType } from '../../contract/values/column-type.js';
import { relationText } from '../../contract/values/relation-name.js';
import { freeEraId } from '../../profile/columns/names.js';
import { byName } from '../../warehouse/family.js';
import { matchColumn } from '../../warehouse/table.js';
import type { TableColumn } from '../../warehouse/warehouse.js';
import { addEraLike, describes, setRecorded } from '../edits.js';
import { isListed, type Newcomer } from '../evidence/newcomers.js';
import type { DescribedTable, Tables } from '../evidence/tables.js';
import { type DriftFinding, type Edit, type EditStep, type Note, nowhere } from '../finding.js';
import { heirOf } from './catalog.js';

/** A newcomer against the newest table of one era. */
interface Comparison {
  readonly era: Era;
  readonly model: DescribedTable;
  readonly added: readonly string[];
  readonly lacking: readonly string[];
  readonly retyped: readonly string[];
}

function compare(grid: Grid, tables: Tables, { columns }: Newcomer, era: Era): Comparison {
  const model = tables(tablesOf(grid, era).at(-1) ?? grid.relation);
  const namesOf = (some: readonly TableColumn[]) => some.map(({ name }) => name);
  const isRetyped = ({ name, type }: TableColumn) =>
    !sameType(type, matchColumn(columns, name)?.type ?? type);
  return {
    ...{ era, model },
    added: namesOf(columns.filter(({ name }) => !matchColumn(model.columns, name))),
    lacking: namesOf(model.columns.filter(({ name }) => !matchColumn(columns, name))),
    retyped: namesOf(model.columns.filter(isRetyped)),
  };
}

const distance = ({ added, lacking, retyped }: Comparison): number =>
  added.length + lacking.length + retyped.length;

/** Of those that are as near, the newest. */
const nearest = (grid: Grid, tables: Tables, table: Newcomer): Comparison | undefined =>
  liveEras(grid)
    .map((era) => compare(grid, tables, table, era))
    .reverse()
    .sort((a, b) => distance(a) - distance(b))[0];

function differences({ added, lacking, retyped }: Comparison): string {
  const clause = (lead: string, names: readonly string[]) =>
    names.length > 0 ? `${lead} ${listed(someOf(names))}` : [];
  return [clause('adds', added), clause('lacks', lacking), clause('has another type for', retyped)]
    .flat()
    .join('; ');
}

function joining({ era }: Comparison, name: string): Edit {
  const step: EditStep = (contract, grid) => {
    contract.append(['eras', grid.eras.findIndex(({ id }) => id === era.id), 'relation'], name);
  };
  return describes(`List it under era ${era.id}.`, [step], 'eras');
}

/** What it renamed, retyped or added is then found as in any table. Undefined where its rows could not be dated. */
function newEra(grid: Grid, table: Newcomer, comparison: Comparison): Edit | undefined {
  const { era, added, lacking, retyped } = comparison;
  const isAmong = (names: readonly string[], name: string) =>
    names.some((it) => it.toLowerCase() === name.toLowerCase());
  const isUndated = partitionReadings(grid, [era]).some(({ column }) =>
    isAmong([...lacking, ...retyped], column),
  );
  if (isUndated || byName(table, comparison.model) < 0) return undefined;
  const id = freeEraId(grid.eras, String(grid.eras.length + 1));
  const ended = grid.columns.filter(({ cells }) => {
    const source = cells.find((cell) => cell.era === era && cell.recorded)?.source;
    return source?.kind === 'column' && isAmong(lacking, source.column) && !heirOf(source.column, added);
  });
  const steps = [
    ...addEraLike(
      era,
      id,
      { relation: relationText(table.relation) },
      `Seen by drift: it ${differences(comparison)}.`,
    ),
    ...ended.map(({ name }) => setRecorded(name, [id], false)),
  ];
  return describes(`Add era ${id} for it.`, steps, 'eras');
}

function findingFor(grid: Grid, table: Newcomer, comparison: Comparison): DriftFinding {
  const name = relationText(table.relation);
  const fits = distance(comparison) === 0;
  const { id } = comparison.era;
  const edit = table.node && (fits ? joining(comparison, name) : newEra(grid, table, comparison));
  const byHand = 'Give it an era in its place, with its own "partition" if that differs.';
  const declare = `Add "- name: ${table.name}" to the tables of its source, and run "erawise drift --update".`;
  return {
    kind: 'new_member',
    value: name,
    extent: { ...nowhere, eras: fits ? [id] : [] },
    message: `${name} is in no era, so the reconciled model lacks its rows. ${fits ? `It fits era ${id}.` : `It fits none: against era ${id}, it ${differences(comparison)}.`}`,
    cause: fits ? 'The table of another period was loaded.' : 'The producer changed its schema.',
    repair: edit ? undefined : `${table.node ? byHand : declare} If it is no member, list it under "ignore".`,
    edit,
  };
}

/** In the order of their names. Only the first edit holds: once it is made, the later tables may fit its era. */
export function newMembers(
  grid: Grid,
  tables: Tables,
  newcomers: readonly Newcomer[],
): { findings: DriftFinding[]; notes: Note[] } {
  const compared = newcomers.flatMap((table) => {
    const comparison = isListed(grid, table.relation) ? undefined : nearest(grid, tables, table);
    // An era with no rows would fail its own test.
    return comparison ? { table, comparison, waits: table.isEmpty && distance(comparison) > 0 } : [];
  });
  return {
    findings: compared.flatMap(({ table, comparison, waits }) =>
      waits ? [] : findingFor(grid, table, comparison),
    ),
    notes: compared.flatMap(({ table, waits }) =>
      waits
        ? {
            kind: 'empty_member',
            message: `${relationText(table.relation)} fits no era, and has no rows yet.`,
          }
        : [],
    ),
  };
}
