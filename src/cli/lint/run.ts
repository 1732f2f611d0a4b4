import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { packageFile, readText, writeText } from '../../base/files.js';
import { InputError, type Location, type Problem } from '../../base/problem.js';
import { counted, suggestion } from '../../base/words.js';
import { refuseBroken } from '../../dbt/contracts.js';
import { shownPath, type Workspace } from '../../dbt/project.js';
import { settingsFile, settingsFileIn } from '../../dbt/settings.js';
import {
  applyBaseline,
  type Baseline,
  baselineOf,
  baselineText,
  parseBaseline,
} from '../../lint/baseline.js';
import { lint, type LintResult } from '../../lint/lint.js';
import { ruleIds } from '../../lint/registry.js';
import { select } from '../../lint/select.js';
import { staleness } from '../../lint/staleness.js';
import { parseYamlFile } from '../../yaml/file.js';
import { exitWithFindings, inform, print, warn } from '../output.js';
import type { LintFlags } from './command.js';
import { openLineage } from './open-lineage.js';
import { printReport } from './render.js';

/** About 100 MB. A smaller project lets go of none, and so never parses a model twice. */
const plansKept = 1000;

export async function runLint(paths: readonly string[], flags: LintFlags, version: string): Promise<void> {
  if (flags.explain !== undefined) {
    if (!ruleIds.includes(flags.explain)) throw new InputError(unknownRule(flags.explain));
    print(readText(packageFile(`docs/rules/${flags.explain}.md`)));
    return;
  }
  const { lineage, grids, broken, workspace, project } = openLineage(flags);
  // What a broken contract would have found must not drop out of the baseline.
  if (flags.writeBaseline) refuseBroken(broken);
  checkRuleSettings(workspace);
  const baselinePath = flags.baseline
    ? resolve(flags.baseline)
    : resolve(workspace.dir, workspace.settings.lint.baseline);
  const baseline = readBaseline(baselinePath, workspace, flags);
  const includePackages = flags.includePackages ?? false;
  const { selection, isWanted, inPackages } = select(lineage, grids, workspace, { paths, includePackages });
  if (project) warn(staleness(lineage, grids, project, isWanted));

  const result = await lint(lineage, selection, workspace, { plansKept });
  // Entries for what this run did not see are neither fixed nor to be dropped.
  const unseen = new Set(result.coverage.unanalysed.map(({ model }) => model));
  const seen = new Set(result.targets.map(({ model }) => model).filter((model) => !unseen.has(model)));
  if (flags.writeBaseline) {
    const kept = baseline.filter(({ model }) => !seen.has(model) && lineage.manifest.nodes.has(model));
    writeBaseline(baselinePath, workspace, kept, result);
    return;
  }
  const { fresh, fixed } = applyBaseline(
    result.findings,
    baseline.filter(({ model }) => seen.has(model)),
  );
  const baselined = result.findings.length - fresh.length;
  printReport(
    { ...result, findings: fresh, baselined, fixed, inPackages },
    { ...flags, version, dir: workspace.dir },
  );
  refuseBroken(broken);
  if (fresh.some(({ severity }) => severity === 'error' || (flags.strict && severity === 'warning'))) {
    exitWithFindings();
  }
}

const unknownRule = (id: string, at?: Location): Problem => ({
  code: 'unknown-rule',
  at,
  message: `There is no rule "${id}".`,
  help: suggestion(id, ruleIds),
});

function checkRuleSettings({ dir, settings }: Workspace): void {
  const unknown = Object.keys(settings.lint.rules).filter((id) => !ruleIds.includes(id));
  if (unknown.length === 0) return;
  const file = settingsFileIn(dir) ?? settingsFile;
  const { locate } = parseYamlFile(file, readText(join(dir, file)));
  throw new InputError(unknown.map((id) => unknownRule(id, locate(['lint', 'rules', id]))));
}

/** Only a file that `--baseline` names for reading must exist. */
function readBaseline(path: string, workspace: Workspace, flags: LintFlags): Baseline {
  const isOptional = flags.writeBaseline ?? flags.baseline === undefined;
  if ((flags.baseline === false && !flags.writeBaseline) || (isOptional && !existsSync(path))) return [];
  const shown = shownPath(workspace, path);
  return parseBaseline(shown, readText(path, shown));
}

function writeBaseline(path: string, workspace: Workspace, kept: Baseline, { findings }: LintResult): void {
  const baseline = [...kept, ...baselineOf(findings)];
  writeText(path, baselineText(baseline));
  const total = baseline.reduce((sum, { count }) => sum + count, 0);
  inform(
    `Wrote ${counted(total, 'finding')} to ${shownPath(workspace, path)}. Commit it, and only new ones will fail.`,
  );
}
