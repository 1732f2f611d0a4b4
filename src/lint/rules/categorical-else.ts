import type { ValueTest } from '../../lineage/value-test.js';
import type { Expr, Literal } from '../../parse/syntax.js';
import type { Category } from '../evidence/declarations.js';
import type { Evidence } from '../evidence/evidence.js';
import { fallingNull } from '../evidence/falling-null.js';
import {
  claimsNothing,
  isCatchAll,
  isClosed,
  isFlag,
  isSentinelCode,
  isSortRank,
  listsExceptions,
  takesNewValues,
} from '../evidence/harmless-else.js';
import { type MixedCase, mixedCase } from '../evidence/mixed-case.js';
import { isAmong } from '../evidence/placeholder.js';
import {
  acceptedResult,
  type CaseSite,
  isClaimedAt,
  isInAggregate,
  isKind,
  suggestsCategory,
  unmatchedValues,
} from '../evidence/sites.js';
import { defaultRepair, gapText } from '../gap-wording.js';
import { isLoud, type Report, type Rule } from '../rule.js';
import { subjectOf, valuesText, valueText } from '../wording.js';

export const categoricalElse: Rule = {
  id: 'categorical-else',
  severity: 'error',
  summary: 'An ELSE gives an answer for every value of a category that the CASE does not name.',
  harm: 'When the producer adds a value, the ELSE files it under an old answer, and a null goes the same way. Nothing fails, and the totals still add up.',
  repair:
    'Name every value in a WHEN and drop the ELSE, then put a not_null test on the result, so that a new value fails it.',
  fires: [
    'An error: every condition tests one declared column, against literals or for null, and the ELSE is a string or, with two branches or more, anything but null or that column.',
    'A warning: the same with a placeholder for its ELSE, unless some era did not record the column.',
    "A warning: an undeclared column is tested against two strings or more, and the ELSE is a real category. Where the column's name suggests a category, numbers and LIKE patterns count too. With only patterns otherwise, or with a list of ids or names, it is a note.",
    'A warning: an `accepted_values` test on the result lists the ELSE as a real value.',
    'A warning: the CASE reads several columns, most of its branches name values of one category, and the ELSE is a real category.',
    'A note: a sort rank that puts the rest at one end, or a number for every accepted value and 0, -1 or nines for the rest.',
  ],
  quiet: [
    '`else null`, an ELSE that reads the column itself, and one that raises an error.',
    "Flags: all results are 0 or 1, booleans, yes or no, or one answer and its negation (`'Active'`, `'Inactive'`).",
    'A conditional aggregate with one branch. Buckets are for `null-falls-through`.',
    "Over an undeclared column: a placeholder, or a label that every branch narrows (`'stock on hold'`, else `'stock'`).",
    'A closed set, unless a null shares a real answer with its values.',
  ],
  *check(linted) {
    const { cases, claimed, evidence } = linted;
    for (const site of cases) {
      const report = judgeElse(site, evidence);
      if (!report) continue;
      // A gap, or a null that is known to arrive, is worth more than a note.
      const isOutdone =
        !isLoud(report) &&
        !report.isQuiet &&
        (isClaimedAt(claimed, site.place, 'else') || fallingNull(linted, site.place) !== undefined);
      yield isOutdone ? { ...report, isQuiet: true } : report;
    }
    for (const place of linted.places.filter(isKind('case'))) {
      const mixed = mixedCase(linted, place);
      if (mixed && !claimed.some(({ site }) => site.expr === place.expr))
        yield { ...mixedReport(mixed), read: { node: linted.node, place, field: mixed.field } };
    }
  },
};

export function judgeElse(site: CaseSite, evidence: Evidence): Report | undefined {
  const { place, test, otherwise, unrecorded } = site;
  if (!test || !otherwise || claimsNothing(otherwise, site) || isFlag(site)) return undefined;
  const { category } = site.facts;
  const isString = otherwise.kind === 'literal' && otherwise.type === 'string';
  if (place.expr.branches.length === 1 && (!isString || isInAggregate(place))) return undefined;
  const verdict = category
    ? overDeclared(site, category, otherwise, evidence)
    : isString && overUndeclared(site, test, otherwise, evidence);
  if (!verdict) return undefined;

  const isHarmless =
    !unrecorded && (isSortRank(site) || listsExceptions(site) || isSentinelCode(site, evidence));
  const gap = unrecorded ? ` ${gapText(unrecorded)}, and those rows get it too.` : '';
  return {
    at: place.expr.at,
    onElse: true,
    severity: isHarmless ? 'note' : verdict.severity,
    isWeak: isHarmless,
    isQuiet: !unrecorded && (verdict.isQuiet === true || isClosed(site, evidence)),
    subject: subjectOf(site, `else ${valueText(otherwise)}`),
    message: verdict.message + gap,
    claimed: unrecorded,
    read: site,
    help: unrecorded && `${categoricalElse.repair} ${defaultRepair(unrecorded, evidence)}`,
  };
}

type Verdict = Pick<Report, 'severity' | 'message' | 'isQuiet'>;

function overDeclared(site: CaseSite, category: Category, otherwise: Expr, evidence: Evidence): Verdict {
  const isPlaceholder =
    otherwise.kind === 'literal' &&
    otherwise.type === 'string' &&
    evidence.isPlaceholder(otherwise, category.values);
  const today = unmatchedValues(site);
  const swallowed =
    today.length > 0 ? `${valuesText(today)}, and any value added later,` : 'any value added later';
  return {
    severity: isPlaceholder && !site.unrecorded ? 'warning' : 'error',
    message: `${site.field.name} is categorical (by ${category.by}), and this turns ${swallowed} into ${valueText(otherwise)}.`,
  };
}

function overUndeclared(
  site: CaseSite,
  test: ValueTest,
  otherwise: Literal,
  evidence: Evidence,
): Verdict | undefined {
  const { place, field, unrecorded } = site;
  // Over a gap, a CASE that shows no category by its own strings is left to default-over-unrecorded.
  const isByName = !unrecorded && suggestsCategory(field);
  const isMapping = !unrecorded && place.expr.branches.length > 1;
  const isValue = ({ type }: Literal) => type === 'string' || (type === 'number' && isByName && isMapping);
  const values = new Set(test.literals.filter(isValue).map(({ value }) => value));
  const isPlaceholder = evidence.isPlaceholder(otherwise);
  const mayAsk = !isPlaceholder && test.literals.length > 0 && (isByName || isMapping);
  const result = mayAsk ? acceptedResult(site, evidence) : undefined;
  const accepted = isAmong(otherwise.value, result?.values) ? result : undefined;
  if (!accepted && values.size + test.patterns.length < 2) return undefined;

  // Patterns alone suggest free text, and no category.
  const isCategory = values.size > 1 || accepted !== undefined || isByName;
  const takesNew = takesNewValues(site);
  const named = valuesText([...test.literals.map(({ value }) => value), ...test.patterns]);
  const stray = takesNew && !evidence.closedSet(site) ? 'a new one' : 'a null';
  const real = accepted ? `, one of the real values of the result (by ${accepted.by})` : '';
  return {
    severity: isCategory && (takesNew || unrecorded) ? 'warning' : 'note',
    isQuiet: isPlaceholder || isCatchAll(site),
    message: `Every ${field.name} other than ${named}, ${stray} too, becomes ${valueText(otherwise)}${real}.`,
  };
}

function mixedReport(site: MixedCase): Report {
  const answer = valueText(site.otherwise);
  return {
    at: site.place.expr.at,
    onElse: true,
    severity: 'warning',
    subject: subjectOf(site, `else ${answer}`),
    message: `Unless another column decides, every ${site.field.name} other than ${valuesText(site.named)}, a new one too, becomes ${answer}.`,
  };
}
