// UNION, EXCEPT and INTERSECT.
import { memo } from '../../base/collections.js';
import type { Field } from '../../lineage/field.js';
import type { SetOp } from '../../lineage/plan.js';
import type { Claim } from '../gap.js';
import {
  cohortOf,
  filled,
  type Frame,
  read,
  rearranged,
  type Rows,
  type Strand,
  type Vector,
} from '../rows.js';
import type { Slot } from '../values/evaluate.js';
import {
  allClaims,
  allSources,
  claimsOn,
  nullValue,
  oneOf,
  plain,
  restsOnGap,
  sourcesOf,
  unknownValue,
} from '../values/value.js';
import { asEffect } from './filter.js';
import { groupsBy } from './groups.js';
import { removing } from './join.js';
import { cellAmong, padded } from './padding.js';

const isOwn = (slot: Slot, plan: SetOp) => slot.kind === 'united' && slot.owner === plan;

/** The first strands of each table in each arm become one, the second ones another, and so on. */
function zipped(arms: readonly Rows[]): (Strand | undefined)[][] {
  const lists = new Map<unknown, (Strand | undefined)[][]>();
  arms.forEach(({ strands }, arm) => {
    for (const strand of strands) {
      const key = strand.grid ?? strand;
      const own = lists.get(key) ?? [];
      const list = own.find((other) => !other[arm]) ?? own[own.push(arms.map(() => undefined)) - 1];
      if (list) list[arm] = strand;
      lists.set(key, own);
    }
  });
  return [...lists.values()].flat();
}

export function united(plan: SetOp, arms: readonly Rows[], frame: Frame): Rows {
  const strands = zipped(arms).map((parts): Strand => {
    const present = parts.filter((part) => part !== undefined);
    const others = parts.flatMap((part, arm) => (part ? [] : arm));
    const grid = present[0]?.grid;
    const hasOthers = grid !== undefined && others.length > 0;
    const vector = memo((slot: Slot): Vector | undefined => {
      if (slot.kind !== 'united' || !isOwn(slot, plan)) return undefined;
      const found = parts.map((part, arm) => {
        const field = slot.arms[arm];
        return part && (field ? read(field, part, frame) : filled(part, nullValue));
      });
      const column = cellAmong(found);
      const vectors = found.map((own, arm) => {
        const [part, place] = [parts[arm], { name: slot.name, field: slot.arms[arm], at: plan.at }];
        return own && part && column ? padded(own, part, column, place, frame) : own;
      });
      if (vectors.every((own) => !own)) return undefined;
      const rest = others.map((arm) =>
        slot.arms[arm] ? (arms[arm]?.constant(slot.arms[arm]) ?? unknownValue) : nullValue,
      );
      return [
        ...parts.flatMap((part, arm) => vectors[arm] ?? part?.cohorts.map(() => unknownValue) ?? []),
        ...(hasOthers ? [oneOf(rest)] : []),
      ];
    });
    const cohorts = [...present.flatMap((part) => part.cohorts), ...(hasOthers ? [cohortOf(0n)] : [])];
    return { grid, cohorts, vector, isDetail: present.some(({ isDetail }) => isDetail) };
  });
  const constant = memo((slot: Slot) => {
    if (slot.kind !== 'united' || !isOwn(slot, plan)) return undefined;
    const values = slot.arms.map((field, arm) => (field ? arms[arm]?.constant(field) : nullValue));
    return values.every((value) => value !== undefined) ? oneOf(values) : undefined;
  });
  return { strands: [...strands, ...unplaced(plan, arms, frame)], constant };
}

/** Where the order of an arm's columns is not known, a gap is followed only under the same name. */
function unplaced(plan: SetOp, arms: readonly Rows[], frame: Frame): Strand[] {
  const first = plan.arms[0]?.output;
  return plan.byName || !first
    ? []
    : plan.arms.slice(1).flatMap(({ output }, index) => {
        if (output.complete && first.complete) return [];
        const lost = output
          .fields()
          .filter((field, place) => !first.find(field.name) || (first.complete && !first.fields()[place]));
        const site = frame.site(plan, 'unknown', plan.at, 'the order of the columns in a UNION is not known');
        return (arms[index + 1]?.strands ?? []).flatMap((strand) => {
          const claims = claimsOnColumns(strand, lost, frame, (sources) =>
            claimsOn(sources, site, 'unknown'),
          );
          const cohorts = strand.cohorts.flatMap((cohort, at) =>
            claims[at]?.length ? { ...cohort, doubted: claims[at] } : [],
          );
          return cohorts.length > 0 ? { grid: strand.grid, cohorts, vector: () => undefined } : [];
        });
      });
}

/** For each cohort, claims on whatever gaps these columns rest on. */
export function claimsOnColumns(
  strand: Strand,
  fields: readonly Field[],
  frame: Frame,
  claim: (sources: ReturnType<typeof sourcesOf>) => readonly Claim[],
): (readonly Claim[])[] {
  const vectors = fields.flatMap((field) => [read(field, strand, frame) ?? []]);
  return strand.cohorts.map((_, index) =>
    claim(allSources(...vectors.map((vector) => sourcesOf(vector[index] ?? unknownValue)))),
  );
}

/** Which rows of the other arm a cohort's rows may equal. Whether a row equals `itself` does not rest on its values. */
type Meeting = 'none' | 'itself' | 'any';

/** For each arm and cohort, where two arms hold rows of one table and no others. */
function meetingsIn(plan: SetOp, arms: readonly Rows[], frame: Frame): Meeting[][] | undefined {
  const [a, b, third] = arms.flatMap(({ strands }) => strands);
  const [left, right] = plan.arms.map(({ output }) => (output.complete ? output.fields() : undefined));
  if (arms.length > 2 || third || arms[0]?.strands.length !== 1 || !left || !right) return undefined;
  if (!a?.isAll || !b?.isAll || a.grid !== b.grid) return undefined;
  const valuesIn = (strand: Strand, field?: Field) =>
    (field && read(field, strand, frame)) ?? strand.cohorts.map(() => unknownValue);
  const columns = left.map((field, place) => [...valuesIn(a, field), ...valuesIn(b, right[place])]);
  const count = a.cohorts.length;
  const firm = columns.filter((column) => !column.some(restsOnGap));
  const groups = groupsBy(firm, count + b.cohorts.length);
  const isKeyed = firm.some((column) => column.every(({ isKey }) => isKey));
  const all = groups.map((group, index): Meeting => {
    const met = groups.flatMap((other, place) =>
      other === group && place < count !== index < count ? place : [],
    );
    if (met.length === 0) return 'none';
    // A value that is handed on untouched stays one object.
    const isSame = (column: Vector) =>
      met.every(
        (place) =>
          column[place] === column[index] ||
          ![place, index].some((at) => restsOnGap(column[at] ?? unknownValue)),
      );
    return isKeyed && columns.every(isSame) ? 'itself' : 'any';
  });
  return [all.slice(0, count), all.slice(count)];
}

/** EXCEPT and INTERSECT compare whole rows, and to them two nulls are equal. */
export function intersected(plan: SetOp, arms: readonly Rows[], frame: Frame): Rows {
  const site = frame.site(plan, 'set operation', plan.at, plan.operator.toUpperCase());
  const first = plan.arms[0]?.output.fields() ?? [];
  const meetings = meetingsIn(plan, arms, frame);
  const strands = arms.flatMap(({ strands: own }, arm) =>
    own.map((strand): Strand => {
      const fields = plan.arms[arm]?.output.fields() ?? [];
      const claims = claimsOnColumns(strand, fields, frame, (sources) => claimsOn(sources, site, 'dropped'));
      const meeting = meetings?.[arm];
      const cohorts = strand.cohorts.flatMap((cohort, index) => {
        const meets = meeting?.[index] ?? 'any';
        if (meets === 'none' && (arm > 0 || plan.operator === 'intersect')) return [];
        const compared = cohort.isPublished && meets === 'any' ? (claims[index] ?? []) : [];
        const absent = allClaims(cohort.absent, compared);
        const doubted = allClaims(cohort.doubted, asEffect(compared, 'invented'));
        return [[index, { ...cohort, absent, doubted }] as const];
      });
      const rows = rearranged({ ...strand, isAll: false }, cohorts, (slot) => {
        const [kept] = slot.kind === 'united' && isOwn(slot, plan) ? slot.arms : [];
        const field = arm === 0 ? kept : kept && fields[first.indexOf(kept)];
        const vector = field && read(field, strand, frame);
        // The rows that another arm bears on are those that equal its own.
        return arm === 0
          ? vector
          : vector?.map((value) => (restsOnGap(value) ? unknownValue : plain(value.published)));
      });
      return arm > 0 && plan.operator === 'except' ? removing(rows) : rows;
    }),
  );
  return { strands, constant: () => undefined };
}
