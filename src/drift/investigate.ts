// One contract against its table. An edit that changes how rows are read is tried in memory and the table read
// again, so that what is reported is the cause and not its symptoms.
import { checkLabel, severityOf } from '../checks/contract-checks.js';
import type { Era } from '../contract/grid/grid.js';
import type { PartitionRange } from '../views/partition.js';
import type { Reader } from '../warehouse/warehouse.js';
import { Casebook, type Contract, type Shown } from './casebook.js';
import { catalogFindings, readablePart } from './changes/catalog.js';
import { newMembers } from './changes/new-members.js';
import { datingEdit } from './dates.js';
import { covers, diagnose } from './diagnose.js';
import type { StoredModel } from './downstream.js';
import { type Evidence, readEvidence } from './evidence/evidence.js';
import { type Newcomer, withNewcomers } from './evidence/newcomers.js';
import type { Tables } from './evidence/tables.js';
import type { Violation } from './evidence/violations.js';
import type { DriftFinding, Edit, Note } from './finding.js';

export interface Request {
  readonly tables: Tables;
  /** For a family. */
  readonly newcomers?: readonly Newcomer[];
  readonly range: PartitionRange;
  /** Read the table again after the last edit too, to see that nothing is left. */
  readonly verify?: boolean;
}

export interface Reported extends DriftFinding, Shown {
  /** `error` where it fails a test that stops a build. */
  readonly severity: 'error' | 'warning';
  /** The check that it fails under the contract as it is, as in the name of its test. */
  readonly fails?: string;
}

export interface Drift {
  readonly contract: Contract;
  /** The first reading of the table: under the contract as it is, unless its columns made that impossible. */
  readonly evidence: Evidence;
  readonly findings: readonly Reported[];
  readonly notes: readonly Note[];
  /** The contract with every edit made. */
  readonly edited: Contract;
  /** What the last reading found that no edit accepts. */
  readonly remaining: readonly DriftFinding[];
}

/** With what the project around the table says. */
export interface Examination extends Drift {
  /** The full names that were read. */
  readonly relations: readonly string[];
  readonly stale: readonly StoredModel[];
}

const mostRounds = 8;

function reported({ grid, violations }: Evidence, finding: DriftFinding & Shown): Reported {
  // Rows that are read as the wrong era may fail any check.
  const isSymptom = (it: Violation) =>
    finding.kind === 'rollback' && covers({ ...finding, check: it.check, column: it.column }, it);
  const violation = violations.find((it) => covers(finding, it) || isSymptom(it));
  const check = violation && {
    name: violation.check,
    column: grid.columns.find(({ name }) => name === violation.column),
  };
  const isError = finding.kind === 'missing_column' || (check && severityOf(grid, check) === 'error');
  return { ...finding, severity: isError ? 'error' : 'warning', fails: check && checkLabel(check) };
}

export async function investigate(
  reader: Reader,
  contract: Contract,
  { newcomers = [], range, verify, ...request }: Request,
): Promise<Drift> {
  const tables = withNewcomers(request.tables, newcomers);
  const book = new Casebook(contract);
  const isProposed = ({ id }: Era) => !contract.grid.eras.some((era) => era.id === id);
  const inCatalog = () => catalogFindings(reader.dialect, book.contract.grid, tables);
  const outsiders = () => newMembers(book.contract.grid, tables, newcomers);
  while (
    book.accept(
      outsiders()
        .findings.filter(({ edit }) => edit)
        .slice(0, 1),
    )
  );
  const left = outsiders();
  let first: Evidence | undefined;
  for (let round = 1; ; round++) {
    // A column under a new name may have a new type too.
    while (book.accept(inCatalog()));
    const unreadable = inCatalog();
    const evidence = await readEvidence(reader, readablePart(book.contract.grid, unreadable), tables, range);
    const original = (first ??= evidence);
    const { findings, notes } = diagnose(evidence, isProposed);
    const rereading = (what: Edit['rereads']) => findings.filter(({ edit }) => edit?.rereads === what);
    const canEdit = round < mostRounds;
    if (canEdit && (book.accept(rereading('eras')) || book.accept(rereading('cells')))) continue;
    const hasEdited = canEdit && book.accept(findings);
    if (hasEdited && verify) continue;
    book.close([...left.findings, ...unreadable, ...findings]);
    const all = [...book.findings.values()].map((finding) => reported(original, finding));
    const offers = book.offer('undated_eras', datingEdit(evidence, book.contract.grid, tables));
    return {
      contract,
      evidence: original,
      findings: all,
      notes: [...left.notes, ...notes, ...offers],
      edited: book.contract,
      remaining: hasEdited ? all.filter(({ edit }) => !edit) : [...left.findings, ...unreadable, ...findings],
    };
  }
}
