import { createHash } from 'node:crypto';
import type { Column, Grid } from '../contract/grid/grid.js';
import type { RelationName } from '../contract/values/relation-name.js';
import type { Dialect } from '../dialects/dialect.js';
import { keyOf, type Sql, word } from '../sql/fragment.js';

/** What it takes to write SQL about one contract's table. */
export interface TableContext {
  readonly grid: Grid;
  readonly dialect: Dialect;
  /**
   * A relation in SQL: a call to dbt in a generated model, or its full name in a query of our own.
   * `pseudoColumns` are those that are read from it.
   */
  readonly relation: (name: RelationName, pseudoColumns?: readonly string[]) => Sql;
  /** The UNION ALL of one query on each of some relations, where there is a shorter way to write it. */
  readonly unionOver?: (relations: readonly Sql[], query: (relation: Sql) => Sql) => Sql | undefined;
}

const quotedOrComment = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|(?:--|#)[^\n]*|\/\*.*?\*\//gs;

/** A relation, for a query that holds these parts. A user's own SQL may name a pseudo-column too. */
export function relationFor(
  { dialect, relation }: TableContext,
  name: RelationName,
  parts: readonly Sql[],
): Sql {
  if (!dialect.pseudoColumns) return relation(name);
  const words = new Set(
    parts.flatMap((part) => keyOf(part).replaceAll(quotedOrComment, ' ').toUpperCase().match(/\w+/g) ?? []),
  );
  return relation(
    name,
    dialect.pseudoColumns.map((column) => column.name).filter((column) => words.has(column)),
  );
}

/** A plain lower-case identifier of at most `length` characters. A name that had to change gets a hash, to stay distinct. */
export function plainName(name: string, length: number): string {
  if (/^[a-z_]\w*$/i.test(name) && name.length <= length) return name;
  const slug = name
    .toLowerCase()
    .replaceAll(/\W+/g, '_')
    .replace(/^(?=\d)/, '_');
  return `${slug.slice(0, length - 9)}_${createHash('sha256').update(name).digest('hex').slice(0, 8)}`;
}

/**
 * The names of what the by-era query holds about a column:
 * - `value`: the result of reading it;
 * - `stored`: the text that was read, where that may be unparseable;
 * - `stray`: a value found in an era that does not record the column;
 * - `twins`: the two sides of a dual write, where they differ.
 * The other two are steps on the way to `value`.
 */
export const helperName = (column: Pick<Column, 'name'>, part: HelperPart): string =>
  `${plainName(column.name, 50)}__${part}`;

type HelperPart = 'value' | 'stored' | 'stray' | 'twins' | 'native' | 'unmapped';

export const helper = (column: Pick<Column, 'name'>, part: HelperPart): Sql => word(helperName(column, part));

/** The columns of the by-era query that say what a row belongs to. */
export const ERA = word('era');
export const PARTITION = word('erawise_partition');
export const VERSION = word('erawise_version');
export const VERSION_NUMBER = word('erawise_version_number');
export const ERA_NUMBER = word('erawise_era_number');
