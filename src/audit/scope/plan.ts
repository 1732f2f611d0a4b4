// What to read of each table that has no contract.
import { InputError } from '../../base/problem.js';
import { relationSuggestion } from '../../base/words.js';
import type { Grid } from '../../contract/grid/grid.js';
import { modelNames } from '../../contract/grid/names.js';
import type { Manifest } from '../../dbt/manifest.js';
import type { Project } from '../../dbt/project.js';
import { settingsFile, settingsFileIn } from '../../dbt/settings.js';
import { isPlainIdentifier } from '../../dialects/identifier.js';
import type { Source } from '../../init/survey/survey-column.js';
import { pathLabel } from '../../lineage/paths.js';
import { isBookkeeping } from '../../profile/columns/bookkeeping.js';
import { plainName } from '../../profile/columns/names.js';
import type { Session } from '../../warehouse/session.js';
import type { TableColumn } from '../../warehouse/warehouse.js';
import { type Described, relationOf } from '../tables/describe.js';
import { type TimeColumn, timeColumns } from '../tables/time-column.js';
import { type Group, groupsOf } from './families.js';
import type { Reads } from './wanted-columns.js';

/** Its `name` is its contract's, and no other's. */
export interface Planned extends Group {
  /** The columns to read, in lower case. A table with none is not scanned. */
  readonly wanted: readonly string[];
  /** The keys to read inside them. */
  readonly keys: readonly Source[];
  /** For each member, best first. */
  readonly times: readonly (readonly TimeColumn[])[];
}

export function checkSettings({ dir, settings }: Project, { nodes }: Manifest): void {
  const known = [...nodes.values()].filter(({ kind }) => kind !== 'test').map(relationOf);
  const problems = Object.keys(settings.audit.time_columns)
    .filter((name) => !known.includes(name))
    .map((name) => ({
      code: 'unknown-relation',
      at: { file: settingsFileIn(dir) ?? settingsFile },
      message: `audit.time_columns names "${name}", which is no source, seed or snapshot.`,
      help: relationSuggestion(name, known),
    }));
  if (problems.length > 0) throw new InputError(problems);
}

/** A function that gives each group a contract's name that is free, as are those of its models. */
function namer(manifest: Manifest, grids: readonly Grid[], groups: readonly Group[]) {
  const taken = new Set(grids.map(({ name }) => name.toLowerCase()));
  const isFree = (name: string) =>
    !taken.has(name.toLowerCase()) &&
    !Object.values(modelNames(name)).some((model) => manifest.named.has(model));
  return (group: Group): string => {
    const [{ node }] = group.members;
    const isShared = groups.some((other) => other !== group && other.name === group.name);
    const own = isShared ? `${node.sourceName ?? node.kind}_${group.name}` : group.name;
    const base = isPlainIdentifier(own) ? own : plainName(own);
    let name = base;
    for (let number = 2; !isFree(name); number++) name = `${base}_${number}`;
    taken.add(name.toLowerCase());
    return name;
  };
}

/** SQL names a struct's fields in any case, and the survey as they are stored. */
function storedPath({ columns }: Described, column: string, path: readonly string[]): readonly string[] {
  const paths = (columns.find(({ name }) => name.toLowerCase() === column)?.fields ?? []).map(({ steps }) =>
    steps.flatMap((step) => ('field' in step ? step.field : [])).slice(0, path.length),
  );
  return paths.find((stored) => pathLabel(column, stored) === pathLabel(column, path)) ?? path;
}

/** Of a loader's own columns, only flags such as `_fivetran_deleted`, which say what rows a model keeps. */
const isRead = ({ name, type }: TableColumn): boolean =>
  !isBookkeeping(name.toLowerCase()) || type.kind === 'boolean';

export function plan(
  { project, warehouse }: Session,
  manifest: Manifest,
  grids: readonly Grid[],
  tables: readonly Described[],
  { wanted, unions }: Reads,
): Planned[] {
  const timesOf = ({ node, relation, table, columns, statistics }: Described) =>
    timeColumns(warehouse.dialect, table, columns, {
      node,
      setting: project.settings.audit.time_columns[relation],
      ...statistics,
    });
  const groups = groupsOf(tables, unions);
  const nameOf = namer(manifest, grids, groups);
  return groups.map((group) => {
    const times = group.members.map(timesOf);
    const sources = group.members.flatMap((member) =>
      wanted
        .filter(
          ({ node, column }) =>
            node === member.node &&
            member.columns.some((own) => own.name.toLowerCase() === column && isRead(own)),
        )
        .map(({ column, path }) => ({ column, path: storedPath(member, column, path) })),
    );
    const names = [...new Set(sources.map(({ column }) => column))];
    const isIdle = names.every(
      (name) => isBookkeeping(name) || times.some(([best]) => best?.column.name.toLowerCase() === name),
    );
    return {
      ...group,
      name: nameOf(group),
      times,
      wanted: isIdle ? [] : names,
      keys: sources.filter(({ path }) => path.length > 0),
    };
  });
}
