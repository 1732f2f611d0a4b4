import { fieldsIn } from '../../lineage/field.js';
import type { Expr } from '../../lineage/syntax.js';
import type { Evidence } from '../evidence.js';
import type { Report, Rule } from '../rule.js';
import { type CaseSite, isInAggregate, unmatchedValues } from '../sites.js';
import { gapRepair, gapText, subjectOf, valuesText, valueText } from '../wording.js';

export const categoricalElse: Rule = {
  id: 'categorical-else',
  severity: 'error',
  summary: 'An ELSE gives an answer for every value of a category that the CASE does not name.',
  harm: 'When the producer adds a value, the ELSE files it under an old answer, and a null goes the same way. Nothing fails, and the totals still add up.',
  repair:
    'Name every value in a WHEN and drop the ELSE, then put a not_null test on the result, so that a new value fails it.',
  fires: [],
  quiet: [],
  *check({ cases, evidence }) {
    for (const site of cases) {
      const report = judgeElse(site, evidence);
      if (report) yield report;
    }
  },
};

export function judgeElse(site: CaseSite, evidence: Evidence): Report | undefined {
  const { place, field, test, otherwise, unrecorded } = site;
  if (!test || !otherwise || claimsNothing(otherwise, site) || isFlag(site)) return undefined;
  const { category } = site.facts;
  const isOneBranch = place.expr.branches.length === 1;
  const isString = otherwise.kind === 'literal' && otherwise.type === 'string';
  const strings = new Set(test.literals.flatMap(({ type, value }) => (type === 'string' ? [value] : [])));
  if (isOneBranch && (!isString || isInAggregate(place))) return undefined;
  if (!category && !(isString && strings.size > 1)) return undefined;

  const isPlaceholder = otherwise.kind === 'literal' && evidence.isPlaceholder(otherwise, category?.values);
  const isHarmless = isPlaceholder && !unrecorded;
  const answer = valueText(otherwise);
  const report = { at: place.expr.at, onElse: true, subject: subjectOf(site, `else ${answer}`) };
  const gap = unrecorded ? ` ${gapText(unrecorded)}, and those rows get it too.` : '';
  const help = unrecorded && `${categoricalElse.repair} ${gapRepair(unrecorded)}`;
  if (!category) {
    const message = `Every ${field.name} other than ${valuesText([...strings])}, a new one or a null too, becomes ${answer}.${gap}`;
    return { ...report, severity: isHarmless ? 'note' : 'warning', message, help };
  }
  const today = unmatchedValues(site);
  const swallowed =
    today.length > 0 ? `${valuesText(today)}, and any value added later,` : 'any value added later';
  const message = `${field.name} is categorical (by ${category.by}), and this turns ${swallowed} into ${answer}.${gap}`;
  return { ...report, severity: isHarmless ? 'warning' : 'error', message, help };
}

/** It keeps the column's own value, raises an error, or is Jinja that we cannot read. */
const claimsNothing = (otherwise: Expr, { field }: CaseSite): boolean =>
  otherwise.kind === 'unknown' ||
  fieldsIn(otherwise).includes(field) ||
  (otherwise.kind === 'call' && /^(error|raise_error|fail)$/.test(otherwise.name));

const flagValue = /^([01](\.0+)?|true|false|t|f|yes|no|y|n|null|oui|non|ja|nein|nee|s[ií]|sim|n[aã]o)$/i;

/** A flag answers a question about the values that it names, and stays right when another is added. */
const isFlag = ({ place, otherwise }: CaseSite): boolean =>
  [...place.expr.branches.map(({ then }) => then), otherwise].every(
    (result) => result?.kind === 'literal' && flagValue.test(result.value),
  );
