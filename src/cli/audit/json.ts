import type { Audit } from '../../audit/audit.js';
import type { Scope } from '../../audit/scope/scope.js';
import { allSkipped, auditedTables, plannedTables } from '../../audit/summary.js';
import type { Written } from '../../audit/write-drafts.js';
import { publicFields } from '../lint/render.js';

export const dryRunJson = (scope: Scope) => ({
  dry_run: true,
  findings: [],
  tables: plannedTables(scope),
  skipped: allSkipped(scope, scope.skipped),
  models: scope.models.map(({ id }) => id),
});

export const auditJson = (audit: Audit, written?: readonly Written[]) => ({
  findings: audit.findings.map((finding) => {
    const { rows, share, span, measured, guesses, behind } = finding;
    const relations = behind.map(({ table }) => table.relation);
    return {
      ...publicFields(finding),
      rows,
      share,
      relations,
      first: span?.first ?? null,
      last: span?.last ?? null,
      measured,
      guesses,
    };
  }),
  tables: auditedTables(audit),
  skipped: allSkipped(audit.scope, audit.skipped),
  coverage: { ...audit.coverage, partly_seen: audit.scope.uncompiled.map(({ id }) => id) },
  suppressed: { ignored: audit.ignored },
  drafts: written,
});
