// A scan in which keys have names, as columns do. Each query parses a row once, for the keys that it uses.
import { groupBy } from '../../base/collections.js';
import type { Dialect } from '../../dialects/dialect.js';
import { isIntegerText, type WantedKey } from '../../dialects/keys.js';
import { caseOf, FALSE, TRUE, where } from '../../sql/conditions.js';
import { keyOf, type Sql, word } from '../../sql/fragment.js';
import { aliased, select } from '../../sql/query.js';
import { sql } from '../../sql/sql.js';
import type { Scan } from '../scan.js';

export interface ScannedKey extends WantedKey {
  /** The column that holds it. */
  readonly document: Sql;
  /** Its name in the scan, from `keyName`. */
  readonly sql: Sql;
}

export const keyName = (index: number): Sql => word(`erawise_key_${index}`);

/** Rows may have come since the keys were listed, so no cast may raise. */
function typed({ reading, profiling, typeName }: Dialect, text: Sql, as: WantedKey['as']): Sql {
  switch (as) {
    case 'text':
      return text;
    case 'number':
      return profiling.looseNumber(text);
    case 'integer':
      return where(isIntegerText(reading, text), sql`cast(${text} as ${typeName({ kind: 'bigint' })})`);
    case 'boolean':
      return caseOf([
        [sql`${text} = 'true'`, TRUE],
        [sql`${text} = 'false'`, FALSE],
      ]);
  }
}

function providing(dialect: Dialect, scan: Scan, keys: readonly ScannedKey[]): Scan {
  const { parsed: parse, fenced = (query: Sql) => query } = dialect.profiling.keys;
  const [partition, version] = [word('erawise_slice_partition'), word('erawise_slice_version')];
  const documents = groupBy(keys, ({ document }) => keyOf(document)).map((own, index) => {
    const name = word(`erawise_document_${index}`);
    const parsed = parse?.(own[0].document, own, name);
    const values = own.map((key, at) => {
      const value = parsed?.values[at];
      const found = value ?? dialect.reading.field(key.document, key.path);
      const text = word(`${keyOf(key.sql)}_found`);
      return {
        found: aliased(found, text),
        typed: aliased(value && parsed.isTyped ? text : typed(dialect, text, key.as), key.sql),
      };
    });
    return { parsed: parsed ? [aliased(parsed.sql, name)] : [], values };
  });
  const values = documents.flatMap((document) => document.values);
  const rows = select({
    items: [
      sql`*`,
      aliased(scan.partition, partition),
      ...(scan.version ? [aliased(scan.version, version)] : []),
      ...documents.flatMap(({ parsed }) => parsed),
    ],
    from: scan.from,
    where: scan.where,
  });
  const found = select({
    items: [sql`*`, ...values.map((value) => value.found)],
    from: sql`(${fenced(rows)}) as parsed`,
  });
  const all = select({
    items: [sql`*`, ...values.map((value) => value.typed)],
    from: sql`(${fenced(found)}) as found`,
  });
  return { from: sql`(${fenced(all)}) as keyed`, where: TRUE, partition, version: scan.version && version };
}

export const withKeys = (dialect: Dialect, scan: Scan, keys: readonly ScannedKey[]): Scan => ({
  ...scan,
  providing(items) {
    const names = new Set(items.flatMap((item) => keyOf(item).match(/\berawise_key_\d+\b/g) ?? []));
    const used = keys.filter((key) => names.has(keyOf(key.sql)));
    return used.length > 0 ? providing(dialect, scan, used) : scan;
  },
});
