import { newline, sequence, type Sql } from './fragment.js';
import { jinjaTag } from './macros.js';

/** A select item, or a branch of a CASE. */
export interface Conditional {
  readonly sql: Sql;
  /** In a shared macro: a Jinja condition, without which the line is left out. */
  readonly onlyIf?: string;
}

/** One under another. `separator` follows each but the last, which must then have no condition. */
export function stacked(
  lines: readonly Conditional[],
  { between = newline, separator }: { readonly between?: Sql; readonly separator?: Sql },
): Sql {
  const parts: Sql[] = [];
  lines.forEach(({ sql, onlyIf }, index) => {
    const isLast = index === lines.length - 1;
    if (onlyIf && onlyIf !== lines[index - 1]?.onlyIf) parts.push(jinjaTag(`if ${onlyIf}`), newline);
    parts.push(sql);
    if (!isLast && separator) parts.push(separator);
    if (onlyIf && onlyIf !== lines[index + 1]?.onlyIf) parts.push(newline, jinjaTag('endif'));
    if (!isLast) parts.push(between);
  });
  return sequence(parts);
}
