// An audit as one page: a chart for each table, and a card for each wrong number.
import { cardId, cards } from '../../report/card.js';
import { type Html, markup } from '../../report/html.js';
import { sharesChart } from '../../report/shares.js';
import { pageShell } from '../../report/shell.js';
import type { Section } from './sections.js';

const listOf = ({ items = [] }: Section): Html =>
  markup`<ul>${items.map((item) => {
    const [text, ...inner] = [item].flat();
    return markup`<li>${text}${inner.length > 0 && listOf({ title: '', items: inner })}</li>`;
  })}</ul>`;

export function auditPage(
  [headline, ...sections]: readonly Section[],
  { project, target }: { readonly project: string; readonly target: string },
): string {
  const wrong = sections.flatMap((section) => {
    const { finding, title } = section;
    if (!finding || finding.severity === 'note') return [];
    return {
      section,
      finding,
      severity: finding.severity,
      id: cardId('finding', `${title} ${finding.column}`),
    };
  });
  const tables = new Set(wrong.flatMap(({ finding }) => finding.behind.map(({ table }) => table)));
  const charts = [...tables].map((table, index) => {
    const shares = wrong.flatMap(({ finding: { behind, name, line, span }, id }) =>
      behind
        .filter((one) => one.table === table)
        .map((one) => ({ ...one, name: `${name}:${line}`, target: id, span })),
    );
    return table.hasTime && markup`<h3>${table.relation}</h3>${sharesChart(`table-${index}`, table, shares)}`;
  });
  const all = wrong.map(({ section, finding, severity, id }) => ({
    ...{ id, severity, facts: section.facts ?? [] },
    title: `${finding.name}: ${finding.message}`,
    more: markup`<pre>${finding.file}:${finding.line}\n${section.code}</pre>`,
  }));
  const others = sections.filter((section) => !wrong.some((one) => one.section === section));
  const body = [
    markup`<section><div class="title"><h2>${headline?.title}</h2></div>${charts}${all.length > 0 && [markup`<h3>Findings</h3>`, cards(all)]}</section>`,
    markup`<section>${others.map((section) => markup`<h3>${section.title}</h3>${listOf(section)}`)}</section>`,
  ];
  return pageShell({ title: `${project}: which numbers are wrong`, target, now: new Date(), body });
}
