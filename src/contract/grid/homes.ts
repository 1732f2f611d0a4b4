// The tables that a contract's eras live in.
import { groupBy, weakMemo } from '../../base/collections.js';
import { type RelationName, relationText } from '../values/relation-name.js';
import type { Cell, Column, Era, Grid, PartitionReading, VersionSource } from './grid.js';

/** Tables that hold the same eras, and so are read alike. */
export interface Home {
  /** Oldest first. */
  readonly relations: readonly RelationName[];
  readonly where?: string;
  /** Staged ones included. */
  readonly eras: readonly Era[];
  /** Set when every row has this era, whatever its version or partition. */
  readonly only?: Era;
  /** The first that is not null gives a row's partition. */
  readonly partition: readonly PartitionReading[];
}

export const tablesOf = (grid: Pick<Grid, 'relation'>, era: Era): readonly RelationName[] =>
  era.relations ?? [grid.relation];

/** Each table with the eras that list it, in order of first mention. */
export function erasByTable(grid: Pick<Grid, 'relation'>, eras: readonly Era[]): [RelationName, Era[]][] {
  const mentions = eras.flatMap((era) => tablesOf(grid, era).map((relation) => ({ relation, era })));
  return groupBy(mentions, ({ relation }) => relationText(relation)).map((alike) => [
    alike[0].relation,
    alike.map(({ era }) => era),
  ]);
}

/** The ways in which some eras wrote the partition column, newest first. */
export function partitionReadings({ partition }: Grid, eras: readonly Era[]): PartitionReading[] {
  const all = eras.toReversed().flatMap((era) => era.partition ?? partition);
  return groupBy(all, ({ column }) => column.toLowerCase()).map(([reading]) => reading);
}

/** Whether the partition is converted, so that a row's may be unreadable. */
export const isParsed = ({ partition }: Pick<Home, 'partition'>): boolean =>
  partition.some(({ stored }) => stored);

/** The plain columns of a row that lead to its version. */
export function versionColumns(version: VersionSource): string[] {
  if (version.kind === 'column') return [version.column];
  return version.kind === 'table' && version.on !== undefined ? [version.on] : [];
}

/** The contract's own relation, and those of its live eras. */
export const homesOf = weakMemo((grid: Grid): readonly Home[] => {
  const unbounded = grid.version.kind === 'starts' && grid.eras.every((era) => era.starts.length === 0);
  const tables = erasByTable(grid, grid.eras);
  const homes = groupBy(tables, ([, eras]) => JSON.stringify(eras.map(({ id }) => id))).map((alike): Home => {
    const [[, eras]] = alike;
    const [first] = eras;
    const alone = first?.relations ? eras.length === 1 : unbounded;
    const written = eras.filter(({ stage }) => stage !== 'planned');
    return {
      relations: alike.map(([relation]) => relation),
      where: first?.where ?? grid.where,
      eras,
      only: alone && !first?.stage ? first : undefined,
      partition: partitionReadings(grid, written.length > 0 ? written : eras),
    };
  });
  // A table that only planned eras will live in may not exist yet; one of expired eras may be gone.
  const read = homes.filter(({ eras }) =>
    eras.some((era) => !era.stage || (!era.relations && era.stage === 'expired')),
  );
  return read.length > 0 ? read : homes.filter(({ relations }) => relations.includes(grid.relation));
});

const positions = weakMemo((eras: readonly Era[]) => new Map(eras.map((era, index) => [era, index])));

/** An era's index among the grid's eras, and so among a column's cells. */
export const positionOf = ({ eras }: Pick<Grid, 'eras'>, era: Era): number => positions(eras).get(era) ?? -1;

const livePositions = weakMemo((grid: Grid) =>
  weakMemo((eras: readonly Era[]) => eras.filter((era) => !era.stage).map((era) => positionOf(grid, era))),
);

/** A column's cells in the live ones of these eras. A family has many homes, so the other cells are not looked at. */
export const cellsIn = (grid: Grid, home: Pick<Home, 'eras'>, { cells }: Column): Cell[] =>
  livePositions(grid)(home.eras)
    .map((position) => cells[position])
    .filter((cell) => cell !== undefined);

/** Every table that holds rows of the contract. */
export const rowTables = (grid: Grid): RelationName[] => homesOf(grid).flatMap((home) => home.relations);

/** The same, and any version metadata. */
export const relationsRead = (grid: Grid): RelationName[] => [
  ...rowTables(grid),
  ...(grid.version.kind === 'table' ? [grid.version.table] : []),
];

/** The tables that are being written now: the only ones that can gain a column. */
export function currentHome(grid: Grid): Home {
  const newest = grid.eras.findLast((era) => !era.stage);
  const table = relationText((newest && tablesOf(grid, newest).at(-1)) ?? grid.relation);
  const home = homesOf(grid).find(({ relations }) => relations.some((it) => relationText(it) === table));
  const { relation, where, eras, partition } = grid;
  return home ?? { relations: [relation], where, eras, partition: [partition] };
}
