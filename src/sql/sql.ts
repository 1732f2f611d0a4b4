// The way to write SQL: sql`cast(${value} as date)`. A string cannot be interpolated, so none becomes SQL by accident.
import { bracketed, commaList, newline, sequence, Sql, verbatim, wrap } from './fragment.js';

/** A list is written with commas. */
type Value = Sql | readonly Sql[] | number | bigint;

/** A template's own text, the place of a value, or a pair of brackets with what they hold. */
type Piece = Sql | number | Piece[];

const templates = new WeakMap<TemplateStringsArray, Piece[]>();

/** Brackets indent what does not fit, and a line may end after a comma or before an operator. It holds no comment. */
export function sql(template: TemplateStringsArray, ...values: Value[]): Sql {
  let pieces = templates.get(template);
  if (!pieces) templates.set(template, (pieces = piecesOf(template)));
  return build(pieces, values);
}

const build = (pieces: readonly Piece[], values: readonly Value[]): Sql =>
  sequence(
    pieces.map((piece) => {
      if (typeof piece === 'number') return fragmentOf(values[piece]);
      return piece instanceof Sql ? piece : bracketed(build(piece, values));
    }),
  );

function fragmentOf(value: Value | undefined): Sql {
  if (value instanceof Sql) return value;
  if (typeof value === 'number' || typeof value === 'bigint') return verbatim(String(value));
  if (typeof value === 'object') return commaList(value);
  throw new Error(`${String(value)} is not a fragment of SQL.`);
}

const token = /['()]|\s*\n\s*|[^'()\s]+|\s/g;

const operator = /^(?:[-+*/<>=~]|\|\||[<>]=|<>|and|or|as|is|on|between|over|similar) /;

const mayWrap = (text: string, space: number): boolean =>
  text[space - 1] === ',' || operator.test(text.slice(space + 1));

function piecesOf(template: TemplateStringsArray): Piece[] {
  const outer: Piece[][] = [];
  let pieces: Piece[] = [];
  let text = '';
  let isQuoted = false;
  const flush = () => {
    if (text) pieces.push(verbatim(text));
    text = '';
  };
  template.forEach((chunk, index) => {
    for (const { 0: found, index: at } of chunk.matchAll(token)) {
      if (found === "'") isQuoted = !isQuoted;
      const mayEndLine = found === ' ' && mayWrap(chunk, at);
      if (isQuoted || !(mayEndLine || /[()\n]/.test(found))) {
        text += found;
        continue;
      }
      flush();
      if (found === '(') {
        outer.push(pieces);
        pieces = [];
      } else if (found === ')') pieces = [...(outer.pop() ?? unbalanced(template)), pieces];
      else pieces.push(mayEndLine ? wrap : newline);
    }
    flush();
    if (index < template.length - 1) pieces.push(index);
  });
  return outer.length > 0 ? unbalanced(template) : pieces;
}

function unbalanced(template: TemplateStringsArray): never {
  throw new Error(`The brackets of this SQL do not match: ${template.join('...')}`);
}
