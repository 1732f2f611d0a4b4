// Properties, as the members of a record.
import { groupBy } from '../../base/collections.js';
import { typeText } from '../../contract/values/column-type.js';
import { type Member, opaque, schemaError, type Shape, shapeName } from '../schema.js';
import { type Item, physicalName, type Property, unread } from './document.js';
import { expectationsOf, forbidsDuplicates } from './quality.js';
import { rangeOf, typingOf } from './types.js';

export interface Source {
  readonly file: string;
  /** The file is of 3.0. */
  readonly isOld: boolean;
}

const ownKeys = `id name physicalName logicalType physicalType description required quality logicalTypeOptions
  properties items primaryKeyPosition partitionKeyPosition`;

/** A column's part in the key and the partition is read with the table. */
export const rowOf = (properties: readonly Property[], source: Source): Shape =>
  recordOf(
    properties.map((property) => ({
      ...property,
      ...{ primaryKey: false, unique: false, partitioned: false },
      quality: property.quality.filter((rule) => !forbidsDuplicates(rule)),
    })),
    [],
    source,
  );

function recordOf(properties: readonly Property[], required: readonly string[], source: Source): Shape {
  const [twice] = groupBy(properties, physicalName).find((alike) => alike.length > 1) ?? [];
  if (twice)
    throw schemaError(source.file, `Two properties are both ${physicalName(twice)}.`, 'Keep one of the two.');
  const members = properties.map((property) => ({
    ...memberOf({ ...property, required: property.required || required.includes(property.name) }, source),
    name: physicalName(property),
    label: property.name,
  }));
  return { kind: 'record', id: members, members: () => members };
}

function memberOf(item: Item, source: Source): Omit<Member, 'name'> {
  const { id, description, logicalTypeOptions: options } = item;
  const left = new Set(unread(item, ownKeys));
  const leave = (what: string) => void left.add(what);
  const isRecord = item.properties.length > 0 && !item.items && !/^array$/i.test(item.logicalType ?? '');
  const typing = isRecord ? undefined : typingOf(item, source.isOld, leave);
  const { values, nullRate, warns, ...rules } = expectationsOf(item.quality, typing?.read, leave);
  const optionsRead = typing ? 'format timezone minimum maximum exclusiveMinimum exclusiveMaximum' : '';
  for (const key of unread(options, isRecord ? 'required' : optionsRead)) leave(key);
  if (isRecord && description) leave('the description of an object');
  if (isRecord && nullRate) leave('the null rate of an object');
  const shape: Shape = typing
    ? {
        kind: 'scalar',
        type: typeText(typing.stored),
        readAs: typing.read,
        values,
        range: rangeOf(item, typing.read, leave),
      }
    : isRecord
      ? recordOf(item.properties, options.required, source)
      : wholeOf(item, source);
  return {
    shape,
    description,
    required: item.required || rules.required === true,
    nullRate,
    // What the property itself requires is no mere warning.
    warns: warns?.filter((check) => check !== 'null_rate' || !item.required),
    says: id === undefined ? undefined : { id },
    unexpressed: [...left],
  };
}

function wholeOf({ items, logicalType, physicalType }: Item, source: Source): Shape {
  if (!items) return opaque((physicalType ?? logicalType ?? 'untyped').toLowerCase());
  const held = { ...memberOf(items, source), name: 'items' };
  return opaque(`array<${shapeName(held.shape)}>`, () => [held]);
}
