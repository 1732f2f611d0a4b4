// The shape of an Open Data Contract Standard file, 3.0 or 3.1. Keys that are not named here are kept, to be listed.
import * as z from 'zod';
import { isRecord } from '../../base/collections.js';
import { flag, spelling, words } from '../../yaml/scalars.js';
import { parseYamlAs } from '../../yaml/validate.js';
import { schemaError } from '../schema.js';

const text = spelling.nullish().transform((value) => value?.trim() || undefined);
const isSet = flag.nullish().transform(Boolean);
const list = <T extends z.ZodType>(item: T) =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
const keys = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.preprocess((value) => value ?? {}, z.looseObject(shape));

const rule = z.looseObject({
  type: text,
  metric: text,
  rule: text,
  unit: text,
  severity: text,
  validValues: list(spelling.nullable()),
  arguments: keys({ validValues: list(spelling.nullable()), properties: list(spelling) }),
});

const element = {
  id: text,
  physicalName: text,
  logicalType: text,
  physicalType: text,
  description: text,
  quality: list(rule),
};

const plainProperty = z.looseObject({
  ...element,
  required: isSet,
  unique: isSet,
  primaryKey: isSet,
  primaryKeyPosition: text,
  partitioned: isSet,
  logicalTypeOptions: keys({
    format: text,
    timezone: flag.nullish(),
    required: list(spelling),
    minimum: text,
    maximum: text,
    exclusiveMinimum: text,
    exclusiveMaximum: text,
  }),
});

export type Rule = z.output<typeof rule>;
/** A property, or what an array holds. */
export type Item = z.output<typeof plainProperty> & { properties: Property[]; items?: Item | null };
export type Property = Item & { name: string };

const inner = { properties: list(z.lazy(() => property)), items: z.lazy(() => item).nullish() };
const item: z.ZodType<Item> = plainProperty.extend(inner);
const property: z.ZodType<Property> = plainProperty.extend({ ...inner, name: words });

const member = z.looseObject({ username: text, name: text, role: text, dateOut: text });

const document = z.looseObject({
  id: text,
  version: text,
  apiVersion: words,
  description: z.preprocess(
    (value) => (typeof value === 'string' ? { purpose: value } : value),
    keys({ purpose: text }),
  ),
  servers: list(z.looseObject({ environment: text, schema: text, dataset: text })),
  schema: list(z.looseObject({ ...element, name: words, properties: list(property) })),
  // In 3.0 a team is only its members.
  team: z.preprocess(
    (value) => (Array.isArray(value) ? { members: value } : value),
    keys({ name: text, members: list(member) }),
  ),
  support: list(z.looseObject({ channel: text, scope: text })),
  slaDefaultElement: text,
  slaProperties: list(z.looseObject({ property: words, value: z.unknown(), unit: text, element: text })),
});

export type Document = z.output<typeof document>;
export type Table = Document['schema'][number];

/** Also true of the standard's forerunners, which are then refused by name. */
export const isDataContract = (data: Record<string, unknown>): boolean =>
  /^DataContract$/i.test(String(data.kind)) ||
  ('apiVersion' in data && 'schema' in data) ||
  ['quantumName', 'datasetName', 'dataContractSpecification'].some((key) => key in data);

export function readDocument(file: string, source: string, data: Record<string, unknown>): Document {
  const { apiVersion } = data;
  const version = typeof apiVersion === 'string' || typeof apiVersion === 'number' ? apiVersion : undefined;
  if (/^v?3\b/i.test(String(version))) return parseYamlAs(document, file, source);
  const isOlder = 'dataset' in data || 'quantumName' in data;
  if (version === undefined && !isOlder && 'schema' in data)
    throw schemaError(file, 'The data contract has no "apiVersion".', 'Add it, as in "apiVersion: v3.1.0".');
  const what =
    'dataContractSpecification' in data
      ? 'the Data Contract Specification'
      : `ODCS ${version ?? (isOlder ? '2' : 'of no stated version')}`;
  throw schemaError(
    file,
    `This is ${what}, and only version 3 of the Open Data Contract Standard is read.`,
    'Convert it to 3.x, which lists its tables under "schema" and their columns under "properties".',
  );
}

/** Tools write every key, most with its default. */
function saysNothing(value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0;
  if (isRecord(value)) return Object.values(value).every(saysNothing);
  return !value || (typeof value === 'string' && /^false$/i.test(value));
}

/** The keys of `node` that say something, but for those that were read, which are given as words. */
export const unread = (node: object, read: string, prefix = ''): string[] =>
  Object.entries(node).flatMap(([key, value]) =>
    saysNothing(value) || read.split(/\s+/).includes(key) ? [] : prefix + key,
  );

export const physicalName = (named: Pick<Table, 'name' | 'physicalName'>): string =>
  named.physicalName ?? named.name;

export const isCalled = (named: Pick<Table, 'id' | 'name' | 'physicalName'>, name: string): boolean =>
  [named.name, named.physicalName, named.id].some((own) => own?.toLowerCase() === name.toLowerCase());
