// One entry of the draft's `columns`.
import { quoted } from '../base/display.js';
import type { Keys } from '../contract/edit.js';
import type { Labels } from '../contract/grid/names.js';
import { typeText } from '../contract/values/column-type.js';
import type { Dialect } from '../dialects/dialect.js';
import { layOutCells } from './cell-layout.js';
import { valueChanges, valuesByEra } from './columns/categories.js';
import { holdingsOf, isEraDependent, type MergedColumn } from './columns/merged-column.js';
import { nullRates } from './columns/null-rates.js';
import { questionsAbout } from './columns/questions.js';
import { readingDamage, readingKeys, readingObservations } from './columns/readings.js';
import { possibleRenames } from './columns/successions.js';
import type { Damage, Observation } from './observation.js';
import type { Survey } from './survey/survey.js';

export interface DraftColumn {
  readonly name: string;
  readonly settings: Keys;
  readonly observations: readonly Observation[];
  readonly damage: readonly Damage[];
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
  const isOwn = merged.main.muted?.reason !== 'bookkeeping';
  const found = isOwn ? valuesByEra(merged, holdings, timeline) : undefined;
  // Only a column with a state has labels.
  const collision = found && isEraDependent(merged) ? labelCollision(found, labels) : undefined;
  const values = collision ? undefined : found;
  const nulls = nullRates(merged, holdings, timeline, values !== undefined);
  const cells = readingKeys(dialect, merged, name, timeline).map(
    (keys, at) => keys && { ...keys, values: values?.[at], null_rate: nulls?.rates[at] },
  );
  const type = merged.type && typeText(merged.type);
  const questions = isOwn
    ? [
        ...possibleRenames(dialect, merged, survey),
        ...questionsAbout(merged, holdings, timeline, survey.syncs),
      ]
    : [];
  const isExplained = questions.some(({ kind }) =>
    ['default_in_history', 'resync', 'possible_recode'].includes(kind),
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
