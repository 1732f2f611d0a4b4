// A condition that leaves out the rows of a gap on purpose, in the names that some model on its way gives them.
import { stretchesOf } from '../contract/grid/era-dates.js';
import { liveEras, unrecordedEras } from '../contract/grid/cells.js';
import { comparePartitionValues } from '../contract/values/partition-value.js';
import { timestampText } from '../contract/values/typed-value.js';
import type { ManifestNode } from '../dbt/manifest.js';
import type { Lineage } from '../lineage/lineage.js';
import type { GapEffect } from './effects.js';
import { eraBit, erasIn, type Step } from './gap.js';
import { nameAt, textIn } from './spelling.js';
import type { StoredStrand } from './stored.js';
import { isOnly, type Known } from './values/known.js';

export interface Guard {
  readonly condition: string;
  /** The model to put it in, where the one that makes the claim no longer has the column. */
  readonly upstream?: ManifestNode;
}

/** A draft has no view, and so no state to fall back on. */
export function guardFor(
  effect: GapEffect,
  storedIn: (node: ManifestNode) => readonly StoredStrand[],
  lineage: Lineage,
): Guard | undefined {
  const { grid } = effect.gap;
  // Where a filter has left some of the gap out already, one date leaves out all of it.
  const whole = {
    ...effect,
    eras: unrecordedEras(effect.gap.column).reduce((eras, era) => eras | eraBit(grid, era), effect.eras),
  };
  let later: Step | undefined;
  for (let step = effect.via; step; later = step, step = step.previous) {
    const here = step;
    const spelling: Spelling = {
      named: (column) => nameAt(lineage, grid, here, column),
      quoted: (text) => textIn(lineage.grammar, text),
    };
    const [condition] = storedIn(step.node)
      .filter((strand) => strand.grid === grid)
      .flatMap((strand) => [
        ...conditionsOn(strand, effect, spelling),
        ...(lineage.drafts.has(grid)
          ? [conditionsOn, byStarts].flatMap((by) => by(strand, whole, spelling))
          : []),
      ]);
    if (condition) return { condition, upstream: later?.node };
  }
  return undefined;
}

interface Spelling {
  readonly named: (column: string) => string;
  readonly quoted: (text: string) => string;
}

/** The best of: by the state, by the era, by date. Each keeps every row that was recorded. */
function conditionsOn(
  { cohorts, columns }: StoredStrand,
  { gap, eras }: GapEffect,
  { named, quoted }: Spelling,
): string[] {
  const ids = erasIn(gap.grid, eras).map(({ id }) => id);
  const split = [...columns].map(([name, vector]) => {
    const where = (isInGap: boolean) =>
      vector.flatMap(({ published }, index) =>
        (((cohorts[index]?.eras ?? 0n) & eras) !== 0n) === isInGap ? published : [],
      );
    return { name, inside: where(true), outside: where(false) };
  });
  const apartBy = (values: readonly string[]) =>
    split.filter(
      ({ inside, outside }) =>
        inside.length > 0 &&
        inside.every((known) => known.values?.every((value) => values.includes(String(value)))) &&
        !outside.some((known) => values.some((value) => isOnly(known, value))),
    );
  const among = (listed: readonly string[], one: string, many: string) =>
    listed.length === 1
      ? `${one} ${listed.map(quoted).join()}`
      : `${many} (${listed.map(quoted).join(', ')})`;
  // A later era will most likely do as the last one does.
  const all = liveEras(gap.grid).map(({ id }) => id);
  const kept = all.filter((id) => !ids.includes(id));
  const byEra =
    kept.length > 0 && ids.includes(all.at(-1) ?? '') ? among(kept, '=', 'in') : among(ids, '<>', 'not in');
  const own = (name: string) => Number(name.startsWith(gap.column.name.toLowerCase()));
  const tests = [
    ...apartBy(['not_recorded'])
      .sort((a, b) => own(b.name) - own(a.name))
      .map(({ name }) => ({ name, test: "<> 'not_recorded'" })),
    ...apartBy(ids).map(({ name }) => ({ name, test: byEra })),
    ...split.map(({ name, inside, outside }) => ({ name, test: byDate(inside, outside) })),
  ];
  const best = tests.find(({ test }) => test !== undefined);
  return best?.test ? [`${named(best.name)} ${best.test}`] : [];
}

function byDate(inside: readonly Known[], outside: readonly Known[]): string | undefined {
  const [ours, theirs] = [inside, outside].map((all) =>
    all.flatMap(({ range }) => (range && range.unit !== 'number' ? range : [])),
  );
  if (!ours?.length || !theirs?.length || ours.length + theirs.length < inside.length + outside.length)
    return undefined;
  const day = (time: number) => `date '${timestampText(time).slice(0, 10)}'`;
  const [first, last] = [Math.min(...ours.map(({ low }) => low)), Math.max(...ours.map(({ high }) => high))];
  const isMidnight = (time: number) => time % 86_400_000 === 0;
  const next = Math.min(...theirs.map(({ low }) => low));
  if (next > last && ours.every(({ unit }) => unit === 'day')) return `> ${day(last)}`;
  if (next > last && isMidnight(next)) return `>= ${day(next)}`;
  return isMidnight(first) && theirs.every(({ high }) => high < first) ? `< ${day(first)}` : undefined;
}

/** By the partition column under its own name, however the eras took turns. */
function byStarts(
  { columns }: StoredStrand,
  { gap: { grid }, eras }: GapEffect,
  { named, quoted }: Spelling,
): string[] {
  const [column, { type }] = [grid.partition.column.toLowerCase(), grid.partition];
  if (!columns.has(column) || grid.eras.some(({ starts }) => starts.length === 0)) return [];
  const literal = (value: string) => (type?.kind !== 'text' && /^\d+$/.test(value) ? value : quoted(value));
  const stretches = liveEras(grid)
    .flatMap((era) => stretchesOf(grid, era).map((stretch) => ({ ...stretch, era })))
    .sort((a, b) => comparePartitionValues(a.first ?? '', b.first ?? ''));
  const isKept = stretches.map(({ era }) => !erasIn(grid, eras).includes(era));
  const runs = stretches.flatMap(({ first }, at) => {
    if (!isKept[at] || isKept[at - 1]) return [];
    const before = stretches[isKept.indexOf(false, at)]?.first;
    const from = at > 0 && first !== undefined ? [`${named(column)} >= ${literal(first)}`] : [];
    return [...from, ...(before === undefined ? [] : [`${named(column)} < ${literal(before)}`])].join(
      ' and ',
    );
  });
  return runs.length > 1 ? [`(${runs.join(' or ')})`] : runs;
}
