// One table of an Open Data Contract Standard file.
import { someOf } from '../../base/display.js';
import { listed, suggestion } from '../../base/words.js';
import { relationText } from '../../contract/values/relation-name.js';
import { flatten, type Schema, schemaError, type SchemaOptions, withUnexpressed } from '../schema.js';
import { type Document, isCalled, physicalName, readDocument, type Table, unread } from './document.js';
import { rowOf } from './properties.js';
import { forbidsDuplicates, remarksOf, ruleName } from './quality.js';
import { freshnessOf, ownerOf } from './service.js';

const documentKeys = `kind apiVersion version description schema team support slaDefaultElement slaProperties`;
const tableKeys = 'id name physicalName logicalType physicalType description quality properties';

export function readOdcs(
  file: string,
  source: string,
  data: Record<string, unknown>,
  options: SchemaOptions,
): Schema {
  const document = readDocument(file, source, data);
  const table = chooseTable(file, document.schema, options);
  if (table.properties.length === 0) {
    const help = 'List its columns under "properties", or import the schema that it refers to.';
    throw schemaError(file, `${table.name} lists no properties.`, help);
  }
  const isOld = /^v?3(\.0|$)/i.test(document.apiVersion);
  const schema = flatten(file, 'odcs', rowOf(table.properties, { file, isOld }));

  const left: [what: string, name: string][] = [];
  const ofContract = (what: string) => void left.push([what, 'the data contract']);
  const ofTable = (what: string) => void left.push([what, 'the table']);
  const { description } = document;
  [
    ...unread(document, documentKeys),
    ...unread(description, table.description ? '' : 'purpose', 'description.'),
  ].forEach(ofContract);
  unread(table, tableKeys).forEach(ofTable);
  for (const other of document.schema) if (other !== table) left.push(['other tables', other.name]);
  const terms = {
    id: document.id,
    name: table.name,
    relation: relationOf(document, table),
    description: table.description ?? description.purpose,
    partitions: table.properties.filter(({ partitioned }) => partitioned).map(physicalName),
    key: keyOf(table, (what, name = 'the table') => void left.push([what, name])),
    owner: ownerOf(document, ofContract),
    freshness: freshnessOf(document, table, ofContract),
  };
  return { ...withUnexpressed(schema, left), version: document.version, terms };
}

function chooseTable(file: string, tables: readonly Table[], { table, name }: SchemaOptions): Table {
  const [first, second] = tables;
  if (!first) throw schemaError(file, 'The data contract describes no table.', 'List one under "schema".');
  if (!second && table === undefined) return first;
  const asked = table ?? name ?? '';
  const found = tables.find((one) => one.name === asked) ?? tables.find((one) => isCalled(one, asked));
  if (found) return found;
  const names = tables.map((one) => one.name);
  throw table === undefined
    ? schemaError(
        file,
        `The file has several tables: ${listed(someOf(names, 30))}.`,
        'Name one with --table.',
      )
    : schemaError(file, `There is no table ${table}.`, suggestion(table, names));
}

/** As dbt names a source by default: after its schema. With no schema, only the table's name is known. */
function relationOf({ servers }: Document, table: Table): string {
  const name = physicalName(table);
  const isDotted = /^(table|view)?$/i.test(table.physicalType ?? '');
  const [last = name, above] = isDotted ? name.split('.').reverse() : [];
  const live = servers.filter(({ environment }) => /^prod/i.test(environment ?? ''));
  const schemas = new Set(
    (live.length > 0 ? live : servers).flatMap(({ schema, dataset }) => schema ?? dataset ?? []),
  );
  const source = above ?? (schemas.size === 1 ? [...schemas][0] : undefined);
  return relationText(source ? { kind: 'source', source, table: last } : { kind: 'ref', name: last });
}

/** The primary key, or else the first columns that must be unique. A contract has one key. */
function keyOf({ properties, quality }: Table, leave: (what: string, name?: string) => void): string[] {
  const position = (text?: string) => (Number(text) > 0 ? Number(text) : properties.length);
  const primary = properties
    .filter(({ primaryKey }) => primaryKey)
    .toSorted((a, b) => position(a.primaryKeyPosition) - position(b.primaryKeyPosition));
  const compound = quality.flatMap((rule) => {
    const names = rule.arguments.properties;
    const parts = names.flatMap((name) => properties.find((one) => isCalled(one, name)) ?? []);
    const isKey = forbidsDuplicates(rule) && parts.length > 0 && parts.length === names.length;
    for (const what of isKey ? remarksOf(rule) : [ruleName(rule)]) leave(what);
    return isKey ? [parts] : [];
  });
  const single = properties.filter((one) => one.unique || one.quality.some(forbidsDuplicates));
  const [key = [], ...others] = [primary, ...compound, ...single.map((one) => [one])]
    .filter((parts) => parts.length > 0)
    .map((parts) => parts.map(physicalName));
  for (const other of others)
    if (!key.every((name) => other.includes(name))) leave('uniqueness besides the key', other.join(' with '));
  return key;
}
