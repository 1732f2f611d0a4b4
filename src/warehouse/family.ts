// The tables that a name with a * stands for.
import { groupBy } from '../base/collections.js';
import { InputError } from '../base/problem.js';
import { counted } from '../base/words.js';
import { modelNames } from '../contract/grid/names.js';
import { typeText } from '../contract/values/column-type.js';
import {
  fitsGlob,
  parseRelationName,
  type RelationName,
  tableName,
} from '../contract/values/relation-name.js';
import { descendants, type Manifest, type ManifestNode } from '../dbt/manifest.js';
import type { Dialect } from '../dialects/dialect.js';
import { sql } from '../sql/sql.js';
import type { Relation, Relations } from './relations.js';
import { parseTableName, tableNamed } from './table.js';
import type { Reader, Table, TableDescription } from './warehouse.js';

export const mostMembers = 1_000;

/** Equal for two tables with the same columns of the same types, in any order or case. */
export const layoutOf = ({ columns }: Pick<TableDescription, 'columns'>): string =>
  JSON.stringify(columns.map(({ name, type }) => [name.toLowerCase(), typeText(type)]).sort());

type Schema = Pick<Table, 'database' | 'schema'>;

export const tablesIn = (dialect: Dialect, { database, schema }: Schema) =>
  dialect.tablesIn?.({ database, schema }) ??
  sql`select table_name as tablename from ${database ? sql`${dialect.quote(database)}.` : sql``}information_schema.tables
  where lower(table_schema) = lower(${dialect.string(schema)})`;

const isGenerated = (name: string): boolean =>
  Object.values(modelNames('*')).some((glob) => fitsGlob(glob, name));

const placeOf = ({ schema = '', name }: { schema?: string; name: string }) =>
  `${schema}.${name}`.toLowerCase();

/** What is built from a member is none, however it is named. */
function withoutDerived(manifest: Manifest, nodes: readonly ManifestNode[]): ManifestNode[] {
  const derived = new Set(nodes.flatMap(({ id }) => descendants(manifest, id)));
  return nodes.filter((node) => !derived.has(node) && !isGenerated(node.name));
}

export const nameOfNode = ({ sourceName, name, version, latestVersion }: ManifestNode): RelationName =>
  sourceName === undefined
    ? { kind: 'ref', name, version: version === latestVersion ? undefined : version }
    : { kind: 'source', source: sourceName, table: name };

async function membersBy(reader: Reader, relations: Relations, text: string): Promise<Relation[]> {
  const { dialect } = reader;
  const manifest = await relations.manifest();
  const [glob, literal] = [parseRelationName(text), parseTableName(dialect, text)];
  const nodes = [...manifest.named.values()].flat().filter((node) => node.relationName);
  const kin = nodes.filter(
    ({ sourceName }) => glob && sourceName === (glob.kind === 'source' ? glob.source : undefined),
  );
  const pattern = glob ? tableName(glob) : (literal?.name ?? '');
  const declared = withoutDerived(
    manifest,
    kin.filter(({ name }) => fitsGlob(pattern, name)),
  );
  const members = await relations.resolve(declared.map(nameOfNode));
  if (glob?.kind === 'ref') return members;

  // A table is often loaded before anyone tells dbt of it.
  const neighbours = kin.length > 0 ? await relations.resolve(kin.map(nameOfNode)) : literal ? [literal] : [];
  const schemas = groupBy(
    neighbours.filter(({ external }) => !external),
    ({ database, schema }) => JSON.stringify([database, schema]),
  ).map(([first]) => first);
  const lists = await reader.read(schemas.map((schema) => tablesIn(dialect, schema)));
  const taken = new Set(
    [...kin, ...nodes.filter(({ kind }) => kind === 'model')].map(({ schema, identifier }) =>
      placeOf({ schema, name: identifier }),
    ),
  );
  const stored = schemas.flatMap(({ database, schema }, index) =>
    (lists[index] ?? []).map((row) => tableNamed(dialect, { database, schema, name: row.tablename ?? '' })),
  );
  return [
    ...members,
    ...stored.filter(
      (table) => fitsGlob(pattern, table.name) && !taken.has(placeOf(table)) && !isGenerated(table.name),
    ),
  ];
}

const natural = new Intl.Collator('en', { numeric: true });

export const byName = (a: Table, b: Table): number => natural.compare(a.name, b.name);

/** In the order of their names. `text` is `source_name.glob`, a glob of models or seeds, or `[database.]schema.glob`. */
export async function findMembers(reader: Reader, relations: Relations, text: string): Promise<Relation[]> {
  const stored = await relations.manifest();
  let members = await membersBy(reader, relations, text);
  // The manifest on disk may be older than the project.
  if (members.length === 0 || members.some(({ node }) => !node)) {
    // To ask for a name that it lacks has dbt parse the project again.
    await relations.resolve(['erawise.*']);
    if ((await relations.manifest()) !== stored) members = await membersBy(reader, relations, text);
  }
  if (members.length <= mostMembers) return members.sort(byName);
  throw new InputError({
    code: 'limit',
    message: `${text} stands for ${counted(members.length, 'table')}, and the limit is ${counted(mostMembers, 'table')}.`,
    help: 'Make the name narrower, such as one for each year.',
  });
}
