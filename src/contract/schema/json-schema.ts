import * as z from 'zod';
import { isRecord } from '../../base/collections.js';
import { contractSchema } from './schema.js';

/** The contract's shape for editors, derived from the types that read it. */
export function contractJsonSchema(): object {
  const schema = z.toJSONSchema(contractSchema, { io: 'input', target: 'draft-7', unrepresentable: 'any' });
  return { title: 'erawise contract', ...(widen(schema) as object) };
}

/** Zod cannot describe what a preprocessing step lets in or a later rule refuses, so those types carry a marker in their metadata. */
function widen(node: unknown): unknown {
  if (Array.isArray(node)) return node.map(widen);
  if (typeof node !== 'object' || node === null) return node;
  const { loneItem, orItem, mayBeEmpty, onlyKeys, ...rest } = Object.fromEntries(
    Object.entries(node).map(([key, value]) => [key, widen(value)]),
  );
  if (Array.isArray(onlyKeys) && isRecord(rest.properties)) {
    rest.properties = Object.fromEntries(
      Object.entries(rest.properties).filter(([key]) => onlyKeys.includes(key)),
    );
  }
  if (orItem)
    return { description: rest.description, anyOf: [{ ...rest, description: undefined }, rest.items] };
  if (!loneItem && !mayBeEmpty) return rest;
  return { ...rest, type: [rest.type, ...(loneItem ? ['string', 'number', 'boolean'] : ['null'])] };
}
