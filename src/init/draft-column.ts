// One entry of the draft's `columns`.
import { quoted } from '../base/display.js';
import type { Keys } from '../contract/edit.js';
import type { Labels } from '../contract/grid/names.js';
import { typeText } from '../contract/values/column-type.js';
import type { Dialect } from '../dialects/dialect.js';
import { nullBounds, shareBounds } from '../profile/null-bounds.js';
import { pick, pooled, shareOf, within } from '../profile/statistics.js';
import { findEmptyRuns } from '../profile/steps/boundaries.js';
import { layOutCells } from './cell-layout.js';
import { valueChanges, valuesByEra } from './columns/categories.js';
import {
  type Holding,
  holdingsOf,
  isEraDependent,
  type MergedColumn,
  mostSpans,
} from './columns/merged-column.js';
import { questionsAbout } from './columns/questions.js';
import { readingDamage, readingKeys, readingObservations } from './columns/readings.js';
import { possibleRenames } from './columns/successions.js';
import type { Damage, Observation } from './observation.js';
import type { Survey } from './survey/survey.js';
import { spansOf, type Timeline } from './survey/timeline.js';

export interface DraftColumn {
  readonly name: string;
  readonly settings: Keys;
  readonly observations: readonly Observation[];
  readonly damage: readonly Damage[];
}

/** A few empty stretches inside an era are acknowledged, so that they do not loosen the bound for all of it. */
function outagesOf(holdings: readonly Holding[], slices: readonly number[], timeline: Timeline): number[] {
  const series = pick(holdings, slices);
  const empty = findEmptyRuns(series).emptyRuns.flatMap((emptyRun) => within(slices, emptyRun));
  const isFullOtherwise = shareOf(pooled(series.filter(({ hits }) => hits > 0))) >= 0.5;
  return isFullOtherwise && spansOf(timeline, empty).length <= mostSpans ? empty : [];
}

function nullRates(merged: MergedColumn, holdings: readonly Holding[], timeline: Timeline) {
  const outages = new Set(timeline.eras.flatMap(({ slices }) => outagesOf(holdings, slices, timeline)));
  const bounds = timeline.eras.map(({ slices }, at) =>
    merged.readings[at]?.sources.length
      ? nullBounds(
          pick(
            holdings,
            slices.filter((slice) => !outages.has(slice)),
          ),
        )
      : undefined,
  );
  return {
    rates: shareBounds(bounds).map(
      (each) => each && { min: each.min / 100 || undefined, max: each.max / 100 },
    ),
    damage: spansOf(timeline, [...outages]).map((span): Damage => ({
      check: 'null_rate',
      ...span,
      reason: 'It is empty.',
    })),
  };
}

function labelCollision(values: readonly (string[] | undefined)[], labels: Labels): Observation | undefined {
  const taken = [labels.unknown, labels.not_recorded, labels.unknown_era].find((label) =>
    values.some((list) => list?.includes(label)),
  );
  if (taken === undefined) return undefined;
  const list = [...new Set(values.flat())].flatMap((value) =>
    value === undefined ? [] : JSON.stringify(value),
  );
  const message = `It looks categorical, but ${quoted(taken)} is also one of erawise's labels. Reword "labels" in erawise.yml, then add values: [${list.join(', ')}].`;
  return { kind: 'label_collision', message };
}

export function draftColumn(
  dialect: Dialect,
  merged: MergedColumn,
  name: string,
  survey: Survey,
  labels: Labels,
): DraftColumn {
  const { timeline } = survey;
  const holdings = holdingsOf(merged, timeline);
  const found = valuesByEra(merged, holdings, timeline);
  // Only a column with a state has labels.
  const collision = found && isEraDependent(merged) ? labelCollision(found, labels) : undefined;
  const values = collision ? undefined : found;
  // A path with no value in an era fails its test, unless a null rate allows that.
  const mayBeEmpty =
    merged.main.source.path.length > 0 &&
    timeline.eras.some(({ slices }) => pooled(pick(holdings, slices)).hits === 0);
  const nulls =
    (values ?? (isEraDependent(merged) || mayBeEmpty)) ? nullRates(merged, holdings, timeline) : undefined;
  const cells = readingKeys(dialect, merged, name, timeline).map(
    (keys, at) => keys && { ...keys, values: values?.[at], null_rate: nulls?.rates[at] },
  );
  const type = merged.type && typeText(merged.type);
  const questions = [
    ...possibleRenames(dialect, merged, survey),
    ...questionsAbout(merged, holdings, timeline),
  ];
  const isExplained = questions.some(
    ({ kind }) => kind === 'default_in_history' || kind === 'possible_recode',
  );
  return {
    name,
    settings: { type, ...layOutCells(cells, timeline, { column: name, quote: false }) },
    observations: [
      ...readingObservations(merged, timeline),
      ...merged.members.flatMap(({ notes = [] }) => notes),
      ...questions,
      ...(values && !isExplained ? valueChanges(holdings, timeline) : []),
      ...(collision ? [collision] : []),
    ],
    damage: [...readingDamage(dialect, merged, timeline), ...(nulls?.damage ?? [])],
  };
}
