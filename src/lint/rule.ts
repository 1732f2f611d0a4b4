import type { RuleSummary, Severity } from '../base/finding.js';
import type { Bound } from '../lineage/bind/bound.js';
import type { Claimed } from './evidence/claims.js';
import type { Read } from './evidence/evidence.js';
import type { CaseSite, CoalesceSite, Searched } from './evidence/sites.js';

/** One model, or one `sql` of a contract, as the rules see it. */
export interface Linted extends Bound, Searched {
  readonly cases: readonly CaseSite[];
  readonly coalesces: readonly CoalesceSite[];
}

export interface Report {
  /** An offset in the SQL that was parsed. */
  readonly at: number;
  /** Set when `at` is a CASE, and the finding belongs on its ELSE. */
  readonly onElse?: boolean;
  /** Where it is not the rule's. */
  readonly severity?: Severity;
  /** Set for a note that rests on less than the others, to be shown after them. */
  readonly isWeak?: boolean;
  /** Set for a site that is harmless. It is not shown, but a comment that ignores it is not unused. */
  readonly isQuiet?: boolean;
  readonly subject: string;
  readonly message: string;
  /** Set when it is about gaps. The way that they came and the exposures are added to its message. */
  readonly claimed?: Claimed;
  /** The column that it is about, where that is one. */
  readonly read?: Read;
  /** Where it is not the rule's `repair`. */
  readonly help?: string;
}

/** Whether it is an error or a warning. */
export const isLoud = (report?: Report): boolean =>
  report !== undefined && !report.isQuiet && report.severity !== 'note';

export interface Rule extends RuleSummary {
  /** For the docs: what it fires on, and what it leaves alone. */
  readonly fires: readonly string[];
  readonly quiet: readonly string[];
  readonly check: (linted: Linted) => Iterable<Report>;
}
