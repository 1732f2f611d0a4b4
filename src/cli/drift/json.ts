import { testName } from '../../checks/contract-checks.js';
import type { Grid } from '../../contract/grid/grid.js';
import type { Examination, Reported } from '../../drift/investigate.js';
import { consumersToTell, modelName, rowsRead } from '../../drift/summary.js';
import type { DriftResult } from './render.js';

function findingJson(grid: Grid, finding: Reported): object {
  const { kind, severity, check, column, value, extent, rows, message, cause, repair, edit, fails, diff } =
    finding;
  return {
    ...{ table: grid.name, kind, severity, column: column ?? null, value: value ?? null },
    check: check ?? null,
    test: fails === undefined ? null : testName(grid, fails),
    first: extent.spans[0]?.first ?? null,
    last: extent.spans.at(-1)?.last ?? null,
    ongoing: extent.isOngoing,
    ...{ spans: extent.spans, partitions: extent.partitions, eras: extent.eras, rows: rows ?? null },
    ...{ message, cause, repair: repair ?? null },
    edit: edit ? { effect: edit.effect, summary: edit.summary, diff, after: finding.after } : null,
  };
}

function tableJson(examination: Examination, isUpdate: boolean): object {
  const { contract, edited, evidence, findings, notes, relations, remaining, stale } = examination;
  const { grid } = contract;
  return {
    ...{ table: grid.name, file: grid.at.file, relations },
    rows: rowsRead(evidence.history),
    partitions: evidence.history.partitions.length,
    notes,
    refresh: stale.map((model) => ({
      model: model.node.id,
      name: modelName(model),
      materialized: model.node.materialized ?? null,
      needs: model.needs,
    })),
    owner: grid.owner ?? null,
    tell: consumersToTell(grid, findings).map(({ name, contact }) => ({ name, contact: contact ?? null })),
    updated: isUpdate && edited.text !== contract.text,
    remaining: (isUpdate ? remaining : findings).length,
  };
}

export const driftJson = ({ tables, isUpdate, log }: DriftResult): object => ({
  findings: tables.flatMap(({ contract, findings }) => findings.map((it) => findingJson(contract.grid, it))),
  tables: tables.map((table) => tableJson(table, isUpdate)),
  log: log ?? null,
});
