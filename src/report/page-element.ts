// The part of the DOM that the page's script uses. TypeScript's own library for it is global, and would let
// `name`, `length` or `event` pass for a declared variable in every file that runs in Node.

interface PageEvents {
  readonly focus: unknown;
  readonly pointermove: { readonly clientX: number };
  readonly keydown: Readonly<Record<'shiftKey' | 'altKey' | 'ctrlKey' | 'metaKey', boolean>> & {
    readonly key: string;
    preventDefault(): void;
  };
}

export interface PageElement {
  textContent: string;
  hidden: boolean;
  readonly style: { cssText: string };
  readonly offsetTop: number;
  readonly offsetHeight: number;
  readonly offsetParent: PageElement | null;
  querySelector(selector: string): PageElement | null;
  querySelectorAll(selector: string): Iterable<PageElement>;
  getBoundingClientRect(): { readonly left: number; readonly width: number };
  scrollIntoView(options: { readonly block: 'nearest'; readonly inline: 'nearest' }): void;
  addEventListener<Name extends keyof PageEvents>(
    name: Name,
    listen: (event: PageEvents[Name]) => void,
  ): void;
}
