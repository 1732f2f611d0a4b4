import { children, conditions, type Expr } from '../../parse/syntax.js';
import { isWrapper } from '../../parse/wrappers.js';
import { isAmong } from '../evidence/placeholder.js';
import { type CaseSite, isMapping, unmatchedValues } from '../evidence/sites.js';
import type { Rule } from '../rule.js';
import { subjectOf, valuesText } from '../wording.js';

export const incompleteCase: Rule = {
  id: 'incomplete-case',
  severity: 'warning',
  summary: 'A CASE with no ELSE misses an accepted value, or names one that is not accepted.',
  harm: 'A missed value becomes null, and an extra one is usually a misspelling.',
  repair:
    'Give each accepted value a WHEN, with "then null" where null is meant, and correct or remove the others.',
  fires: [
    'A CASE with two branches or more and no ELSE, that maps the values of one declared column to literals.',
  ],
  quiet: [
    'A CASE inside an aggregate, or one that picks among columns.',
    "A missed value that is a placeholder, such as `'unknown'`.",
    'Values that a WHERE has removed, here or upstream.',
    'A column whose accepted values are not all known: one declared by a glob, or by a test with Jinja or a `where`.',
  ],
  *check({ cases, evidence }) {
    for (const site of cases) {
      const { place, field, facts } = site;
      if (!isMapping(site) || place.expr.otherwise || !facts.category?.arriving) continue;
      // Null is a fair reading of 'unknown'.
      const missed = unmatchedValues(site).filter(
        (value) => !evidence.isPlaceholder({ kind: 'literal', type: 'string', value }),
      );
      const strange = strangeValues(site);
      const faults = [
        ...(missed.length > 0 ? [`has no branch for ${valuesText(missed)}, which become null`] : []),
        ...(strange.length > 0
          ? [`names ${valuesText(strange)}, which ${facts.category.by} does not accept`]
          : []),
      ];
      if (faults.length === 0) continue;
      yield {
        at: place.expr.at,
        // A value that is accepted later must not hide behind the baseline.
        subject: subjectOf(site, JSON.stringify([...missed, ...strange].sort())),
        message: `This mapping of ${field.name} ${faults.join(', and ')}.`,
      };
    }
  },
};

const changesCase = (expr: Expr): boolean =>
  (expr.kind === 'call' && isWrapper(expr)) || children(expr).some(changesCase);

function strangeValues({ place, test, facts }: CaseSite): string[] {
  const accepted = facts.category?.values ?? [];
  const ignoresCase = conditions(place.expr).some(changesCase);
  return (test?.literals ?? [])
    .filter(({ type, value }) =>
      type === 'number'
        ? !accepted.some((other) => Number(other) === Number(value))
        : !(ignoresCase ? isAmong(value, accepted) : accepted.includes(value)),
    )
    .map(({ value }) => value);
}
