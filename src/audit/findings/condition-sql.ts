// A model's condition as SQL on the table itself, where that is sure to mean the same and cannot raise.
import { type ColumnType, isNumber } from '../../contract/values/column-type.js';
import type { Dialect } from '../../dialects/dialect.js';
import { typedLiteral } from '../../dialects/literal.js';
import { behaviourOf } from '../../lineage/functions.js';
import { type Call, conditions, type Expr, isNull, type Literal } from '../../parse/syntax.js';
import { allOf, anyOf, caseOf, isIn, NULL, truth } from '../../sql/conditions.js';
import { type Sql, verbatim, word } from '../../sql/fragment.js';
import { sql } from '../../sql/sql.js';

export interface Operand {
  readonly sql: Sql;
  readonly type: ColumnType;
}

/** The table's own value for an expression, where it has one. */
export type Lookup = (expr: Expr) => Operand | undefined;

const all = <T>(items: readonly (T | undefined)[]): T[] | undefined =>
  items.includes(undefined) ? undefined : items.filter((item) => item !== undefined);

const text: ColumnType = { kind: 'text' };
const isTime = ({ kind }: ColumnType): boolean => kind === 'date' || kind.startsWith('timestamp');
const areAlike = (a: ColumnType, b: ColumnType): boolean => a.kind === b.kind || (isNumber(a) && isNumber(b));

const isNumeric = /int(eger|\d*)$|^(double|float|real|decimal|(big)?numeric|number)/;

/** Strict functions that give a null for some values too. */
const makesNulls =
  /^(try|safe|json|get|regexp|split|list|array|element|strtok|nullif|unnest|explode)|arrow|access|^[/%]$/;

export class ConditionWriter {
  constructor(
    private readonly dialect: Dialect,
    private readonly lookup: Lookup,
  ) {}

  /** Undefined where it reads anything but the table, or does more than compare. */
  condition(expr: Expr): Sql | undefined {
    const call = expr.kind === 'call' ? this.#test(expr) : undefined;
    return call ?? this.#values([expr], { kind: 'boolean' })?.[0]?.sql;
  }

  #test({ name, args }: Call): Sql | undefined {
    const [first] = args;
    if (!first) return undefined;
    const parts = () => all(args.map((arg) => this.condition(arg)));
    const operands = () =>
      args.some(isNull) ? undefined : this.#values(args)?.map((operand) => operand.sql);
    const using = <T>(found: T | undefined, write: (found: T) => Sql) => found && write(found);
    switch (name) {
      case 'and':
        return using(parts(), (found) => sql`(${allOf(found)})`);
      case 'or':
        return using(parts(), anyOf);
      case 'not':
        return using(parts(), (found) => sql`(not (${found}))`);
      case 'is true':
        return using(parts(), (found) => sql`coalesce(${found}, false)`);
      case 'is false':
        return using(parts(), (found) => sql`coalesce(not (${found}), false)`);
      case 'is null':
        return this.#isNull(first);
      case 'in':
        return using(operands(), ([value = NULL, ...list]) => isIn(value, list));
      case 'between':
        return using(
          operands(),
          ([value = NULL, low = NULL, high = NULL]) => sql`(${value} between ${low} and ${high})`,
        );
      default:
        return /^(=|<>|[<>]=?)$/.test(name)
          ? using(operands(), ([left = NULL, right = NULL]) => sql`${left} ${verbatim(name)} ${right}`)
          : undefined;
    }
  }

  /** What a function gives need not be known, to know when it gives a null. */
  #isNull(expr: Expr): Sql | undefined {
    if (expr.kind === 'literal') return truth(isNull(expr));
    const own = this.lookup(expr);
    if (own) return sql`${own.sql} is null`;
    const parsed =
      expr.kind === 'cast' && expr.lenient && isNumeric.test(expr.type) && this.#value(expr.args[0]);
    if (parsed && parsed.type.kind === 'text')
      return sql`(${this.dialect.profiling.looseNumber(parsed.sql)}) is null`;
    // Any other lenient cast is taken to succeed, which can only count too few nulls.
    const isStrict =
      expr.kind === 'cast' ||
      (expr.kind === 'call' && behaviourOf(expr) === 'strict' && !makesNulls.test(expr.name));
    if ((isStrict || expr.kind === 'coalesce') && 'args' in expr) {
      const parts = all(expr.args.map((arg) => this.#isNull(arg)));
      return parts && (isStrict ? anyOf(parts) : allOf(parts));
    }
    const value = this.#value(expr)?.sql ?? (expr.kind === 'call' ? this.#test(expr) : undefined);
    return value && sql`(${value}) is null`;
  }

  /** Values of one type. Literals take that of the others. */
  #values(exprs: readonly Expr[], wanted?: ColumnType): Operand[] | undefined {
    const found = exprs.map((expr) => this.#value(expr));
    const isWords = exprs.every(
      (expr) => expr.kind === 'literal' && (expr.type === 'string' || isNull(expr)),
    );
    const type = wanted ?? found.find(Boolean)?.type ?? (isWords ? text : undefined);
    if (!type) return undefined;
    const operands = all(
      exprs.map((expr, at) => (expr.kind === 'literal' ? this.#literal(expr, type) : found[at])),
    );
    return operands?.every((operand) => areAlike(operand.type, type)) ? operands : undefined;
  }

  #literal(literal: Literal, type: ColumnType): Operand | undefined {
    if (isNull(literal)) return { sql: NULL, type };
    if (type.kind === 'other' || (type.kind === 'text' && literal.type !== 'string')) return undefined;
    const written = typedLiteral(this.dialect, type, literal.value);
    return written && { sql: written, type };
  }

  #value(expr: Expr): Operand | undefined {
    const own = this.lookup(expr);
    if (own) return own;
    const wrapping = (name: string, args: readonly Expr[], type?: ColumnType) => {
      const operands = this.#values(args, type);
      return (
        operands?.[0] && {
          sql: sql`${word(name)}(${operands.map((one) => one.sql)})`,
          type: operands[0].type,
        }
      );
    };
    if (expr.kind === 'coalesce') return wrapping('coalesce', expr.args);
    if (expr.kind === 'call' && expr.name === 'nullif') return wrapping('nullif', expr.args);
    if (expr.kind === 'call' && /^(lower|upper|[lr]?trim)$/.test(expr.name) && expr.args.length === 1)
      return wrapping(expr.name, expr.args, text);
    if (expr.kind === 'cast') {
      const inner = this.#value(expr.args[0]);
      if (inner?.type.kind === 'text' && /^(text|string|varchar)$/.test(expr.type) && !expr.size)
        return inner;
      if (!inner || !isTime(inner.type) || expr.type !== 'date') return undefined;
      return { sql: sql`cast(${inner.sql} as date)`, type: { kind: 'date' } };
    }
    if (expr.kind !== 'case') return undefined;
    const tests = all(conditions(expr).map((test) => this.condition(test)));
    const results = this.#values([
      ...expr.branches.map(({ then }) => then),
      ...(expr.otherwise ? [expr.otherwise] : []),
    ]);
    if (!tests || !results?.[0]) return undefined;
    const branches = tests.map((test, index) => [test, results[index]?.sql ?? NULL] as const);
    return { sql: caseOf(branches, results[tests.length]?.sql), type: results[0].type };
  }
}
