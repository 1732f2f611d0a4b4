// Conditions and CASE. What is known when the SQL is written is decided then, and leaves no trace.
import {
  bracketed,
  group,
  indent,
  joined,
  newline,
  sequence,
  spaceOrNewline,
  type Sql,
  verbatim,
} from './fragment.js';
import { type Conditional, stacked } from './lines.js';
import { sql } from './sql.js';

export const TRUE = verbatim('true');
export const FALSE = verbatim('false');
export const NULL = verbatim('null');

export const truth = (holds: boolean): Sql => (holds ? TRUE : FALSE);

const formOf = ({ node }: Sql) => (node.kind === 'group' ? node.form : undefined);

export const isCase = (fragment: Sql): boolean => formOf(fragment) === 'case';

export type Branch = readonly [when: Sql, then: Sql, onlyIf?: Conditional['onlyIf']];

const [WHEN, THEN, AND, OR] = [verbatim('when '), verbatim('then '), verbatim('and '), verbatim('or ')];
const [CASE, END] = [verbatim('case'), verbatim('end')];

function caseLines(branches: readonly Branch[], otherwise?: Sql): Sql {
  const lines: Conditional[] = branches.map(([when, then, onlyIf]) => ({
    sql: group([WHEN, indent(when, spaceOrNewline, THEN, then)]),
    onlyIf,
  }));
  if (otherwise) lines.push({ sql: sql`else ${otherwise}` });
  const between = branches.length === 1 && !branches[0]?.[2] ? spaceOrNewline : newline;
  return group([CASE, indent(between, stacked(lines, { between })), between, END], 'case');
}

/** A searched CASE. A branch that is always taken ends it, and one that never is, is left out. */
export function caseOf(all: readonly Branch[], otherwise?: Sql): Sql {
  const always = all.findIndex(([when]) => when === TRUE);
  const branches = (always < 0 ? all : all.slice(0, always)).filter(([when]) => when !== FALSE);
  const last = always < 0 ? otherwise : all[always]?.[1];
  return branches.length === 0 ? (last ?? NULL) : caseLines(branches, last);
}

/** Null unless the condition holds. */
export const where = (condition: Sql, value: Sql): Sql => caseOf([[condition, value]]);

export function allOf(conditions: readonly Sql[]): Sql {
  const open = conditions.filter((condition) => condition !== TRUE);
  if (open.includes(FALSE)) return FALSE;
  return open.length < 2 ? (open[0] ?? TRUE) : group([joined(open, spaceOrNewline, AND)], 'and');
}

/** In brackets when it needs them, so that it can stand in `allOf`. */
export function anyOf(conditions: readonly Sql[]): Sql {
  const open = conditions.filter((condition) => condition !== FALSE);
  if (open.includes(TRUE)) return TRUE;
  if (open.length < 2) return open[0] ?? FALSE;
  const clear = open.map((condition) => (formOf(condition) === 'and' ? bracketed(condition) : condition));
  return bracketed(joined(clear, spaceOrNewline, OR));
}

export function isIn(value: Sql, literals: readonly Sql[]): Sql {
  if (literals.length === 0) return FALSE;
  return literals.length === 1 ? sql`${value} = ${literals}` : sql`${value} in (${literals})`;
}

export const isNotIn = (value: Sql, literals: readonly Sql[]): Sql =>
  literals.length === 1 ? sql`${value} <> ${literals}` : sql`${value} not in (${literals})`;

/** A user's own SQL, safe to put inside ours even if it ends in a comment. */
export const enclosed = (text: string): Sql =>
  sequence([verbatim(`(${text}`), ...(/--|\/\/|#|\n/.test(text) ? [newline] : []), verbatim(')')]);
