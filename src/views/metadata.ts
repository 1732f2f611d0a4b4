// The metadata table that gives each partition, or each load, a version.
import type { VersionSource } from '../contract/grid/grid.js';
import type { Home } from '../contract/grid/homes.js';
import { identifier } from '../dialects/identifier.js';
import { caseOf, enclosed, isIn, TRUE, where } from '../sql/conditions.js';
import { type Sql, word } from '../sql/fragment.js';
import { type Cte, select } from '../sql/query.js';
import { sql } from '../sql/sql.js';
import { relationFor, type TableContext } from './context.js';
import { eraId, eraNumberOf } from './era.js';
import { byVersion } from './version.js';

type Metadata = Extract<VersionSource, { kind: 'table' }>;

/** A query on the metadata, with its key as `erawise_key`. */
export function metadataRows(context: TableContext, metadata: Metadata, more: readonly Sql[] = []): Sql {
  const { grid, dialect } = context;
  const { column, quote } = grid.partition;
  const grain = metadata.on === undefined ? grid.partition.grain : undefined;
  const key = identifier(
    dialect,
    metadata.partition,
    metadata.quote ?? (quote && metadata.partition === column),
  );
  const wallClock = sql`cast(${key} as ${dialect.typeName({ kind: 'timestamp' })})`;
  const items = [sql`${grain ? dialect.time.truncate(wallClock, grain) : key} as erawise_key`, ...more];
  const kept = metadata.where === undefined ? TRUE : enclosed(metadata.where);
  return select({ items, from: relationFor(context, metadata.table, [kept, ...items]), where: kept });
}

/**
 * CTEs whose last, `name`, has one row for each key: `erawise_key`, `erawise_era`, `erawise_era_number` and
 * `erawise_versions`.
 */
export function metadataCtes(
  context: TableContext,
  metadata: Metadata,
  home: Home,
  name: string,
): [Cte, Cte] {
  const { dialect } = context;
  const version = identifier(dialect, metadata.column, metadata.quote);
  const era = eraId(context, home.eras, byVersion(context, version));
  const number = eraNumberOf(context, home.eras, (eras) =>
    isIn(
      sql`min(era)`,
      eras.map(({ id }) => dialect.string(id)),
    ),
  );
  const agreed = sql`count(era) = count(*) and min(era) = max(era)`;
  const versions = caseOf(
    [[sql`min(version_text) = max(version_text)`, sql`min(version_text)`]],
    sql`min(version_text) || ' and ' || max(version_text)`,
  );
  const listed = word(`${name}_listed`);
  return [
    {
      name: listed,
      query: metadataRows(context, metadata, [
        sql`coalesce(${dialect.asText(version)}, 'null') as version_text`,
        sql`${era} as era`,
      ]),
    },
    {
      name: word(name),
      comment: [
        `One row for each ${metadata.on === undefined ? 'partition' : 'key'}, so that the join can never double a row. Conflicting rows give no era.`,
        "An era's number is its place in the contract, which is cheaper to test on each row than its id.",
      ],
      query: select({
        items: [
          sql`erawise_key`,
          sql`${where(agreed, sql`min(era)`)} as erawise_era`,
          sql`${where(agreed, number)} as erawise_era_number`,
          sql`${versions} as erawise_versions`,
        ],
        from: listed,
        groupBy: [sql`erawise_key`],
      }),
    },
  ];
}
