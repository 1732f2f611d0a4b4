// Lays a fragment out as an analyst would: short things on a line, long things indented.
import type { Break, Sql } from './fragment.js';

const step = 4;

/** With no `room`, lines end only where they must. A leaf that is too long for any line stays too long. */
export function print(fragment: Sql, room = Infinity): string {
  let text = '';
  let column = 0;
  // Written only when text follows, so that an empty line stays empty.
  let margin = '';

  function write(piece: string, isOneLine = true): void {
    if (piece === '') return;
    text += margin + piece;
    margin = '';
    const lineEnd = isOneLine ? -1 : piece.lastIndexOf('\n');
    column = lineEnd < 0 ? column + piece.length : piece.length - lineEnd - 1;
  }

  function endLine({ around = ['', ''] }: Break, depth: number): void {
    write(around[0]);
    text += '\n';
    margin = ' '.repeat(depth);
    column = depth;
    write(around[1]);
  }

  const fits = (width: number, from = column) => width < Infinity && from + width <= room;

  /** `after` is the width of what must follow on the same line. */
  function visit({ node, width }: Sql, depth: number, isBroken: boolean, after: number): void {
    switch (node.kind) {
      case 'leaf':
        write(node.text, width < Infinity);
        return;
      case 'group':
        visit(node.body, depth, !fits(width + after), after);
        return;
      case 'indent':
        visit(node.body, depth + (isBroken ? step : 0), isBroken, after);
        return;
      case 'break':
        if (node.when === 'always' || (node.when === 'together' && isBroken)) endLine(node, depth);
        else write(node.flat);
        return;
      case 'sequence':
        if (room === Infinity || fits(width + after)) {
          for (const part of node.parts) visit(part, depth, isBroken, 0);
        } else fill(node.parts, depth, isBroken, after);
        return;
      case 'named':
        visit(node.body, depth, isBroken, after);
        return;
      case 'call':
        visit(node.macro.body(...node.args), depth, true, after);
        return;
      case 'jinja':
      case 'tag':
        throw new Error('This SQL holds Jinja, so only dbt can run it.');
    }
  }

  /** Goes on to a new line before each phrase that is too long for this one, unless it is too long for any. */
  function fill(parts: readonly Sql[], depth: number, isBroken: boolean, after: number): void {
    let own = depth;
    parts.forEach((part, index) => {
      const { node } = part;
      // Neither has any choice to make.
      if (node.kind === 'leaf' || (node.kind === 'break' && node.when !== 'needed')) {
        if (node.kind === 'break') own = depth;
        visit(part, own, isBroken, 0);
        return;
      }
      const next = ahead(parts, index + 1, after);
      if (node.kind !== 'break') {
        visit(part, own, isBroken, next.least);
        return;
      }
      // An item of a list lines up with the one before it. Anything else hangs under the start of its expression.
      const previous = parts[index - 1]?.node;
      const hanging = previous?.kind === 'leaf' && previous.text.endsWith(',') ? depth : depth + step;
      const needed = fits(next.whole, hanging) ? next.whole : next.least;
      if (fits(node.flat.length + needed + (node.around?.[0].length ?? 0))) write(node.flat);
      else endLine(node, (own = hanging));
    });
  }

  visit(fragment, 0, true, 0);
  return text;
}

/** The width from a part on: `whole` to the sequence's next break, and `least` to the first break of any depth. */
function ahead(parts: readonly Sql[], start: number, after: number): { whole: number; least: number } {
  let whole = 0;
  let least: number | undefined;
  for (let index = start; index < parts.length; index++) {
    const part = parts[index];
    if (!part || part.node.kind === 'break') return { whole, least: least ?? whole };
    if (least === undefined && part.lead !== undefined) least = whole + part.lead;
    whole += part.width;
  }
  return { whole: whole + after, least: least ?? whole + after };
}
