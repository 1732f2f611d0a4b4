// The findings so far, and the contract as their edits have left it. To read a contract is slow, so edits that
// have nothing to do with each other are made together.
import { memo } from '../base/collections.js';
import { InputError } from '../base/problem.js';
import { editContract, previewer } from '../contract/edit.js';
import type { Grid } from '../contract/grid/grid.js';
import { readContract } from '../contract/read.js';
import { editLines } from './edit-lines.js';
import type { DriftFinding, Edit, EditStep, Note } from './finding.js';

export interface Contract {
  readonly grid: Grid;
  readonly text: string;
}

/** An edit as a person would make it. */
export interface Shown {
  /** The lines that it removes and adds, each led by `-`, `+` or a space. They need no other edit but those in `after`. */
  readonly diff: readonly string[];
  /** The summaries of the edits that it builds on. */
  readonly after: readonly string[];
}

/** An edit, made by itself. */
interface Trial {
  readonly edit: Edit;
  readonly text: string;
  /** The columns whose entries it changes. */
  readonly columns: readonly string[];
  /** It changes the eras, or something else that every column rests on. */
  readonly isWide: boolean;
}

/** The same in every run that finds it. */
export const findingKey = ({ kind, column, value, extent }: DriftFinding): string =>
  JSON.stringify([kind, column, value, extent.spans[0]?.first]);

/** Undefined where the steps would leave a contract that does not read. */
function tryEdit(contract: Contract, steps: readonly EditStep[]): Contract | undefined {
  const { file } = contract.grid.at;
  try {
    return steps.reduce((before, step) => {
      const text = editContract(file, before.text, (editor) => {
        step(editor, before.grid);
      });
      return text === before.text ? before : { text, grid: readContract(file, text) };
    }, contract);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Lists that edits only add to, and never read. */
const openLists = ['acknowledge', 'ignore'];

const buildsOn = (later: Trial, earlier: Trial): boolean =>
  earlier.isWide
    ? later.isWide || later.columns.length > 0
    : later.columns.some((column) => earlier.columns.includes(column));

/** Those that can be made at once, and those that must wait to see the grid that these leave. */
function nextBatch(trials: readonly Trial[]): [Trial[], Trial[]] {
  const wide = trials.findIndex(({ isWide }) => isWide);
  const batch = trials
    .slice(0, wide < 0 ? undefined : Math.max(1, wide))
    .filter((trial, index) => !trials.slice(0, index).some((earlier) => buildsOn(trial, earlier)));
  return [batch, trials.filter((trial) => !batch.includes(trial))];
}

export class Casebook {
  readonly findings = new Map<string, DriftFinding & Shown>();
  contract: Contract;
  private readonly made: Trial[] = [];
  private readonly previewOf = memo(({ grid, text }: Contract) => previewer(grid.at.file, text));

  constructor(private readonly original: Contract) {
    this.contract = original;
  }

  /** Makes the edits of those findings that are new, and says whether there were any. */
  accept(findings: readonly DriftFinding[]): boolean {
    const start = this.contract;
    const keys = findings.map(findingKey);
    const fresh = findings.filter(
      (it, index) => !this.findings.has(findingKey(it)) && keys.indexOf(findingKey(it)) === index,
    );
    const made = this.make(fresh.flatMap(({ edit }) => edit ?? []));
    for (const finding of fresh) {
      const shown = finding.edit && made.get(finding.edit);
      if (shown) this.findings.set(findingKey(finding), { ...finding, ...shown });
    }
    return this.contract !== start;
  }

  /** Makes an edit that nothing fails for, and so is only a note. */
  offer(kind: Note['kind'], edit: Edit | undefined): Note[] {
    return [...this.make(edit ? [edit] : [])].map(([{ summary }, { diff, after }]) => ({
      kind,
      message: after.length > 0 ? `${summary} This edit comes after: ${after.join(' ')}` : summary,
      diff,
    }));
  }

  /** Keeps the findings that no edit was made for. */
  close(findings: readonly DriftFinding[]): void {
    for (const finding of findings.filter((it) => !this.findings.has(findingKey(it))))
      this.findings.set(findingKey(finding), { ...finding, edit: undefined, diff: [], after: [] });
  }

  /** Leaves out an edit that changes nothing, or that leaves a contract that does not read. */
  private make(edits: readonly Edit[]): Map<Edit, Shown> {
    const start = this.contract;
    const made = new Set<Trial>();
    const trials = edits.flatMap((edit) => this.trial(start, edit) ?? []);
    for (let waiting = trials, batch; waiting.length > 0;) {
      [batch, waiting] = nextBatch(waiting);
      for (const trial of this.makeTogether(batch)) made.add(trial);
    }
    const shown = new Map([...made].map((trial) => [trial.edit, this.shown(start, trial)]));
    this.made.push(...made);
    return shown;
  }

  private trial(contract: Contract, edit: Edit): Trial | undefined {
    const [last, ready] = [edit.steps.at(-1), tryEdit(contract, edit.steps.slice(0, -1))];
    if (!last || !ready) return undefined;
    const { text, keys, columns } = this.previewOf(ready)((editor) => {
      last(editor, ready.grid);
    });
    const isWide = edit.steps.length > 1 || keys.some((key) => key !== 'columns' && !openLists.includes(key));
    return text === contract.text ? undefined : { edit, text, columns, isWide };
  }

  /** Those that could be made. If one of them cannot, halving finds it. */
  private makeTogether(batch: readonly Trial[]): readonly Trial[] {
    const steps = batch.flatMap(({ edit }) => edit.steps);
    const all: EditStep = (editor, grid) => {
      for (const step of steps) step(editor, grid);
    };
    const edited = tryEdit(this.contract, batch.length > 1 ? [all] : steps);
    this.contract = edited ?? this.contract;
    if (edited) return batch;
    const half = batch.length >> 1;
    return half === 0 ? [] : [batch.slice(0, half), batch.slice(half)].flatMap((it) => this.makeTogether(it));
  }

  /** Against the user's own file, unless it was found by reading the table under an edit that it builds on. */
  private shown(start: Contract, trial: Trial): Shown {
    const after = this.made.filter((earlier) => buildsOn(trial, earlier)).map(({ edit }) => edit.summary);
    const alone = after.length === 0 && start !== this.original && this.trial(this.original, trial.edit);
    const diff = alone ? editLines(this.original.text, alone.text) : editLines(start.text, trial.text);
    return { diff, after };
  }
}
