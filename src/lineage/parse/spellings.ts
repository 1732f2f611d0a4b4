// The many spellings of CASE, COALESCE and a lenient cast, each brought to one form.
import { call, type Case, type Expr, isNull } from '../syntax.js';

const zero: Expr = { kind: 'literal', type: 'number', value: '0' };
const datePart = /^(year|quarter|month|week|isoweek|day|dayofweek|hour|minute|(milli|micro)?second|epoch)s?$/;

export function namedFunction(name: string, args: readonly Expr[], at: number): Expr {
  const [first, second, third] = args;
  if (!first) return call(name);
  if (name === 'zeroifnull') return { kind: 'coalesce', at, args: [first, zero] };
  if (/^try_to_(number|numeric|decimal|double|boolean|date|time)/.test(name) && !args.some(isNotConstant)) {
    return { kind: 'cast', at, lenient: true, type: name.slice('try_to_'.length), args: [first] };
  }
  if (first.kind === 'literal' && first.type === 'string' && (name === 'lower' || name === 'upper')) {
    return { ...first, value: name === 'lower' ? first.value.toLowerCase() : first.value.toUpperCase() };
  }
  if (!second) return call(name, first);
  switch (name) {
    case 'coalesce':
    case 'nvl':
    case 'ifnull':
    case 'isnull':
      return { kind: 'coalesce', at, args };
    case 'if':
    case 'iff':
    case 'iif':
      return caseOrCoalesce({
        kind: 'case',
        at,
        branches: [{ when: first, then: second }],
        otherwise: third,
      });
    case 'nvl2': {
      const when = call('not', call('is null', first));
      return caseOrCoalesce({ kind: 'case', at, branches: [{ when, then: second }], otherwise: third });
    }
    case 'decode':
      // With two arguments it decodes bytes.
      return third ? decode(first, args.slice(1), at) : call(name, first, second);
    default:
      return { kind: 'call', name, args: /date|time|last_day/.test(name) ? withoutDatePart(args) : args };
  }
}

const isNotConstant = (arg: Expr, index: number): boolean => index > 0 && arg.kind !== 'literal';

function decode(operand: Expr, rest: readonly Expr[], at: number): Case {
  const branches = rest.flatMap((when, index) => {
    const then = rest[index + 1];
    return index % 2 === 0 && then ? [{ when, then }] : [];
  });
  return { kind: 'case', at, operand, branches, otherwise: rest.length % 2 === 1 ? rest.at(-1) : undefined };
}

/** In `dateadd(day, 1, x)` and `date_trunc(x, day)`, `day` is no column. In `date_trunc('week', day)` it is. */
function withoutDatePart(args: readonly Expr[]): readonly Expr[] {
  if (args[0]?.kind === 'literal') return args;
  const isPart = (arg?: Expr) => arg?.kind === 'column' && datePart.test(arg.path.join('.'));
  if (args.length === 3 && isPart(args[0]) && !isPart(args[2])) return args.slice(1);
  if (isPart(args.at(-1))) return args.slice(0, -1);
  return isPart(args[0]) && args[1]?.kind !== 'literal' && args[1]?.kind !== 'call' ? args.slice(1) : args;
}

/** `case when x is null then a else x end` is a COALESCE, and so is its mirror image. */
export function caseOrCoalesce(expr: Case): Expr {
  const [branch, second] = expr.branches;
  if (!branch || second || expr.operand || !expr.otherwise || isNull(expr.otherwise)) return expr;
  const negated = branch.when.kind === 'call' && branch.when.name === 'not' ? branch.when.args[0] : undefined;
  const test = negated ?? branch.when;
  const tested = test.kind === 'call' && test.name === 'is null' ? test.args[0] : undefined;
  const [kept, fallback] = negated ? [branch.then, expr.otherwise] : [expr.otherwise, branch.then];
  if (!tested || shape(tested) !== shape(kept)) return expr;
  return { kind: 'coalesce', at: expr.at, args: [kept, fallback] };
}

const shape = (expr: Expr): string =>
  JSON.stringify(expr, (key, value: unknown) => (key === 'at' ? undefined : value));
