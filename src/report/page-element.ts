// The part of the DOM that the page's scripts use. TypeScript's own library for it is global, and would let
// `name`, `length` or `event` pass for a declared variable in every file that runs in Node.

export interface Point {
  readonly clientX: number;
  readonly clientY: number;
}

interface PageEvent {
  readonly target: PageElement;
  preventDefault(): void;
}

interface PageEvents extends Record<
  'focusin' | 'change' | 'scroll' | 'beforeprint' | 'afterprint',
  PageEvent
> {
  readonly pointermove: Point;
  readonly pointerdown: Point;
  /** `detail` is 0 for a click by keyboard. */
  readonly click: PageEvent & { readonly detail: number };
  readonly keydown: PageEvent &
    Readonly<Record<'shiftKey' | 'altKey' | 'ctrlKey' | 'metaKey', boolean> & { key: string }>;
}

type Measure = 'offsetTop' | 'offsetHeight' | 'offsetWidth' | 'clientWidth' | 'scrollWidth';

export interface PageElement extends Readonly<Record<Measure, number>> {
  textContent: string;
  hidden: boolean;
  open: boolean;
  scrollLeft: number;
  readonly style: { cssText: string };
  readonly offsetParent: PageElement | null;
  querySelector(selector: string): PageElement | null;
  querySelectorAll(selector: string): Iterable<PageElement>;
  closest(selector: string): PageElement | null;
  matches(selector: string): boolean;
  contains(other: PageElement): boolean;
  getAttribute(name: string): string | null;
  setAttribute(name: string, value: string): void;
  replaceChildren(...children: (PageElement | string)[]): void;
  getBoundingClientRect(): Readonly<Record<'left' | 'right' | 'top' | 'bottom' | 'width', number>>;
  scrollIntoView(options: { readonly block: 'nearest'; readonly inline: 'nearest' }): void;
  focus(options: { readonly preventScroll: boolean }): void;
  click(): void;
  addEventListener<Name extends keyof PageEvents>(
    name: Name,
    listen: (event: PageEvents[Name]) => void,
  ): void;
}

export interface PageDocument extends Pick<PageElement, 'querySelectorAll'> {
  createElement(name: string): PageElement;
  elementFromPoint(x: number, y: number): PageElement | null;
}
