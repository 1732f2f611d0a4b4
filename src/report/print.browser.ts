// Its text is copied into the page, so it may use nothing from outside its one function.
import type { PageDocument, PageElement } from './page-element.js';

declare const document: PageDocument;
declare const window: Pick<PageElement, 'addEventListener'>;

/** Paper cannot be unfolded. */
export function unfoldForPrint(): void {
  let folded: PageElement[] = [];
  window.addEventListener('beforeprint', () => {
    folded = [...folded, ...document.querySelectorAll('details:not([open])')];
    for (const details of folded) details.open = true;
  });
  window.addEventListener('afterprint', () => {
    for (const details of folded.splice(0)) details.open = false;
  });
}
