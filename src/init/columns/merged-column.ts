// An output column of the draft: the physical columns that it is read from, and what each era then holds.
import { groupBy, sum } from '../../base/collections.js';
import type { Syntax } from '../../dialects/dialect.js';
import type { Tally } from '../../profile/profile.js';
import { type Count, pick } from '../../profile/statistics.js';
import { mergeValueCounts, type ValueCounts } from '../../profile/value-counts.js';
import { asStored } from '../family/as-stored.js';
import type { Survey, Surveyed } from '../survey/survey.js';
import type { Timeline } from '../survey/timeline.js';
import type { Link } from './links.js';
import { type Typing, typingOf } from './typing.js';

/** How one era is read. */
export interface DraftReading {
  /** The first that is not null gives the value. Empty where the era does not record the column. */
  readonly sources: readonly Surveyed[];
  /** The link to an older name that this era also wrote. */
  readonly link?: Link;
}

export interface MergedColumn extends Typing {
  /** The column that is written now, or was last. */
  readonly main: Surveyed;
  /** Oldest first. */
  readonly members: readonly Surveyed[];
  readonly links: readonly Link[];
  /** For each era. */
  readonly readings: readonly DraftReading[];
}

function readingOf(
  written: readonly Surveyed[],
  links: readonly Link[],
  slices: readonly number[],
): DraftReading {
  const [newest, previous] = written.toReversed();
  const link = links.find(({ older, newer }) => newer.name === newest?.name && older.name === previous?.name);
  const losesNothing = link && !pick(link.agreement, slices).some((counts) => counts.has('older'));
  return { sources: losesNothing && written.length === 2 ? written.slice(1) : written.toReversed(), link };
}

/** In the table's order. Columns that are linked are merged, at the place of the oldest. */
export function mergeColumns(syntax: Syntax, { columns, links, timeline }: Survey): MergedColumn[] {
  const named = new Map(columns.map((column) => [column.name, column]));
  const chainFrom = (name: string): Link[] => {
    const link = links.find(({ older }) => older.name === name);
    return link ? [link, ...chainFrom(link.newer.name)] : [];
  };
  const firsts = columns.filter(({ name }) => !links.some(({ newer }) => newer.name === name));
  return firsts.map((first) => {
    const chain = chainFrom(first.name);
    const members = [first, ...chain.flatMap(({ newer }) => named.get(newer.name) ?? [])];
    const main = members.findLast(({ recorded }) => recorded[timeline.current]) ?? members.at(-1) ?? first;
    const readings = timeline.eras.map((era, at) =>
      readingOf(
        members.filter(({ recorded }) => recorded[at]).map((member) => asStored(era, member)),
        chain,
        era.slices,
      ),
    );
    const sources = readings.map((reading) => reading.sources);
    // In a family, one member may be stored in several types.
    const stored = members.flatMap((member) => {
      const own = sources.flat().filter(({ name }) => name === member.name);
      return own.length > 0 ? groupBy(own, ({ nativeType }) => nativeType).map(([one]) => one) : member;
    });
    const newest = stored.findLast(({ name }) => name === main.name) ?? main;
    return { main, members, links: chain, readings, ...typingOf(syntax, stored, newest, sources, timeline) };
  });
}

export const isEraDependent = ({ members, readings }: MergedColumn): boolean =>
  members.length > 1 || readings.some(({ sources }) => sources.length === 0);

/** What the column holds in one slice, as its era reads it. */
export interface Holding extends Count {
  /** That of the source with the most values. */
  readonly tally: Tally;
  /** Absent where a source has many values. */
  readonly counts?: ValueCounts;
}

function holdingOf(
  { parses, main }: MergedColumn,
  { sources, link }: DraftReading,
  slice: number,
): Holding[] {
  const read = sources.length > 0 ? sources : [main];
  const tallies = read.flatMap((source) => source.tallies[slice] ?? []);
  const tally = tallies.toSorted((a, b) => b.hits - a.hits)[0];
  if (!tally) return [];
  const twice =
    sources.length > 1 ? sum(['same', 'differ'].map((kind) => link?.agreement[slice]?.get(kind) ?? 0)) : 0;
  const blanks = parses ? sum(read.map(({ typedText }) => typedText?.blanks[slice] ?? 0)) : 0;
  const hits = Math.min(tally.rows, Math.max(0, sum(tallies.map((each) => each.hits)) - twice - blanks));
  const valueCounts = read.flatMap((source) => source.valueCounts?.[slice] ?? []);
  return [
    {
      rows: tally.rows,
      hits,
      tally,
      counts: valueCounts.length === read.length ? mergeValueCounts(valueCounts) : undefined,
    },
  ];
}

/** The column's holdings by slice. Slices with no era have none. */
export function holdingsOf(merged: MergedColumn, { eras }: Timeline): Holding[] {
  const holdings: Holding[] = [];
  eras.forEach((era, at) => {
    for (const slice of era.slices) {
      for (const holding of holdingOf(merged, merged.readings[at] ?? { sources: [] }, slice))
        holdings[slice] = holding;
    }
  });
  return holdings;
}
