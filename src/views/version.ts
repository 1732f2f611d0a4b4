// How SQL tells which era a version belongs to.
import { chunked, weakMemo } from '../base/collections.js';
import type { Era, Grid } from '../contract/grid/grid.js';
import { type Home } from '../contract/grid/homes.js';
import { isInteger } from '../contract/values/column-type.js';
import { identifier } from '../dialects/identifier.js';
import { anyOf, enclosed, isIn } from '../sql/conditions.js';
import type { Sql } from '../sql/fragment.js';
import { sql } from '../sql/sql.js';
import type { TableContext } from './context.js';

/** A condition that holds for the rows of these live eras, and for no others. */
export type EraTest = (eras: readonly Era[]) => Sql;

/** The first and last of each run of consecutive numbers, in order. */
export function runsOf(numbers: readonly number[]): [first: number, last: number][] {
  const runs: [number, number][] = [];
  for (const number of numbers.toSorted((a, b) => a - b)) {
    const run = runs.at(-1);
    if (run && number <= run[1] + 1) run[1] = number;
    else runs.push([number, number]);
  }
  return runs;
}

/**
 * Whether an integer is one of these. Ranges cost the same however many they hold, which a list does not. A bound is
 * left out where the integer is known to be null or `within` two limits.
 */
export function isAmong(
  integer: Sql,
  numbers: readonly number[],
  within: readonly (number | undefined)[] = [],
): Sql {
  const runs = runsOf(numbers).map(([first, last]) => {
    if (first === last) return sql`${integer} = ${first}`;
    if (first === within[0])
      return last === within[1] ? sql`${integer} is not null` : sql`${integer} <= ${last}`;
    return last === within[1] ? sql`${integer} >= ${first}` : sql`${integer} between ${first} and ${last}`;
  });
  return anyOf(runs);
}

/** A row's own version, where it has one. */
export function rowVersion({ grid: { version }, dialect }: TableContext): Sql | undefined {
  if (version.kind === 'column') return identifier(dialect, version.column, version.quote);
  return version.kind === 'sql' ? enclosed(version.sql) : undefined;
}

const areWholeNumbers = weakMemo(({ eras }: Grid): boolean =>
  eras.every((era) => era.versions.every((text) => /^(0|[1-9]\d{0,8})$/.test(text))),
);

const isIntegerVersion = (grid: Grid): boolean =>
  grid.version.kind !== 'starts' &&
  grid.version.type !== undefined &&
  isInteger(grid.version.type) &&
  areWholeNumbers(grid);

function versionsOf(eras: readonly Era[]): string[] {
  // This runs for every test of an era, and flatMap takes many times as long.
  const versions: string[] = [];
  for (const era of eras) for (const version of era.versions) versions.push(version);
  return versions;
}

/** Versions are texts. Plain whole numbers can go without a cast on every row, where literals are coerced. */
export function byVersion({ grid, dialect }: TableContext, version: Sql): EraTest {
  if (isIntegerVersion(grid)) return (eras) => isAmong(version, versionsOf(eras).map(Number));
  const { coercesLiterals, hasDynamicTypes, longestList } = dialect.reading;
  const bare = coercesLiterals && areWholeNumbers(grid);
  // Text alone would not do for both: 2.0 in a numeric column is version 2.
  const forms = [...(bare ? [version] : []), ...(!bare || hasDynamicTypes ? [dialect.asText(version)] : [])];
  return (eras) => {
    const literals = versionsOf(eras).map(dialect.string);
    const lists = longestList ? chunked(literals, longestList) : [literals];
    return anyOf(forms.flatMap((form) => lists.map((list) => isIn(form, list))));
  };
}

export interface Numbering {
  readonly numberOf: (version: Sql) => Sql;
  readonly test: (number: Sql) => EraTest;
}

const numberedVersions = weakMemo((eras: readonly Era[]) => {
  const versions = versionsOf(eras);
  return { versions, places: new Map(versions.map((version, index) => [version, index])) };
});

/** Set where each row's version is looked up once, and eras are told by ranges of the result. */
export function numberingOf(context: TableContext, home: Home): Numbering | undefined {
  const { grid, dialect } = context;
  const { versionNumber } = dialect.reading;
  if (!versionNumber || !rowVersion(context) || isIntegerVersion(grid)) return undefined;
  const { versions, places } = numberedVersions(home.eras);
  const isWhole = areWholeNumbers(grid);
  const first = isWhole ? Number(versions[0]) : 1;
  return {
    numberOf: (version) => versionNumber(version, versions, { first, coerces: isWhole }),
    test: (number) => (eras) =>
      isAmong(
        number,
        versionsOf(eras)
          .flatMap((it) => places.get(it) ?? [])
          .map((place) => first + place),
      ),
  };
}
