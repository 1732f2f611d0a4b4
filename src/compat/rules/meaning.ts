// Changes that no schema shows: the name and the type stay, and the value says something else.
import { patternText } from '../../contract/values/pattern.js';
import { defineRule, inBothEras } from '../rule.js';
import { typeChange } from './types.js';

export const changeScale = defineRule({
  id: 'change-scale',
  summary: 'Change the unit',
  backward: false,
  forward: false,
  silent: true,
  bump: 'major',
  safeWay: 'Add an optional column with the unit in its name, move the readers, then drop the old one.',
  advice: 'The raw column mixes units. Read the reconciled model, which gives one.',
  *check(pair) {
    const [from, to] = [pair.before.scale ?? '1', pair.after.scale ?? '1'];
    if (!inBothEras(pair) || from === to) return;
    yield `${pair.column.name} changes unit: its scale goes from ${from} to ${to}.`;
  },
});

/** A change of unit that only `declared` shows, so that nothing converts it. */
export const unscaledUnit = defineRule({
  ...changeScale,
  advice:
    'If the table holds the numbers as written, it mixes units, and so does the reconciled model until an era is given a "scale".',
});

const spelling = (pattern?: readonly string[]): string => (pattern ? patternText(pattern) : 'no pattern');

export const changePattern = defineRule({
  id: 'change-pattern',
  summary: 'Change how a value is spelled',
  backward: false,
  forward: false,
  silent: true,
  bump: 'major',
  safeWay: 'Add an optional column of the right type, move the readers, then drop the old one.',
  advice: 'The raw column mixes spellings. Read the reconciled model, which reads each era by its own.',
  *check(pair) {
    const { column, before, after } = pair;
    const [from, to] = [spelling(before.pattern), spelling(after.pattern)];
    // A text that became a date has no spelling left to differ in.
    const isRetyped = typeChange(pair) === 'changes' && !(before.pattern && after.pattern);
    if (!inBothEras(pair) || from === to || isRetyped) return;
    yield `${column.name} changes spelling, from ${from} to ${to}.`;
  },
});

const said = (meaning: string | undefined): string => (meaning ? JSON.stringify(meaning) : 'none stated');

export const changeMeaning = defineRule({
  id: 'change-meaning',
  summary: 'Change the meaning',
  backward: false,
  forward: false,
  silent: true,
  bump: 'major',
  safeWay: 'Add an optional column for the new meaning, move the readers, then drop the old one.',
  advice: 'Do not compare or add up values across this change: group by era.',
  *check(pair) {
    const { column, before, after } = pair;
    if (!inBothEras(pair) || before.meaning === after.meaning) return;
    yield `${column.name} changes meaning, from ${said(before.meaning)} to ${said(after.meaning)}.`;
  },
});
