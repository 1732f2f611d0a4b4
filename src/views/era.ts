// How SQL tells which era a row belongs to.
import type { Era, Grid } from '../contract/grid/grid.js';
import { type Home, homesOf, isParsed } from '../contract/grid/homes.js';
import { isInteger } from '../contract/values/column-type.js';
import { comparePartitionValues } from '../contract/values/partition-value.js';
import type { Dialect } from '../dialects/dialect.js';
import { identifier } from '../dialects/identifier.js';
import { allOf, anyOf, caseOf, enclosed, FALSE, isCase, isIn, TRUE } from '../sql/conditions.js';
import type { Sql } from '../sql/fragment.js';
import { sql } from '../sql/sql.js';
import { ERA, ERA_NUMBER, type TableContext, VERSION } from './context.js';
import { sourcePartition } from './home-rows.js';
import { partitionColumn, partitionStart } from './partition.js';

/** A condition that holds for the rows of these live eras, and for no others. */
export type EraTest = (eras: readonly Era[]) => Sql;

export const byId =
  (dialect: Dialect): EraTest =>
  (eras) =>
    isIn(
      ERA,
      eras.map(({ id }) => dialect.string(id)),
    );

/** Whether an integer is one of these. Ranges cost the same however many they hold, which a list does not. */
function isAmong(integer: Sql, numbers: readonly number[]): Sql {
  const sorted = numbers.toSorted((a, b) => a - b);
  const ends = sorted.filter((number, index) => sorted[index + 1] !== number + 1);
  const runs = sorted
    .filter((number, index) => sorted[index - 1] !== number - 1)
    .map((first, index) =>
      first === ends[index]
        ? sql`${integer} = ${first}`
        : sql`${integer} between ${first} and ${ends[index] ?? first}`,
    );
  return anyOf(runs);
}

/** An era's place in the contract, from 1. */
export const eraNumber = (grid: Grid, era: Era): number => grid.eras.indexOf(era) + 1;

/** Versions are texts. Plain whole numbers can go without a cast on every row, where literals are coerced. */
export function byVersion({ grid, dialect }: TableContext, version: Sql): EraTest {
  const wholeNumbers = grid.eras.every((era) =>
    era.versions.every((text) => /^(0|[1-9]\d{0,8})$/.test(text)),
  );
  const { type } = grid.version.kind === 'starts' ? {} : grid.version;
  if (wholeNumbers && type && isInteger(type)) {
    return (eras) =>
      isAmong(
        version,
        eras.flatMap((era) => era.versions.map(Number)),
      );
  }
  const { coercesLiterals, hasDynamicTypes } = dialect.reading;
  const bare = wholeNumbers && coercesLiterals;
  // Text alone would not do for both: 2.0 in a numeric column is version 2.
  const forms = [...(bare ? [version] : []), ...(!bare || hasDynamicTypes ? [dialect.asText(version)] : [])];
  return (eras) => {
    const literals = eras.flatMap((era) => era.versions.map(dialect.string));
    return anyOf(forms.map((form) => isIn(form, literals)));
  };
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
  return (eras) => {
    const wanted = timeline.map(({ era }) => era !== undefined && eras.includes(era));
    const runs = timeline.flatMap(({ from }, index) => {
      if (!wanted[index] || wanted[index - 1]) return [];
      const until = timeline[wanted.indexOf(false, index)]?.from;
      if (from === undefined && until === undefined) return sql`${column} is not null`;
      return allOf([from ? sql`${column} >= ${from}` : TRUE, until ? sql`${column} < ${until}` : TRUE]);
    });
    return anyOf(runs);
  };
}

/** A row's own version, where it has one. */
export function rowVersion({ grid: { version }, dialect }: TableContext): Sql | undefined {
  if (version.kind === 'column') return identifier(dialect, version.column, version.quote);
  return version.kind === 'sql' ? enclosed(version.sql) : undefined;
}

/**
 * Tests a row of one relation by its version or partition, not by a computed era, so that the cost does not grow
 * with the number of eras. `source` is the relation itself; `by-era` is any step after it.
 */
export function eraTest(context: TableContext, home: Home, rows: 'source' | 'by-era'): EraTest {
  const { only } = home;
  const partition =
    rows === 'source'
      ? sourcePartition(context, home)
      : partitionColumn(context.dialect, context.grid.partition);
  // A row whose date cannot be read is of no era, as it would be in a table of several.
  const isPlaced = isParsed(home) ? sql`${partition} is not null` : TRUE;
  if (only) return (eras) => (eras.includes(only) ? isPlaced : FALSE);
  if (context.grid.version.kind === 'starts') return byStarts(context, home, partition);
  const version = rowVersion(context);
  if (version === undefined)
    return (eras) =>
      isAmong(
        ERA_NUMBER,
        eras.map((era) => eraNumber(context.grid, era)),
      );
  return byVersion(context, rows === 'source' ? version : VERSION);
}

/** Tests a row of the finished by-era query. */
export function finishedEraTest(context: TableContext): EraTest {
  const [home, ...others] = homesOf(context.grid);
  return home && others.length === 0 ? eraTest(context, home, 'by-era') : byId(context.dialect);
}

/** The id of a row's era, as text. */
export function eraId({ dialect }: TableContext, eras: readonly Era[], test: EraTest): Sql {
  const id = caseOf(eras.filter((era) => !era.stage).map((era) => [test([era]), dialect.string(era.id)]));
  return isCase(id) ? id : dialect.asText(id);
}
