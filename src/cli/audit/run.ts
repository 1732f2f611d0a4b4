import { audit } from '../../audit/audit.js';
import { parsedProject } from '../../audit/scope/project.js';
import { scopeOf } from '../../audit/scope/scope.js';
import { auditedTables } from '../../audit/summary.js';
import { writeDrafts } from '../../audit/write-drafts.js';
import { writeText } from '../../base/files.js';
import { InputError } from '../../base/problem.js';
import { problemsOf } from '../../dbt/contracts.js';
import { checkHtmlName, exitWithFindings, inform, print, printJson, warn } from '../output.js';
import { withSession } from '../warehouse-session.js';
import type { AuditFlags } from './command.js';
import { auditJson, dryRunJson } from './json.js';
import { auditPage } from './page.js';
import { asMarkdown, asText } from './render.js';
import { auditSections, dryRunSections, type Section } from './sections.js';

function show({ format }: AuditFlags, json: object, sections: readonly Section[]): void {
  if (format === 'json') printJson(json);
  else print(format === 'markdown' ? asMarkdown(sections) : asText(sections));
}

export async function runAudit(flags: AuditFlags): Promise<void> {
  checkHtmlName(flags.html);
  await withSession(flags, async (session) => {
    const { project } = session;
    const scope = await scopeOf(session, await parsedProject(session), flags.select);
    warn([...scope.warnings, ...problemsOf(scope.broken)]);
    if (flags.dryRun) {
      show(flags, dryRunJson(scope), dryRunSections(scope));
      return;
    }
    const result = await audit(session, scope);
    session.signal.throwIfAborted();
    const drafts = result.tables.flatMap(({ drafted }) => drafted ?? []);
    const written = flags.write ? writeDrafts(project, drafts, scope.broken) : undefined;
    const sections = auditSections(result, { ...flags, written });
    show(flags, auditJson(result, written), sections);
    if (flags.html !== undefined) {
      writeText(flags.html, auditPage(sections, { project: project.name, target: session.target }));
      inform(`Wrote ${flags.html}.`);
    }
    if (result.findings.some(({ severity }) => severity !== 'note')) exitWithFindings();
    else if (auditedTables(result).length === 0 && result.skipped.length > 0) {
      const help = 'Load the data, or name a --target that holds it.';
      throw new InputError({ code: 'no-table', message: 'No table could be read.', help });
    }
  });
}
