// Findings as people read them.
import { groupBy } from '../../base/collections.js';
import { type Finding, renderFinding } from '../../base/finding.js';
import { renderLocation } from '../../base/render-problem.js';
import { counted, listed } from '../../base/words.js';
import { ignoreWord } from '../../lint/ignores.js';
import type { LintResult } from '../../lint/lint.js';
import { unusedIgnore } from '../../lint/rules/unused-ignore.js';

const notesShown = 3;
const placesShown = 8;

/** Findings that say the same thing in several places, as a macro or a pasted block makes them. */
type Copies = readonly [Finding, ...Finding[]];

const copiesOf = (findings: readonly Finding[]): Copies[] =>
  groupBy(findings, ({ rule, severity, message, help }) => [rule, severity, message, help].join('\n'));

/** Paragraphs. */
export function findingsText({ findings, targets }: LintResult, allNotes: boolean): string[] {
  const byFile = new Map(targets.map((target) => [target.file, target]));
  const framed = ([first, ...others]: Copies) =>
    renderFinding(first, byFile.get(first.file)?.source ?? '') +
    (others.length > 0 ? `\n  ${alsoAt(others)}` : '');
  const notes = findings
    .filter(({ severity }) => severity === 'note')
    .sort((a, b) => Number(a.isWeak ?? false) - Number(b.isWeak ?? false));
  const declare =
    'To declare a column categorical, give it an accepted_values test, "values" in a contract, or a glob under lint.categorical in erawise.yml.';
  const mayDeclare = notes.some(({ rule, gaps }) => !gaps && rule.startsWith('categorical-'));
  return [
    ...copiesOf(findings.filter(({ severity }) => severity !== 'note')).map(framed),
    ...(allNotes ? copiesOf(notes).map(framed) : []),
    [...(allNotes ? [] : firstNotes(copiesOf(notes))), ...(mayDeclare ? [declare] : [])].join('\n'),
  ].filter(Boolean);
}

function alsoAt(others: readonly Finding[]): string {
  const places = others.slice(0, placesShown).map(renderLocation);
  const rest = others.length - places.length;
  const all = rest > 0 ? [...places, `${counted(rest, 'more place')}, which --format json lists`] : places;
  return `${counted(others.length + 1, 'copy', 'copies')}: also at ${listed(all)}.`;
}

function firstNotes(notes: readonly Copies[]): string[] {
  const lines = notes.slice(0, notesShown).map(([note, ...others]) => {
    const count = others.length > 0 ? ` (${counted(others.length + 1, 'copy', 'copies')})` : '';
    return `${renderLocation(note)}: note: ${note.message} [${note.rule}]${count}`;
  });
  const rest = notes.slice(notesShown).flat().length;
  return rest > 0 ? [...lines, `${counted(rest, 'more note')}: --notes shows them all.`] : lines;
}

/** What to do with a finding that will not be repaired. Empty when there is none. */
export function closingHint(findings: readonly Finding[]): string[] {
  const first = findings.find(({ severity, rule }) => severity !== 'note' && rule !== unusedIgnore.id);
  if (!first) return [];
  return [
    `To keep one as it is, put "-- ${ignoreWord} ${first.rule}: <why this is right>" on the line above it.\n` +
      'To accept them all for now, and hear only of new ones, run "erawise lint --write-baseline".',
  ];
}
