import type { Literal } from './syntax.js';

/** A literal as a message shows it, on one line. */
export const literalText = ({ type, value }: Pick<Literal, 'type' | 'value'>): string =>
  type === 'string' ? `'${value.replaceAll(/\s+/g, ' ')}'` : value;
