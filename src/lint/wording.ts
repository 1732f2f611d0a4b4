// Phrases that several rules' messages share.
import { listed } from '../base/words.js';
import type { Place } from '../lineage/bind/bound.js';
import type { Field } from '../lineage/field.js';
import { literalText } from '../parse/literal-text.js';
import type { Expr } from '../parse/syntax.js';

export const valueText = (expr: Expr): string =>
  expr.kind === 'literal' ? literalText(expr) : "the ELSE's value";

/** `'a', 'b' and 3 more`. */
export function valuesText(values: readonly string[]): string {
  const shown = [...new Set(values)].map((value) => literalText({ type: 'string', value }));
  return listed(shown.length > 5 ? [...shown.slice(0, 4), `${shown.length - 4} more`] : shown);
}

/** Names a finding for the baseline: the column, what is said of it, and the item that holds it. */
export const subjectOf = (site: { place: Place; field: Field }, detail?: string): string =>
  [site.field.name, detail, `in ${site.place.item?.name || site.place.clause}`].filter(Boolean).join(' ');
