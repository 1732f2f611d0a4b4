import { sumOf } from '../base/collections.js';
import type { Grid } from '../contract/grid/grid.js';
import type { ManifestNode } from '../dbt/manifest.js';
import type { Workspace } from '../dbt/project.js';
import { Gaps } from '../gaps/gaps.js';
import { exposuresDownstream } from '../lineage/exposures.js';
import { Lifetimes } from '../lineage/lifetimes.js';
import type { Lineage } from '../lineage/lineage.js';
import { checkFile, type LintFinding } from './check-file.js';
import { type Coverage, coverageOf, needsRules, totalCoverage } from './coverage.js';
import { claimedIn } from './evidence/claims.js';
import { Evidence } from './evidence/evidence.js';
import { caseSites, type CoalesceSite, coalesceSites } from './evidence/sites.js';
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

interface Searched {
  readonly target: LintedFile;
  readonly linted: ReadonlyMap<Piece, Linted>;
}

interface Checked {
  findings: readonly LintFinding[];
  readonly ignored: number;
  readonly coverage: Coverage;
}

/**
 * Each model is checked as soon as it is bound, unless a rule needs what other models compare its columns with. Once
 * nothing needs a plan, it is kept for `plansKept` more models. Its findings lose their `claimed` and `read` with it.
 */
export async function lint(
  lineage: Lineage,
  selection: Selection,
  { dir, settings }: Workspace,
  { gaps = new Gaps(lineage, settings.labels), plansKept = Infinity } = {},
): Promise<LintResult> {
  const models = new Map(selection.models.map((node) => [node, lintedModel(lineage, node)]));
  const contracts = selection.contracts.map((grid) => lintedContract(lineage, grid, dir));
  const targets = [...models.values(), ...contracts];
  const evidence = new Evidence(lineage, gaps, settings);
  const needed = new Set(nodesOf(targets).filter((node) => needsRules(evidence, node)));
  const exposuresOf = exposuresDownstream(lineage);
  const searched = (target: LintedFile): Searched => ({
    target,
    linted: new Map(
      target.pieces.flatMap((piece) => (needed.has(piece.node) ? findSites(piece, evidence) : [])),
    ),
  });
  const check = ({ target, linted }: Searched): Checked => ({
    ...checkFile(target, { lineage, settings: settings.lint, linted, exposuresOf }),
    coverage: coverageOf(evidence, target, [...linted.values()]),
  });

  const checked = new Map<LintedFile, Checked>();
  const waiting = new Map<LintedFile, Searched>();
  const loaded = [...gaps.needs(needed), ...needed];
  const lifetimes = new Lifetimes(lineage, lineage.unloaded(loaded), plansKept);
  lifetimes.keep([...lineage.generated.keys(), ...nodesOf(contracts)]);
  await lineage.load(loaded, (bound) => {
    for (const node of bound) gaps.follow(node);
    for (const file of bound.flatMap((node) => models.get(node) ?? []).map(searched)) {
      if (comparedIn(file).length === 0) checked.set(file.target, check(file));
      else {
        waiting.set(file.target, file);
        lifetimes.keep(nodesOf([file.target]));
      }
    }
    for (const ended of bound.flatMap((node) => lifetimes.endingAfter(node))) {
      evidence.release(ended);
      const target = models.get(ended);
      const done = target && checked.get(target);
      if (done) done.findings = done.findings.map(withoutPlan);
    }
  });

  const rest = targets
    .filter((target) => !checked.has(target))
    .map((target) => waiting.get(target) ?? searched(target));
  await evidence.comparisons.gather(
    rest.flatMap(comparedIn).map((site) => ({ node: site.node, origins: evidence.origins(site) })),
  );
  for (const file of rest) checked.set(file.target, check(file));

  const all = targets.flatMap((target) => checked.get(target) ?? []);
  return {
    findings: all.flatMap(({ findings }) => findings).sort(byPosition),
    ignored: sumOf(all, ({ ignored }) => ignored),
    coverage: totalCoverage(all.map(({ coverage }) => coverage)),
    targets,
    evidence,
  };
}

const nodesOf = (files: readonly LintedFile[]): ManifestNode[] =>
  files.flatMap(({ pieces }) => pieces.map(({ node }) => node));

const comparedIn = ({ linted }: Searched): CoalesceSite[] =>
  [...linted.values()].flatMap(({ coalesces }) => coalesces.filter(needsComparisons));

const withoutPlan = (finding: LintFinding): LintFinding => ({
  ...finding,
  claimed: undefined,
  read: undefined,
});

function findSites(piece: Piece, evidence: Evidence): [Piece, Linted][] {
  const { node, cell } = piece;
  const analysis = evidence.lineage.analysis(node);
  if (analysis?.kind !== 'analysed') return [];
  const searched = { ...analysis, node, cell, evidence, claimed: claimedIn(evidence.gaps, node, cell) };
  return [[piece, { ...searched, cases: caseSites(searched), coalesces: coalesceSites(searched) }]];
}

const byPosition = (a: LintFinding, b: LintFinding): number =>
  a.file === b.file ? a.line - b.line || a.column - b.column : a.file < b.file ? -1 : 1;
