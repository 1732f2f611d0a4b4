import type { Claimed } from '../evidence/claims.js';
import { gapRepair, gapText, reportAt } from '../gap-wording.js';
import type { Rule } from '../rule.js';

export const filterOverUnrecorded: Rule = {
  id: 'filter-over-unrecorded',
  severity: 'warning',
  summary: 'A filter or a join drops rows, or keeps them, because their era did not record a column.',
  harm: 'A null meets no condition, so those eras vanish, and a null test keeps them all. Nothing in the result shows either.',
  repair:
    'Say which eras the model is about, with a condition on the __state of the column, on era or on the date.',
  fires: [
    'A warning: a WHERE, HAVING or QUALIFY, or the condition of an inner, semi or anti join, that reads the column or anything made from it. `x is not null` is one too.',
    'A warning: `in`, `exists`, EXCEPT and INTERSECT over such rows, and an `unnest` of the column.',
    'A note: the rows that remain are right for the eras that recorded the column, as with a LIMIT in its order, or a filter on the outer side of a join.',
  ],
  quiet: [
    'Eras that are [left out on purpose](../gaps.md#what-clears-a-gap): upstream, in the same condition or later in the model.',
    'An outer join on the column. Its nulls show the gap, and are followed from there.',
    "A condition that another part settles, as in `x = 1 or era = '1'`.",
  ],
  *check(linted) {
    for (const claimed of linted.claimed) {
      if (!['filter', 'join', 'set operation', 'limit'].includes(claimed.site.kind)) continue;
      yield {
        ...reportAt(claimed, linted),
        message: `${gapText(claimed)}, so this ${claimed.site.words} ${harmOf(claimed)}.`,
        help: gapRepair(claimed, linted.evidence),
      };
    }
  },
};

function harmOf({ isPartial, gaps: [{ effect }] }: Claimed): string {
  if (isPartial) return 'chooses among the recorded rows alone';
  return effect === 'dropped'
    ? 'drops rows from then, and nothing shows it'
    : 'keeps rows from then on the strength of a null';
}
