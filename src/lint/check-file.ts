// Runs the rules on one file: reports become findings with positions, less those that comments silence.
import { type Finding, severities, type Severity } from '../base/finding.js';
import type { LintSettings } from '../dbt/lint-settings.js';
import type { Exposure } from '../dbt/manifest.js';
import { erasIn, originOf } from '../gaps/gap.js';
import type { Lineage } from '../lineage/lineage.js';
import { elseOffset, lineAndColumn } from '../parse/tokens.js';
import type { Claimed } from './evidence/claims.js';
import { reachText, stepsOf } from './gap-wording.js';
import { type Ignore, ignoresIn, silences } from './ignores.js';
import type { LintedFile, Piece } from './linted-file.js';
import { rules } from './registry.js';
import type { Linted, Report, Rule } from './rule.js';
import { unusedIgnore } from './rules/unused-ignore.js';

export interface LintFinding extends Finding, Pick<Report, 'claimed' | 'read'> {
  /** Set for a note that rests on less than the others. */
  readonly isWeak?: boolean;
  /** Set for a finding about gaps. Each `origin` is `contract.column`, and its `way` the columns that it came through. */
  readonly gaps?: readonly {
    readonly origin: string;
    readonly eras: readonly string[];
    readonly way: readonly string[];
  }[];
  /** With `gaps`: the names of the exposures downstream. */
  readonly exposures?: readonly string[];
}

interface Context {
  readonly lineage: Lineage;
  readonly settings: LintSettings;
  /** Absent for a piece that was not analysed, or that no rule needs. */
  readonly linted: ReadonlyMap<Piece, Linted>;
  readonly exposuresOf: (model: string) => readonly Exposure[];
}

export function checkFile(
  target: LintedFile,
  context: Context,
): { findings: LintFinding[]; ignored: number } {
  const ignores = ignoresIn(target.source);
  const judged = target.pieces.flatMap((piece) => [...checkPiece(piece, target.model, ignores, context)]);
  const found = judged
    .filter(({ isQuiet }) => !isQuiet)
    .sort((a, b) => severities.indexOf(a.severity) - severities.indexOf(b.severity));
  // A loop or a macro makes many sites from one place in the file, which gets the worst of their findings.
  const byPlace = new Map(found.toReversed().map((one) => [`${one.line}:${one.column}:${one.rule}`, one]));
  const all = [...byPlace.values()];
  const kept = all.filter(({ rule, line }) => !ignores.some((ignore) => silences(ignore, rule, line)));
  const unused = ignores.filter(
    (ignore) =>
      ignore.fault ??
      (!judged.some(({ rule, line }) => silences(ignore, rule, line)) && wasChecked(ignore, target, context)),
  );
  const severity = configured(unusedIgnore, unusedIgnore.severity, context.settings);
  const complaints = severity ? unused.map((ignore) => complaint(ignore, target, severity)) : [];
  return { findings: [...kept, ...complaints], ignored: all.length - kept.length };
}

function* checkPiece(
  piece: Piece,
  model: string,
  ignores: readonly Ignore[],
  { lineage, settings, linted, exposuresOf }: Context,
): Generator<LintFinding & Pick<Report, 'isQuiet'>> {
  const view = linted.get(piece);
  if (!view) return;
  const { compiled, source } = lineage.text(piece.node);
  // A comment inside a macro shows only in the compiled SQL. It speaks for every call.
  const inMacros = ignoresIn(compiled ?? '').filter(({ text }) => !source.includes(text));
  for (const rule of rules) {
    for (const { at, onElse, severity: own, help, claimed, ...report } of rule.check(view)) {
      // Finding a place in the file can be slow.
      if (report.isQuiet && !ignores.some((ignore) => ignore.rule === rule.id)) continue;
      const severity = configured(rule, own ?? rule.severity, settings);
      const offset = onElse ? elseOffset(compiled ?? source, lineage.grammar, at) : at;
      const isSilenced = inMacros.some((ignore) =>
        silences(ignore, rule.id, lineAndColumn(compiled ?? '', offset).line),
      );
      if (!severity || isSilenced) continue;
      const finding = {
        rule: rule.id,
        severity,
        model,
        ...piece.locate(offset),
        ...report,
        help: help ?? rule.repair,
      };
      yield claimed ? withReach(finding, claimed, exposuresOf(model)) : finding;
    }
  }
}

const withReach = (finding: Finding, claimed: Claimed, exposures: readonly Exposure[]): LintFinding => ({
  ...finding,
  claimed,
  message: finding.message + reachText(claimed, exposures),
  gaps: claimed.gaps.map((one) => ({
    origin: originOf(one.gap),
    eras: erasIn(one.gap.grid, one.eras).map(({ id }) => id),
    way: stepsOf(one),
  })),
  exposures: exposures.map(({ name }) => name),
});

/** A setting moves a rule's errors and warnings. Its notes stay notes. */
function configured({ id }: Rule, severity: Severity, { rules }: LintSettings): Severity | undefined {
  const setting = rules[id];
  return setting === 'off' ? undefined : severity === 'note' ? severity : (setting ?? severity);
}

/** Whether its rule has seen the SQL that an ignore stands on. */
function wasChecked(
  { rule, line, text }: Ignore,
  target: LintedFile,
  { lineage, settings }: Context,
): boolean {
  const lines = target.source.split('\n').slice(line - 1, line + 1);
  return (
    settings.rules[rule] !== 'off' &&
    target.pieces.every(({ node }) => {
      const { compiled } = lineage.text(node);
      if (lineage.analysis(node)?.kind === 'unanalysed') return false;
      if (compiled === undefined) return !lines.some((code) => code.includes('{{'));
      return text.startsWith('{#') ? !target.source.includes('{%') : compiled.includes(text);
    })
  );
}

const complaint = (
  { line, column, rule, fault }: Ignore,
  { model, file }: LintedFile,
  severity: Severity,
): Finding => ({
  rule: unusedIgnore.id,
  severity,
  model,
  file,
  line,
  column,
  subject: rule,
  ...(fault ?? { message: `No ${rule} finding is on this line or the next.`, help: unusedIgnore.repair }),
});
