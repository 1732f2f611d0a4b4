import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { writeText } from '../../base/files.js';
import { InputError } from '../../base/problem.js';
import { counted } from '../../base/words.js';
import type { Grid } from '../../contract/grid/grid.js';
import type { Project } from '../../dbt/project.js';
import { verdictText } from '../../drift/summary.js';
import { Gaps } from '../../gaps/gaps.js';
import { reachIn } from '../../gaps/reach.js';
import { reportPage } from '../../report/page.js';
import type { Reach } from '../../report/readers.js';
import { examine, openLog } from '../drift/examine.js';
import { openLineage } from '../lint/open-lineage.js';
import { checkHtmlName, print, warn } from '../output.js';
import { withSession } from '../warehouse-session.js';
import type { ReportFlags } from './command.js';

function checkFiles({ output, logFile }: ReportFlags): void {
  checkHtmlName(output);
  if (logFile !== undefined && !existsSync(logFile)) {
    const help = 'Check the path, or start it with "erawise drift --log-file".';
    throw new InputError({
      code: 'unreadable-file',
      at: { file: logFile },
      message: 'There is no such log.',
      help,
    });
  }
}

/** The rest of the report does without the manifest, so a broken one is no reason to stop. */
async function readReach({ dir, settings }: Project, grids: readonly Grid[]): Promise<Reach | undefined> {
  try {
    const { lineage } = openLineage({ projectDir: dir }, () => ({
      contracts: grids.map((grid) => ({ grid })),
      broken: [],
    }));
    const models = await reachIn(
      lineage,
      new Gaps(lineage, settings.labels),
      [...lineage.manifest.nodes.values()].filter(
        (node) => lineage.hasSql(node) || lineage.generated.get(node)?.role === 'reconciled',
      ),
    );
    return { models, exposures: lineage.manifest.exposures };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    warn(error.problems);
    return undefined;
  }
}

export async function runReport(name: string | undefined, flags: ReportFlags): Promise<void> {
  checkFiles(flags);
  const { path, tables, problems } = await withSession(flags, async (session) => {
    const { project, target } = session;
    const { entries: log } = openLog(project, flags.logFile);
    const { tables, problems, grids } = await examine(session, name, flags);
    const path =
      flags.output === undefined ? resolve(project.dir, 'erawise-report.html') : resolve(flags.output);
    const reach = existsSync(project.manifestPath) ? await readReach(project, grids) : undefined;
    session.signal.throwIfAborted();
    writeText(
      path,
      reportPage({ project: project.name, target, now: new Date(), tables, problems, log, reach }),
    );
    return { path, tables, problems };
  });
  const findings = tables.flatMap((table) => table.findings).length;
  const acknowledged = tables.flatMap((table) => table.contract.grid.acknowledge).length;
  print(`Wrote ${path}: ${counted(tables.length, 'table')}, ${verdictText(findings, acknowledged)}.`);
  if (problems.length > 0) throw new InputError(problems);
}
