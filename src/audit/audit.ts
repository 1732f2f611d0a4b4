// Which numbers are wrong today: drafts for the tables in scope, the lint over them, and a count for each finding.
import { severities } from '../base/finding.js';
import type { ManifestNode } from '../dbt/manifest.js';
import type { Project } from '../dbt/project.js';
import { Gaps } from '../gaps/gaps.js';
import { exposuresDownstream } from '../lineage/exposures.js';
import type { Lineage } from '../lineage/lineage.js';
import type { Coverage } from '../lint/coverage.js';
import { deniesSomething, placeholderTest } from '../lint/evidence/placeholder.js';
import { lint, type LintResult } from '../lint/lint.js';
import { TRUE } from '../sql/conditions.js';
import type { Session } from '../warehouse/session.js';
import { questioned } from './findings/counts.js';
import { type AuditFinding, verdictOn, withoutEchoes } from './findings/verdict.js';
import type { Scope } from './scope/scope.js';
import { eachApart, type Skipped, skippedOf, together } from './tables/apart.js';
import { AuditedTable } from './tables/audited.js';
import { draftAll } from './tables/drafts.js';
import { contractedRows, draftedRows } from './tables/table-rows.js';

export interface Audit {
  readonly scope: Scope;
  /** Notes last, and the largest share first. Their `exposures` are unique ids. */
  readonly findings: readonly AuditFinding[];
  readonly tables: readonly AuditedTable[];
  readonly skipped: readonly Skipped[];
  readonly coverage: Coverage;
  /** How many more were silenced by comments. */
  readonly ignored: number;
}

/** These guard against what may happen, and show no number to be wrong today. */
const precautions = ['bypasses-view', 'incomplete-case', 'lenient-cast', 'missing-not-null', 'unused-ignore'];

function lintFor(project: Project, lineage: Lineage, models: readonly ManifestNode[]): Promise<LintResult> {
  const { settings } = project;
  const rules = {
    ...settings.lint.rules,
    ...Object.fromEntries(precautions.map((id) => [id, 'off' as const])),
  };
  // With no view to offer "not recorded", a word such as 'unknown' is the honest one. It is followed like the null.
  const isPlaceholder = placeholderTest(settings.lint.placeholders);
  const isHonest = (value: string) =>
    isPlaceholder({ kind: 'literal', type: 'string', value }) && !deniesSomething(value);
  const gaps = new Gaps(lineage, settings.labels, Date.now(), { isHonest });
  const workspace = { ...project, settings: { ...settings, lint: { ...settings.lint, rules } } };
  return lint(lineage, { models, contracts: [] }, workspace, { gaps });
}

const worstFirst = (a: AuditFinding, b: AuditFinding): number =>
  Number(a.severity === 'note') - Number(b.severity === 'note') ||
  (b.share ?? 0) - (a.share ?? 0) ||
  severities.indexOf(a.severity) - severities.indexOf(b.severity);

export async function audit(session: Session, scope: Scope): Promise<Audit> {
  const { project, warehouse, progress } = session;
  const { dialect } = warehouse;
  const { lineage, models } = scope;
  const { drafted, skipped } = await draftAll(
    session,
    scope.planned.filter(({ wanted }) => wanted.length > 0),
  );
  lineage.adopt(drafted.map(({ grid }) => grid));
  const tables = [
    ...scope.contracted.map(
      (one) => new AuditedTable(one.grid, one.homes, contractedRows(dialect, lineage, one)),
    ),
    ...drafted.map((one) => new AuditedTable(one.grid, one.members, draftedRows(dialect, one), one)),
  ];
  const byNode = new Map(tables.flatMap((table) => table.homes.map(({ node }) => [node, table])));
  const tableOf = (node: ManifestNode) =>
    byNode.get(node) ?? tables.find(({ grid }) => grid === lineage.generated.get(node)?.grid);

  const { findings, evidence, coverage, ignored } = await lintFor(project, lineage, models);
  const asked = findings.map((finding) => questioned(finding, { dialect, evidence, tables, tableOf }));
  const counts = asked.flatMap((one) => [...one.counts, ...(one.holders ?? [])]);
  progress('Counting the rows behind each finding');
  const { failures } = await eachApart(
    warehouse,
    tables,
    ({ homes }) => homes[0]?.table.name ?? '',
    together((table) =>
      table.count(warehouse, [
        ...(table.drafted ? [] : [TRUE]),
        ...counts.flatMap((one) => (one.table === table ? [one.condition, one.reaching ?? TRUE] : [])),
      ]),
    ),
  );
  const exposuresOf = exposuresDownstream(lineage);
  return {
    scope,
    findings: withoutEchoes(
      asked.flatMap((one) => verdictOn(one, evidence) ?? []),
      lineage,
    )
      .map((finding) => ({ ...finding, exposures: exposuresOf(finding.model).map(({ id }) => id) }))
      .sort(worstFirst),
    tables,
    skipped: [...scope.skipped, ...skipped, ...failures.map(skippedOf)],
    coverage: {
      ...coverage,
      models: coverage.models + scope.blocked.length,
      unanalysed: [
        ...coverage.unanalysed,
        ...scope.blocked.map(({ id }) => ({
          model: id,
          reason: 'it is built on a contract that cannot be read',
        })),
      ],
    },
    ignored,
  };
}
