import { InputError } from '../base/problem.js';
import { suggestion } from '../base/words.js';
import type { Dialect, Syntax } from '../dialects/dialect.js';
import { pseudoColumn, storedName } from '../dialects/identifier.js';
import { joined, type Sql, verbatim } from '../sql/fragment.js';
import { sql } from '../sql/sql.js';
import type { Reader, Row, Table, TableColumn, TableDescription } from './warehouse.js';

/** A table by its parts as the warehouse stores them. */
export function tableNamed(syntax: Syntax, parts: Pick<Table, 'database' | 'schema' | 'name'>): Table {
  const { database, schema, name } = parts;
  const quoted = [database, schema, name].flatMap((part) => (part ? syntax.quote(part) : []));
  return { database, schema, name, sql: String(joined(quoted, sql`.`)) };
}

/** Its full name, to use in a query. */
export const tableSql = (table: Table): Sql => verbatim(table.sql);

const namePart = /"((?:[^"]|"")+)"|`((?:[^`]|``)+)`|([^."`'()]+)/g;

/** Reads `[database.]schema.table`, each part quoted or not. */
export function parseTableName(syntax: Syntax, text: string): Table | undefined {
  if (!/^x(\.x){1,2}$/.test(text.replaceAll(namePart, 'x'))) return undefined;
  const [name = '', schema = '', database] = [...text.matchAll(namePart)]
    .map(
      ([, double, back, bare = '']) =>
        double?.replaceAll('""', '"') ?? back?.replaceAll('``', '`') ?? storedName(syntax, bare.trim()),
    )
    .reverse();
  return tableNamed(syntax, { database, schema, name });
}

/** The queries that describe a table, where the dialect has its own. Ask for `columns` only if `kind` gave a row. */
export function catalogQueries({ profiling: { catalog } }: Dialect, table: Table) {
  return (
    catalog && {
      kind: table.external ? sql`select 'view' as kind` : catalog.kind(table),
      columns: catalog.columns(table),
    }
  );
}

/** From the results of those queries. */
export function descriptionOf(
  dialect: Dialect,
  [found]: Row[],
  columns: Row[],
): TableDescription | undefined {
  return (
    found && {
      kind: found.kind === 'table' ? 'table' : 'view',
      statistics: {
        rows: found.row_count ? Number(found.row_count) : undefined,
        bytes: found.bytes ? Number(found.bytes) : undefined,
        partitioning: found.partitioning ?? undefined,
      },
      columns: columns.map(({ name, type, base, fields: layout }) => {
        const fields = dialect.profiling.structs?.fieldsIn(layout ?? type ?? '');
        return {
          name: name ?? '',
          nativeType: type ?? '',
          ...dialect.profiling.classify(base ?? type ?? ''),
          ...(fields?.length ? { fields } : {}),
        };
      }),
    }
  );
}

/** The descriptions of tables that must exist. */
export async function describeExisting(
  reader: Reader,
  tables: readonly Table[],
): Promise<TableDescription[]> {
  const descriptions = await reader.describe(tables);
  const missing = tables.filter((_, index) => !descriptions[index]);
  if (missing.length === 0) return descriptions.filter((description) => description !== undefined);
  throw new InputError(
    missing.map((table) => ({
      code: 'no-table',
      message: `The warehouse has no table ${table.sql}.`,
      help: 'Check the name and --target. If it is a model, build it first.',
    })),
  );
}

/** The column that a user means by a name: the one spelled so, else the only one that differs in case alone. */
export function matchColumn(columns: readonly TableColumn[], name: string): TableColumn | undefined {
  const alike = columns.filter((column) => column.name.toLowerCase() === name.toLowerCase());
  return alike.length === 1 ? alike[0] : alike.find((column) => column.name === name);
}

/** The next step after a name such as `payload.day`, where only a column will do. */
export function keyHelp(columns: readonly TableColumn[], name: string): string | undefined {
  const holder = matchColumn(columns, name.split(/[.:[]|->/)[0]?.trim() ?? '');
  return (
    holder &&
    `A key inside ${holder.name} cannot be used here. Give it a column of its own in a model, and name that model.`
  );
}

export function requireColumn(table: Table, columns: readonly TableColumn[], name: string): TableColumn {
  const column = matchColumn(columns, name);
  if (column) return column;
  const names = columns.map((other) => other.name);
  const message = `${table.sql} has no column "${name}".`;
  const help = keyHelp(columns, name) ?? suggestion(name, names);
  throw new InputError({ code: 'unknown-column', message, help });
}

/** A partition may also be a column that no catalog lists, such as BigQuery's _PARTITIONDATE. */
export function requirePartitionColumn(
  dialect: Dialect,
  table: Table,
  columns: readonly TableColumn[],
  name: string,
): TableColumn {
  const pseudo = pseudoColumn(dialect, name);
  if (!pseudo) return requireColumn(table, columns, name);
  return {
    name: pseudo.name,
    nativeType: pseudo.nativeType,
    ...dialect.profiling.classify(pseudo.nativeType),
  };
}
