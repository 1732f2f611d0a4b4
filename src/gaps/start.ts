// Where gaps begin: at a contract's generated models, and at the raw tables under them.
import { memo } from '../base/collections.js';
import { hasLabel, liveCells, liveEras, recordedCells } from '../contract/grid/cells.js';
import { type Stretch, stretchesOf } from '../contract/grid/era-dates.js';
import type { Cell, Column, Era, Grid } from '../contract/grid/grid.js';
import { isParsed, partitionReadings, versionColumns } from '../contract/grid/homes.js';
import { labelName, type Labels, stateName } from '../contract/grid/names.js';
import { nextPartition, readPartitionValue, utcInstant } from '../contract/values/partition-value.js';
import { isoTime } from '../contract/values/typed-value.js';
import type { ManifestNode } from '../dbt/manifest.js';
import { wordsIn } from '../lineage/unseen.js';
import { eraBit, gapOf } from './gap.js';
import { cohortOf, type Vector } from './rows.js';
import type { StoredStrand } from './stored.js';
import { anything, exactly, type Known, type Range } from './values/known.js';
import { claimsOn, plain, restsOnGap, shownNull, unknownValue, type Value } from './values/value.js';

const isGap = (column: Column, { recorded }: Cell): boolean => !recorded && !column.implied;

const hasMeanings = (column: Column): boolean =>
  new Set(recordedCells(column).map(({ meaning }) => meaning)).size > 1;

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
  const isMixed =
    versionColumns(version).length > 0 ||
    version.kind === 'sql' ||
    grid.eras.some((other) => other.relations);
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

/** Its `key`, where that is one column. With none declared, a column that is named as the table's id. */
function keyOf(grid: Grid): Column | undefined {
  if (grid.key.length > 0)
    return grid.key.length === 1 ? grid.columns.find(({ name }) => name === grid.key[0]) : undefined;
  const stem = grid.name.toLowerCase().replace(/(ie|e)?s$/, '');
  const isId = (name: string) => name === 'id' || new RegExp(`^${stem}(y|e|s|es)?_?id$`).test(name);
  return grid.columns.find(({ name }) => isId(name.toLowerCase()));
}

/** A function that gives a column's value in an era that recorded it. */
function recorded(grid: Grid, column: Column, more: Partial<Value> = {}): (cell: Cell) => Value {
  if (column === keyOf(grid)) return ({ era }) => ({ ...plain({ onlyIn: { column, era } }), isKey: true });
  const usual = Object.keys(more).length > 0 ? { ...unknownValue, ...more } : unknownValue;
  if (!hasMeanings(column)) return () => usual;
  const meant = memo((text: string): Value => ({ ...usual, meaning: { gap: gapOf(grid, column), text } }));
  return ({ meaning = '' }) => meant(meaning);
}

const cellIn = (grid: Grid, column: Column, era: Era) => column.cells[grid.eras.indexOf(era)];

const eraId = (era: Era) => plain(exactly(era.id));

export const hasGaps = (grid: Grid): boolean =>
  grid.columns.some((column) => hasMeanings(column) || liveCells(column).some((cell) => isGap(column, cell)));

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

const physicalName = ({ source }: Cell): string | undefined =>
  source.kind === 'column' && source.path.length === 0 ? source.column.toLowerCase() : undefined;

/** A raw table. A physical column has a gap in the eras that wrote nothing to it, those before a rename too. */
export function atRawTable(
  grid: Grid,
  node: ManifestNode,
  eras: readonly Era[],
  isByEra = false,
): StoredStrand | undefined {
  const isHere = ({ era }: Cell) => eras.some((other) => other.household === era.household);
  const written = memo((era: Era) => {
    const cells = grid.columns
      .flatMap((column) => cellIn(grid, column, era) ?? [])
      .filter((cell) => cell.recorded);
    return new Set(
      cells.flatMap(({ source, dualWrite }) => [
        source.kind === 'column' ? source.column.toLowerCase() : '',
        dualWrite?.toLowerCase(),
      ]),
    );
  });
  const columns = grid.columns.flatMap((column) => {
    const names = new Set(
      recordedCells(column)
        .filter(isHere)
        .flatMap((cell) => physicalName(cell) ?? []),
    );
    const valueIn = recorded(grid, column, names.size > 1 ? { cell: column } : {});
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
      ...columns,
      ...(version.kind === 'column' ? [[version.column, versions] as const] : []),
      ...(isByEra ? [['era', eraId] as const] : []),
    ],
    partition,
  );
  const isTelling = (vector: Vector) => vector.some((value) => restsOnGap(value) || value.meaning);
  return [...strand.columns.values()].some(isTelling) ? strand : undefined;
}

function emptyColumn(grid: Grid, column: Column, node: ManifestNode, name: string): Value {
  const sources = [{ gap: gapOf(grid, column), via: { node, column: name } }];
  if (column.backfilled === undefined) return shownNull(sources);
  const site = { node, kind: 'backfilled', at: 0, words: column.backfilled } as const;
  return { ...unknownValue, claims: claimsOn(sources, site, 'invented') };
}
