// SQL as a tree. Layout happens between leaves and never inside one, so a user's text reaches the warehouse whole.
import { print } from './print.js';

export type Node =
  /** Printed as it is, line breaks included. */
  | { readonly kind: 'leaf'; readonly text: string }
  | { readonly kind: 'sequence'; readonly parts: readonly Sql[] }
  /** On one line if it fits. If not, each of its own `together` breaks is taken. */
  | { readonly kind: 'group'; readonly body: Sql; readonly form?: 'and' | 'case' }
  | { readonly kind: 'indent'; readonly body: Sql }
  | Break
  /** The rest matter only in a file for dbt. Anywhere else a call is its macro's body, and a named part is itself. */
  | { readonly kind: 'call'; readonly macro: Macro; readonly args: readonly Sql[] }
  | { readonly kind: 'named'; readonly name: string; readonly body: Sql }
  | { readonly kind: 'jinja'; readonly expression: string }
  | { readonly kind: 'tag'; readonly statement: string };

/** A place where a line may end. */
export interface Break {
  readonly kind: 'break';
  readonly when: 'always' | 'together' | 'needed';
  /** What stands there when the line goes on. */
  readonly flat: string;
  /** What ends the line, and what begins the next. */
  readonly around?: readonly [string, string];
}

/** SQL that is the same for every table. In generated files it stands once, and is called by name. */
export interface Macro {
  readonly name: string;
  /** The shared file that holds it. */
  readonly file: 'conversions' | 'checks';
  readonly about: string;
  readonly parameters: readonly string[];
  readonly body: (...args: Sql[]) => Sql;
}

export class Sql {
  /** On one line. Infinity when it cannot be on one. */
  readonly width: number = 0;
  /** The width before the first place where a line may end. Undefined when there is none. */
  readonly lead: number | undefined;
  /** Whether it is the same in a file for dbt: it holds no Jinja, and no text that could be taken for it. */
  readonly isPlain: boolean = true;

  constructor(readonly node: Node) {
    switch (node.kind) {
      case 'leaf': {
        const isOrdinary = !/[\n\r{]/.test(node.text);
        const lineEnd = isOrdinary ? -1 : node.text.indexOf('\n');
        this.width = lineEnd < 0 ? node.text.length : Infinity;
        this.lead = lineEnd < 0 ? undefined : lineEnd;
        this.isPlain = isOrdinary;
        break;
      }
      case 'sequence':
        for (const part of node.parts) {
          if (part.lead !== undefined) this.lead ??= this.width + part.lead;
          this.width += part.width;
          this.isPlain &&= part.isPlain;
        }
        break;
      case 'group':
      case 'indent':
      case 'named':
        this.width = node.body.width;
        this.lead = node.body.lead;
        this.isPlain = node.body.isPlain && node.kind !== 'named';
        break;
      case 'break':
        this.width = node.when === 'always' ? Infinity : node.flat.length;
        this.lead = node.around?.[0].length ?? 0;
        break;
      // Lines are measured only in files for dbt, where these have become text by then.
      case 'call':
      case 'jinja':
      case 'tag':
        this.isPlain = false;
    }
  }

  /** Plain SQL, for the warehouse. */
  toString(): string {
    return print(this);
  }
}

/** Text that is SQL already: a user's own, or a literal or name that a dialect has quoted. */
export const verbatim = (text: string): Sql => new Sql({ kind: 'leaf', text });

/** A name or keyword of erawise's own. A user's name goes through the dialect. */
export function word(text: string): Sql {
  if (!/^[\w.]+$/.test(text)) throw new Error(`${JSON.stringify(text)} is not a plain word of SQL.`);
  return verbatim(text);
}

export const sequence = (parts: readonly Sql[]): Sql => new Sql({ kind: 'sequence', parts });

export const group = (parts: readonly Sql[], form?: 'and' | 'case'): Sql =>
  new Sql({ kind: 'group', body: sequence(parts), form });

export const indent = (...parts: Sql[]): Sql => new Sql({ kind: 'indent', body: sequence(parts) });

export const newline = new Sql({ kind: 'break', when: 'always', flat: '' });
/** A space, or a new line when its group does not fit on one. */
export const spaceOrNewline = new Sql({ kind: 'break', when: 'together', flat: ' ' });
const maybeNewline = new Sql({ kind: 'break', when: 'together', flat: '' });
/** A space, or a new line when what follows does not fit on this one. */
export const wrap = new Sql({ kind: 'break', when: 'needed', flat: ' ' });

export function joined(parts: readonly Sql[], ...separator: Sql[]): Sql {
  const all: Sql[] = [];
  for (const part of parts) {
    if (all.length > 0) all.push(...separator);
    all.push(part);
  }
  return sequence(all);
}

const comma = verbatim(',');

export const commaList = (parts: readonly Sql[]): Sql => joined(parts, comma, wrap);

const round = [verbatim('('), verbatim(')')] as const;

export function bracketed(body: Sql, brackets?: readonly [string, string]): Sql {
  const [open, close] = brackets ? [verbatim(brackets[0]), verbatim(brackets[1])] : round;
  return group([open, indent(maybeNewline, body), maybeNewline, close]);
}

/** Equal for two fragments that are the same SQL. It is cheaper than their text, since it expands no macro. */
export function keyOf({ node }: Sql): string {
  if (node.kind === 'leaf') return node.text;
  if (node.kind === 'sequence') return node.parts.reduce((key, part) => key + keyOf(part), '');
  if (node.kind === 'call') return `${node.macro.name}(${node.args.map(keyOf).join()})`;
  if (node.kind === 'jinja') return `{{${node.expression}}}`;
  return 'body' in node ? keyOf(node.body) : ' ';
}
