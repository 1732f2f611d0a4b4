// Fragments as the text of a dbt file, where what is the same for every table is a call to a shared macro.
import { wrapped } from '../base/display.js';
import {
  bracketed,
  commaList,
  group,
  indent,
  joined,
  keyOf,
  type Macro,
  newline,
  sequence,
  spaceOrNewline,
  Sql,
  verbatim,
} from '../sql/fragment.js';
import { jinja } from '../sql/macros.js';
import { print } from '../sql/print.js';
import { escapeInString, escapeJinja } from './jinja.js';

const longestLine = 120;

/** The parts that a macro has named, each with its `set` block. */
type Locals = Map<string, { readonly key: string; readonly block: Sql }>;

const between = (open: string, body: Sql, close: string): Sql =>
  sequence([verbatim(open), body, verbatim(close)]);

/** Each of the items on a line of its own, unless they all fit on one. */
const collection = (open: string, items: readonly Sql[], close: string): Sql =>
  bracketed(joined(items, verbatim(','), spaceOrNewline), [open, close]);

export const jinjaList = (items: readonly string[]): Sql =>
  bracketed(commaList(items.map(verbatim)), ['[', ']']);

/** A Jinja dict. Its keys are our own words. */
export const jinjaDict = (entries: readonly (readonly [string, Sql])[]): Sql =>
  collection(
    '{',
    entries.map(([key, value]) => sequence([verbatim(`'${key}': `), value])),
    '}',
  );

export const jinjaCall = (name: string, args: readonly Sql[]): Sql =>
  sequence([verbatim(name), args.length > 0 ? collection('(', args, ')') : verbatim('()')]);

export const jinjaOutput = (expression: Sql): Sql => between('{{ ', expression, ' }}');

/** Lines of Jinja that are laid out already, as text. */
export const printed = (lines: Sql): string => print(lines, longestLine);

/** A whole macro. `body` is its lines of Jinja. */
export function macroText(name: string, parameters: readonly string[], about: string, body: Sql): string {
  const comment = about
    .split('\n')
    .map((line) => wrapped(line, longestLine - 6))
    .join('\n');
  const head = `{# ${comment.replaceAll('\n', '\n   ')} #}\n{% macro ${name}(${parameters.join(', ')}) -%}`;
  return printed(sequence([verbatim(head), indent(newline, body), newline, verbatim('{%- endmacro %}')]));
}

// A line break inside a Jinja comment leaves no trace in the SQL.
const continuation = new Sql({ kind: 'break', when: 'needed', flat: '', around: ['{#', '#}'] });

const concatenation = new Sql({ kind: 'break', when: 'needed', flat: '', around: ['"', '~ "'] });

/** A long pattern of our own, in pieces between which a line may end. */
function breakable(pattern: string, escape: (piece: string) => string, lineEnd: Sql): Sql {
  const pieces = pattern.match(/.{1,30}(?:[)|\]][?*+]?(?![?*+{)])|$)|.{1,30}[^{]/g) ?? [];
  return joined(
    pieces.map((piece) => verbatim(escape(piece))),
    lineEnd,
  );
}

/** Only the body of a shared macro has locals, and it holds no user's text. */
const isLongPattern = (text: string, locals?: Locals): boolean =>
  locals !== undefined && text.length > 60 && text.startsWith("'");

/** Writes the files of one project, and remembers the shared macros that they call. */
export class JinjaWriter {
  readonly #macros = new Map<string, { readonly file: Macro['file']; readonly text: string }>();

  /** SQL as the lines of a template. */
  template(fragment: Sql, locals?: Locals): Sql {
    if (fragment.isPlain && !locals) return fragment;
    const { node } = fragment;
    switch (node.kind) {
      case 'leaf': {
        if (isLongPattern(node.text, locals)) return breakable(node.text, escapeJinja, continuation);
        const text = escapeJinja(node.text);
        return text === node.text ? fragment : verbatim(text);
      }
      case 'sequence':
        return sequence(node.parts.map((part) => this.template(part, locals)));
      case 'group':
      case 'indent':
        return new Sql({ ...node, body: this.template(node.body, locals) });
      case 'break':
        return fragment;
      case 'tag':
        return verbatim(`{%- ${node.statement} %}`);
      case 'named':
        return locals ? jinjaOutput(this.expression(fragment, locals)) : this.template(node.body);
      case 'call':
      case 'jinja':
        return jinjaOutput(this.expression(fragment, locals));
    }
  }

  /** SQL as a Jinja expression that gives its text. */
  expression(fragment: Sql, locals?: Locals): Sql {
    const { node } = fragment;
    if (node.kind === 'jinja') return verbatim(node.expression);
    if (node.kind === 'call') {
      this.#define(node.macro);
      return jinjaCall(
        node.macro.name,
        node.args.map((arg) => this.expression(arg, locals)),
      );
    }
    if (node.kind !== 'named') {
      const text = this.#quoted(fragment, locals, true, true);
      return node.kind === 'group' && node.form === 'and' ? indent(text) : text;
    }
    if (!locals) return this.expression(node.body);
    const key = keyOf(node.body);
    if (!locals.has(node.name)) {
      const lines = [indent(spaceOrNewline, this.template(node.body, locals)), spaceOrNewline];
      locals.set(node.name, {
        key,
        block: group([verbatim(`{%- set ${node.name} -%}`), ...lines, verbatim('{%- endset -%}')]),
      });
    }
    if (locals.get(node.name)?.key !== key) throw new Error(`A macro has two parts named ${node.name}.`);
    return verbatim(node.name);
  }

  /** A part of a Jinja string. At either end of the whole it opens or closes the quotes. */
  #quoted(fragment: Sql, locals: Locals | undefined, isFirst: boolean, isLast: boolean): Sql {
    const { node } = fragment;
    switch (node.kind) {
      case 'leaf': {
        const [open, close] = [isFirst ? '"' : '', isLast ? '"' : ''];
        const escape = (piece: string) => escapeInString(piece, '"');
        if (isLongPattern(node.text, locals))
          return between(open, breakable(node.text, escape, concatenation), close);
        const text = open + escape(node.text) + close;
        return text === node.text ? fragment : verbatim(text);
      }
      case 'sequence':
        return sequence(
          node.parts.map((part, index) =>
            this.#quoted(part, locals, isFirst && index === 0, isLast && index === node.parts.length - 1),
          ),
        );
      case 'group':
      case 'indent':
        return new Sql({ ...node, body: this.#quoted(node.body, locals, isFirst, isLast) });
      case 'break':
        return fragment;
      case 'tag':
        throw new Error('A Jinja string cannot hold a statement.');
      default:
        if (node.kind === 'named' && !locals) return this.#quoted(node.body, locals, isFirst, isLast);
        return between(isFirst ? '' : '" ~ ', this.expression(fragment, locals), isLast ? '' : ' ~ "');
    }
  }

  #define({ name, file, about, parameters, body }: Macro): void {
    if (this.#macros.has(name)) return;
    const locals: Locals = new Map();
    const lines = this.template(body(...parameters.map(jinja)), locals);
    const text = macroText(
      name,
      parameters,
      about,
      joined([...[...locals.values()].map(({ block }) => block), lines], newline),
    );
    this.#macros.set(name, { file, text });
  }

  /** The macros of one shared file, in the order of their names. */
  macrosIn(file: Macro['file']): string[] {
    return [...this.#macros]
      .filter(([, macro]) => macro.file === file)
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([, { text }]) => text);
  }
}
