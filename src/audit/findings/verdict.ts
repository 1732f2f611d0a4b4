// A lint finding, held against the rows behind it.
import { sumOf } from '../../base/collections.js';
import { percent } from '../../base/display.js';
import { counted, listed } from '../../base/words.js';
import { type Span, spanText } from '../../contract/values/partition-span.js';
import { referenceTo } from '../../lineage/field.js';
import type { Lineage } from '../../lineage/lineage.js';
import type { LintFinding } from '../../lint/check-file.js';
import type { Evidence } from '../../lint/evidence/evidence.js';
import { isAmong } from '../../lint/evidence/placeholder.js';
import { valuesText } from '../../lint/wording.js';
import { children } from '../../parse/syntax.js';
import type { Sql } from '../../sql/fragment.js';
import type { Counted } from '../tables/table-rows.js';
import { doubtAbout, draftedGaps, guessesOf, repairOf } from './doubts.js';
import type { Count, Questioned } from './counts.js';

/** A finding's rows in one table. */
export interface Behind extends Pick<Count, 'table' | 'kind'> {
  readonly slices: readonly (Counted & { readonly hits: number })[];
}

export interface AuditFinding extends LintFinding {
  /** The model's. */
  readonly name: string;
  /** Of the source, not of the model's output. Null where no table can tell. */
  readonly rows: number | null;
  /** Of all the rows of those tables. */
  readonly share: number | null;
  /** The first and last partitions that hold any. */
  readonly span?: Span;
  /** What was counted, in words. */
  readonly measured: string;
  readonly guesses: readonly string[];
  readonly behind: readonly Behind[];
  /** Whether the values that it reads were traced to a table. */
  readonly isTraced: boolean;
}

function behindOf({ table, kind, eras }: Count, condition: Sql): Behind[] {
  const hits = table.hitsOf(condition);
  const slices = table.slices?.map((slice, at) => ({
    ...slice,
    hits: eras && !eras.includes(slice.era) ? 0 : (hits?.[at] ?? 0),
  }));
  return hits && slices ? [{ table, kind, slices }] : [];
}

const hitsIn = (behind: readonly Behind[]): number =>
  sumOf(
    behind.flatMap(({ slices }) => slices),
    ({ hits }) => hits,
  );

function spanOf(behind: readonly Behind[]): Span | undefined {
  const partitions = behind
    .flatMap(({ table, slices }) => (table.hasTime ? slices : []))
    .flatMap(({ partition, hits }) => (hits > 0 && partition !== null ? partition : []));
  if (behind.length > 1) partitions.sort();
  const [first, last] = [partitions[0], partitions.at(-1)];
  return first === undefined || last === undefined ? undefined : { first, last };
}

/** Its answer claims nothing, or is no answer of its own. */
function isHarmless({ claimed, read, isWeak }: LintFinding, evidence: Evidence): boolean {
  const otherwise = read?.place.expr.kind === 'case' ? read.place.expr.otherwise : undefined;
  if (claimed !== undefined || isWeak === true) return isWeak === true;
  const values = read && evidence.facts(read).category?.values;
  return (
    otherwise?.kind === 'literal' && otherwise.type === 'string' && evidence.isPlaceholder(otherwise, values)
  );
}

/** Whether the project makes nulls on the way, which no table holds. */
const meetsMadeNulls = ({ read }: LintFinding, evidence: Evidence): boolean =>
  read !== undefined &&
  evidence
    .madeNulls(read.node, read.place, referenceTo(read.field, 0))
    .arriving.some(({ cause, value }) => value === null && cause.maker !== 'source');

/** In a column that is mostly null, a default that no other row has is the name for that null. */
function meantForNull({ claimed, read }: LintFinding, evidence: Evidence): string | undefined {
  if (claimed || !read) return undefined;
  const { expr } = read.place;
  const results =
    expr.kind === 'case' ? [...expr.branches.map(({ then }) => then), expr.otherwise] : children(expr);
  const literals = results.flatMap((result) => (result?.kind === 'literal' ? result.value : []));
  const answer = literals.pop() ?? '';
  return isAmong(answer, [...literals, ...(evidence.facts(read).category?.values ?? [])])
    ? undefined
    : `Most rows have no ${read.field.name}, so this is probably what its null means.`;
}

/** Undefined for a finding that is not worth a note. */
export function verdictOn(
  { finding, counts, strays, holders }: Questioned,
  evidence: Evidence,
): AuditFinding | undefined {
  const held = holders && hitsIn(holders.flatMap((count) => behindOf(count, count.condition)));
  if (held === 0 || isHarmless(finding, evidence)) return undefined;
  const gaps = draftedGaps(finding.claimed, counts);
  const isTraced = counts.some(({ trails }) => trails.length > 0);
  const name = evidence.lineage.manifest.nodes.get(finding.model)?.name ?? finding.model;
  // The exposures are given apart.
  const message = finding.message.replace(/ It reaches the exposures? .*$/, '');
  const common = {
    ...finding,
    name,
    message,
    isTraced,
    guesses: guessesOf(gaps),
    help: repairOf(gaps, evidence.lineage.grammar, finding.help),
  };
  const behind = counts.flatMap((count) => behindOf(count, count.condition));
  if (behind.length === 0) {
    const measured = 'Not counted: no table that was read can tell how many rows this concerns.';
    return { ...common, severity: 'note', rows: null, share: null, measured, behind };
  }
  const reaching = hitsIn(counts.flatMap((count) => behindOf(count, count.reaching ?? count.condition)));
  const rows = reaching === 0 ? 0 : hitsIn(behind);
  const total = sumOf(behind, ({ table }) => table.rows ?? 0);
  const tables = listed(behind.map(({ table }) => table.relation));
  const isTaken = counts.some(({ kind }) => kind === 'take');
  if (rows === 0) {
    const hasMadeNulls = meetsMadeNulls(finding, evidence);
    if (finding.rule === 'null-falls-through' && !hasMadeNulls) return undefined;
    const measured = `No row of ${tables} ${isTaken ? 'takes it wrongly' : 'in the gap gets here'} today.${hasMadeNulls ? ' Nulls that the models make are not counted.' : ''}`;
    return { ...common, severity: 'note', rows, share: 0, measured, behind };
  }
  const span = spanOf(behind);
  const doubt =
    doubtAbout(gaps, finding.claimed) ??
    (rows > total / 2 && !held ? meantForNull(finding, evidence) : undefined);
  const why =
    strays.length > 0 ? `take it with no value, or with ${valuesText(strays)}` : 'have no value here';
  const measured = [
    `${rows.toLocaleString('en-US')} of ${counted(total, 'row')} of ${tables} (${percent(rows / total)}) ${isTaken ? why : 'are in the gap'}${span ? `, ${spanText(span)}` : ''}.`,
    reaching < rows && `${reaching.toLocaleString('en-US')} of them meet the other conditions on the way.`,
    held && `In ${counted(held, 'row')} the default is the real value.`,
    `Counted at the source, not in the model${counts.some(({ isLoose }) => isLoose) ? ', and before some of its joins or filters' : ''}.`,
    doubt,
  ]
    .filter(Boolean)
    .join(' ');
  return {
    ...common,
    severity: doubt ? 'note' : held ? 'warning' : finding.severity,
    rows,
    share: rows / total,
    span,
    measured,
    behind,
  };
}

/** Rows that one mistake has kept or dropped taint all that is made of them, and that is no second mistake. */
export function withoutEchoes(findings: readonly AuditFinding[], lineage: Lineage): AuditFinding[] {
  const causes = findings.filter(({ isTraced, severity }) => isTraced && severity !== 'note');
  return findings.map((finding) => {
    const { claimed, isTraced, severity, measured } = finding;
    if (!claimed || isTraced || severity === 'note') return finding;
    const upstream = lineage.parentsFirst(lineage.parents(claimed.site.node), () => false);
    const cause = causes.find(
      ({ claimed: other }) =>
        other &&
        upstream.includes(other.site.node) &&
        claimed.gaps.every(({ gap }) => other.gaps.some((one) => one.gap === gap)),
    );
    return cause
      ? {
          ...finding,
          severity: 'note',
          measured: `${measured} It probably follows from ${cause.file}:${cause.line}.`,
        }
      : finding;
  });
}
