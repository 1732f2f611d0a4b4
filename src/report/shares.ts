// For each wrong number that rests on a table, the share of the table's rows behind it over time.
import type { Behind } from '../audit/findings/verdict.js';
import type { AuditedTable } from '../audit/tables/audited.js';
import { sumOf } from '../base/collections.js';
import { erasText } from '../contract/grid/describe-eras.js';
import type { Span } from '../contract/values/partition-span.js';
import { pick } from '../profile/statistics.js';
import { chart, drawing, type Track } from './chart.js';
import { type Html, markup } from './html.js';
import { stepsOf } from './series.js';
import { area, areaHeight } from './value-mix.js';

export interface Share extends Behind {
  readonly name: string;
  /** The id of its card. */
  readonly target: string;
  readonly span?: Span;
}

/** Count the table first. */
export function sharesChart(
  id: string,
  { grid, relation, slices = [] }: AuditedTable,
  shares: readonly Share[],
): Html {
  const dated = slices.flatMap(({ partition, era, rows }, place) =>
    partition === null ? [] : { partition, rows, place, era: era === null ? undefined : { id: era } },
  );
  const steps = stepsOf({ slices: dated });
  const tracks = shares.map(({ name, target, span, kind, slices: own }): Track => {
    const counts = steps.map((step) => sumOf(pick(dated, step.slices), ({ place }) => own[place]?.hits ?? 0));
    const series = [{ label: kind === 'gap' ? 'in the gap' : 'take the default', counts }];
    return {
      ...{ name, series, otherwise: 'none' },
      drawing: drawing(steps, areaHeight, markup`<path class="value-3" d="${area(steps, series)}"/>`),
      marks: span ? [{ text: name, target, spans: [span] }] : [],
    };
  });
  return chart({
    ...{ id, tracks, kind: 'mix' },
    label: `Share of the rows of ${relation} behind each wrong number, over time`,
    timeline: {
      steps,
      dates: new Map(grid.eras.map((era) => [era.id, erasText(grid, [era])])),
      proposed: [],
    },
    legend: markup`<p>The share of each partition's rows that are in the gap or take the default, from 0 to 100%.</p>`,
  });
}
