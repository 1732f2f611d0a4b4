// What a finding says of a gap: which it is, the way that it came, who reads the result, and how to leave it out.
import { groupBy } from '../base/collections.js';
import { counted, listed } from '../base/words.js';
import { hasLabel } from '../contract/grid/cells.js';
import { erasText } from '../contract/grid/describe-eras.js';
import type { Column } from '../contract/grid/grid.js';
import { labelName, modelNames, stateName } from '../contract/grid/names.js';
import type { Exposure } from '../dbt/manifest.js';
import { type GapEffect, wayOf } from '../gaps/effects.js';
import { erasIn, originOf } from '../gaps/gap.js';
import { viewName } from '../gaps/spelling.js';
import type { Claimed } from './evidence/claims.js';
import type { Evidence } from './evidence/evidence.js';
import { placeOf } from './evidence/sites.js';
import type { Linted, Report } from './rule.js';

export const erasOf = ({ gap, eras }: GapEffect): string => erasText(gap.grid, erasIn(gap.grid, eras));

const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

const fewOf = (items: readonly string[], noun: string): string =>
  listed(items.length > 4 ? [...items.slice(0, 3), counted(items.length - 3, noun)] : items);

/** `Era 1 (up to 2025-08-31) did not record orders.shipping_method`. */
export function gapText({ gaps }: Claimed): string {
  return capital(
    fewOf(
      groupBy(gaps, erasOf).map(
        (alike) =>
          `${erasOf(alike[0])} did not record ${fewOf(
            alike.map(({ gap }) => originOf(gap)),
            'more column',
          )}`,
      ),
      'more gap',
    ),
  );
}

/** The columns that it came through, from the view. */
export const stepsOf = ({ via }: GapEffect): string[] => [
  ...new Set(wayOf(via).map(({ node, column }) => [node.name, column].filter(Boolean).join('.'))),
];

/** What follows the harm in a message. */
export function reachText({ gaps: [first] }: Claimed, exposures: readonly Exposure[]): string {
  const steps = stepsOf(first);
  const shown =
    steps.length > 6 ? [...steps.slice(0, 3), `${steps.length - 5} more`, ...steps.slice(-2)] : steps;
  const names = fewOf(
    exposures.map(({ name }) => name),
    'other',
  );
  return [
    shown.length > 0 ? ` It comes by ${shown.join(' > ')}.` : '',
    exposures.length > 0
      ? ` It reaches the ${exposures.length > 1 ? 'exposures' : 'exposure'} ${names}.`
      : '',
  ].join('');
}

/** `others` are the repairs that suit the site, besides leaving the rows out. */
export function gapRepair({ gaps }: Claimed, evidence: Evidence, ...others: string[]): string {
  const [{ gap, via }] = gaps;
  const start = wayOf(via)[0]?.node;
  const { generated, drafts, grammar } = evidence.lineage;
  const stateOf = ({ name, quote }: Column) => viewName(grammar, stateName(name), quote);
  // A draft has no view to send anyone to.
  const bypasses = start !== undefined && !generated.has(start) && !drafts.has(gap.grid);
  const guards = gaps.map(
    (one) =>
      (bypasses ? undefined : evidence.gaps.guardFor(one)) ?? {
        condition: drafts.has(one.gap.grid) ? '' : `${stateOf(one.gap.column)} <> 'not_recorded'`,
      },
  );
  const conditions = [...new Set(guards.map(({ condition }) => condition))].filter(Boolean).join(' and ');
  const upstream = listed([...new Set(guards.flatMap((guard) => guard.upstream?.name ?? []))]);
  const filter = `leave those rows out${upstream && ` in ${upstream}`}${conditions && ` with "where ${conditions}"`}`;
  const repair = [...others, filter].join(', or ');
  return bypasses ? `Read ${modelNames(gap.grid.name).reconciled}, and ${repair}.` : `Instead, ${repair}.`;
}

/** The label is on offer where the column is read straight from the view. */
export function defaultRepair(claimed: Claimed, evidence: Evidence): string {
  const [{ gap, via }] = claimed.gaps;
  const isAtHand = hasLabel(gap.column) && !via?.previous && !evidence.lineage.drafts.has(gap.grid);
  const label = viewName(evidence.lineage.grammar, labelName(gap.column.name), gap.column.quote);
  return gapRepair(claimed, evidence, isAtHand ? `select ${label}` : 'keep the null');
}

/** A finding at a site, named for the baseline by its gaps and by the item or clause that holds it. */
export function reportAt(claimed: Claimed, { places }: Linted): Omit<Report, 'message'> {
  const { site, gaps } = claimed;
  const held = placeOf(site, places);
  const origins = gaps.map(({ gap }) => originOf(gap)).sort();
  const where = site.kind === 'filter' || site.kind === 'join' ? undefined : held?.item?.name;
  return {
    at: site.at,
    onElse: site.kind === 'else',
    severity: claimed.isPartial ? 'note' : 'warning',
    subject: [...origins, site.kind, site.words, where && `in ${where}`].filter(Boolean).join(' '),
    claimed,
  };
}
