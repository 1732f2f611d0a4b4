// The many spellings of CASE, COALESCE, IN and a cast, each brought to one form.
import { type Call, call, type Case, columnsIn, type Expr, isNull } from '../syntax.js';
import { isWrapper, unwrapped } from '../wrappers.js';

const zero: Expr = { kind: 'literal', type: 'number', value: '0' };
const datePart = /^(year|quarter|month|week|isoweek|day|dayofweek|hour|minute|(milli|micro)?second|epoch)s?$/;
const shortParts: Partial<Record<string, string>> = {
  yyyy: 'year',
  yy: 'year',
  qtr: 'quarter',
  mm: 'month',
  mon: 'month',
  wk: 'week',
  dd: 'day',
  d: 'day',
  hh: 'hour',
};

export function namedFunction(name: string, args: readonly Expr[], at: number, isPartLast: boolean): Expr {
  const [first, second, third] = args;
  if (!first) return call(name);
  if (name === 'zeroifnull') return { kind: 'coalesce', at, args: [first, zero] };
  if (/^try_to_(number|numeric|decimal|double|boolean|date|time)/.test(name) && !args.some(isNotConstant)) {
    return { kind: 'cast', at, lenient: true, type: name.slice('try_to_'.length), args: [first] };
  }
  if (first.kind === 'literal' && first.type === 'string' && (name === 'lower' || name === 'upper')) {
    return { ...first, value: name === 'lower' ? first.value.toLowerCase() : first.value.toUpperCase() };
  }
  if (!second && /^(to_varchar|to_char|tostring|string)$/.test(name)) {
    return { kind: 'cast', at, lenient: false, type: 'text', args: [first] };
  }
  if (!second) return call(name === 'isnull' ? 'is null' : name, first);
  switch (name) {
    case 'equal_null':
      return call('not', call('is distinct from', first, second));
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
      return {
        kind: 'call',
        name,
        args,
        ...(/date|time|last_day/.test(name) && datePartIn(name, args, isPartLast)),
      };
  }
}

const isNotConstant = (arg: Expr, index: number): boolean => index > 0 && arg.kind !== 'literal';

function decode(operand: Expr, rest: readonly Expr[], at: number): Expr {
  const branches = rest.flatMap((when, index) => {
    const then = rest[index + 1];
    return index % 2 === 0 && then ? [{ when, then }] : [];
  });
  const otherwise = rest.length % 2 === 1 ? rest.at(-1) : undefined;
  if (!branches.some(({ when }) => isNull(when))) return { kind: 'case', at, operand, branches, otherwise };
  // Here, unlike in a CASE, null matches null.
  const searched = branches.map(({ when, then }) => ({
    when: isNull(when) ? call('is null', operand) : call('=', operand, when),
    then,
  }));
  return caseOrCoalesce({ kind: 'case', at, branches: searched, otherwise });
}

/** `x = any(array[1, 2])` and `x in unnest([1, 2])` are `x in (1, 2)`. With no such list, it is a call of `name`. */
export function membership(args: readonly Expr[], name: string): Expr {
  const [subject, list, ...others] = args;
  const inner = list && others.length === 0 ? unwrapped(list) : undefined;
  if (subject && inner?.kind === 'subquery') return call('in', subject, inner);
  if (subject && inner?.kind === 'call' && inner.name === 'array') return call('in', subject, ...inner.args);
  // Postgres also spells an array '{a,b}'.
  const [, text] = (name !== 'in' && inner?.kind === 'literal' && /^\{([\w,]+)\}$/.exec(inner.value)) || [];
  const values = text?.split(',').map((value): Expr => ({ kind: 'literal', type: 'string', value }));
  return subject && values ? call('in', subject, ...values) : { kind: 'call', name, args };
}

/** In `dateadd(day, 1, x)` and `date_trunc(x, day)`, `day` is no column. In `date_trunc('week', day)` it is. */
function datePartIn(
  name: string,
  args: readonly Expr[],
  isPartLast: boolean,
): Pick<Call, 'args' | 'part'> | undefined {
  // Spark's `datediff(a, b)` has no unit.
  if (name.endsWith('diff') && args.length < 3) return undefined;
  if (args[0]?.kind === 'literal' && !/\d/.test(args[0].value)) return undefined;
  const wordOf = (arg?: Expr) => (arg?.kind === 'column' ? arg.path.join('.') : '');
  const partOf = (arg?: Expr) =>
    isPartLast && arg?.kind === 'call' && arg.name === 'week' ? 'week' : datePart.exec(wordOf(arg))?.[1];
  const hasUnitFirst = /^(date|time|timestamp)(add|diff)$/.test(name) && args.length === 3;
  const first = partOf(args[0]) ?? (hasUnitFirst ? shortParts[wordOf(args[0])] : undefined);
  const last = partOf(args.at(-1));
  if (last && (!first || isPartLast || name === 'last_day')) return { args: args.slice(0, -1), part: last };
  if (first && (args.length === 3 || (!isPartLast && /^date_?(trunc|part)$/.test(name))))
    return { args: args.slice(1), part: first };
  return first && args[1]?.kind !== 'literal' && args[1]?.kind !== 'call'
    ? { args: args.slice(1), part: first }
    : undefined;
}

/** `case when x is null then a else x end` is a COALESCE, and so is its mirror image. */
export function caseOrCoalesce(expr: Case): Expr {
  const [branch, second] = expr.branches;
  if (!branch || second || expr.operand || !expr.otherwise || isNull(expr.otherwise)) return joined(expr);
  const negated = branch.when.kind === 'call' && branch.when.name === 'not' ? branch.when.args[0] : undefined;
  const [kept, fallback] = negated ? [branch.then, expr.otherwise] : [expr.otherwise, branch.then];
  const test = negated ?? branch.when;
  // `x is null or x = ''` counts too.
  const parts = test.kind === 'call' && test.name === 'or' ? test.args : [test];
  const [nullTest, blankTest] = ['is null', '='].map((name) =>
    parts
      .filter((part) => part.kind === 'call')
      .find((part) => part.name === name && isSame(part.args[0] ?? part, kept)),
  );
  const blank = blankTest?.args.find((arg) => arg.kind === 'literal' && arg.value === '');
  if (!nullTest || parts.length !== (blank ? 2 : 1)) return joined(expr);
  return { kind: 'coalesce', at: expr.at, args: [blank ? call('nullif', kept, blank) : kept, fallback] };
}

/** `if(x = 1, a, if(x = 2, b, c))` is one CASE of two branches. It stands where its last ELSE does. */
function joined(outer: Case): Case {
  const inner = outer.otherwise;
  if (inner?.kind !== 'case' || inner.operand || outer.operand) return outer;
  const branches = [...outer.branches, ...inner.branches];
  const [first, ...others] = branches.flatMap(({ when }) => columnsIn(when));
  if (!first || !others.every((other) => isSame(first, other))) return outer;
  return { ...inner, branches };
}

/** Whether two expressions are null in the same rows: `t.x` and `lower(x)` are. */
function isSame(a: Expr, b: Expr): boolean {
  const [x, y] = [a, b].map(bare);
  if (x?.kind !== y?.kind) return false;
  if (x?.kind !== 'column' || y?.kind !== 'column') return shape(a) === shape(b);
  const isQualified = x.path.length > 1 && y.path.length > 1;
  return isQualified ? x.path.join() === y.path.join() : x.path.at(-1) === y.path.at(-1);
}

/** A lenient cast makes nulls of its own. */
function bare(expr: Expr): Expr {
  const inner = isWrapper(expr) && !(expr.kind === 'cast' && expr.lenient) ? expr.args[0] : undefined;
  return inner ? bare(inner) : expr;
}

const shape = (expr: Expr): string =>
  JSON.stringify(expr, (key, value: unknown) => (key === 'at' ? undefined : value));
