import { extname } from 'node:path';
import { isRecord } from '../base/collections.js';
import { readText } from '../base/files.js';
import { InputError, type Problem } from '../base/problem.js';
import { readAvro } from './avro.js';
import { readJsonSchema } from './json-schema.js';
import { isDataContract } from './odcs/document.js';
import { readOdcs } from './odcs/read.js';
import { readProtobuf } from './protobuf.js';
import { asYaml, parseData } from './schema-text.js';
import { type Schema, schemaError, type SchemaOptions } from './schema.js';

const protobufStart = /(^|;)\s*((syntax|edition)\s*=\s*["']|message\s+\w+\s*\{)/m;
const otherLanguage = /^\s*(protocol|struct|record)\s+\w+\s*\{/m;
// A description in YAML may quote either.
const yamlStart = /^apiVersion *:/m;
const jsonSchemaKeys = ['$schema', '$ref', 'type', 'properties', 'allOf', 'anyOf', 'oneOf'];

/** Reads every file, and throws the problems of all that failed as one error. */
export async function readSchemas(files: readonly string[], options: SchemaOptions): Promise<Schema[]> {
  const schemas: Schema[] = [];
  const problems: Problem[] = [];
  for (const file of files) {
    try {
      schemas.push(await readSchema(file, readText(file), options));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push(...error.problems);
    }
  }
  if (problems.length > 0) throw new InputError(problems);
  return schemas;
}

/** The content decides the language, since Iglu's files have no extension and Avro's are often `.json`. */
async function readSchema(file: string, text: string, options: SchemaOptions): Promise<Schema> {
  const extension = extname(file).toLowerCase();
  const isData = /^\s*[{[]/.test(text) || yamlStart.test(text);
  if (extension === '.proto' || (!isData && protobufStart.test(text)))
    return readProtobuf(file, text, options);
  const help = 'Give an Avro schema as JSON (.avsc), a JSON Schema, a .proto file or an ODCS data contract.';
  if (!isData && otherLanguage.test(text)) throw schemaError(file, 'Avro IDL and Thrift are not read.', help);
  const data = parseData(file, text);
  if (isRecord(data) && isDataContract(data)) return readOdcs(file, asYaml(text), data, options);
  const inner = isRecord(data) && wrappedText(data);
  if (inner) return readSchema(file, inner, options);
  const isAvro = Array.isArray(data) || (isRecord(data) && (data.type === 'record' || 'fields' in data));
  if (isAvro || (extension === '.avsc' && data !== null)) return readAvro(file, data, options);
  if (isRecord(data) && jsonSchemaKeys.some((key) => key in data)) return readJsonSchema(file, data, options);
  throw schemaError(file, data === null ? 'The file is empty.' : 'This is not a schema.', help);
}

/** A schema registry's answer holds the schema as text, and so does Iglu's file for a Protobuf schema. */
function wrappedText(data: Record<string, unknown>): string | undefined {
  const text = data.idl ?? data.schema;
  return typeof text === 'string' && text.includes('{') && !('type' in data) ? text : undefined;
}
