// Where gaps begin: at a contract's generated models, and at the raw tables under them.
import { groupBy, memo } from '../base/collections.js';
import { hasLabel, liveEras } from '../contract/grid/cells.js';
import { type Stretch, stretchesOf } from '../contract/grid/era-dates.js';
import type { Cell, Column, Era, Grid } from '../contract/grid/grid.js';
import { isParsed, partitionReadings, positionOf, versionColumns } from '../contract/grid/homes.js';
import { labelName, type Labels, stateName } from '../contract/grid/names.js';
import { nextPartition, readPartitionValue, utcInstant } from '../contract/values/partition-value.js';
import { isoTime } from '../contract/values/typed-value.js';
import type { ManifestNode } from '../dbt/manifest.js';
import { pathLabel } from '../lineage/paths.js';
import { wordsIn } from '../lineage/unseen.js';
import { factsOf, householdOf, isGap, physicalName } from './facts.js';
import { eraBit, gapOf } from './gap.js';
import { cohortOf, type Vector } from './rows.js';
import type { StoredStrand } from './stored.js';
import { anything, exactly, type Known, type Range } from './values/known.js';
import { claimsOn, plain, restsOnGap, shownNull, unknownValue, type Value } from './values/value.js';

export { hasGaps } from './facts.js';

/** One strand, with a cohort for each time that an era was written. `valueIn` is asked once for each era. */
function strandOf(
  grid: Grid,
  eras: readonly Era[],
  columns: readonly (readonly [string, (era: Era) => Value])[],
  partition: readonly string[] = [grid.partition.column],
): StoredStrand {
  const stretches = eras.flatMap((era) => stretchesOf(grid, era).map((stretch) => ({ era, stretch })));
  const vectors = new Map<string, Vector>(
    columns.map(([name, valueIn]) => [name.toLowerCase(), stretches.map(({ era }) => valueIn(era))]),
  );
  const partitions = stretches.map(({ era, stretch }) => plain(partitionIn(grid, era, stretch)));
  for (const name of partition) vectors.set(name.toLowerCase(), partitions);
  for (const [name, vector] of vectors)
    if (vector.every((value) => value === unknownValue)) vectors.delete(name);
  return {
    grid,
    isDetail: true,
    isAll: true,
    cohorts: stretches.map(({ era }) => cohortOf(eraBit(grid, era))),
    columns: vectors,
  };
}

function partitionIn(grid: Grid, era: Era, stretch: Stretch): Known {
  const { partition, version } = grid;
  const isMixed = versionColumns(version).length > 0 || version.kind === 'sql' || factsOf(grid).hasOwnTables;
  const isInstant = partition.type?.kind.startsWith('timestamp') ?? false;
  // A day in UTC is not a local one.
  const grain =
    partition.timezone && partition.type?.kind !== 'date'
      ? undefined
      : (partition.grain ?? (isInstant ? undefined : 'day'));
  const range = rangeIn(grid, stretch);
  return isMixed && !range
    ? anything
    : { range, mayBeNull: false, onlyIn: isMixed ? undefined : { column: partition, era, grain } };
}

function rangeIn({ partition }: Grid, { first, last, before }: Stretch): Range | undefined {
  const { grain, type } = partition;
  const given = [first, last, before].filter((text) => text !== undefined);
  if (given.length === 0) return undefined;
  if (!grain && type?.kind !== 'text' && given.every((text) => /^-?\d{1,15}$/.test(text))) {
    return {
      low: Number(first ?? -Infinity),
      high: before ? Number(before) - 1 : Number(last ?? Infinity),
      unit: 'number',
    };
  }
  const spelled = (text: string, edge?: 'last') => readPartitionValue(partition, text, edge) ?? text;
  if (given.some((text) => isoTime(spelled(text)) === undefined)) return undefined;
  const isDay =
    type?.kind === 'date' ||
    (!grain && !type?.kind.startsWith('timestamp') && given.every((text) => text.length === 10));
  const time = (local: string) =>
    isoTime(isDay || !grain ? local : utcInstant(local, partition.timezone)) ?? NaN;
  const next = before
    ? spelled(before)
    : last && grain
      ? nextPartition(grain, spelled(last, 'last'))
      : undefined;
  const high = next ? time(next) - (isDay ? 86_400_000 : 1) : last ? time(last) : Infinity;
  return { low: first ? time(spelled(first)) : -Infinity, high, unit: isDay ? 'day' : 'time' };
}

/** A function that gives a column's value in an era that recorded it. */
function recorded(grid: Grid, column: Column, more: Partial<Value> = {}): (cell: Cell) => Value {
  const { key, withMeanings } = factsOf(grid);
  if (column === key) return ({ era }) => ({ ...plain({ onlyIn: { column, era } }), isKey: true });
  const usual = Object.keys(more).length > 0 ? { ...unknownValue, ...more } : unknownValue;
  if (!withMeanings.has(column)) return () => usual;
  const meant = memo((text: string): Value => ({ ...usual, meaning: { gap: gapOf(grid, column), text } }));
  return ({ meaning = '' }) => meant(meaning);
}

const cellIn = (grid: Grid, column: Column, era: Era) => column.cells[positionOf(grid, era)];

const eraId = (era: Era) => plain(exactly(era.id));

/** The reconciled model, or its quarantine. */
export function atView(grid: Grid, node: ManifestNode, labels: Labels): StoredStrand {
  const states = plain({ values: ['recorded', 'missing', 'unparseable'] });
  const columns = grid.columns.flatMap((column) => {
    const sources = (name: string) => [{ gap: gapOf(grid, column), via: { node, column: name } }];
    const byCell = (name: string, ifGap: Value, otherwise: (cell: Cell) => Value) =>
      [
        name,
        (era: Era) => {
          const cell = cellIn(grid, column, era);
          return !cell ? unknownValue : isGap(column, cell) ? ifGap : otherwise(cell);
        },
      ] as const;
    const [label, implied] = [labelName(column.name), plain(exactly('implied'))];
    const words = { ...shownNull(sources(label)), published: exactly(labels.not_recorded), inWords: true };
    return [
      byCell(column.name, shownNull(sources(column.name)), recorded(grid, column)),
      ...(column.hasState
        ? [
            byCell(stateName(column.name), plain(exactly('not_recorded')), (cell) =>
              cell.recorded ? states : implied,
            ),
          ]
        : []),
      ...(hasLabel(column) ? [byCell(label, words, recorded(grid, column))] : []),
    ];
  });
  return strandOf(grid, liveEras(grid), [...columns, ['era', eraId]]);
}

type Reading = readonly [name: string, valueIn: (era: Era) => Value];

/** A key is no column of the table, so it goes into the value of the one that holds it. */
function withKeysInside(grid: Grid, readings: readonly Reading[]): Reading[] {
  const { holders } = factsOf(grid);
  return groupBy(readings, ([name]) => holders.get(name) ?? name).flatMap((all): Reading[] => {
    const holder = holders.get(all[0][0]) ?? all[0][0];
    const [own, keys] = [all.filter(([name]) => name === holder), all.filter(([name]) => name !== holder)];
    if (keys.length === 0) return own;
    const valueIn = (era: Era): Value => ({
      ...(own.at(-1)?.[1](era) ?? unknownValue),
      keys: new Map(keys.map(([name, keyIn]) => [name.slice(holder.length + 1), keyIn(era)])),
    });
    return [[holder, memo(valueIn)]];
  });
}

/** A raw table. A physical column has a gap in the eras that wrote nothing to it, those before a rename too. */
export function atRawTable(
  grid: Grid,
  node: ManifestNode,
  eras: readonly Era[],
  isByEra = false,
): StoredStrand | undefined {
  const { isSpread, namesOf } = factsOf(grid);
  const households = [...new Set(eras.map((era) => householdOf(grid, era)))];
  const written = memo((era: Era) => {
    const cells = grid.columns
      .flatMap((column) => cellIn(grid, column, era) ?? [])
      .filter((cell) => cell.recorded);
    return new Set(
      cells.flatMap(({ source, dualWrite }) => [
        ...(source.kind === 'column'
          ? [source.column.toLowerCase(), pathLabel(source.column, source.path)]
          : []),
        dualWrite?.toLowerCase(),
      ]),
    );
  });
  const columns = grid.columns.flatMap((column) => {
    const names = new Set(households.flatMap((household) => namesOf(column).get(household) ?? []));
    const valueIn = recorded(grid, column, names.size > 1 || isSpread ? { cell: column } : {});
    return [...names].map((name) => {
      const gap = emptyColumn(grid, column, node, name);
      return [
        name,
        (era: Era): Value => {
          const cell = cellIn(grid, column, era);
          if (!cell || (!cell.recorded && column.implied)) return unknownValue;
          const isRead =
            cell.recorded &&
            (physicalName(cell) === name ||
              (cell.source.kind === 'sql' && wordsIn(cell.source.sql).has(name)));
          return isRead ? valueIn(cell) : written(era).has(name) ? unknownValue : gap;
        },
      ] as const;
    });
  });
  const { version } = grid;
  const versions = (era: Era) =>
    plain({
      values:
        version.kind === 'column' &&
        version.type?.kind !== 'text' &&
        era.versions.every((text) => /^\d{1,15}$/.test(text))
          ? era.versions.map(Number)
          : era.versions,
    });
  // Dates say nothing of a raw column that is still to be parsed, or that only some rows have.
  const readings = partitionReadings(grid, eras);
  const isDated = readings.length === 1 && !isParsed({ partition: readings });
  const partition = isByEra ? undefined : (isDated ? readings : []).map(({ column }) => column);
  const strand = strandOf(
    grid,
    eras,
    [
      ...withKeysInside(grid, columns),
      ...(version.kind === 'column' ? [[version.column, versions] as const] : []),
      ...(isByEra ? [['era', eraId] as const] : []),
    ],
    partition,
  );
  const isTelling = (value: Value): boolean =>
    restsOnGap(value) || value.meaning !== undefined || [...(value.keys?.values() ?? [])].some(isTelling);
  return isSpread || [...strand.columns.values()].some((vector) => vector.some(isTelling))
    ? strand
    : undefined;
}

function emptyColumn(grid: Grid, column: Column, node: ManifestNode, name: string): Value {
  const sources = [{ gap: gapOf(grid, column), via: { node, column: name } }];
  if (column.backfilled === undefined) return shownNull(sources);
  const site = { node, kind: 'backfilled', at: 0, words: column.backfilled } as const;
  return { ...unknownValue, claims: claimsOn(sources, site, 'invented') };
}
