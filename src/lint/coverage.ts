// What the lint could not see. None of it may pass for clean.
import { sumOf } from '../base/collections.js';
import type { ManifestNode } from '../dbt/manifest.js';
import { originOf } from '../gaps/gap.js';
import type { Field } from '../lineage/field.js';
import { unseenMacroCalls } from '../lineage/unseen.js';
import { mayCompareNull, mayHoldSite } from '../parse/site-words.js';
import { claimedIn } from './evidence/claims.js';
import type { Evidence } from './evidence/evidence.js';
import type { LintedFile } from './linted-file.js';
import { otherThanQuery } from './not-a-query.js';
import type { Linted } from './rule.js';

export interface Coverage {
  readonly models: number;
  readonly analysed: number;
  /** How many were read from their Jinja. */
  readonly uncompiled: number;
  /** The macro calls in those, whose SQL was not seen. */
  readonly unseen_macro_calls: number;
  readonly unanalysed: readonly { readonly model: string; readonly reason: string }[];
  /** Columns under a default whose lineage breaks off, so that a declaration upstream would be missed. */
  readonly unresolved: readonly {
    readonly model: string;
    readonly column: string;
    readonly reason: string;
  }[];
  /** Places where a gap enters something that was not understood. */
  readonly unfollowed: readonly {
    readonly model: string;
    readonly file: string;
    readonly line: number;
    /** Each is `contract.column`. */
    readonly origins: readonly string[];
    readonly reason: string;
  }[];
}

/** Whether any rule could find something in it. Others need no parsing. */
export function needsRules({ lineage, gaps }: Evidence, node: ManifestNode): boolean {
  const { compiled, source } = lineage.text(node);
  return (
    mayHoldSite(compiled ?? source) ||
    mayCompareNull(compiled ?? source) ||
    gaps.mayReach(node) ||
    lineage.parents(node).some((parent) => lineage.raw.has(parent))
  );
}

/** Of one file. `linted` has those of its pieces that the rules saw. */
export function coverageOf(evidence: Evidence, { pieces }: LintedFile, linted: readonly Linted[]): Coverage {
  const { lineage } = evidence;
  const models = pieces.filter(({ cell }) => !cell).map(({ node }) => node);
  const unanalysed = pieces.flatMap(({ node }) => {
    const reason = failure(evidence, node);
    return reason === undefined ? [] : [{ model: node.id, reason }];
  });
  const uncompiled = models.filter((node) => node.language === 'sql' && !lineage.text(node).compiled);
  return {
    models: models.length,
    analysed: unanalysed.length > 0 ? 0 : models.length,
    uncompiled: uncompiled.length,
    unseen_macro_calls: sumOf(uncompiled, (node) => unseenMacroCalls(lineage, node).length),
    unanalysed,
    unresolved: linted.flatMap(unresolvedIn),
    unfollowed: models.flatMap((node) => unfollowedIn(evidence, node)),
  };
}

export const totalCoverage = (files: readonly Coverage[]): Coverage => ({
  models: sumOf(files, (file) => file.models),
  analysed: sumOf(files, (file) => file.analysed),
  uncompiled: sumOf(files, (file) => file.uncompiled),
  unseen_macro_calls: sumOf(files, (file) => file.unseen_macro_calls),
  unanalysed: files.flatMap((file) => file.unanalysed),
  unresolved: files.flatMap((file) => file.unresolved),
  unfollowed: files.flatMap((file) => file.unfollowed),
});

function failure(evidence: Evidence, node: ManifestNode): string | undefined {
  if (node.language !== 'sql') return `it is written in ${node.language}, not SQL`;
  const analysis = evidence.lineage.analysis(node);
  if (analysis?.kind === 'analysed') return undefined;
  const what = otherThanQuery(evidence.lineage, node);
  if (what) return `it is ${what}, not a query`;
  return analysis && needsRules(evidence, node) ? analysis.reason : undefined;
}

function unfollowedIn({ lineage, gaps }: Evidence, node: ManifestNode): Coverage['unfollowed'] {
  return claimedIn(gaps, node)
    .filter(({ site }) => site.kind === 'unknown')
    .map(({ site, gaps: entering }) => {
      const { file, line } = lineage.locate(node, site.at);
      return {
        model: node.id,
        file,
        line,
        origins: entering.map(({ gap }) => originOf(gap)),
        reason: site.words,
      };
    });
}

function unresolvedIn({ node, cases, coalesces, evidence }: Linted): Coverage['unresolved'] {
  const whyBroken = (origin: Field) => {
    if (origin.kind === 'unresolved') return origin.reason;
    const isUnread = origin.kind === 'stored' && evidence.lineage.hasSql(origin.node) && !origin.definition;
    return isUnread ? `it comes from ${origin.node.name}, which could not be analysed` : undefined;
  };
  const sites = [...cases.filter(({ test, otherwise }) => test && otherwise), ...coalesces];
  const entries = sites.flatMap((site) => {
    const { field, facts } = site;
    const reason = facts.category ? undefined : evidence.origins(site).fields.map(whyBroken).find(Boolean);
    return reason === undefined
      ? []
      : [[field.name, { model: node.id, column: field.name, reason }] as const];
  });
  return [...new Map(entries).values()];
}
