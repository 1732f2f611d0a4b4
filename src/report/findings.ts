// A table's drift, what it leaves stale, and the damage that its contract already admits.
import { shellWord } from '../base/display.js';
import { counted, listed } from '../base/words.js';
import type { Grid } from '../contract/grid/grid.js';
import { findingKey } from '../drift/casebook.js';
import type { Examination, Reported } from '../drift/investigate.js';
import {
  consumersToTell,
  factsOf,
  modelName,
  refreshCommand,
  refreshText,
  withContact,
} from '../drift/summary.js';
import { eraText } from '../drift/wording.js';
import { cardId, cards, diffBlock } from './card.js';
import type { Mark } from './chart.js';
import { facts, type Html, markup, scrollingTable } from './html.js';

export const findingId = (grid: Grid, finding: Reported): string =>
  cardId(`${grid.name}-${finding.kind}`, findingKey(finding));

/** What is acknowledged of a column and what drift found in it. With no column, those of the table as a whole. */
export const marksOf = ({ contract: { grid }, findings }: Examination, column?: string): Mark[] => [
  ...grid.acknowledge
    .filter((entry) => entry.column === column)
    .map((entry) => ({ text: `Acknowledged (${entry.check}): ${entry.reason}`, spans: [entry] })),
  ...findings
    .filter((finding) => finding.column === column)
    .map((finding) => ({
      text: finding.extent.spans.length > 0 ? finding.message : `${finding.message} (No date.)`,
      spans: finding.extent.spans,
      target: findingId(grid, finding),
    })),
];

/** The eras that only the edits have, each with the finding that adds it. */
export const proposedEras = ({ contract, edited, findings }: Examination) =>
  edited.grid.eras
    .filter(({ id }) => !contract.grid.eras.some((era) => era.id === id))
    .flatMap((era) => {
      const finding = findings.find(({ kind, value = '' }) =>
        kind === 'new_era' ? value === era.id : kind === 'new_version' && era.versions.includes(value),
      );
      return finding ? { era, finding } : [];
    });

/** The command that reads what the report read, and so makes the same edits. */
function updateCommand({ contract: { grid }, evidence }: Examination, target: string): string {
  const flags = Object.entries({
    target,
    first: evidence.history.range.first,
    last: evidence.history.range.last,
  });
  const given = flags.flatMap(([flag, value]) => (value === undefined ? [] : [`--${flag}`, value]));
  return ['erawise', 'drift', '--update', grid.name, ...given].map(shellWord).join(' ');
}

const editBlock = ({ at }: Grid, diff: readonly string[] = []) =>
  diff.length > 0 &&
  markup`<details><summary>The edit to <code>${at.file}</code></summary>${diffBlock(diff)}<p class="note">Make it by hand, or make them all with <code>erawise drift --update</code>.</p></details>`;

function proposalNote(examination: Examination) {
  const ids = proposedEras(examination).map(({ era }) => era.id);
  return (
    ids.length > 0 &&
    markup`<p>Drift proposes <a href="#${examination.contract.grid.name}-eras">${eraText(ids)}</a>, which the contract does not have yet. The findings read the table as if it did. The charts and the grid read it as the contract stands.</p>`
  );
}

/** Acknowledged damage is there all the same, and no check looks at it. */
function allClear({ contract: { grid }, evidence: { history } }: Examination): Html {
  const part = (history.range.first ?? history.range.last) !== undefined && ' in the part read';
  return grid.acknowledge.length > 0
    ? markup`<p>Nothing new${part}. The contract acknowledges the damage below, and its checks skip it.</p>`
    : markup`<p>None${part}. Every check passes, and no column was seen to begin, end or change its unit inside an era.</p>`;
}

function nextSteps(examination: Examination, target: string): Html {
  const {
    contract: { grid },
    findings,
    notes,
    stale,
  } = examination;
  const edits = [...findings, ...notes].filter(({ diff }) => diff?.length).length;
  const command = refreshCommand(stale);
  const models = stale.map(
    (model) => markup`<div><code>${modelName(model)}</code> (${refreshText(model)})</div>`,
  );
  return facts([
    [
      'update',
      edits > 0 &&
        markup`This makes ${counted(edits, 'edit')} to <code>${grid.at.file}</code>:<pre>${updateCommand(examination, target)}</pre>`,
    ],
    ['refresh', stale.length > 0 && [models, command && markup`<pre>${command}</pre>`]],
    ['tell', listed(consumersToTell(grid, findings).map(({ name, contact }) => withContact(name, contact)))],
  ]);
}

function acknowledged({ name, acknowledge }: Grid): Html {
  const rows = acknowledge.map(({ column, check, first, last, reason }) =>
    [column ?? 'the table', check, first ?? 'the start', last ?? 'no end', reason].map(
      (cell) => markup`<td>${cell}</td>`,
    ),
  );
  const heads = ['Column', 'Check', 'From', 'To', 'Reason'];
  return markup`<h4>Acknowledged damage</h4>${scrollingTable(`Acknowledged damage in ${name}`, heads, rows)}`;
}

export function driftSection(examination: Examination, target: string): Html {
  const {
    contract: { grid },
    findings,
    notes,
  } = examination;
  const found = findings.map((finding) => ({
    id: findingId(grid, finding),
    severity: finding.severity,
    title: finding.message,
    facts: factsOf(grid, finding),
    more: editBlock(grid, finding.diff),
  }));
  return markup`${findings.length > 0 ? [proposalNote(examination), cards(found)] : allClear(examination)}
${notes.map(({ message, diff }) => markup`<p class="note">${message}</p>${editBlock(grid, diff)}`)}${nextSteps(examination, target)}
${grid.acknowledge.length > 0 && acknowledged(grid)}`;
}
