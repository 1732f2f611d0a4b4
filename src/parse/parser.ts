// The only module that calls the SQL parser: Apache's sqlparser-rs, as WASM.
// docs/lineage.md says why it is not node-sql-parser, which serves only as a test's second opinion and a benchmark's peer.
import { dialectFromString, Parser } from '@guanmingchiu/sqlparser-ts';
import { messageOf } from '../base/problem.js';
import type { RelationName } from '../contract/values/relation-name.js';
import type { Grammar } from '../dialects/grammars.js';
import { type AstQuery, type Point, Unsupported } from './lower/ast.js';
import type { Lowering } from './lower/expression.js';
import { lowerQuery } from './lower/query.js';
import type { Query } from './syntax.js';

export { init as loadParser } from '@guanmingchiu/sqlparser-ts';

export interface Failure {
  readonly reason: string;
  /** The offset at which the parser gave up. */
  readonly at?: number;
}

/** The WASM instance overran its stack, and every later call on it would fail. */
export class Trap extends Error {}

export interface ParseOptions {
  readonly grammar: Grammar;
  /** Fetch the tree as JSON: half the speed, but it survives twice the depth. */
  readonly viaJson: boolean;
  /** Those that masked Jinja is known to stand for, by the offset of its tag. */
  readonly dates?: ReadonlyMap<number, string>;
}

/** Of parentheses and CASEs. */
export const maxNesting = 60;
/** A subquery costs the parser two levels, and an operator inside it one more. */
const recursionLimit = maxNesting * 3;

type Statements = readonly { readonly Query?: AstQuery }[];

export function parseSql(
  sql: string,
  { grammar, viaJson, dates }: ParseOptions,
  refsAt: (offset: number) => readonly RelationName[],
): { readonly query: Query } | Failure {
  const offset = offsets(sql);
  const failures: Failure[] = [];
  for (const name of grammar.parsers) {
    const statements = attempt(sql, name, viaJson);
    if (typeof statements === 'string') {
      failures.push(syntaxFailure(statements, offset, sql.length));
      continue;
    }
    const context: Lowering = {
      sql,
      offset,
      refsAt,
      dates,
      isPartLast: name === 'bigquery',
      parameters: [],
      query: (ast) => lowerQuery(ast, context),
    };
    // What comes before a model's query, such as a temporary function, is its header.
    const ast = statements.at(-1)?.Query;
    try {
      return ast ? { query: context.query(ast) } : { reason: 'it is not a SELECT' };
    } catch (error) {
      if (error instanceof Unsupported) return { reason: `erawise does not follow ${error.message}` };
      throw error;
    }
  }
  return failures.reduce((best, next) => ((next.at ?? 0) > (best.at ?? 0) ? next : best));
}

/** The statements, or the parser's complaint. */
function attempt(sql: string, name: string, viaJson: boolean): Statements | string {
  const dialect = dialectFromString(name);
  try {
    const tree: unknown = viaJson
      ? JSON.parse(Parser.parseToJson(sql, dialect))
      : new Parser(dialect).withRecursionLimit(recursionLimit).parse(sql);
    return tree as Statements;
  } catch (cause) {
    const [, complaint] = /^sql parser error: (.*)/s.exec(messageOf(cause)) ?? [];
    if (complaint === undefined) throw new Trap(messageOf(cause), { cause });
    return complaint;
  }
}

function syntaxFailure(complaint: string, offset: (point: Point) => number, length: number): Failure {
  const [, text = complaint, line, column] = /^(.*) at Line: (\d+), Column: (\d+)$/s.exec(complaint) ?? [];
  const at = line === undefined ? length : offset({ line: Number(line), column: Number(column) });
  return { reason: `the parser stopped (${text.replaceAll(/\s+/g, ' ').slice(0, 120)})`, at };
}

/** The parser counts lines and code points, where a string counts UTF-16 units. */
function offsets(sql: string): (point: Point) => number {
  const starts = [0, 0];
  for (let index = sql.indexOf('\n'); index >= 0; index = sql.indexOf('\n', index + 1))
    starts.push(index + 1);
  if (!/[\ud800-\udbff]/.test(sql))
    return ({ line, column }) => (starts[line] ?? 0) + Math.max(0, column - 1);
  return ({ line, column }) => {
    let offset = starts[line] ?? 0;
    for (let count = 1; count < column; count++) offset += (sql.codePointAt(offset) ?? 0) > 0xffff ? 2 : 1;
    return offset;
  };
}
