import type { SiteKind } from '../../gaps/gap.js';
import { gapRepair, gapText, reportAt } from '../gap-wording.js';
import type { Rule } from '../rule.js';

const wordings: Partial<
  Record<SiteKind, { harm: (words: string) => string; repair: (column: string) => string }>
> = {
  count: {
    harm: (call) => `this ${call} gives a number for that time, as if it were known`,
    repair: (column) =>
      `make it null where count(${column}) is 0, as dividing by nullif(count(${column}), 0) does`,
  },
  aggregate: {
    harm: (call) => `this ${call} gives a figure for that time, as if it were known`,
    repair: () => 'keep the null',
  },
  ratio: {
    harm: () => 'this sets a total of the recorded rows against one of all rows, and comes out diluted',
    repair: (column) => `take both totals over the rows that have a value, as count(${column}) does`,
  },
  group: {
    harm: (clause) => `this ${clause} takes all rows from then as alike, and the result does not show it`,
    repair: (column) => `select ${column}`,
  },
  ungrouped: {
    harm: () =>
      'rows from then were grouped as one upstream, and this SELECT keeps their figure without the null that showed it',
    repair: (column) => `select ${column}`,
  },
};

export const aggregateOverUnrecorded: Rule = {
  id: 'aggregate-over-unrecorded',
  severity: 'warning',
  summary: 'A count or a ratio takes rows that did not record a column for rows that had no such value.',
  harm: 'A count of nothing is 0, so the chart reads 0% until the day that the column was added. A recorded sum over a count of all rows is too low.',
  repair:
    'Divide by nullif(count(column), 0), or leave those rows out with a WHERE on the __state of the column.',
  fires: [
    'A warning: a count of the column, or of the rows that meet a condition on it, in a group that may hold only unrecorded rows. PIVOT and windows count too.',
    'A warning: a ratio of a total over the recorded rows to a total over all rows.',
    'A warning: rows are grouped or partitioned by the column, and the result does not show its null.',
    'A note: a sum, an average or the like over a group that mixes recorded and unrecorded rows.',
  ],
  quiet: [
    'An aggregate that is null for those eras, in groups that [keep the eras apart](../gaps.md#what-clears-a-gap).',
    'A count that ends as null.',
    'A count for each value, where the null has its own row.',
    "A count of the gap itself, by `x__state = 'not_recorded'`.",
  ],
  *check(linted) {
    for (const claimed of linted.claimed) {
      const { site, isPartial } = claimed;
      const [{ gap, via }] = claimed.gaps;
      const wording = wordings[site.kind];
      if (!wording) continue;
      const harm =
        isPartial && (site.kind === 'count' || site.kind === 'aggregate')
          ? `this ${site.words} is true of the recorded rows alone`
          : wording.harm(site.words);
      yield {
        ...reportAt(claimed, linted),
        message: `${gapText(claimed)}, so ${harm}.`,
        help: gapRepair(
          claimed,
          linted.evidence,
          isPartial ? 'group by era' : wording.repair(via?.column ?? gap.column.name),
        ),
      };
    }
  },
};
