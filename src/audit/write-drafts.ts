// Saves the drafts of the tables that have eras, so that `lint` can keep watch.
import { join } from 'node:path';
import { writeText } from '../base/files.js';
import { isPresent } from '../base/listing.js';
import { editContract } from '../contract/edit.js';
import { partitionReadings } from '../contract/grid/homes.js';
import { type BrokenContract, contractsFolder } from '../dbt/contracts.js';
import { editorLine, keepEditorSchema } from '../dbt/editor-schema.js';
import { type Project, shownPath } from '../dbt/project.js';
import type { Surveyed } from '../init/survey/survey.js';
import { documentRows } from '../profile/keys/columns.js';
import { commentLines } from '../yaml/layout.js';
import type { Drafted } from './tables/drafts.js';

export interface Written {
  readonly relation: string;
  readonly file: string;
  /** Set when the draft was not saved. */
  readonly reason?: string;
}

export const hasEras = ({ draft, time }: Drafted): boolean => time !== undefined && draft.eras.length > 1;

const remark = `erawise audit read only the columns and keys that a finding could rest on. The view leaves out the
rest, which "ignore" lists. For all of them, delete this file and run "erawise init".`;

/** What was not read is listed, or `drift` would take it for new. */
function textOf(file: string, { draft, grid, members, wanted, survey }: Drafted): string {
  const times = [grid.partition, ...partitionReadings(grid, grid.eras)].map(({ column }) =>
    column.toLowerCase(),
  );
  const isWhole = (name: string) =>
    times.includes(name) ||
    (wanted.includes(name) &&
      !survey.columns.some((column) => column.source.column.toLowerCase() === name && mayHoldKeys(column)));
  const unread = members
    .flatMap(({ columns }) => columns.map(({ name }) => name))
    .filter((name) => !isWhole(name.toLowerCase()));
  if (unread.length === 0) return draft.text;
  const text = editContract(file, draft.text, (contract) => {
    contract.append(['ignore'], ...new Set(unread));
  });
  return `${commentLines(remark)}\n${text}`;
}

const mayHoldKeys = (column: Surveyed): boolean =>
  column.fields !== undefined || documentRows(column, column.tallies) > 0;

/** No file is replaced. */
export function writeDrafts(
  project: Project,
  all: readonly Drafted[],
  broken: readonly BrokenContract[],
): Written[] {
  return all.filter(hasEras).map((drafted) => {
    const { relation, name, members } = drafted;
    const path = join(contractsFolder(project), `${name}.yml`);
    const file = shownPath(project, path);
    if (isPresent(path)) return { relation, file, reason: `${file} exists already.` };
    const rival = broken.find(({ words }) => members.some(({ node }) => words.has(node.name.toLowerCase())));
    if (rival)
      return { relation, file, reason: `The contract ${rival.name} may be its own, and cannot be read.` };
    writeText(path, editorLine + textOf(file, drafted));
    keepEditorSchema(project);
    return { relation, file };
  });
}
