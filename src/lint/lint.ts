import type { Grid } from '../contract/grid/grid.js';
import type { ManifestNode } from '../dbt/manifest.js';
import type { Workspace } from '../dbt/project.js';
import { Gaps } from '../gaps/gaps.js';
import { exposuresDownstream } from '../lineage/exposures.js';
import type { Lineage } from '../lineage/lineage.js';
import { checkFile, type LintFinding } from './check-file.js';
import { type Coverage, coverageOf, needsRules } from './coverage.js';
import { claimedIn } from './evidence/claims.js';
import { Evidence } from './evidence/evidence.js';
import { caseSites, coalesceSites } from './evidence/sites.js';
import { lintedContract, type LintedFile, lintedModel, type Piece } from './linted-file.js';
import type { Linted } from './rule.js';
import { needsComparisons } from './rules/categorical-coalesce.js';

/** What to lint. Whatever these are built from is read too, for its declarations. */
export interface Selection {
  readonly models: readonly ManifestNode[];
  readonly contracts: readonly Grid[];
}

export interface LintResult {
  /** By file, then position. */
  readonly findings: readonly LintFinding[];
  /** How many more were silenced by comments. */
  readonly ignored: number;
  readonly coverage: Coverage;
  readonly targets: readonly LintedFile[];
  readonly evidence: Evidence;
}

export async function lint(
  lineage: Lineage,
  selection: Selection,
  { dir, settings }: Workspace,
  gaps = new Gaps(lineage, settings.labels),
): Promise<LintResult> {
  const targets = [
    ...selection.models.map((node) => lintedModel(lineage, node)),
    ...selection.contracts.map((grid) => lintedContract(lineage, grid, dir)),
  ];
  const evidence = new Evidence(lineage, gaps, settings);
  const pieces = targets.flatMap((target) => target.pieces);
  const needed = pieces.filter(({ node }) => needsRules(evidence, node));
  await lineage.load(
    needed.map(({ node }) => node),
    (node) => {
      evidence.gaps.follow(node);
    },
  );

  const linted = new Map(needed.flatMap((piece) => findSites(piece, evidence)));
  await evidence.comparisons.gather(
    [...linted.values()].flatMap(({ node, coalesces }) =>
      coalesces.filter(needsComparisons).map((site) => ({ node, origins: evidence.origins(site) })),
    ),
  );

  const exposuresOf = exposuresDownstream(lineage);
  const checked = targets.map((target) =>
    checkFile(target, { lineage, settings: settings.lint, linted, exposuresOf }),
  );
  const nodes = pieces.map(({ node }) => node);
  return {
    findings: checked.flatMap(({ findings }) => findings).sort(byPosition),
    ignored: checked.reduce((sum, { ignored }) => sum + ignored, 0),
    coverage: coverageOf(evidence, selection.models, nodes, [...linted.values()]),
    targets,
    evidence,
  };
}

function findSites(piece: Piece, evidence: Evidence): [Piece, Linted][] {
  const { node, cell } = piece;
  const analysis = evidence.lineage.analysis(node);
  if (analysis?.kind !== 'analysed') return [];
  const searched = { ...analysis, node, cell, evidence, claimed: claimedIn(evidence.gaps, node, cell) };
  return [[piece, { ...searched, cases: caseSites(searched), coalesces: coalesceSites(searched) }]];
}

const byPosition = (a: LintFinding, b: LintFinding): number =>
  a.file === b.file ? a.line - b.line || a.column - b.column : a.file < b.file ? -1 : 1;
