// Markup in which every interpolated value is text, unless it is markup made here.

export class Html {
  constructor(readonly markup: string) {}
}

export type Content = Html | string | number | false | null | undefined | readonly Content[];

function markupOf(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (content === false || content === null || content === undefined) return '';
  if (typeof content === 'object') return content.map(markupOf).join('');
  return String(content).replaceAll(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

/** Not named `html`, since Prettier would then put white space into the templates. */
export const markup = (parts: TemplateStringsArray, ...values: readonly Content[]): Html =>
  new Html(parts.map((part, index) => part + markupOf(values[index])).join(''));

/** JSON that no value can break out of. */
export const jsonScript = (data: unknown): Html =>
  new Html(`<script type="application/json">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>`);

/** Text whose lines do not break inside a date. */
export const dated = (text = ''): Html =>
  markup`${text.split(/(\d{4}-\d\d-\d\d)/).map((part, at) => (at % 2 ? markup`<time>${part}</time>` : part))}`;

/** Terms with nothing to say are left out. */
export const facts = (entries: readonly (readonly [string, Content])[]): Html =>
  markup`<dl>${entries.map(([term, text]) => text && markup`<div><dt>${term}</dt><dd>${text}</dd></div>`)}</dl>`;

/** A table that scrolls, by keyboard too, when it is too large for the page. */
export const scrollingTable = (label: string, heads: readonly Content[], rows: readonly Content[]): Html =>
  markup`<div class="scroll" role="region" tabindex="0" aria-label="${label}"><table>
<thead><tr>${heads.map((head) => markup`<th scope="col">${head}</th>`)}</tr></thead>
<tbody>${rows.map((row) => markup`<tr>${row}</tr>\n`)}</tbody></table></div>`;
