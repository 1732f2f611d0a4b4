// The parser's select items, reduced to those of syntax.ts.
import { isPlaceholder } from '../jinja/placeholder.js';
import { call, children, type Expr, type Item, type Star } from '../syntax.js';
import { type AstItem, type AstStar, identsIn } from './ast.js';
import { column, expressionsIn, lowerExpr, type Lowering, nameOf } from './expression.js';

export function lowerItem(ast: AstItem, context: Lowering, exclude: unknown): Item | Star {
  if (ast.ExprWithAlias) {
    const name = nameOf(ast.ExprWithAlias.alias);
    const expr = lowerExpr(ast.ExprWithAlias.expr, context);
    const at = context.offset(ast.ExprWithAlias.alias.span.start);
    return { kind: 'item', expr, name: isPlaceholder(name) ? undefined : name, at };
  }
  if (ast.UnnamedExpr) {
    const expr = lowerExpr(ast.UnnamedExpr, context);
    return { kind: 'item', expr, name: impliedName(expr) };
  }
  const qualifier = ast.QualifiedWildcard?.[0].ObjectName;
  const star = ast.Wildcard ?? (qualifier && ast.QualifiedWildcard[1]);
  if (star && !star.opt_ilike) return lowerStar(star, identsIn(qualifier).map(nameOf), context, exclude);
  const at = star && context.offset(star.wildcard_token.span.start);
  return { kind: 'item', expr: { ...call('columns', ...expressionsIn(ast, context)), at } };
}

/** DuckDB repeats an item for each column that a `columns()` in it matches. */
const expands = (expr: Expr): boolean =>
  (expr.kind === 'call' && expr.name === 'columns') || children(expr).some(expands);

function impliedName(expr: Expr): string | undefined {
  if (expr.kind === 'column') return expr.path.at(-1);
  if (expr.kind === 'cast') return impliedName(expr.args[0]);
  const isMany =
    expr.kind === 'unknown' || (expr.kind === 'call' && /^(unnest|inline)$/.test(expr.name)) || expands(expr);
  return isMany ? undefined : '';
}

function lowerStar(ast: AstStar, qualifier: string[], context: Lowering, exclude: unknown): Star {
  const renamed = identsIn(ast.opt_rename);
  return {
    kind: 'star',
    at: context.offset(ast.wildcard_token.span.start),
    qualifier,
    except: identsIn([ast.opt_exclude, ast.opt_except, exclude]).map((ident) => ({
      ...column([ident], context),
      isLeftOut: true,
    })),
    replace: (ast.opt_replace?.items ?? []).map(({ expr, column_name }) => ({
      kind: 'item',
      expr: lowerExpr(expr, context),
      name: nameOf(column_name),
    })),
    rename: renamed.flatMap((from, index) => {
      const to = renamed[index + 1];
      return index % 2 === 0 && to ? [{ from: column([from], context), to: nameOf(to) }] : [];
    }),
  };
}
