// How SQL tells which era a row belongs to.
import type { Era, Grid } from '../contract/grid/grid.js';
import { type Home, homesOf, isParsed, positionOf } from '../contract/grid/homes.js';
import { comparePartitionValues } from '../contract/values/partition-value.js';
import type { Dialect } from '../dialects/dialect.js';
import { allOf, anyOf, caseOf, FALSE, isCase, isIn, NULL, TRUE } from '../sql/conditions.js';
import type { Sql } from '../sql/fragment.js';
import { sql } from '../sql/sql.js';
import { ERA, ERA_NUMBER, type TableContext, VERSION, VERSION_NUMBER } from './context.js';
import { readableParts, sourceOf } from './home-rows.js';
import { partitionColumn, partitionStart } from './partition.js';
import { byVersion, type EraTest, isAmong, numberingOf, runsOf } from './version.js';

export type { EraTest };

export const byId =
  (dialect: Dialect): EraTest =>
  (eras) =>
    (dialect.reading.isIn ?? isIn)(
      ERA,
      eras.map(({ id }) => dialect.string(id)),
    );

/** An era's place in the contract, from 1. */
const eraNumber = (grid: Grid, era: Era): number => positionOf(grid, era) + 1;

/** By `erawise_era_number`, which is null or that of a live era. */
export function byNumber(grid: Grid): EraTest {
  const isLive = (era: Era) => !era.stage;
  const within = [grid.eras.findIndex(isLive) + 1, grid.eras.findLastIndex(isLive) + 1];
  return (eras) =>
    isAmong(
      ERA_NUMBER,
      eras.map((era) => eraNumber(grid, era)),
      within,
    );
}

function byStarts({ grid, dialect }: TableContext, home: Home, column: Sql): EraTest {
  const starts = (grid.family ? home.eras : grid.eras)
    .flatMap((era) => era.starts.map((value) => ({ era, value })))
    .sort((a, b) => comparePartitionValues(a.value, b.value))
    .map(({ era, value }) => ({ era, from: partitionStart(dialect, grid.partition, value, column) }));
  const reachingBack = home.eras.find(
    (era) => (grid.family ?? era.starts.length === 0) && era.stage !== 'planned',
  );
  const timeline: { era?: Era; from?: Sql }[] = [{ era: reachingBack }, ...starts];
  const places = new Map<Era | undefined, number[]>();
  timeline.forEach(({ era }, place) => places.get(era)?.push(place) ?? places.set(era, [place]));
  return (eras) => {
    const runs = runsOf(eras.flatMap((era) => places.get(era) ?? [])).map(([first, last]) => {
      const [from, until] = [timeline[first]?.from, timeline[last + 1]?.from];
      if (from === undefined && until === undefined) return sql`${column} is not null`;
      return allOf([from ? sql`${column} >= ${from}` : TRUE, until ? sql`${column} < ${until}` : TRUE]);
    });
    return anyOf(runs);
  };
}

/**
 * Tests a row of one home by its version or partition, not by a computed era, so that the cost does not grow
 * with the number of eras. `source` is the home's own rows; `by-era` is any step after them.
 */
export function eraTest(context: TableContext, home: Home, rows: 'source' | 'by-era'): EraTest {
  const { grid, dialect } = context;
  const { only } = home;
  const isSource = rows === 'source';
  const source = sourceOf(context, home);
  const partition = isSource ? source.partition : partitionColumn(dialect, grid.partition);
  // A row whose date cannot be read is of no era, as it would be in a table of several.
  const isPlaced = isParsed(home) ? sql`${partition} is not null` : TRUE;
  if (only) return (eras) => (eras.includes(only) ? isPlaced : FALSE);
  if (grid.version.kind === 'starts') return byStarts(context, home, partition);
  if (!source.version) return byNumber(grid);
  const numbering = numberingOf(context, home);
  if (numbering && (!isSource || source.isNumbered)) return numbering.test(VERSION_NUMBER);
  return byVersion(context, isSource ? source.version : VERSION);
}

/** Whether the by-era query is a union, where versions have become text, and each row carries its era's number. */
const isUnion = (context: TableContext): boolean =>
  homesOf(context.grid).flatMap((home) => readableParts(context, home)).length > 1;

/** Tests a row of the finished by-era query. */
export function finishedEraTest(context: TableContext): EraTest {
  const [home] = homesOf(context.grid);
  return home && !isUnion(context) ? eraTest(context, home, 'by-era') : byNumber(context.grid);
}

/** The id of a row's era, as text. */
export function eraId({ dialect }: TableContext, eras: readonly Era[], test: EraTest): Sql {
  const live = eras.filter((era) => !era.stage);
  const id = caseOf(live.map((era) => [test([era]), dialect.string(era.id)]));
  return isCase(id) ? id : dialect.asText(id);
}

/** The number of a row's era. */
export function eraNumberOf({ grid, dialect }: TableContext, eras: readonly Era[], test: EraTest): Sql {
  const number = caseOf(
    eras.filter((era) => !era.stage).map((era) => [test([era]), sql`${eraNumber(grid, era)}`]),
  );
  return number === NULL ? sql`cast(null as ${dialect.typeName({ kind: 'integer' })})` : number;
}
