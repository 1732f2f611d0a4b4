// How a warehouse lists the keys of JSON objects, and reads many of them at once.
import { caseOf, NULL } from '../sql/conditions.js';
import type { Sql } from '../sql/fragment.js';
import { select } from '../sql/query.js';
import { sql } from '../sql/sql.js';
import type { Reading } from './reading.js';

export type Path = readonly string[];

/** What a key holds. An `integer` is one that the dialect can read exactly, and a `number` is any other. */
export type KeyKind = 'object' | 'array' | 'text' | 'boolean' | 'integer' | 'number' | 'null';

/** A key, and what to read it as. Any value can be read as `text`. */
export interface WantedKey {
  readonly path: Path;
  readonly as: 'text' | 'boolean' | 'integer' | 'number';
}

/** A document that is parsed once in each row. */
export interface Parsed {
  readonly sql: Sql;
  /** For each wanted key, its value in the result, which the query calls `name`. Undefined where it is not there. */
  readonly values: readonly (Sql | undefined)[];
  /** Whether the values have the types that were wanted. Else they are text. */
  readonly isTyped: boolean;
}

export interface JsonKeys {
  /**
   * From a subquery of `p` and `doc`, a query with a row for each member of the objects at these paths: `p`,
   * `parent` (the place of its path), `member_name` and `member_kind`. What is no JSON object has no members.
   */
  readonly members: (documents: Sql, parents: readonly Path[]) => Sql;
  /** Absent where each key is read by itself, and it is left to the engine to share the parsing. */
  readonly parsed?: (column: Sql, keys: readonly WantedKey[], name: Sql) => Parsed;
  /** Keeps a subquery's items from being computed again at each use. */
  readonly fenced?: (query: Sql) => Sql;
}

const integer = '-?[0-9]{1,18}';

/** The kind of a value, from its JSON text. Longer runs of digits are ids, which a double would round. */
export const kindOfJson = ({ matches }: Reading, json: Sql): Sql =>
  caseOf(
    [
      [sql`${json} is null or ${json} = 'null'`, sql`'null'`],
      [sql`substring(${json}, 1, 1) = '"'`, sql`'text'`],
      [sql`substring(${json}, 1, 1) = '{'`, sql`'object'`],
      [sql`substring(${json}, 1, 1) = '['`, sql`'array'`],
      [sql`${json} in ('true', 'false')`, sql`'boolean'`],
      [matches(json, integer), sql`'integer'`],
      [matches(json, '-?[0-9]+'), sql`'text'`],
    ],
    sql`'number'`,
  );

export const isIntegerText = ({ matches }: Reading, text: Sql): Sql => matches(text, integer);

interface Unnesting {
  readonly reading: Reading;
  /** What `doc` holds at a path, as `join` takes it. */
  readonly objectAt: (path: Path) => Sql;
  /** Follows a subquery named `objects`, and gives a row for each member of its `obj`. */
  readonly join: Sql;
  readonly name: Sql;
  readonly kind: Sql;
}

/** `members`, in one scan however many the paths. */
export const membersBy =
  ({ reading, objectAt, join, name, kind }: Unnesting): JsonKeys['members'] =>
  (documents, parents) => {
    const object = caseOf(
      parents.map((path, index) => [sql`places.n = ${index}`, objectAt(path)]),
      NULL,
    );
    const objects = select({
      items: [sql`p`, sql`places.n as parent`, sql`${object} as obj`],
      from: sql`${documents} cross join (${reading.series(parents.length)}) as places`,
    });
    return select({
      items: [sql`objects.p`, sql`objects.parent`, sql`${name} as member_name`, sql`${kind} as member_kind`],
      from: sql`(${objects}) as objects ${join}`,
    });
  };
