// The library's quality rules that a contract has a check for. One is never made stricter than the file says.
import type { ColumnType } from '../../contract/values/column-type.js';
import { plainDecimal } from '../../contract/values/decimal.js';
import { typedValue } from '../../contract/values/typed-value.js';
import { type Rule, unread } from './document.js';
import type { Leave } from './types.js';

export interface Expectations {
  required?: boolean;
  values?: readonly string[];
  /** The highest share of nulls. */
  nullRate?: string;
  /** The checks that only warn. */
  warns?: readonly string[];
}

/** 3.0 left the names open. These are the ones that its pages and examples use. */
const renamed: Partial<Record<string, string>> = {
  nullCheck: 'nullValues',
  validValues: 'invalidValues',
  duplicateCount: 'duplicateValues',
};

function metricOf({ type = 'library', metric, rule }: Rule): string {
  const name = (type === 'library' ? (metric ?? rule) : undefined) ?? type;
  return renamed[name] ?? name;
}

const operatorsOf = (rule: Rule): string[] => Object.keys(rule).filter((key) => key.startsWith('must'));

/** The most that the rule lets through, in its unit. Undefined unless that is all that it says. */
function allowance(rule: Rule): string | undefined {
  const [operator, ...others] = operatorsOf(rule);
  if (operator === undefined) return '0';
  const given = rule[operator];
  const limit = typeof given === 'string' && others.length === 0 ? plainDecimal(given) : undefined;
  if (operator === 'mustBe') return limit === '0' ? limit : undefined;
  if (operator === 'mustBeLessThan') return limit === '1' && !isPercent(rule) ? '0' : limit;
  return operator === 'mustBeLessOrEqualTo' ? limit : undefined;
}

const isPercent = ({ unit }: Rule): boolean => /^(percent|%)/i.test(unit ?? '');
const onlyWarns = ({ severity }: Rule): boolean => /^(warn|info)/i.test(severity ?? '');

export const forbidsDuplicates = (rule: Rule): boolean =>
  metricOf(rule) === 'duplicateValues' && allowance(rule) === '0' && !onlyWarns(rule);

export const ruleName = (rule: Rule): string => `the quality rule ${metricOf(rule)}`;

/** What a rule that was carried over says besides. */
export const remarksOf = (rule: Rule): string[] => [
  ...unread(
    rule,
    `id type metric rule unit severity validValues arguments ${operatorsOf(rule).join(' ')}`,
    'quality.',
  ),
  ...unread(rule.arguments, 'validValues properties', 'quality.arguments.'),
];

export function expectationsOf(
  rules: readonly Rule[],
  type: ColumnType | undefined,
  leave: Leave,
): Expectations {
  const all: Expectations = {};
  for (const rule of rules) {
    const one = expectationOf(rule, type);
    if (!one || Object.keys(one).some((key) => key in all)) {
      const isLenient = Number(allowance(rule)) > 0;
      leave(ruleName(rule) + (isLenient ? ', which allows some faults' : ''));
      continue;
    }
    Object.assign(all, one);
    if (onlyWarns(rule)) all.warns = [...(all.warns ?? []), one.values ? 'accepted_values' : 'null_rate'];
    for (const remark of remarksOf(rule)) leave(remark);
  }
  return all;
}

function expectationOf(rule: Rule, type: ColumnType | undefined): Expectations | undefined {
  const [metric, most] = [metricOf(rule), allowance(rule)];
  if (metric === 'nullValues' && most === '0') return { required: true };
  if (metric === 'nullValues' && most && isPercent(rule) && Number(most) > 0 && Number(most) <= 100)
    return { nullRate: plainDecimal(`${most}e-2`) };
  if (metric !== 'invalidValues' || most !== '0' || !type) return undefined;
  const values = [...rule.arguments.validValues, ...rule.validValues].filter((value) => value !== null);
  const fit = values.length > 0 && values.every((value) => typedValue(type, value) !== undefined);
  return fit ? { values: [...new Set(values)] } : undefined;
}
