import { someOf, wrapped } from '../../base/display.js';
import type { Problem } from '../../base/problem.js';
import { counted, listed } from '../../base/words.js';
import type { Grid } from '../../contract/grid/grid.js';
import type { FindingKind } from '../../drift/finding.js';
import type { Examination, Reported } from '../../drift/investigate.js';
import {
  consumersToTell,
  coverageText,
  factsOf,
  modelName,
  refreshCommand,
  refreshText,
  verdictText,
  withContact,
} from '../../drift/summary.js';
import { extentText } from '../../drift/wording.js';
import { table } from '../output.js';

export interface DriftResult {
  readonly tables: readonly Examination[];
  readonly isUpdate: boolean;
  readonly log?: { readonly file: string; readonly added: number };
}

const margin = ' '.repeat(10);
const mostDiffLines = 20;

/** Values from the table must not steer the terminal. */
const printable = (text: string): string => text.replaceAll(/[^\P{Cc}\n]/gu, '\uFFFD');

const hang = (lead: string, text: string): string =>
  lead + wrapped(text, 100 - lead.length).replaceAll('\n', `\n${' '.repeat(lead.length)}`);

function diffLines(diff: readonly string[]): string[] {
  const more = diff.length > mostDiffLines ? [`...and ${diff.length - mostDiffLines} more lines`] : [];
  return [...diff.slice(0, mostDiffLines), ...more].map((line) => margin + line);
}

function findingText(grid: Grid, finding: Reported): string {
  const { severity, message, kind, diff } = finding;
  return [
    hang(`${severity}: `, `${message} [${kind}]`),
    ...factsOf(grid, finding).map(([label, text]) => hang(`  ${label}`.padEnd(margin.length), text)),
    ...diffLines(diff),
  ].join('\n');
}

function refreshLines({ stale }: Examination): string[] {
  if (stale.length === 0) return [];
  const command = refreshCommand(stale);
  return [
    'These hold what was misread, if they were built since. Refresh them once it is put right:',
    table(
      stale.map((model) => [modelName(model), refreshText(model)]),
      '  ',
    ),
    ...(command ? [`  ${command}`] : []),
  ];
}

function peopleLines({ contract: { grid }, findings }: Examination): string[] {
  const owner = findings.length > 0 && withContact(grid.owner?.team, grid.owner?.channel);
  const consumers = consumersToTell(grid, findings).map(({ name, contact }) => withContact(name, contact));
  return [
    ...(owner ? [`Owner: ${owner}`] : []),
    ...(consumers.length > 0 ? [hang('Tell: ', listed(consumers))] : []),
  ];
}

function outcomeLines(
  { contract: { grid }, findings, notes, remaining }: Examination,
  isUpdate: boolean,
): string[] {
  const edits = findings.filter(({ edit }) => edit).length + notes.filter(({ diff }) => diff).length;
  const damage = findings.filter(({ edit }) => edit?.effect === 'acknowledges').length;
  if (!isUpdate) {
    const caveat =
      damage > 0
        ? `, ${damage === edits && damage === 1 ? 'which' : `${damage} of which`} would only acknowledge damage`
        : '';
    return edits > 0 ? [`--update makes ${counted(edits, 'edit')} to ${grid.at.file}${caveat}.`] : [];
  }
  return [
    ...(edits > 0
      ? [`Made ${counted(edits, 'edit')} to ${grid.at.file}. Next: erawise generate && dbt build`]
      : []),
    ...remaining.map(({ message }) => hang('Not accepted: ', message)),
  ];
}

function tableText(examination: Examination, isUpdate: boolean): string {
  const {
    contract: { grid },
    evidence,
    findings,
    notes,
    relations,
  } = examination;
  const blocks = [
    [
      `${grid.name}: ${verdictText(findings.length, grid.acknowledge.length)}.`,
      hang('Read ', `${listed(someOf(relations, 4))}: ${coverageText(evidence.history)}.`),
    ],
    ...findings.map((finding) => [findingText(grid, finding)]),
    notes.flatMap(({ message, diff = [] }) => [hang('note: ', message), ...diffLines(diff)]),
    refreshLines(examination),
    [...peopleLines(examination), ...outcomeLines(examination, isUpdate)],
  ];
  return blocks.flatMap((lines) => lines.join('\n') || []).join('\n\n');
}

export function driftText({ tables, isUpdate, log }: DriftResult): string {
  const logged = log && `${counted(log.added, 'new violation')} logged in ${log.file}.`;
  return printable(
    [...tables.map((each) => tableText(each, isUpdate)), ...(logged ? [logged] : [])].join('\n\n'),
  );
}

/** The edits that change what a column holds, on a guess. */
const renameGuess = {
  code: 'rename-guessed',
  lead: 'Another column is now read, on a guess.',
  help: 'Confirm with the producer that it means the same, in the same unit, before you generate.',
};
const guesses: Partial<Record<FindingKind, typeof renameGuess>> = {
  renamed_column: renameGuess,
  missing_column: renameGuess,
  unit_change: {
    code: 'scale-guessed',
    lead: 'Values are now rescaled, on a guess.',
    help: 'Confirm the unit with the producer before you generate.',
  },
};

/** Each edit that makes a test pass with the data no better than it was, or that changes numbers on a guess. */
export const concessions = ({ contract: { grid }, findings }: Examination): Problem[] =>
  findings.flatMap(({ kind, edit, message, extent, repair }) => {
    if (!edit) return [];
    const [at, what] = [
      { file: grid.at.file },
      printable(`${message.replace(/\.$/, '')}: ${extentText(extent)}.`),
    ];
    if (edit.effect === 'describes') {
      const guess = guesses[kind];
      return guess ? { code: guess.code, at, message: `${guess.lead} ${what}`, help: guess.help } : [];
    }
    if (edit.effect === 'loosens') {
      return {
        code: 'contract-loosened',
        at,
        message: `The contract now promises less. ${what}`,
        help: 'Agree on it with its consumers.',
      };
    }
    const release = grid.onViolation === 'quarantine' ? ', and quarantine no longer holds them back' : '';
    return {
      code: 'damage-acknowledged',
      at,
      message: `Acknowledged, not repaired. ${what}`,
      help: `The tests now pass with these rows as they are${release}. ${repair ?? 'Repair the data.'} Then undo the edit.`,
    };
  });
