import type { SiteKind } from '../../gaps/gap.js';
import type { Claimed } from '../evidence/claims.js';
import { isInKey, placeOf } from '../evidence/sites.js';
import { defaultRepair, gapText, reportAt } from '../gap-wording.js';
import { isLoud, type Linted, type Report, type Rule } from '../rule.js';
import { subjectOf, valueText } from '../wording.js';
import { judgeCoalesce } from './categorical-coalesce.js';
import { judgeElse } from './categorical-else.js';

const harms: Partial<Record<SiteKind, (words: string) => string>> = {
  default: (value) => `every row from then reads as ${value}`,
  fallback: () => 'every row from then takes the value of another column',
  else: (value) => `every row from then falls through to ${value}`,
  branch: (value) => `rows from then take the branch to ${value}`,
  test: (test) => `this ${test} gives every row from then an answer that nobody knows`,
  function: (call) => `${call} passes over the null, and its result looks complete`,
};

export const defaultOverUnrecorded: Rule = {
  id: 'default-over-unrecorded',
  severity: 'error',
  summary: 'A default, an ELSE or a null test invents a value for an era that did not record the column.',
  harm: 'Every row of those eras takes the default, so a chart shows a trend where there was only a change of schema.',
  repair:
    "Select the column's __label, keep the null, or leave those rows out with a WHERE on its __state or on era.",
  fires: [
    'An error: a COALESCE with any literal default, a number or a placeholder included, over the column itself. It replaces `categorical-coalesce` there.',
    'A warning: a default over anything made from the column, however far downstream: a comparison, an aggregate, or what a join on it brings.',
    'A warning: an ELSE or a branch that those rows take, where `categorical-else` has no more than a note.',
    'A warning: a flag such as `x is null`, a comparison of the `__label` with a real value, or a function that passes over the null, as `greatest` may.',
    'A note: a fallback to another column, which is usually meant, and a null or a placeholder inside a concatenation.',
  ],
  quiet: [
    "A result that is null for those rows, or that says `'not recorded'`.",
    'A fallback to the same cell under its older name.',
    'A default inside a hash or a sort order, or in a column that the model does not put out.',
    'Eras that are [left out on purpose](../gaps.md#what-clears-a-gap): here, upstream, or by a CASE or FILTER around the default.',
  ],
  *check(linted) {
    for (const claimed of linted.claimed) {
      const harm = harms[claimed.site.kind]?.(claimed.site.words);
      const report = harm && judge(claimed, linted);
      if (report)
        yield {
          ...report,
          message: `${gapText(claimed)}, so ${harm}.`,
          help: defaultRepair(claimed, linted.evidence),
        };
    }
  },
};

function judge(claimed: Claimed, linted: Linted): Omit<Report, 'message'> | undefined {
  const { site } = claimed;
  const { evidence } = linted;
  const report = reportAt(claimed, linted);
  const place = placeOf(site, linted.places);
  const isJoined =
    place !== undefined && isInKey(site.kind === 'function' ? { ...place, parent: place } : place);
  if (site.kind === 'fallback') return { ...report, severity: 'note' };
  if (isJoined) {
    const isBlank =
      site.kind === 'function' ||
      evidence.isPlaceholder({
        kind: 'literal',
        type: 'string',
        value: site.words.replace(/^'(.*)'$/, '$1'),
      });
    return isBlank ? { ...report, severity: 'note', isWeak: true } : report;
  }
  if (site.kind === 'default') {
    const sites = linted.coalesces.filter((other) => other.place === place);
    const direct = sites.findLast(({ unrecorded }) => unrecorded);
    if (direct)
      return {
        ...report,
        severity: 'error',
        subject: subjectOf(direct, `default ${valueText(direct.fallback)}`),
      };
    return sites.some((other) => isLoud(judgeCoalesce(other, evidence))) ? undefined : report;
  }
  const own = site.kind === 'else' ? linted.cases.find((other) => other.place === place) : undefined;
  const rival = own && judgeElse(own, evidence);
  if (isLoud(rival)) return undefined;
  return own?.unrecorded && own.otherwise?.kind === 'literal'
    ? { ...report, severity: 'warning', subject: subjectOf(own, `else ${valueText(own.otherwise)}`) }
    : report;
}
