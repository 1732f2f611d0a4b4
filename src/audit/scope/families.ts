// Tables that a model stacks, and whose names differ only in a number, are one table with a part for each period.
import { groupBy } from '../../base/collections.js';
import type { ManifestNode } from '../../dbt/manifest.js';
import type { Described } from '../tables/describe.js';

/** One table, or a family of them. */
export interface Group {
  /** As a contract names it. */
  readonly relation: string;
  readonly name: string;
  readonly members: readonly [Described, ...Described[]];
}

const natural = new Intl.Collator('en', { numeric: true });

const period = /\d(?:[\d_-]|[qhmw](?=\d))*(?<=\d)|(?<![a-z])[qh]\d(?:_\d+)?/i;

/** `raw.trips_*`, for `raw.trips_2019_q1`. */
const globOf = ({ relation, node: { name } }: Described): string => {
  const at = relation.lastIndexOf(name);
  return relation.slice(0, at) + name.replace(period, '*') + relation.slice(at + name.length);
};

/** `unions` holds the tables that each union stacks. */
export function groupsOf(
  tables: readonly Described[],
  unions: readonly (readonly ManifestNode[])[],
): Group[] {
  const isStacked = (table: Described) =>
    tables.some(
      (other) =>
        other !== table &&
        globOf(other) === globOf(table) &&
        unions.some((nodes) => nodes.includes(table.node) && nodes.includes(other.node)),
    );
  const sorted = tables.toSorted((a, b) => natural.compare(a.relation, b.relation));
  const keyOf = (table: Described) =>
    period.test(table.node.name) && isStacked(table) ? globOf(table) : table.relation;
  return groupBy(sorted, keyOf).map((members) => {
    const [{ node }] = members;
    const stem = node.name.replace(period, '').replaceAll(/^_+|_+$|(?<=_)_/g, '');
    return { relation: keyOf(members[0]), name: members.length > 1 ? stem || 'family' : node.name, members };
  });
}
