import { fallingNull } from '../evidence/falling-null.js';
import type { Maker } from '../evidence/made-nulls.js';
import { mixedCase } from '../evidence/mixed-case.js';
import { isKind } from '../evidence/sites.js';
import { isLoud, type Rule } from '../rule.js';
import { subjectOf, valueText } from '../wording.js';
import { judgeElse } from './categorical-else.js';

const makers: Readonly<Record<Maker, (where: string) => string>> = {
  source: () => 'the source has no value',
  join: (where) => `an outer join${where} finds no row`,
  cast: (where) => `a lenient cast${where} fails`,
  nullif: (where) => `a NULLIF${where} matches`,
  case: (where) => `a CASE${where} has no branch for the row`,
  lag: (where) => `a LAG or LEAD${where} has no row to read`,
};

export const nullFallsThrough: Rule = {
  id: 'null-falls-through',
  severity: 'warning',
  summary: 'A null that the project itself makes passes every branch of a CASE, and takes a real ELSE.',
  harm: 'A null meets no comparison, so rows with no value land in the last bucket.',
  repair:
    'Give the last bucket a WHEN of its own and drop the ELSE, or handle the null first with "when ... is null".',
  fires: [
    'Buckets or a mapping with two branches or more, whose ELSE is a real category or a whole number other than 0, and whose branches fail for such a null. A minority of them may be about other columns.',
    'A made null, from the CASE itself or any model upstream.',
  ],
  quiet: [
    'A null that is handled first, filled, or filtered out. A test of any column from the same side of the join counts, and so does a `not_null` test upstream.',
    "A placeholder, a flag, a sort rank, and an ELSE whose point is absence, such as `'no score'` or `'inactive'`.",
    'An ELSE that only nulls reach, with an answer of its own: the branches cover every range, or every value of a closed set.',
    'A count or a sum that is null because there was nothing to add up, where 0 takes the ELSE too.',
    '`nullif(n, 0)` where `n` counts the rows of a group.',
    "A source's own nulls, which only `audit` knows.",
    'A CASE that `categorical-else` or `default-over-unrecorded` reports.',
  ],
  *check(linted) {
    const { places, cases, claimed, evidence } = linted;
    for (const place of places.filter(isKind('case'))) {
      const falling = fallingNull(linted, place);
      if (!falling || claimed.some(({ site }) => site.expr === place.expr)) continue;
      const own = cases.find((site) => site.place === place);
      if (own ? isLoud(judgeElse(own, evidence)) : mixedCase(linted, place)) continue;
      const { field, cause, node, otherwise } = falling;
      const answer = valueText(otherwise);
      const when = makers[cause.maker](node ? ` in ${node.name}` : '');
      yield {
        at: place.expr.at,
        onElse: true,
        read: { node: linted.node, place, field },
        subject: subjectOf({ place, field }, `else ${answer}`),
        message: `Where ${when}, the null passes every test of ${field.name} and becomes ${answer}.`,
      };
    }
  },
};
