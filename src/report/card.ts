// A finding as a card, which marks on a chart link to.
import { createHash } from 'node:crypto';
import { type Content, facts, type Html, markup } from './html.js';

interface Card {
  readonly id: string;
  readonly severity: 'error' | 'warning';
  readonly title: string;
  readonly facts: readonly (readonly [string, Content])[];
  readonly more?: Content;
}

/** From what the finding is and not from its place in a list, so that a link to it outlasts the run. */
export const cardId = (prefix: string, identity: string): string =>
  `${prefix}-${createHash('sha256').update(identity).digest('hex').slice(0, 8)}`;

const card = ({ id, severity, title, facts: entries, more }: Card): Html =>
  markup`<article class="finding ${severity}" id="${id}">
<h4><a class="badge ${severity}" href="#${id}" title="A link to this finding">${severity}</a> ${title}</h4>${facts(entries)}${more}</article>\n`;

export const cards = (all: readonly Card[]): Html => markup`<div class="findings">${all.map(card)}</div>`;

const lineClass: Partial<Record<string, string>> = { '+': 'added', '-': 'removed' };

/** Each line is led by `-`, `+` or a space. */
export const diffBlock = (lines: readonly string[]): Html =>
  markup`<pre>${lines.map((line) => markup`<span class="${lineClass[line.charAt(0)]}">${line}\n</span>`)}</pre>`;
