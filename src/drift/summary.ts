// What the terminal and the report both say about a table's drift.
import { shellWord } from '../base/display.js';
import { counted } from '../base/words.js';
import { testName } from '../checks/contract-checks.js';
import type { Consumer, Grid } from '../contract/grid/grid.js';
import { spanText } from '../contract/values/partition-span.js';
import type { StoredModel } from './downstream.js';
import type { History } from './evidence/history.js';
import type { DriftFinding } from './finding.js';
import type { Reported } from './investigate.js';
import { extentText } from './wording.js';

export const rowsRead = (history: History): number =>
  history.rowsIn([...history.slices.keys()]) + history.unpartitioned;

/** `146,000 rows, 2025-01-01 to 2026-12-31`. */
export function coverageText(history: History): string {
  const [first, last = ''] = [history.partitions[0], history.partitions.at(-1)];
  return `${counted(rowsRead(history), 'row')}${first === undefined ? '' : `, ${spanText({ first, last })}`}`;
}

/** `no drift, apart from 2 acknowledgements`. */
export const verdictText = (findings: number, acknowledged: number): string =>
  (findings > 0 ? counted(findings, 'finding') : 'no drift') +
  (acknowledged > 0 ? `, apart from ${counted(acknowledged, 'acknowledgement')}` : '');

/** A finding's facts, each with its label. */
export function factsOf(
  grid: Grid,
  { extent, rows, fails, cause, repair, edit, after }: Reported,
): [string, string][] {
  const facts: [string, string | undefined][] = [
    ['when', extentText(extent)],
    ['rows', rows ? rows.toLocaleString('en-US') : undefined],
    ['fails', fails && testName(grid, fails)],
    ['cause', cause],
    ['repair', repair],
    ['accept', edit?.summary],
    ['after', after.join(' ')],
  ];
  return facts.flatMap(([label, text]) => (text ? [[label, text]] : []));
}

/** A consumer that lists no columns may read any. Nobody reads a new column yet. */
export const consumersToTell = ({ consumers }: Grid, findings: readonly DriftFinding[]): Consumer[] =>
  consumers.filter(({ columns }) =>
    findings.some(
      ({ kind, column }) =>
        kind !== 'new_column' &&
        kind !== 'new_era' &&
        (column === undefined || columns.length === 0 || columns.includes(column)),
    ),
  );

export const withContact = (name?: string, contact?: string): string =>
  name && contact ? `${name} (${contact})` : (name ?? contact ?? '');

export const modelName = ({ node: { name, version } }: StoredModel): string =>
  version === undefined ? name : `${name}.v${version}`;

export function refreshText({ node, needs }: StoredModel): string {
  if (node.kind === 'snapshot') return 'snapshot: no refresh can rebuild its history, so correct it in place';
  const remedies = {
    run: 'the next run rebuilds it',
    full_refresh: 'an ordinary run keeps its old rows',
    backfill: 'it refuses a full refresh, so use "erawise backfill"',
  };
  return `${node.materialized ?? ''}: ${remedies[needs]}`;
}

/** The one command that rebuilds all that dbt can. */
export function refreshCommand(stale: readonly StoredModel[]): string | undefined {
  const rebuilt = stale.filter(({ needs }) => needs !== 'backfill');
  const flag = rebuilt.some(({ needs }) => needs === 'full_refresh') ? ' --full-refresh' : '';
  return rebuilt.length > 0
    ? `dbt build${flag} --select ${rebuilt.map(modelName).map(shellWord).join(' ')}`
    : undefined;
}
