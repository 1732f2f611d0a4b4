// The keys that an expression reads inside a JSON value or a struct, in any warehouse's spelling.
import type { Expr } from '../parse/syntax.js';

export interface PathRead {
  /** What holds the keys. */
  readonly of: Expr;
  /** None where it is only parsed. */
  readonly keys: readonly string[];
}

const parsers = /^((try_)?parse_json|json(_parse)?)$/;
const byKeys =
  /^(access|json access|(long )?arrow|get(_ignore_case)?|struct_extract|jsonb?_extract_path(_text)?)$/;
const byPath = /^(hash (long )?arrow|get_path|get_json_object|json_(extract(_string|_scalar)?|value|query))$/;

/** `$.a."b c"`, `$['a']`, `/a/b`, `{a,b}` and `a.b`. Undefined for one that goes into an array. */
function keysIn(path: string): string[] | undefined {
  if (/^\{.*\}$/.test(path))
    return path
      .slice(1, -1)
      .split(',')
      .map((key) => key.trim());
  if (path.startsWith('/')) return path.slice(1).split('/');
  const step = /\.?(?:"([^"]*)"|\[['"]([^'"]*)['"]\]|([^."[\]*]+))/gy;
  const text = path.replace(/^((lax|strict) )?\$/, '');
  const steps = [...text.matchAll(step)];
  return steps.map(([whole]) => whole).join('') === text
    ? steps.map(([, quoted, bracketed, bare]) => quoted ?? bracketed ?? bare ?? '')
    : undefined;
}

/** One step of a read such as `payload->'a'->>'b'`. A field of a struct is a `part`, and no expression. */
export function pathRead(expr: Expr): PathRead | undefined {
  const [of, ...args] = expr.kind === 'call' ? expr.args : [];
  if (expr.kind !== 'call' || !of) return undefined;
  if (parsers.test(expr.name)) return { of, keys: [] };
  if (!byKeys.test(expr.name) && !byPath.test(expr.name)) return undefined;
  const steps = args.map((arg) => {
    if (arg.kind !== 'literal' || arg.type !== 'string') return undefined;
    return byPath.test(expr.name) || /^\$[.[]/.test(arg.value) ? keysIn(arg.value) : [arg.value];
  });
  return steps.includes(undefined) ? undefined : { of, keys: steps.flatMap((keys) => keys ?? []) };
}

/** All the steps, through any casts between them. */
export function wholePath(expr: Expr): PathRead {
  const step = pathRead(expr);
  if (!step) return { of: expr, keys: [] };
  let holder = step.of;
  while (holder.kind === 'cast') holder = holder.args[0];
  const inner = wholePath(holder);
  return { of: inner.of, keys: [...inner.keys, ...step.keys] };
}

/** `payload.a.b`, in lower case: a struct's fields have none. */
export const pathLabel = (column: string, keys: readonly string[]): string =>
  [column, ...keys].join('.').toLowerCase();
