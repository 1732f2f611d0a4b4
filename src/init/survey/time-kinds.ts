// The kinds of date and time in a column of text, or of numbers.
import { groupBy } from '../../base/collections.js';
import { quoted } from '../../base/display.js';
import { parsePattern } from '../../contract/values/pattern.js';
import { readBy } from '../../dialects/conversion/pattern-values.js';
import type { Dialect } from '../../dialects/dialect.js';
import { isCode, wordsOf } from '../../profile/columns/names.js';
import {
  epochsLike,
  formsLike,
  isoDate,
  isoTimestamp,
  shapeKey,
  type TimeForm,
} from '../../profile/columns/time-forms.js';
import { chooseTimePatterns, formKey, formsAmong } from '../../profile/columns/time-patterns.js';
import { allOf, caseOf, FALSE, TRUE } from '../../sql/conditions.js';
import type { Sql } from '../../sql/fragment.js';
import { chained } from '../../sql/query.js';
import { sql } from '../../sql/sql.js';
import { fromPattern, fromWholeEpoch } from '../../views/patterns.js';
import type { Physical } from './physical.js';
import type { Sorter } from './sorter.js';

const timeWords =
  /^(ts|epoch|unix|day|dt|created|updated|modified|expires|(date|time)(time|stamp)?|.{3,}(date|time))$/;
const spanWords = /^(duration|elapsed|latency|total|count|sum|cpu|ns|nanos|us|micros|bytes)$/;

function suggestsTime(name: string): boolean {
  const words = wordsOf(name);
  const isTime = words.some((word) => timeWords.test(word)) || /^(at|on)$/.test(words.at(-1) ?? '');
  return isTime && !words.some((word) => spanWords.test(word));
}

/** A number is a time only if its name says so, and every partition's least and greatest look it. */
function formsOfNumbers(name: string, samples: readonly string[]): TimeForm[] {
  if (!suggestsTime(name)) return [];
  const each = samples.map((text) => [...formsLike(text), ...epochsLike(text)]);
  return each.some(({ length }) => length === 0) ? [] : groupBy(each.flat(), formKey).map(([form]) => form);
}

/** An epoch would take `20240131` too, and milliseconds would take seconds. */
const byGreed = (a: string, b: string): number =>
  ['epoch_s', 'epoch_ms'].indexOf(a) - ['epoch_s', 'epoch_ms'].indexOf(b);

/** A partition's least and greatest text may hide the others, so the likely neighbours of their forms are tried too. */
function neighbours({ pattern, order }: TimeForm): TimeForm[] {
  const hasSeconds = pattern.includes('%S');
  const clocks = /%[HI]/.test(pattern)
    ? [
        pattern.replace(/[ T:,]*%[HI].*/, ''),
        hasSeconds ? pattern.replace(/:%S([.,]%f)?/, '') : pattern.replace(':%M', ':%M:%S'),
        pattern.includes('%f') ? pattern.replace(/[.,]%f/, '') : pattern.replace(':%S', ':%S.%f'),
      ]
    : [`${pattern} %H:%M`, `${pattern} %H:%M:%S`];
  const otherCase = (found: string) =>
    found === found.toLowerCase() ? found.toUpperCase() : found.toLowerCase();
  return [pattern.replace(/(?<=.)%y/i, otherCase), pattern.replace(/%b/i, otherCase), ...clocks]
    .filter((other) => parsePattern(other).kind === 'strftime')
    .map((other) => ({ pattern: other, isDate: !/%[HI]/.test(other), order }));
}

/** For a column whose least and greatest texts are all stand-ins for null. */
const commonForms = formsAmong(['2020-01-02', '01/02/2020', '02.01.2020']);

function formsOfTexts(samples: readonly string[]): TimeForm[] {
  const step = Math.ceil(samples.length / 40);
  const some = samples.filter((_, at) => at % step === 0);
  const times = some.filter((text) => formsLike(text).length > 0);
  if (times.length < some.length / 4) return [];
  const seen = samples.length > 0 ? formsAmong(samples) : commonForms;
  const near = seen.filter(({ pattern }) => pattern !== 'iso').flatMap(neighbours);
  return groupBy([...seen, isoDate, isoTimestamp, ...near], formKey).map(([form]) => form);
}

/** Two digits make 2055 of a year of birth. */
function farFuture(patterns: readonly string[], samples: readonly string[]): string | undefined {
  const years = patterns
    .filter((pattern) => pattern.includes('%y'))
    .flatMap((pattern) =>
      samples.map((text) => ({ text, year: Number(readBy(pattern, text)?.slice(0, 4)) })),
    );
  const far = years.find(({ year }) => year >= 2040);
  return far && `Is ${quoted(far.text)} in ${far.year}?`;
}

const mostShapes = 16;

/**
 * A row's kind lists the forms that read it, by their places, with a `+` where only `truncate` lets one. Forms of one
 * shape are tried together, and the first shape that reads the row ends the search.
 */
function kindSql(dialect: Dialect, column: Physical, forms: readonly TimeForm[]): Sql {
  const text = column.family === 'text' ? column.sql : dialect.asText(column.sql, column.type);
  const flag = (form: TimeForm) => {
    const { pattern, isDate } = form;
    const reads = (truncate: boolean) => {
      const { convert } = fromPattern(
        dialect,
        { kind: isDate ? 'date' : 'timestamp' },
        { pattern: [pattern], truncate },
      );
      return sql`${convert(text)} is not null`;
    };
    const place = forms.indexOf(form);
    const whole = fromWholeEpoch(dialect, column.type, { kind: 'timestamp' }, [pattern]);
    if (whole)
      return caseOf([[sql`${whole.convert(column.sql)} is not null`, dialect.string(`${place} `)]], sql`''`);
    return caseOf(
      [
        [
          allOf([form === isoDate ? sql`${text} not like '%:%'` : TRUE, reads(false)]),
          dialect.string(`${place} `),
        ],
        [!isDate && /%f|^\w+$/.test(pattern) ? reads(true) : FALSE, dialect.string(`${place}+ `)],
      ],
      sql`''`,
    );
  };
  const shapes = groupBy(forms, (form) => shapeKey(formKey(form)))
    .slice(0, mostShapes)
    .map((alike) => sql`nullif(${chained('||', alike.map(flag))}, '')`);
  return shapes.length > 1 ? sql`coalesce(${shapes})` : sql`${shapes}`;
}

/** Undefined for a column that holds no times. `samples` are some of its values. */
export function timeSorter(
  dialect: Dialect,
  column: Physical,
  samples: readonly string[],
): Sorter | undefined {
  if (isCode(column.name)) return undefined;
  const isNumber = (text: string) => Number.isFinite(Number(text));
  const [numbers, texts] = [samples.filter(isNumber), samples.filter((text) => !isNumber(text))];
  const ofNumbers = formsOfNumbers(column.name, numbers);
  // Among numbers that are no times, a few texts that are make no column of times.
  const mayHoldTexts =
    column.family === 'text' &&
    (numbers.length === 0 || texts.length > (ofNumbers.length > 0 ? 0 : numbers.length / 3));
  const forms = [...(mayHoldTexts ? formsOfTexts(texts) : []), ...ofNumbers].sort((a, b) =>
    byGreed(a.pattern, b.pattern),
  );
  if (forms.length === 0) return undefined;
  const formsIn = (kind: string) => (kind.match(/\d+/g) ?? []).flatMap((place) => forms[Number(place)] ?? []);
  return {
    noun: 'time',
    kind: kindSql(dialect, column, forms),
    placeholders: ['0000-00-00', '0000-00-00 00:00:00'],
    readings(kinds) {
      const found = chooseTimePatterns(
        [...kinds].map(([kind, count]) => ({ forms: formsIn(kind), isFiner: kind.includes('+'), count })),
      );
      return (found ? [found, ...found.rivals] : []).map(({ type, pattern, truncate }) => ({
        type,
        pattern: pattern.toSorted(byGreed),
        truncate,
      }));
    },
    doubt: ({ pattern }) => farFuture(pattern, texts),
    reads: ({ pattern }, kind) =>
      formsIn(kind).some((form) => (pattern.length > 0 ? pattern : ['iso']).includes(form.pattern)),
  };
}
