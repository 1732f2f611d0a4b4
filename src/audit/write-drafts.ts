// Saves the drafts of the tables that have eras, so that `lint` can keep watch.
import { join, resolve } from 'node:path';
import { stringify } from 'yaml';
import { readText, writeText } from '../base/files.js';
import { isPresent } from '../base/listing.js';
import { attempted, type Problem } from '../base/problem.js';
import { contractsFolder } from '../dbt/contracts.js';
import { type Project, shownPath } from '../dbt/project.js';
import { wordsIn } from '../lineage/unseen.js';
import type { Drafted } from './tables/drafts.js';

export interface Written {
  readonly relation: string;
  readonly file: string;
  /** Set when the draft was not saved. */
  readonly reason?: string;
}

export const hasEras = ({ draft }: Drafted): boolean => draft.eras.length > 1;

/** The columns that were not read are listed, or `drift` would take them for new ones. */
function textOf({ draft, columns, wanted, time }: Drafted): string {
  const ignore = columns
    .filter((column) => !wanted.includes(column) && column !== time?.column)
    .map(({ name }) => name);
  const remark =
    '# erawise audit read only the columns that a finding could rest on. These were not read, and the view leaves\n' +
    '# them out. For all columns, delete this file and run "erawise init".\n';
  return ignore.length > 0
    ? `${draft.text}\n${remark}${stringify({ ignore }, { version: '1.1', directives: false })}`
    : draft.text;
}

/** No file is replaced. `broken` are the mistakes of contracts, any of which may be that table's. */
export function writeDrafts(
  project: Project,
  all: readonly Drafted[],
  broken: readonly Problem[],
): Written[] {
  const mentions = (file: string, { node }: Drafted) =>
    attempted([() => wordsIn(readText(resolve(project.dir, file))).has(node.name.toLowerCase())]).results[0];
  return all.filter(hasEras).map((drafted) => {
    const { relation, name } = drafted;
    const path = join(contractsFolder(project), `${name}.yml`);
    const file = shownPath(project, path);
    if (isPresent(path)) return { relation, file, reason: `${file} exists already.` };
    const rival = broken.find(({ at }) => at && mentions(at.file, drafted))?.at?.file;
    if (rival !== undefined)
      return { relation, file, reason: `${rival} may be its contract, and cannot be read.` };
    writeText(path, textOf(drafted));
    return { relation, file };
  });
}
