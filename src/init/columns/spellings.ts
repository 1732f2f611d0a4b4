// What a draft writes, says and asks about texts that spell numbers or times.
import { sum } from '../../base/collections.js';
import { percent, quoted } from '../../base/display.js';
import { counted, listed } from '../../base/words.js';
import { type Keys, keysText } from '../../contract/edit.js';
import { isTime, typeText } from '../../contract/values/column-type.js';
import { patternKey, patternText } from '../../contract/values/pattern.js';
import { isCode } from '../../profile/columns/names.js';
import type { Observation } from '../observation.js';
import type { TextReading } from '../survey/sorter.js';
import type { Surveyed } from '../survey/survey.js';
import type { MergedColumn } from './merged-column.js';

const distinct = (texts: readonly string[]): string[] => [...new Set(texts)];

/** The keys that parse what one era reads. */
export function spellingKeys(
  { type, parses }: MergedColumn,
  sources: readonly Surveyed[],
  era: number,
): Keys {
  // In a family, an era's own table may have had the type itself.
  const isTyped = (source: Surveyed) =>
    source.family !== 'text' && isTime(source.type) === (type && isTime(type));
  const texts = parses ? sources.map((source) => (isTyped(source) ? undefined : source.typedText)) : [];
  const readings = texts.map((text) => text?.readings[era]);
  const hasPattern = readings.some((reading) => reading?.pattern.length);
  // Among several sources, a time with no pattern must be read too.
  const plain = hasPattern && type && isTime(type) ? ['iso'] : [];
  const nullIf = distinct(texts.flatMap((text) => text?.nullIf ?? []));
  // A warehouse's own type, such as timestamp_ns, may be finer than the column's.
  const mayBeFiner = type?.kind.startsWith('timestamp') && sources.some((it) => it.type.kind === 'other');
  return {
    pattern: patternKey(
      distinct(readings.flatMap((reading) => (reading?.pattern.length ? reading.pattern : plain))),
    ),
    truncate: readings.some((reading) => reading?.truncate) || mayBeFiner ? true : undefined,
    null_if: nullIf.length > 0 ? nullIf : undefined,
  };
}

export function spellingObservations({ members, parses, type }: MergedColumn): Observation[] {
  const texts = parses ? members.flatMap(({ typedText }) => typedText ?? []) : [];
  const [{ noun } = { noun: undefined }] = texts;
  if (!noun) return [];
  const readings = texts.flatMap((text) => text.readings);
  const patterns = distinct(readings.flatMap(({ pattern }) => pattern));
  const junk = sum(texts.flatMap((text) => text.junk));
  const others = [
    ...distinct(texts.flatMap(({ nullIf }) => nullIf.map(quoted))),
    ...(junk > 0 ? [`${counted(junk, 'value')} that will be unparseable`] : []),
  ];
  const what = noun === 'number' ? 'Numbers' : type?.kind === 'date' ? 'Dates' : 'Times';
  const message = [
    `${what} stored as ${members.some(({ family }) => family === 'text') ? 'text' : 'numbers'}`,
    patterns.length > 0 ? `, written as ${patternText(patterns)}` : '',
    others.length > 0 ? `, but for ${listed(others)}.` : '.',
    readings.some(({ truncate }) => truncate) ? ' Digits past the microsecond are cut.' : '',
  ].join('');
  return [{ kind: `${noun}_as_text`, message }];
}

const orderNames: Partial<Record<string, string>> = { d: 'the day is', m: 'the month is', y: 'the year is' };

/** What must be so for a reading to be the right one among these. */
function premise({ type, pattern }: TextReading, choices: readonly TextReading[]): string {
  if (!isTime(type)) return `the ${pattern[0] === '1.234,5' ? 'comma' : 'point'} marks decimals`;
  const own = pattern.find((one) => !choices.every((choice) => choice.pattern.includes(one))) ?? '';
  return `${orderNames[/%([dmy])/.exec(own)?.[1] ?? ''] ?? 'the day is'} first`;
}

function questionAbout({ typedText, family, type: physical }: Surveyed, where: string): Observation[] {
  const [first] = typedText?.readings ?? [];
  if (!typedText || !first) return [];
  const { noun, choices, doubt, nullIf, values, junk } = typedText;
  const edit = ({ type, pattern, truncate }: TextReading) =>
    keysText({
      type: typeText(type),
      stored: family === 'text' ? 'text' : typeText(physical),
      pattern: patternKey(pattern),
      truncate: truncate || undefined,
      null_if: nullIf.length > 0 ? nullIf : undefined,
    });
  const kind = `possible_${noun}` as const;
  if (choices.length > 0) {
    const asked = noun === 'time' ? 'In which order are day and month?' : 'Which mark is for thousands?';
    const answers = choices.map((choice) => `If ${premise(choice, choices)}, write ${edit(choice)}.`);
    return [
      {
        kind,
        message: [`${asked} The values${where} do not settle it, so it stays text.`, ...answers].join(' '),
      },
    ];
  }
  if (doubt) return [{ kind, message: `${doubt} If so, write ${edit(first)}. If not, read it with "sql".` }];
  const share = values / (values + sum(junk));
  if (share < 0.5 || share === 1) return [];
  const seen = `${noun === 'time' ? 'Times' : 'Numbers'} stored as text? ${percent(share)} of its values${where} are ${noun}s.`;
  return [{ kind, message: `${seen} With ${edit(first)}, the rest would be unparseable.` }];
}

export const spellingQuestions = ({ main, members, parses }: MergedColumn): Observation[] =>
  parses || isCode(main.name)
    ? []
    : members.flatMap((member) => questionAbout(member, members.length > 1 ? ` in ${member.name}` : ''));
