// Whole queries, a clause to a line.
import { TRUE } from './conditions.js';
import { group, indent, joined, newline, sequence, Sql, verbatim, wrap } from './fragment.js';
import { type Conditional, stacked } from './lines.js';
import { sql } from './sql.js';

const isSameLeaf = ({ node: a }: Sql, { node: b }: Sql) =>
  a.kind === 'leaf' && b.kind === 'leaf' && a.text === b.text;

/** A select item under a name, unless it has that name already. */
export function aliased(value: Sql, name: Sql): Sql {
  if (isSameLeaf(value, name)) return name;
  // A name alone on a line is the last resort.
  return value.node.kind === 'leaf' ? sql`${value} as ${name}` : sequence([value, verbatim(' as '), name]);
}

interface Select {
  readonly items: readonly (Sql | Conditional)[];
  readonly from: Sql;
  readonly where?: Sql;
  readonly groupBy?: readonly Sql[];
  readonly having?: Sql;
}

export function select({ items, from, where = TRUE, groupBy, having }: Select): Sql {
  const lines = items.map((item) => (item instanceof Sql ? { sql: item } : item));
  const clauses = [
    sequence([sql`select`, indent(newline, stacked(lines, { separator: verbatim(',') }))]),
    sql`from ${from}`,
    ...(where === TRUE ? [] : [sql`where ${indent(where)}`]),
    ...(groupBy ? [sql`group by ${indent(sql`${groupBy}`)}`] : []),
    ...(having ? [sql`having ${indent(having)}`] : []),
  ];
  return group([joined(clauses, newline)]);
}

export interface Cte {
  readonly name: Sql;
  /** Its lines. */
  readonly comment?: readonly string[];
  readonly query: Sql;
}

const bodyOf = ({ comment = [], query }: Cte): Sql =>
  joined([...comment.map((line) => verbatim(`-- ${line}`)), query], newline);

export function withCtes(ctes: readonly Cte[], query: Sql): Sql {
  const parts = ctes.map((cte) => sql`${cte.name} as (${bodyOf(cte)})`);
  if (parts.length === 0) return query;
  return sequence([sql`with `, joined(parts, verbatim(','), newline, newline), newline, newline, query]);
}

/** The same as an item of a FROM clause, with the CTEs that it reads inside. */
export const asSubquery = (cte: Cte, before: readonly Cte[] = []): Sql =>
  sql`(${withCtes(before, bodyOf(cte))}) as ${cte.name}`;

export const unionAll = (queries: readonly Sql[]): Sql =>
  joined(queries, newline, newline, sql`union all`, newline, newline);

/** Values with an operator between each two, such as `||`. */
export const chained = (operator: '||' | '+', values: readonly Sql[]): Sql =>
  joined(values, wrap, verbatim(`${operator} `));
