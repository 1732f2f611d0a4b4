// The report: each table's history, drift and contract.
import type { Problem } from '../base/problem.js';
import { renderLocation } from '../base/render-problem.js';
import { counted, listed } from '../base/words.js';
import { contractWarnings } from '../contract/grid/warnings.js';
import { relationText } from '../contract/values/relation-name.js';
import type { Examination } from '../drift/investigate.js';
import type { LogEntry } from '../drift/log.js';
import { coverageText, verdictText, withContact } from '../drift/summary.js';
import { hasGaps } from '../gaps/start.js';
import { changelogList, gridTable } from './contract.js';
import { erasTable, timelineOf } from './eras.js';
import { driftSection } from './findings.js';
import { heatmap } from './heatmap.js';
import { type Content, facts, type Html, markup, scrollingTable } from './html.js';
import { type Reach, readersSection } from './readers.js';
import { pageShell } from './shell.js';
import { valueMix } from './value-mix.js';
import { violationLog } from './violation-log.js';

export interface Report {
  readonly project: string;
  readonly target: string;
  readonly now: Date;
  readonly tables: readonly Examination[];
  /** Why other contracts are not among the tables. */
  readonly problems?: readonly Problem[];
  readonly log: readonly LogEntry[];
  readonly reach?: Reach;
}

function verdict({ contract, findings }: Examination): Html {
  const severity = findings.some((it) => it.severity === 'error')
    ? 'error'
    : findings.length > 0
      ? 'warning'
      : 'clean';
  return markup`<span class="badge ${severity}">${verdictText(findings.length, contract.grid.acknowledge.length)}</span>`;
}

function summary({ contract: { grid }, evidence: { history }, relations }: Examination): Html {
  const consumers = grid.consumers.map(
    ({ name, contact, columns }) =>
      `${withContact(name, contact)}${columns.length > 0 ? `, reading ${listed(columns)}` : ''}`,
  );
  const unplaced =
    history.unpartitioned > 0
      ? `; ${counted(history.unpartitioned, 'row')} with no partition, not drawn`
      : '';
  return facts([
    ['table', grid.family ? relationText(grid.family) : relations[0]],
    ['read', coverageText(history) + unplaced],
    ['status', `${grid.status}${grid.reviewed ? `, reviewed ${grid.reviewed}` : ''}`],
    ['on violation', grid.onViolation],
    ['owner', withContact(grid.owner?.team, grid.owner?.channel) || 'none named'],
    ['consumers', consumers.join('; ')],
  ]);
}

function tableSection(examination: Examination, { target, now, log, reach }: Report): Html {
  const { grid } = examination.contract;
  const timeline = timelineOf(examination);
  const parts: [string, Content][] = [
    ['Null rate', timeline.steps.length > 0 && heatmap(examination, timeline)],
    ['Value mix', valueMix(examination, timeline)],
    ['Drift', driftSection(examination, target)],
    ['Gaps downstream', hasGaps(grid) && readersSection(grid, reach)],
    ['Eras', erasTable(examination)],
    ['Grid', gridTable(grid, timeline)],
    ['Changelog', changelogList(grid, timeline)],
    [
      'Violation log',
      violationLog(
        grid.name,
        log.filter(({ table }) => table === grid.name),
      ),
    ],
  ];
  const shown = parts
    .filter(([, content]) => content)
    .map(([title, content]) => ({
      title,
      content,
      id: `${grid.name}-${title.toLowerCase().replace(' ', '-')}`,
    }));
  return markup`<section id="${grid.name}">
<div class="title"><h2>${grid.name} <a href="#${grid.name}-drift">${verdict(examination)}</a></h2>
<nav aria-label="Parts of ${grid.name}">${shown.map(({ id, title }) => markup`<a href="#${id}">${title}</a>`)}</nav></div>
${grid.description && markup`<p>${grid.description}</p>`}<div class="summary">${summary(examination)}</div>
${contractWarnings(grid, now).map(({ message, help }) => markup`<p class="note"><span class="badge warning">warning</span> ${message} ${help}</p>`)}
${shown.map(({ id, title, content }) => markup`<h3 id="${id}">${title}</h3>${content}\n`)}</section>`;
}

function overview(tables: readonly Examination[]): Html {
  const rows = tables.map((examination) => {
    const { name, owner, status, eras } = examination.contract.grid;
    const cells = [
      verdict(examination),
      status,
      withContact(owner?.team, owner?.channel),
      eras.length,
      coverageText(examination.evidence.history),
    ];
    return markup`<th scope="row"><a href="#${name}">${name}</a></th>${cells.map((cell) => markup`<td>${cell}</td>`)}`;
  });
  return scrollingTable('Tables', ['Table', 'Drift', 'Status', 'Owner', 'Eras', 'Read'], rows);
}

function unchecked(problems: readonly Problem[]): Html {
  const lines = problems.map(
    ({ at, message, help }) =>
      markup`<p class="note"><span class="badge error">error</span> <code>${at && renderLocation(at)}</code> ${message} ${help}</p>`,
  );
  return markup`<section id="not-checked"><div class="title"><h2>Not checked</h2></div>${lines}</section>`;
}

export function reportPage(report: Report): string {
  const { project, target, now, tables, problems = [] } = report;
  const body = [
    problems.length > 0 && unchecked(problems),
    tables.length > 1 && overview(tables),
    tables.map((table) => tableSection(table, report)),
  ];
  return pageShell({ title: `${project}: eras and drift`, target, now, body });
}
