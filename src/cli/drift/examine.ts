// What `drift` and `report` both read.
import { resolve } from 'node:path';
import { InputError, type Problem } from '../../base/problem.js';
import type { Grid } from '../../contract/grid/grid.js';
import { relationsRead } from '../../contract/grid/homes.js';
import { problemsOf, readContracts, selectContracts } from '../../dbt/contracts.js';
import { type Project, shownPath } from '../../dbt/project.js';
import { masked, secretVariables } from '../../dbt/secrets.js';
import { staleModels } from '../../drift/downstream.js';
import { readNewcomers } from '../../drift/evidence/newcomers.js';
import { describeTables } from '../../drift/evidence/tables.js';
import { type Examination, investigate } from '../../drift/investigate.js';
import { type Log, logFile, readLog } from '../../drift/log.js';
import { Lineage } from '../../lineage/lineage.js';
import type { Session } from '../../warehouse/session.js';
import type { RangeFlags } from '../options.js';

export const openLog = (project: Project, given: string | undefined): Log & { readonly path: string } => {
  const path = given === undefined ? resolve(project.dir, logFile) : resolve(given);
  return { ...readLog(path, shownPath(project, path)), path };
};

export interface Examined {
  readonly tables: readonly Examination[];
  /** Why the other contracts could not be checked. Each names its file. */
  readonly problems: readonly Problem[];
  /** Every contract that could be read, asked for or not. */
  readonly grids: readonly Grid[];
}

/** Failures that no contract is to blame for. */
const general = new Set(['no-connection', 'no-dbt', 'dbt-cloud-cli', 'dbt-failed']);

function ownProblems(error: unknown, { signal }: Session): readonly Problem[] {
  const isOwn = error instanceof InputError && !error.problems.some(({ code }) => general.has(code));
  if (isOwn && !signal.aborted) return error.problems;
  throw error;
}

/** A broken contract does not keep the others from being checked. Throws when none could be. */
export async function examine(
  session: Session,
  name: string | undefined,
  { first, last, update }: RangeFlags & { readonly update?: boolean },
): Promise<Examined> {
  const { project, warehouse, progress } = session;
  const read = readContracts(project);
  const { contracts } = read;
  const all = contracts.map(({ grid }) => grid);
  const { grids, broken } = selectContracts(project, name, read);
  const problems = problemsOf(broken);
  progress('Listing columns');
  const describe = (some: readonly Grid[]) => describeTables(warehouse, session.resolve, some);
  // One batch, unless it fails: then each contract finds out whether it was the cause.
  const together =
    grids.length > 1
      ? await describe(grids).catch((error: unknown) => void ownProblems(error, session))
      : undefined;
  let lineage: Lineage | undefined;
  const results: Examination[] = [];
  for (const contract of contracts.filter(({ grid }) => grids.includes(grid))) {
    const { grid } = contract;
    try {
      const tables = together ?? (await describe([grid]));
      progress(`Checking ${grid.name}`);
      const drift = await investigate(warehouse, contract, {
        tables,
        newcomers: await readNewcomers(warehouse, session, grid),
        range: { first, last },
        verify: update,
      });
      const relations = relationsRead(grid).map((relation) => tables(relation).sql);
      lineage ??= await lineageOf(session, grids);
      results.push({ ...drift, relations, stale: await staleModels(lineage, grid, drift.findings) });
    } catch (error) {
      // With several contracts, the warehouse's words do not say whose query it refused. A slip may be the cause.
      const own = ownProblems(error, session).map((problem) => ({ ...problem, at: problem.at ?? grid.at }));
      problems.push(...own, ...grid.doubts);
    }
  }
  if (results.length === 0) throw new InputError(problems);
  // They go into results too, where nothing else would hide a secret.
  const hide = (text: string) => masked(text, secretVariables());
  const shown = problems.map((one) => ({
    ...one,
    message: hide(one.message),
    help: one.help && hide(one.help),
  }));
  return { tables: results, problems: shown, grids: all };
}

async function lineageOf({ project, manifest: read }: Session, grids: readonly Grid[]): Promise<Lineage> {
  const manifest = await read();
  const files = { dir: project.dir, projectName: manifest.projectName };
  return new Lineage({ manifest, catalog: new Map(), grids, files, adapter: project.settings.dialect });
}
