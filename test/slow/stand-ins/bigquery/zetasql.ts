// ZetaSQL's local service, from the WebAssembly build in the Python package. Python's runtime would take minutes
// to compile it, so it runs here.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { WASI } from 'node:wasi';
import protobuf from 'protobufjs';
import 'protobufjs/ext/descriptor.js';
import { venvEnv } from '../../../../scripts/venv.js';
import { join } from 'node:path';

const { wasm, zones, descriptors } = JSON.parse(
  execFileSync('python', [join(import.meta.dirname, 'locate.py')], {
    env: venvEnv('.venvs/stand-ins'),
    maxBuffer: Infinity,
  }),
);
export const messages = protobuf.Root.fromDescriptor(Buffer.from(descriptors, 'base64'));

const wasi = new WASI({ version: 'preview1', preopens: { '/usr/share/zoneinfo': zones } });
const { instance } = await WebAssembly.instantiate(readFileSync(wasm), wasi.getImportObject());
wasi.initialize(instance);
const { exports } = instance;
const bytesAt = (pointer, size) => Buffer.from(exports.memory.buffer, pointer >>> 0, size);

/** Calls a method of the service with a plain object. */
export function call(method, request) {
  const [requestType, responseType] = ['Request', 'Response'].map((part) =>
    messages.lookupType(`zetasql.local_service.${method}${part}`),
  );
  const input = requestType.encode(requestType.fromObject(request)).finish();
  const [pointer, size] = [exports.wasm_malloc(input.length), exports.wasm_malloc(4)];
  bytesAt(pointer, input.length).set(input);
  const result = exports[`ZetaSqlLocalService_${method}`](pointer, input.length, size);
  if (result === 0) {
    throw new Error(bytesAt(exports.wasm_get_last_error(), exports.wasm_get_last_error_size()).toString());
  }
  const output = Buffer.from(bytesAt(result, bytesAt(size, 4).readUInt32LE()));
  for (const used of [pointer, size, result]) exports.wasm_free(used);
  return responseType.decode(output);
}
