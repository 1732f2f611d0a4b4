// What a node's readers find in it: its strands, with a vector for each column by name, and nothing that they cannot use.
import { memo } from '../base/collections.js';
import type { Grid } from '../contract/grid/grid.js';
import type { ManifestNode } from '../dbt/manifest.js';
import type { Relation } from '../lineage/relation.js';
import type { Claim, Source } from './gap.js';
import { type Cohort, type Frame, read, type Rows, type Strand, type Vector } from './rows.js';
import { withoutNull } from './values/known.js';
import { allClaims, isNull, unknownValue, type Value } from './values/value.js';

export interface StoredStrand {
  readonly grid?: Grid;
  readonly cohorts: readonly Cohort[];
  readonly columns: ReadonlyMap<string, Vector>;
  readonly isDetail?: boolean;
  readonly isAll?: boolean;
}

/** Stands for every column that a relation may have, though nobody knows its name. */
export const anyOtherColumn = '*';

export interface Stored extends Rows {
  readonly stored: readonly StoredStrand[];
}

export function asRows(stored: readonly StoredStrand[]): Stored {
  const strands = stored.map(({ columns, ...rest }): Strand => ({
    ...rest,
    vector(slot) {
      return slot.kind === 'stored' ? (columns.get(slot.name) ?? columns.get(anyOtherColumn)) : undefined;
    },
  }));
  return { stored, strands, constant: () => undefined };
}

export const isTelling = (value: Value): boolean =>
  value.shows.length + value.claims.length > 0 ||
  (value.total ?? value.meaning ?? value.cell ?? value.keys ?? value.isKey) !== undefined;

const isWorthKeeping = (value: Value): boolean =>
  isTelling(value) ||
  (value.published.values ?? value.published.range ?? value.published.onlyIn) !== undefined;

/** The output of a model's plan. */
export function storedFrom(strand: Strand, output: Relation, node: ManifestNode, frame: Frame): StoredStrand {
  const other = output.complete ? undefined : output.find(anyOtherColumn)?.field;
  const open = other && read(other, strand, frame);
  const vectors = new Map<string, Vector>(open?.some(isTelling) ? [[anyOtherColumn, open]] : []);
  const isOpen = vectors.size > 0;
  output.fields().forEach((field, place) => {
    const vector = read(field, strand, frame);
    const name = field.name || `column ${place + 1}`;
    // Beside columns with no known name a plain one is kept too, so that it is not taken for one of them.
    if ((isOpen || vector?.some(isWorthKeeping)) && !vectors.has(name))
      vectors.set(name, vector ?? strand.cohorts.map(() => unknownValue));
  });
  // A figure of the group of nulls is true in a row that shows that null.
  const isExcused = strand.cohorts.map((_, index) => {
    let shown: ReadonlySet<unknown> | undefined;
    return ({ isOfNullGroup, source }: Claim) =>
      isOfNullGroup === true &&
      (shown ??= new Set(
        [...vectors.values()].flatMap((vector) =>
          surelyShown(vector[index] ?? unknownValue).map(({ gap }) => gap),
        ),
      )).has(source.gap);
  });
  const standing = (claims: readonly Claim[], index: number) =>
    claims.some((claim) => claim.isOfNullGroup)
      ? claims.map((claim) =>
          !claim.isOfNullGroup || isExcused[index]?.(claim) ? claim : exposed(claim, node, frame),
        )
      : claims;
  const columns = new Map(
    [...vectors].map(([column, vector]) => {
      const onward = memo((value: Value): Value => {
        if (!isWorthKeeping(value))
          return value.folds ? { ...unknownValue, folds: value.folds } : unknownValue;
        return passedThrough(value, node, column);
      });
      return [
        column,
        vector.map((value, index) => {
          const claims = standing(value.claims, index);
          return onward(claims === value.claims ? value : { ...value, claims });
        }),
      ] as const;
    }),
  );
  const cohorts = strand.cohorts.map((cohort, index) => ({
    ...cohort,
    absent: standing(cohort.absent, index),
    doubted: allClaims(
      standing(cohort.doubted, index),
      // Rows that a gap has merged are true as far as they go.
      cohort.repeated.flatMap((claim): Claim[] =>
        claim.isOfNullGroup && !isExcused[index]?.(claim)
          ? [{ ...exposed(claim, node, frame), effect: 'partial' }]
          : [],
      ),
    ),
    repeated: cohort.repeated.map((claim) =>
      isExcused[index]?.(claim) ? claim : { ...claim, isOfNullGroup: undefined },
    ),
  }));
  return { grid: strand.grid, cohorts, columns, isDetail: strand.isDetail, isAll: strand.isAll };
}

function passedThrough(value: Value, node: ManifestNode, column: string): Value {
  const shows = value.shows.map((source): Source => ({
    ...source,
    via: { node, column, previous: source.via },
  }));
  const keys =
    value.keys &&
    new Map([...value.keys].map(([key, inner]) => [key, passedThrough(inner, node, `${column}.${key}`)]));
  return shows.length > 0 || keys ? { ...value, shows, keys } : value;
}

const surelyShown = (value: Value): readonly Source[] =>
  isNull(value) || (value.inWords && (withoutNull(value.published).values?.length ?? 1) === 1)
    ? value.shows
    : [];

/** A model that drops the null from beside a figure of its group makes the claim, though it did not make the figure. */
function exposed({ site, source, effect }: Claim, node: ManifestNode, frame: Frame): Claim {
  return {
    source,
    effect,
    site: site.node === node ? site : frame.site(node, 'ungrouped', frame.start, 'SELECT'),
  };
}
