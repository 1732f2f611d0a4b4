import { type Sql, word } from '../sql/fragment.js';
import type { Syntax } from './dialect.js';

// Reserved on at least one warehouse. Quoting a folded name is harmless on the others.
const reserved = new Set(
  `account aes128 aes256 all allowoverwrite alter analyse analyze and anti any array as asc asof assert_rows_modified
  asymmetric at authorization az64 backup between binary blanksasnull both by bytedict bzip2 call case cast check
  collate collation column columns concurrently connect connection constraint contains create credentials cross
  cube current current_catalog current_date current_path current_role current_schema current_time
  current_timestamp current_user current_user_id database deallocate default deferrable define deflate defrag
  delete delta delta32k desc describe disable distinct do drop else emptyasnull enable encode encrypt encryption
  end enum escape except exclude execute exists explicit extract false fetch filter following for foreign freeze
  from full glob globaldict256 globaldict64k grant graph_table group grouping groups gscluster gzip hash having
  identity if ignore ilike in increment initially inner insert intersect interval into is isnull issue join
  json_array json_exists json_object json_query json_table json_value lambda language lateral leading left like
  limit listagg localtime localtimestamp lookup lun luns lzo lzop map match_recognize merge minus mostly16
  mostly32 mostly8 natural new no normalize not notnull null nulls of off offline offset oid old on only open or
  order organization outer over overlaps parallel partition percent permissions pivot pivot_longer pivot_wider
  placing positional preceding prepare primary proto qualify range raw readratio recover recursive references
  regexp rejectlog resort respect restore returning revoke right rlike rollup row rows sample schema select semi
  session_user set show similar skip snapshot some start struct summarize symmetric sysdate system system_user
  table tablesample tag tdes text255 text32k then time timestamp to top trailing treat trigger trim true
  truncatecolumns try_cast uescape unbounded union unique unknown unnest unpack unpivot update user using values
  variadic verbose view wallet when whenever where window with within without`.split(/\s+/),
);

export const pseudoColumn = ({ pseudoColumns }: Syntax, name: string) =>
  pseudoColumns?.find((column) => column.name === name.toUpperCase());

/** Whether a null in this partition column says only that the row is new, and has no partition yet. */
export const isBuffered = (syntax: Syntax, partitionColumn: string): boolean =>
  pseudoColumn(syntax, partitionColumn)?.isNullWhileBuffered === true;

export const isPlainIdentifier = (name: string): boolean => /^[A-Za-z_][A-Za-z0-9_]*$/.test(name);

/** The name that the warehouse stores for one that a user typed. */
export const storedName = (syntax: Syntax, name: string, keepCase = false): string =>
  keepCase || !isPlainIdentifier(name) ? name : syntax.fold(name);

/** Whether a name that a user typed can stand in SQL with no quotes. */
export const isBare = (name: string, keepCase = false): boolean =>
  !keepCase && isPlainIdentifier(name) && !reserved.has(name.toLowerCase());

/**
 * A name that a user typed, in SQL. It folds as the warehouse folds it, reserved words too; one that is no
 * plain identifier keeps its case. For a name read from the warehouse's own catalog, use `quote`.
 */
export function identifier(syntax: Syntax, name: string, keepCase = false): Sql {
  return isBare(name, keepCase) ? word(name) : syntax.quote(storedName(syntax, name, keepCase));
}
