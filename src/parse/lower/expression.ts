// The parser's expressions, reduced to those of syntax.ts.
import type { RelationName } from '../../contract/values/relation-name.js';
import { isPlaceholder, placeholder } from '../jinja/placeholder.js';
import { call, type Column, columnsIn, type Expr, type Query } from '../syntax.js';
import { restoredArgument } from './arguments.js';
import type {
  AstArgument,
  AstCase,
  AstExpr,
  AstFunction,
  AstLiteral,
  AstQuery,
  AstWindow,
  Ident,
  Point,
} from './ast.js';
import { identsIn, isObject, variant } from './ast.js';
import { caseOrCoalesce, membership, namedFunction } from './spellings.js';

export interface Lowering {
  readonly sql: string;
  readonly offset: (point: Point) => number;
  /** What the Jinja masked at this offset refers to. */
  readonly refsAt: (offset: number) => readonly RelationName[];
  readonly dates?: ReadonlyMap<number, string>;
  /** Whether a date function takes its unit last, as BigQuery's do. */
  readonly isPartLast: boolean;
  readonly query: (query: AstQuery) => Query;
  /** The parameters of the lambdas around, which hide columns of their names. */
  readonly parameters: readonly string[];
  /** Those that the SELECT's WINDOW clause names. */
  readonly windows?: ReadonlyMap<string, AstWindow>;
}

const unknown: Expr = { kind: 'unknown' };

const operators: Partial<Record<string, string>> = {
  Eq: '=',
  NotEq: '<>',
  Lt: '<',
  LtEq: '<=',
  Gt: '>',
  GtEq: '>=',
  Plus: '+',
  Minus: '-',
  Multiply: '*',
  Divide: '/',
  Modulo: '%',
  StringConcat: '||',
  Spaceship: 'is not distinct from',
  PGLikeMatch: 'like',
  PGILikeMatch: 'like',
  ILike: 'like',
  BangNot: 'not',
};

/** Every other kind of expression. Each becomes a call, named after it, of the expressions that it holds. */
const otherKinds = new Set(
  `AllOp AnyOp Array AtTimeZone Between Ceil Convert Cube Dictionary Exists Extract Floor GroupingSets ILike In
  Interval IsDistinctFrom IsFalse IsNotDistinctFrom IsNotFalse IsNotNull IsNotTrue IsNotUnknown IsNull IsTrue
  IsUnknown JsonAccess Like Map Overlay Position Prior RLike Rollup SimilarTo Struct Substring Trim Tuple`.split(
    /\s+/,
  ),
);
const ownKinds = new Set(
  `Identifier CompoundIdentifier Value TypedString Nested Collate BinaryOp UnaryOp Cast Case Function Lambda
  CompoundFieldAccess Subquery`.split(/\s+/),
);
/** Keys under which a name is no column. */
const notExpressions = new Set(['name', 'data_type', 'field_type', 'fields', 'alias', 'span', 'charset']);

/** `IsNotNull` is `is not null`. */
const operatorName = (kind: string): string =>
  operators[kind] ?? kind.replaceAll(/(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase();

export function lowerExpr(ast: AstExpr, context: Lowering): Expr {
  if (ast.Identifier) return columnOrUnknown([ast.Identifier], context);
  if (ast.CompoundIdentifier) return columnOrUnknown(ast.CompoundIdentifier, context);
  if (ast.Value) return literal(ast.Value, context);
  if (ast.Function) return lowerFunction(ast.Function, context);
  if (ast.BinaryOp) return lowerChain(ast.BinaryOp, context);
  if (ast.Nested) return lowerExpr(ast.Nested, context);
  if (ast.Cast) return lowerCast(ast.Cast, context);
  if (ast.Convert)
    return lowerCast({ ...ast.Convert, kind: ast.Convert.is_try ? 'TryCast' : 'Cast' }, context);
  // In `trim(both 'x' from a)` the value comes last.
  if (ast.Trim) return call('trim', ...expressionsIn([ast.Trim.expr, { ...ast.Trim, expr: null }], context));
  if (ast.AnyOp?.compare_op === 'Eq')
    return membership(asking('AnyOp', expressionsIn(ast.AnyOp, context)), 'any op');
  if (ast.AllOp?.compare_op === 'NotEq')
    return call('not', membership(asking('AllOp', expressionsIn(ast.AllOp, context)), 'any op'));
  if (ast.Case) return lowerCase(ast.Case, context);
  if (ast.UnaryOp) return lowerUnary(ast.UnaryOp, context);
  if (ast.TypedString) return literal(ast.TypedString.value, context);
  if (ast.Collate) return lowerExpr(ast.Collate.expr, context);
  if (ast.Interval) return dated('interval', ast.Interval.value, ast.Interval.leading_field, context);
  if (ast.Extract) return dated('extract', ast.Extract.expr, ast.Extract.field, context);
  if (ast.Lambda) return lowerLambda(ast.Lambda, context);
  if (ast.CompoundFieldAccess) return lowerAccess(ast.CompoundFieldAccess, context);
  if (ast.JsonAccess) return lowerJsonAccess(ast.JsonAccess, context);
  const [kind, content] = variant(ast);
  if (kind === 'Subquery')
    return { kind: 'subquery', use: 'value', query: context.query(content as AstQuery) };
  const name = operatorName(kind);
  const args = asking(kind, expressionsIn(content, context));
  const positive: Expr =
    kind === 'In' ? membership(args, name) : { kind: 'call', name: name.replace('is not', 'is'), args };
  const negated = name.startsWith('is not') || (isObject(content) && content.negated === true);
  return negated ? call('not', positive) : positive;
}

/** Marks the subquery that ends an EXISTS, an IN, an ANY or an ALL. */
function asking(kind: string, args: readonly Expr[]): readonly Expr[] {
  const last = args.at(-1);
  if (last?.kind !== 'subquery' || args.length > 2 || !/^(Exists|In|AnyOp|AllOp)$/.test(kind)) return args;
  return [...args.slice(0, -1), { ...last, use: kind === 'Exists' ? 'exists' : 'list' }];
}

function dated(name: string, value: AstExpr, field: unknown, context: Lowering): Expr {
  const part = (identsIn(field)[0]?.value ?? variant(field)[0]).toLowerCase();
  return { kind: 'call', name, args: [lowerExpr(value, context)], ...(part && { part }) };
}

/** The outermost expressions at any depth of some part of the tree. */
export function expressionsIn(part: unknown, context: Lowering, found: Expr[] = []): Expr[] {
  if (!isObject(part)) return found;
  if (Array.isArray(part)) {
    for (const item of part) expressionsIn(item, context, found);
    return found;
  }
  for (const key in part) {
    const value = part[key];
    if (ownKinds.has(key) || otherKinds.has(key)) found.push(lowerExpr(part, context));
    else if (key === 'subquery') found.push(lowerExpr({ Subquery: value } as AstExpr, context));
    else if (!notExpressions.has(key)) expressionsIn(value, context, found);
  }
  return found;
}

export const nameOf = (ident: Ident): string => ident.value.toLowerCase();

export const column = (idents: readonly Ident[], { offset }: Lowering): Column => ({
  kind: 'column',
  path: idents.map(nameOf),
  at: idents[0] ? offset(idents[0].span.start) : 0,
});

function columnOrUnknown(idents: readonly Ident[], context: Lowering): Expr {
  const expr = column(idents, context);
  if (context.parameters.includes(expr.path[0] ?? '')) return call('parameter');
  if (idents.length === 1 && expr.path[0] === 'sysdate' && !idents[0]?.quote_style) return call('sysdate');
  return expr.path.some(isPlaceholder) ? masked(expr.path.join('.'), expr.at, context) : expr;
}

/** Text that holds Jinja. Where it is one tag and no more, that may be a known date. */
function masked(text: string, at: number, { dates }: Lowering): Expr {
  const value = text.replace(/_+$/, '_') === placeholder ? dates?.get(at) : undefined;
  return value === undefined ? unknown : { kind: 'literal', type: 'string', value };
}

function literal(ast: AstLiteral, context: Lowering): Expr {
  const [kind, content] = variant(ast.value);
  if (kind === 'Null') return { kind: 'literal', type: 'null', value: 'null' };
  if (kind === 'Boolean') return { kind: 'literal', type: 'boolean', value: String(content) };
  if (Array.isArray(content)) return { kind: 'literal', type: 'number', value: String(content[0]) };
  const value = isObject(content) ? content.value : content;
  if (kind === 'Placeholder' || typeof value !== 'string') return unknown;
  if (isPlaceholder(value))
    return ast.span ? masked(value, context.offset(ast.span.start) + 1, context) : unknown;
  return { kind: 'literal', type: 'string', value };
}

/** A run of one operator leans left, hundreds deep in generated SQL. It becomes one call. */
function lowerChain(ast: NonNullable<AstExpr['BinaryOp']>, context: Lowering): Expr {
  const name = operatorName(variant(ast.op)[0]);
  const operands = [ast.right];
  let { left } = ast;
  while (['and', 'or', '||', '+'].includes(name) && left.BinaryOp && left.BinaryOp.op === ast.op) {
    operands.push(left.BinaryOp.right);
    left = left.BinaryOp.left;
  }
  const args = [left, ...operands.reverse()].map((operand) => lowerExpr(operand, context));
  if (/^PGNotI?LikeMatch$/.test(variant(ast.op)[0])) return call('not', call('like', ...args));
  return ast.op === 'Spaceship'
    ? call('not', call('is distinct from', ...args))
    : { kind: 'call', name, args };
}

function lowerUnary(ast: NonNullable<AstExpr['UnaryOp']>, context: Lowering): Expr {
  const name = operatorName(variant(ast.op)[0]);
  const operand = lowerExpr(ast.expr, context);
  if (operand.kind !== 'literal' || operand.type !== 'number') return call(name, operand);
  return name === '-' ? { ...operand, value: `-${operand.value}` } : operand;
}

function lowerCast(ast: NonNullable<AstExpr['Cast']>, context: Lowering): Expr {
  const operand = lowerExpr(ast.expr, context);
  const [kind, detail] = variant(ast.data_type);
  if (operand.kind === 'literal') return kind === 'Interval' ? call('interval', operand) : operand;
  const lenient = ast.kind === 'TryCast' || ast.kind === 'SafeCast';
  const type = (kind === 'Custom' ? (identsIn(detail)[0]?.value ?? '') : kind).toLowerCase();
  // The tree has no position for the keyword, so look back from the first thing inside.
  const inside = columnsIn(operand)[0]?.at ?? 0;
  const from = Math.max(0, inside - 500);
  const keywords = lenient
    ? [...context.sql.slice(from, inside).matchAll(/\b(try|safe)_(cast|convert)\b/gi)]
    : [];
  const at = from + (keywords.at(-1)?.index ?? inside - from);
  const size = kind === 'Custom' || !detail ? undefined : JSON.stringify(detail).match(/\d+/g)?.map(Number);
  return { kind: 'cast', at, lenient, type, size, args: [operand] };
}

function lowerCase(ast: AstCase, context: Lowering): Expr {
  return caseOrCoalesce({
    kind: 'case',
    at: context.offset(ast.case_token.span.start),
    operand: ast.operand ? lowerExpr(ast.operand, context) : undefined,
    branches: ast.conditions.map(({ condition, result }) => ({
      when: lowerExpr(condition, context),
      then: lowerExpr(result, context),
    })),
    otherwise: ast.else_result ? lowerExpr(ast.else_result, context) : undefined,
  });
}

function lowerFunction(ast: AstFunction, context: Lowering): Expr {
  const idents = identsIn(ast.name);
  const ident = idents.at(-1);
  const [name, at] = ident ? [nameOf(ident), context.offset(ident.span.start)] : ['', 0];
  if (isPlaceholder(name)) return call('jinja', unknown, ...expressionsIn(ast.args, context));
  const { List: list, Subquery: query } = ast.args;
  const isDistinct = list?.duplicate_treatment === 'Distinct';
  const args: Expr[] = query
    ? [{ kind: 'subquery', use: 'list', query: context.query(query) }]
    : (list?.args ?? []).flatMap(
        (arg) =>
          wholeRow(arg, name === 'count' && !isDistinct, at) ?? expressionsIn(restoredArgument(arg), context),
      );
  // DuckDB's `columns('a.*')` may read any column.
  if (name === 'columns' && args.flatMap(columnsIn).length === 0)
    args.push({ kind: 'column', path: ['*'], at });
  const window = ast.over && lowerWindow(ast.over, context);
  const order = expressionsIn([ast.parameters, list?.clauses, ast.within_group], context, window?.order);
  const modifiers = {
    ...(isDistinct && { isDistinct }),
    ...(window &&
      JSON.stringify([ast.null_treatment, list?.clauses]).includes('IgnoreNulls') && { ignoresNulls: true }),
    ...(isObject(ast.filter) && { filter: expressionsIn(ast.filter, context)[0] }),
    ...(order.length > 0 && { order }),
    ...(window && { over: window.partition }),
  };
  const dotted = idents.length > 1 && { receiver: column(idents.slice(0, -1), context) };
  if (Object.keys(modifiers).length > 0) return { kind: 'call', name, at, args, ...modifiers, ...dotted };
  const lowered = namedFunction(name, args, at, context.isPartLast);
  if (lowered.kind !== 'call' || lowered.name !== name) return lowered;
  return { ...lowered, at, ...dotted };
}

/** The `*` of `count(*)` reads no value. */
function wholeRow({ Unnamed: arg }: AstArgument, countsRows: boolean, at: number): Expr[] | undefined {
  const qualifier = arg === 'Wildcard' ? [] : arg?.QualifiedWildcard;
  if (!qualifier) return undefined;
  return countsRows && arg === 'Wildcard'
    ? []
    : [{ kind: 'column', path: [...identsIn(qualifier).map(nameOf), '*'], at }];
}

/** With whatever it takes from a window that it names. */
function lowerWindow(
  { NamedWindow, WindowSpec }: AstWindow,
  context: Lowering,
): { partition: Expr[]; order: Expr[] } {
  const name = NamedWindow ?? WindowSpec?.window_name;
  const named = name && context.windows?.get(nameOf(name));
  const others = new Map([...(context.windows ?? [])].filter(([, window]) => window !== named));
  const base = named ? lowerWindow(named, { ...context, windows: others }) : undefined;
  return {
    partition: expressionsIn(WindowSpec?.partition_by, context, base?.partition),
    order: expressionsIn(WindowSpec?.order_by, context, base?.order),
  };
}

function lowerLambda(ast: NonNullable<AstExpr['Lambda']>, context: Lowering): Expr {
  const idents = identsIn(ast.params);
  const body = lowerExpr(ast.body, {
    ...context,
    parameters: [...context.parameters, ...idents.map(nameOf)],
  });
  // Where `->` also reads JSON, the parser takes `payload -> 'key'` for a lambda.
  const readsJson = idents.length === 1 && !JSON.stringify(body).includes('"parameter"');
  return readsJson ? withArrow(columnOrUnknown(idents, context), body) : call('lambda', body);
}

/** As a lambda's body, the key has taken all that follows it: `payload -> ('key' is null)`. */
function withArrow(column: Expr, body: Expr): Expr {
  if (body.kind === 'cast') return { ...body, args: [withArrow(column, body.args[0])] };
  const [first, ...others] = body.kind === 'call' && body.at === undefined ? body.args : [];
  return first && body.kind === 'call'
    ? { ...body, args: [withArrow(column, first), ...others] }
    : call('arrow', column, body);
}

function lowerJsonAccess({ value, path }: NonNullable<AstExpr['JsonAccess']>, context: Lowering): Expr {
  const keys = path.path.flatMap((step): Expr[] =>
    step.Dot ? [{ kind: 'literal', type: 'string', value: step.Dot.key }] : expressionsIn(step, context),
  );
  return call('json access', lowerExpr(value, context), ...keys);
}

/** In `t.items[0].name` the column is `t.items`, and `name` is no column. */
function lowerAccess(ast: NonNullable<AstExpr['CompoundFieldAccess']>, context: Lowering): Expr {
  const firstSubscript = ast.access_chain.findIndex((step) => !step.Dot?.Identifier);
  const names = identsIn(ast.access_chain.slice(0, firstSubscript < 0 ? undefined : firstSubscript));
  const root = ast.root.Identifier
    ? columnOrUnknown([ast.root.Identifier, ...names], context)
    : lowerExpr(ast.root, context);
  const steps = ast.access_chain.filter((step) => !step.Dot?.Identifier);
  return call('access', root, ...expressionsIn(steps, context));
}
