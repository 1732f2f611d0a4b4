// Which keys a column's JSON objects have: every row is read, in one scan for each level.
import { compareText, groupBy, sum, sumOf } from '../../base/collections.js';
import type { Span } from '../../contract/values/partition-span.js';
import type { Dialect } from '../../dialects/dialect.js';
import type { KeyKind, Path } from '../../dialects/keys.js';
import { where } from '../../sql/conditions.js';
import type { Sql } from '../../sql/fragment.js';
import { select } from '../../sql/query.js';
import { sql } from '../../sql/sql.js';
import type { Reader, Row } from '../../warehouse/warehouse.js';
import { type Scan, scannedRows } from '../scan.js';

/** For one column. */
export const keyLimits = { keys: 1000, depth: 6 };

/** The rows in which a key holds one kind of value. */
export interface KeyUse {
  readonly kind: KeyKind;
  readonly rows: number;
  /** Absent if none of them has a partition. */
  readonly span?: Span;
}

export interface JsonKey {
  /** Empty for the column itself. */
  readonly path: Path;
  readonly uses: readonly KeyUse[];
  /** By partition, the rows that spell it out as null. */
  readonly nulls?: ReadonlyMap<string, number>;
  /** Those of its objects. */
  keys: JsonKey[];
  /** Why they were not listed: they are `data`, or past one of the limits. */
  leftWhole?: 'data' | keyof typeof keyLimits;
}

export interface Document {
  readonly sql: Sql;
  /** How many rows may hold an object. */
  readonly rows: number;
  /** Whether to look into a key's objects. */
  readonly opens: (key: JsonKey) => boolean;
}

const kinds: readonly KeyKind[] = ['object', 'array', 'text', 'boolean', 'integer', 'number', 'null'];

export const startsWith = (path: Path, start: Path): boolean =>
  start.every((step, index) => step === path[index]);

export const rowsWith = ({ uses }: JsonKey, wanted: KeyKind): number =>
  sumOf(uses, ({ kind, rows }) => (kind === wanted ? rows : 0));

/** An object's keys are cut off just past the limit, so that a million ids are never fetched. */
function levelQuery(dialect: Dialect, scan: Scan, column: Sql, parents: readonly JsonKey[]): Sql {
  const members = dialect.profiling.keys.members(
    scannedRows(scan, [sql`${column} as doc`]),
    parents.map(({ path }) => path),
  );
  const keys = [sql`parent`, sql`member_name`, sql`member_kind`];
  const counted = select({
    items: [
      ...keys,
      sql`count(*) as member_rows`,
      sql`${dialect.asText(sql`min(p)`)} as first_seen`,
      sql`${dialect.asText(sql`max(p)`)} as last_seen`,
      sql`dense_rank() over (partition by parent order by member_name) as place`,
    ],
    from: sql`(${members}) as members`,
    // Nulls are counted for each partition.
    groupBy: [...keys, where(sql`member_kind = 'null'`, sql`p`)],
  });
  return sql`select * from (${counted}) as counted where place <= ${keyLimits.keys + 1}`;
}

function useOf({ member_kind, member_rows, first_seen: first, last_seen: last }: Row): KeyUse {
  return {
    kind: kinds.find((kind) => kind === member_kind) ?? 'text',
    rows: Number(member_rows),
    span: first && last ? { first, last } : undefined,
  };
}

const keysIn = (parent: JsonKey, rows: readonly Row[]): JsonKey[] =>
  groupBy(rows, (row) => row.member_name ?? '')
    .sort(([a], [b]) => compareText(a.member_name, b.member_name))
    .map((own) => {
      const uses = own.map(useOf);
      const nulls = uses.flatMap(({ kind, rows, span }) =>
        kind === 'null' && span ? [[span.first, rows] as const] : [],
      );
      return { path: [...parent.path, own[0].member_name ?? ''], uses, nulls: new Map(nulls), keys: [] };
    });

/**
 * Whether keys are ids, dates or the like, and no schema. Numbers and dates show it soonest. Of other names it takes
 * more, with each object holding only a few.
 */
function areData(keys: readonly JsonKey[], objects: number): boolean {
  const mostly = (pattern: RegExp) =>
    keys.filter(({ path }) => pattern.test(path.at(-1) ?? '')).length >= 0.8 * keys.length;
  const fill = sum(keys.flatMap(({ uses }) => uses.map(({ rows }) => rows))) / objects / keys.length;
  return (
    (keys.length > 10 && mostly(/^\P{L}+$|^\d{4}-\d\d|^(?=.*\d)[\da-f-]{8,}$/iu)) ||
    (keys.length > 20 && fill < 0.2 && mostly(/[\d@/]/)) ||
    (keys.length > 100 && fill < 0.03)
  );
}

/** A document's keys, as a tree. Calls that start together share a batch at each level. */
export async function listKeys(
  reader: Reader,
  scan: Scan,
  { sql: column, rows, opens }: Document,
): Promise<JsonKey> {
  const root: JsonKey = { path: [], uses: [{ kind: 'object', rows }], keys: [] };
  let [parents, room] = [[root], keyLimits.keys];
  for (let depth = 0; depth < keyLimits.depth && parents.length > 0; depth++) {
    const [found = []] = await reader.read([levelQuery(reader.dialect, scan, column, parents)]);
    const byParent = new Map(groupBy(found, (row) => row.parent ?? '').map((own) => [own[0].parent, own]));
    parents.forEach((parent, index) => {
      const keys = keysIn(parent, byParent.get(String(index)) ?? []);
      if (areData(keys, rowsWith(parent, 'object'))) parent.leftWhole = 'data';
      else if (keys.length > room) parent.leftWhole = 'keys';
      else [parent.keys, room] = [keys, room - keys.length];
    });
    parents = parents
      .flatMap(({ keys }) => keys)
      .filter((key) => rowsWith(key, 'object') > 0 && isReadable(key) && opens(key));
  }
  for (const parent of parents) parent.leftWhole = 'depth';
  return root;
}

/** A contract's `path` has no empty step, and SQL no zero byte. */
export const isReadable = ({ path }: JsonKey): boolean => path.every((step) => step && !step.includes('\0'));

/** A key and all below it, parents first. */
export const withDescendants = (key: JsonKey): JsonKey[] => [key, ...key.keys.flatMap(withDescendants)];
