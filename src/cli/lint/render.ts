import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Finding, severities } from '../../base/finding.js';
import { githubAnnotation } from '../../base/github.js';
import { sarifLog } from '../../base/sarif.js';
import { counted, listed } from '../../base/words.js';
import { shownPath } from '../../dbt/project.js';
import type { LintFinding } from '../../lint/check-file.js';
import type { Coverage } from '../../lint/coverage.js';
import type { LintResult } from '../../lint/lint.js';
import { rules } from '../../lint/registry.js';
import { print, printJson } from '../output.js';
import type { LintFlags } from './command.js';
import { closingHint, findingsText } from './text.js';

export interface LintReport extends LintResult {
  /** How many findings the baseline holds back, and how many of its entries are gone. */
  readonly baselined: number;
  readonly fixed: number;
  /** How many models were passed over because they belong to packages. */
  readonly inPackages: number;
}

type Options = Pick<LintFlags, 'format' | 'notes'> & { readonly version: string; readonly dir: string };

export function printReport(report: LintReport, { format, notes = false, version, dir }: Options): void {
  const { findings, coverage, ignored, baselined } = report;
  switch (format) {
    case 'text':
      print(
        [...findingsText(report, notes), summary(report).join('\n'), ...closingHint(findings)].join('\n\n'),
      );
      break;
    case 'json':
      printJson({ findings: findings.map(publicFields), coverage, suppressed: { ignored, baselined } });
      break;
    case 'sarif':
      print(
        JSON.stringify(
          sarifLog({
            version,
            rules,
            findings: fromRepository(findings, dir),
            warnings: unanalysed(coverage),
          }),
          null,
          2,
        ),
      );
      break;
    case 'github': {
      const shown = fromRepository(findings, dir).filter(({ severity }) => notes || severity !== 'note');
      print([...shown.map(githubAnnotation), ...summary(report)].join('\n'));
    }
  }
}

export const publicFields = ({
  rule,
  severity,
  model,
  file,
  line,
  column,
  message,
  help,
  gaps,
  exposures,
}: LintFinding) => ({
  rule,
  severity,
  model,
  file,
  line,
  column,
  message,
  help,
  gaps,
  exposures,
});

/** GitHub reads paths from the top of the repository, which may be above the dbt project. */
function fromRepository(findings: readonly Finding[], dir: string): Finding[] {
  let root = dir;
  while (!existsSync(join(root, '.git')) && root !== dirname(root)) root = dirname(root);
  if (root === dirname(root)) return [...findings];
  return findings.map((finding) => ({ ...finding, file: shownPath({ dir: root }, join(dir, finding.file)) }));
}

const unfollowedShown = 5;

export function unanalysed(coverage: Coverage): string[] {
  const whole = new Set(coverage.unanalysed.map(({ model }) => model));
  const unfollowed = coverage.unfollowed.filter(({ model }) => !whole.has(model));
  return [
    ...coverage.unanalysed.map(({ model, reason }) => `Not analysed: ${model}: ${reason}.`),
    ...unfollowed
      .slice(0, unfollowedShown)
      .map(
        ({ file, line, origins, reason }) =>
          `Not followed: ${listed(origins)} at ${file}:${line}: ${reason}.`,
      ),
    ...(unfollowed.length > unfollowedShown
      ? [
          `Not followed: gaps at ${counted(unfollowed.length - unfollowedShown, 'more place')}. --format json lists them.`,
        ]
      : []),
  ];
}

function summary({ findings, coverage, ignored, baselined, fixed, inPackages }: LintReport): string[] {
  const { models, analysed, uncompiled, unseen_macro_calls: calls, unresolved } = coverage;
  const counts = severities.map((one) =>
    counted(findings.filter(({ severity }) => severity === one).length, one),
  );
  const held = [ignored > 0 && `${ignored} ignored`, baselined > 0 && `${baselined} in the baseline`].filter(
    Boolean,
  );
  const lines = [
    ...unanalysed(coverage),
    calls > 0 &&
      `${counted(uncompiled, 'model')} read from Jinja, with ${counted(calls, 'macro call')} unseen. After "dbt compile" those are linted too.`,
    unresolved.length > 0 &&
      `${counted(unresolved.length, 'column')} under a default could not be traced to the source. --format json lists them.`,
    inPackages > 0 &&
      `${counted(inPackages, 'model')} of packages passed over. --include-packages lints them.`,
    fixed > 0 && `${counted(fixed, 'finding')} of the baseline no longer found. --write-baseline drops them.`,
    `${counts.join(', ')}${held.length > 0 ? ` (and ${held.join(', ')})` : ''}. Analysed ${analysed.toLocaleString('en-US')} of ${counted(models, 'model')}.`,
  ];
  return lines.filter((line) => line !== false);
}
