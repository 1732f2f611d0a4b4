// What is known of a plan's rows. They are followed once for each scan of a contract's table that they come from.
import { memo } from '../base/collections.js';
import type { Grid } from '../contract/grid/grid.js';
import type { ManifestNode } from '../dbt/manifest.js';
import type { Part } from '../lineage/field.js';
import { type Call, children, type Expr, type Subquery } from '../parse/syntax.js';
import type { Claim, Eras } from './gap.js';
import { evaluate, isSlot, type Setting, type Slot } from './values/evaluate.js';
import { anything, exactly } from './values/known.js';
import { derived, isNull, restsOnGap, unknownValue, type Value, valueAt } from './values/value.js';

/** Rows that come from the same eras, and of which the same is known. */
export interface Cohort {
  readonly eras: Eras;
  /** False when they are there only had the gaps been recorded. */
  readonly isPublished: boolean;
  /** Why some of them, or all, are not there. */
  readonly absent: readonly Claim[];
  /** Why some that are there might not have been. */
  readonly doubted: readonly Claim[];
  /** Why each might have been several. That matters only to what counts them. */
  readonly repeated: readonly Claim[];
  /** For groups: whether they hold rows of other cohorts too. */
  readonly isMixed?: boolean;
}

/** A value for each cohort. */
export type Vector = readonly Value[];

/**
 * All the rows, told apart by the eras of one scan. A join has the strands of both its sides, so that the work grows
 * with the sum of their eras and not the product.
 */
export interface Strand {
  /** Absent where no eras are told apart, and there is one cohort. */
  readonly grid?: Grid;
  readonly cohorts: readonly Cohort[];
  /** Undefined where nothing is known, and no gap reaches it. */
  readonly vector: (slot: Slot) => Vector | undefined;
  /** Whether each row is still a row of the table. A join to such rows may find several. */
  readonly isDetail?: boolean;
  /** Set when every row is in one of its cohorts, which is not so on the outer side of a join. */
  readonly isAll?: boolean;
}

export interface Rows {
  readonly strands: readonly Strand[];
  /** What holds in every row, such as a cut-off date that a CTE selects. It rests on no gap. */
  readonly constant: (slot: Slot) => Value | undefined;
}

export const cohortOf = (eras: Eras): Cohort => ({
  eras,
  isPublished: true,
  absent: [],
  doubted: [],
  repeated: [],
});

export const nothingKnown: Rows = { strands: [], constant: () => undefined };

/** One model's setting and, inside a subquery, the row of the query around it. */
export interface Frame extends Setting {
  readonly node: ManifestNode;
  /** Where the model's last SELECT begins. */
  readonly start: number;
  readonly outer?: ReadonlyMap<Slot, Value>;
}

/** A strand with other cohorts. Each takes its values from one of the old, but for the slots that `own` gives. */
export function rearranged(
  strand: Strand,
  cohorts: readonly (readonly [from: number, cohort: Cohort])[],
  own?: (slot: Slot, inherited: () => Vector | undefined) => Vector | undefined,
): Strand {
  const isSameOrder =
    cohorts.length === strand.cohorts.length && cohorts.every(([from], index) => from === index);
  const inherited = (slot: Slot) => {
    const vector = strand.vector(slot);
    return isSameOrder ? vector : vector && cohorts.map(([from]) => vector[from] ?? unknownValue);
  };
  const vector = own
    ? memo((slot: Slot) => own(slot, () => inherited(slot)))
    : isSameOrder
      ? strand.vector
      : memo(inherited);
  return { ...strand, cohorts: cohorts.map(([, cohort]) => cohort), vector };
}

export function slotsIn(expr: Expr): readonly Slot[] {
  const slots: Slot[] = [];
  const visit = (inner: Expr): void => {
    const slot =
      inner.kind === 'column' ? inner.field : isSlot(inner) ? (inner as Call | Subquery) : undefined;
    if (slot) {
      if (!slots.includes(slot)) slots.push(slot);
    } else if (inner.kind !== 'literal') {
      for (const child of children(inner)) visit(child);
      if (inner.kind === 'call' && inner.receiver) visit(inner.receiver);
    }
  };
  visit(expr);
  return slots;
}

/** The values of a slot. A field that no operator makes takes them from the fields that it stands for. */
export function read(slot: Slot, strand: Strand, frame: Frame): Vector | undefined {
  const outer = frame.outer?.get(slot);
  if (outer) return strand.cohorts.map(() => outer);
  if (slot.kind === 'unresolved') {
    // Of several that it may be, the one that is known to exist is the one meant.
    return slot.candidates
      .map((field) => read(field, strand, frame))
      .reduce((best, next) => (isTelling(best) ? best : isTelling(next) ? next : undefined), undefined);
  }
  return slot.kind === 'part' && !slot.owner ? partOf(slot, strand, frame) : strand.vector(slot);
}

const isTelling = (vector?: Vector): boolean => vector?.some(restsOnGap) ?? false;

/** A field of a null is null. What becomes of a null inside a whole row is not followed. */
function partOf(part: Part, strand: Strand, frame: Frame): Vector | undefined {
  const inputs = part.inputs.map((field) => read(field, strand, frame));
  const holders = part.row ? undefined : inputs[0];
  if (!inputs.some(isTelling) && !holders?.some(({ keys }) => keys)) return undefined;
  return strand.cohorts.map((_, index) => {
    const values = inputs.map((vector) => vector?.[index] ?? unknownValue);
    const inside = holders && valueAt(holders[index] ?? unknownValue, [part.name]);
    return inside ?? derived(!part.row && values.some(isNull) ? exactly(null) : anything, values);
  });
}

/** Cohorts that agree on what the expression reads are evaluated once. */
export function valuesOf(expr: Expr, strand: Strand, frame: Frame): Vector | undefined {
  if (expr.kind === 'column') return expr.field && read(expr.field, strand, frame);
  const slots = slotsIn(expr);
  const vectors = slots.map((slot) => read(slot, strand, frame));
  if (slots.length > 0 && vectors.every((vector) => !vector)) return undefined;
  const results: Value[] = [];
  const seen: number[] = [];
  strand.cohorts.forEach((_, index) => {
    if (slots.length > 0 && vectors.every((vector) => !vector || vector[index] === unknownValue)) {
      results.push(unknownValue);
      return;
    }
    const twin = seen.findLast((other) =>
      vectors.every((vector) => !vector || vector[other] === vector[index]),
    );
    if (twin === undefined && seen.push(index) > 4) seen.shift();
    const valueOf = (slot: Slot) => vectors[slots.indexOf(slot)]?.[index] ?? unknownValue;
    results.push(
      (twin === undefined ? undefined : results[twin]) ?? evaluate(expr, { setting: frame, read: valueOf }),
    );
  });
  return results.every((value) => value === unknownValue) ? undefined : results;
}

/** The value of an expression that reads only constants. */
export function constantOf(expr: Expr, rows: Rows, frame: Frame): Value | undefined {
  const slots = slotsIn(expr);
  if (slots.length > 0 && !slots.some((slot) => rows.constant(slot))) return undefined;
  const value = evaluate(expr, { setting: frame, read: (slot) => rows.constant(slot) ?? unknownValue });
  return value === unknownValue ? undefined : value;
}

export const filled = (strand: Pick<Strand, 'cohorts'>, value?: Value): Vector | undefined =>
  value && strand.cohorts.map(() => value);
