import { unrecordedEras } from '../../contract/grid/cells.js';
import { fieldsIn } from '../../lineage/field.js';
import type { Evidence } from '../evidence/evidence.js';
import { isAmong } from '../evidence/placeholder.js';
import {
  acceptedResult,
  type CoalesceSite,
  isClaimedAt,
  isInKey,
  outside,
  suggestsCategory,
} from '../evidence/sites.js';
import { isLoud, type Report, type Rule } from '../rule.js';
import { subjectOf, valuesText, valueText } from '../wording.js';

export const categoricalCoalesce: Rule = {
  id: 'categorical-coalesce',
  severity: 'error',
  summary: 'A COALESCE fills a missing category with a real one.',
  harm: 'If the column stops arriving, every row takes the default and every test passes.',
  repair: "Keep the null, or use a default that claims nothing, such as 'unknown'.",
  fires: [
    "An error: a literal default for a declared column. A placeholder makes it a note, and after an outer join `'none'` is one even if it is accepted.",
    'An error: an `accepted_values` test on the result lists the default as a real value.',
    'A warning: the column is not declared, and the default is one of two strings or more that a CASE builds it from, or that the project compares it with.',
    'A note: another default for such a column, or one for a column whose name suggests a category.',
    'A note: the default only says that an outer join found no row, because literals fill the undeclared column in every row.',
  ],
  quiet: [
    'A placeholder for an undeclared column.',
    'The one value that a filter has left in the column.',
    'One column as the default for another.',
    'A default at any depth in a hash or a concatenation.',
    'A default in a comparison, unless it is an accepted value.',
    'A gap whose eras a filter leaves out.',
  ],
  *check({ coalesces, claimed, evidence }) {
    const replaced = new Set(coalesces.flatMap(({ place, unrecorded }) => (unrecorded ? [place] : [])));
    for (const site of coalesces) {
      const report = replaced.has(site.place) ? undefined : judgeCoalesce(site, evidence);
      // A gap is worth more than a note.
      const isOutdone = !isLoud(report) && isClaimedAt(claimed, site.place, 'default');
      if (report) yield isOutdone ? { ...report, isQuiet: true } : report;
    }
  },
};

const comparison = /^([=<>]+|in|(any|all) op|(r )?like|similar to|between|is distinct from)$/;

function isPassedOver({ place, field, facts, fallback }: CoalesceSite): boolean {
  const outer = outside(place)?.expr;
  const isCompared =
    (outer?.kind === 'call' && comparison.test(outer.name)) ||
    (outer?.kind === 'case' && outer.operand !== undefined && fieldsIn(outer.operand).includes(field));
  // A filter on `__state` or `era` shows that the author has thought about the nulls.
  const gapsLeftOut = facts.contracted.some(
    ({ column, isCounted }) => !isCounted && !column.implied && unrecordedEras(column).length > 0,
  );
  return isInKey(place) || gapsLeftOut || (isCompared && !isAmong(fallback.value, facts.category?.values));
}

/** Whether judging it needs the strings that the project compares its column with. */
export const needsComparisons = (site: CoalesceSite): boolean =>
  site.fallback.type === 'string' && !site.facts.category && !site.unrecorded && !isPassedOver(site);

export function judgeCoalesce(site: CoalesceSite, evidence: Evidence): Report | undefined {
  const report = isPassedOver(site) ? undefined : judgeDefault(site, evidence);
  return report && !report.isQuiet && isOnlyValue(site, evidence) ? { ...report, isQuiet: true } : report;
}

/** A filter leaves the column one value, and the default puts it back where an outer join found no row. */
function isOnlyValue(site: CoalesceSite, evidence: Evidence): boolean {
  const closed = evidence.closedSet(site);
  return closed?.byFilter === true && closed.values.every((value) => value === site.fallback.value);
}

function judgeDefault(site: CoalesceSite, evidence: Evidence): Report | undefined {
  const { place, field, fallback } = site;
  const { category } = site.facts;
  // Where an outer join found no row, 'none' is the truth, even if it is an accepted value too.
  const saysNoRow = site.facts.mayHaveNoRow && fallback.type === 'string';
  const isPlaceholder = evidence.isPlaceholder(fallback, saysNoRow ? [] : category?.values);
  const answer = valueText(fallback);
  const report = { at: place.expr.at, read: site, subject: subjectOf(site, `default ${answer}`) };
  const harm = `A missing ${field.name} becomes ${answer}`;
  if (category) {
    const real = isAmong(fallback.value, category.values) ? ', one of its real values' : '';
    const message = `${harm}${real}. It is categorical (by ${category.by}).`;
    return { ...report, message, ...(isPlaceholder && { severity: 'note', isWeak: true, help: harmless }) };
  }
  const accepted = fallback.type === 'string' && !isPlaceholder && acceptedResult(site, evidence);
  if (accepted && isAmong(fallback.value, accepted.values) && !namesNoRow(site, evidence)) {
    return { ...report, message: `${harm}, one of the real values of the result (by ${accepted.by}).` };
  }
  if (fallback.type !== 'string') return undefined;
  const sets = [
    { how: 'built from', values: evidence.builtFrom(site) },
    { how: 'compared with', values: evidence.comparisons.of(evidence.origins(site)) },
  ].filter(({ values }) => new Set(values).size > 1);
  const real = sets.find(({ values }) => isAmong(fallback.value, values));
  const { how, values } = real ?? sets[0] ?? {};
  if (!values && !suggestsCategory(field)) {
    // In an audit the table is at hand, to show whether the default is a real value.
    const mayBeReal = !isPlaceholder && site.facts.contracted.some(({ isCounted }) => isCounted);
    return mayBeReal ? { ...report, severity: 'note', message: `${harm}.` } : undefined;
  }
  const because = values ? `It is ${how} ${valuesText(values)}.` : 'Its name suggests a category.';
  if (real && !isPlaceholder && !namesNoRow(site, evidence)) {
    return { ...report, severity: 'warning', message: `${harm}, one of its real values. ${because}` };
  }
  return { ...report, severity: 'note', isQuiet: isPlaceholder, message: `${harm}. ${because}` };
}

/** Literals fill the column in every row, so a null only says that an outer join found none. */
function namesNoRow(site: CoalesceSite, evidence: Evidence): boolean {
  const closed = evidence.closedSet(site);
  return site.facts.mayHaveNoRow === true && closed?.byFilter === false && !closed.values.includes(null);
}

const harmless = 'This default claims nothing. Check that no real value is spelled the same.';
