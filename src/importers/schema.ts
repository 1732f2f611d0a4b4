// What the schema languages have in common, and how a tree of fields becomes a list of columns.
import { groupBy } from '../base/collections.js';
import { InputError } from '../base/problem.js';
import { counted } from '../base/words.js';
import { type Declaration, numberOf, type Part, type SchemaLanguage } from '../contract/grid/declaration.js';
import type { Bounds } from '../contract/grid/grid.js';
import { type ColumnType, parseColumnType } from '../contract/values/column-type.js';
import { Declarer, deepest } from './declare.js';
import type { Terms } from './terms.js';

export type Shape =
  | {
      readonly kind: 'scalar';
      readonly type: string;
      /** The type that it stands for, where a text holds a number or a time. */
      readonly readAs?: ColumnType;
      readonly values?: readonly string[];
      readonly range?: Bounds;
    }
  /** `id` is the same wherever one record is used, so that recursion shows. */
  | { readonly kind: 'record'; readonly id: unknown; readonly members: () => readonly Member[] }
  /** A list, a map, a union and the like: one column, passed through whole. */
  | { readonly kind: 'opaque'; readonly name: string; readonly parts?: () => readonly Member[] };

/** Names, and inclusive ranges of numbers. */
export type Reserved = readonly (string | readonly number[])[];

/** What only a data contract says of a field. */
interface Tolerances {
  /** The highest share of nulls. */
  readonly nullRate?: string;
  /** The checks that only warn. */
  readonly warns?: readonly string[];
}

export interface Member extends Tolerances {
  readonly name: string;
  /** Its logical name, where the language has one besides the physical. */
  readonly label?: string;
  readonly shape: Shape;
  readonly required: boolean;
  readonly description?: string;
  readonly aliases?: readonly string[];
  /** What only `declared` can keep of it. */
  readonly says?: Part;
  /** What the enclosing Protobuf message reserves. */
  readonly reserved?: Reserved;
  /** What the schema says of it that a contract cannot, such as `pattern` or `default`. */
  readonly unexpressed?: readonly string[];
}

/** A leaf of the tree: what one column reads. */
export interface Field extends Tolerances {
  readonly path: readonly string[];
  readonly label?: readonly string[];
  /** Another top-level name differs from this one only in case. */
  readonly quote: boolean;
  readonly type: ColumnType;
  readonly readAs?: ColumnType;
  readonly isOpaque: boolean;
  readonly required: boolean;
  readonly values?: readonly string[];
  readonly range?: Bounds;
  readonly description?: string;
  /** For each step of the path, its other names. */
  readonly aliases: readonly (readonly string[])[];
  /** Protobuf's field numbers along the path: `3.1`. */
  readonly number?: string;
  readonly declared?: Declaration;
}

export interface Schema {
  readonly file: string;
  readonly language: SchemaLanguage;
  /** Set where the file names its own version, as Iglu's do. */
  readonly version?: string;
  readonly terms?: Terms;
  readonly fields: readonly Field[];
  /** By the dotted name of the message's field, which is empty for the row itself. */
  readonly reserved: ReadonlyMap<string, Reserved>;
  /** Dotted names, by what was left out of them. */
  readonly unexpressed: ReadonlyMap<string, readonly string[]>;
}

export interface SchemaOptions {
  /** Folders in which to look for the files that a schema refers to. */
  readonly include: readonly string[];
  /** Which message or record, of several in a file. */
  readonly message?: string;
  /** Which table, of several in a data contract. Default: the one called `name`. */
  readonly table?: string;
  /** Of the contract. */
  readonly name?: string;
}

const limits = { fields: 10_000, depth: deepest };

export const scalar = (type: string, values?: readonly string[]): Shape => ({ kind: 'scalar', type, values });
export const opaque = (name: string, parts?: () => readonly Member[]): Shape => ({
  kind: 'opaque',
  name,
  parts,
});

/** A shape's name inside that of a list, a map or a union. */
export const shapeName = (shape: Shape): string =>
  shape.kind === 'scalar' ? shape.type : shape.kind === 'opaque' ? shape.name : 'record';

export const pathText = (path: readonly string[]): string => path.join('.');

export const schemaError = (file: string, message: string, help: string, line?: number): InputError =>
  new InputError({ code: 'bad-schema', at: { file, line }, message, help });

export function withUnexpressed(
  schema: Schema,
  more: readonly (readonly [what: string, name: string])[],
): Schema {
  const unexpressed = new Map(schema.unexpressed);
  for (const [what, name] of more) unexpressed.set(what, [...new Set(unexpressed.get(what)).add(name)]);
  return { ...schema, unexpressed };
}

export function flatten(
  file: string,
  language: SchemaLanguage,
  root: Shape,
  ofRoot: readonly string[] = [],
): Schema {
  if (root.kind !== 'record') {
    const message = `The schema describes ${shapeName(root)}, not a record with named fields.`;
    throw schemaError(file, message, 'Import the schema of one row of the table.');
  }
  const fields: Omit<Field, 'quote'>[] = [];
  const reserved = new Map<string, Reserved>();
  const left = ofRoot.map((what) => ({ what, name: 'the record itself' }));
  const declarer = new Declarer();
  const visit = (members: readonly Member[], above: readonly Member[], ids: readonly unknown[]): void => {
    for (const member of members) {
      const chain = [...above, member];
      const name = pathText(chain.map((step) => step.name));
      const { shape } = member;
      for (const what of member.unexpressed ?? []) left.push({ what, name });
      if (member.reserved) reserved.set(pathText(above.map((step) => step.name)), member.reserved);
      const isRecursive = shape.kind === 'record' && ids.includes(shape.id);
      const inner =
        shape.kind === 'record' && !isRecursive && ids.length < limits.depth ? shape.members() : [];
      if (shape.kind === 'record' && inner.length > 0) {
        visit(inner, chain, [...ids, shape.id]);
        continue;
      }
      if (member.nullRate && !above.every(({ required }) => required))
        left.push({ what: 'a null rate inside an optional object', name });
      if (shape.kind !== 'scalar') {
        left.push({
          what: `${isRecursive ? 'recursive ' : ''}${shapeName(shape)}, passed through whole`,
          name,
        });
      }
      const { declared, isCut } = declarer.declare(above, member, ids);
      if (isCut) left.push({ what: 'some of what it holds, which is too large or not valid', name });
      if (fields.push(toField(chain, member, declared)) <= limits.fields) continue;
      const message = `The schema unfolds to more than ${counted(limits.fields, 'field')}.`;
      throw schemaError(file, message, 'Import a schema of the part that the table holds.');
    }
  };
  visit(root.members(), [], [root.id]);
  const spellings = groupBy(new Set(fields.map(({ path }) => path[0] ?? '')), (name) => name.toLowerCase());
  const needQuotes = new Set(spellings.filter((names) => names.length > 1).flat());
  return {
    file,
    language,
    fields: fields.map((field) => ({ ...field, quote: needQuotes.has(field.path[0] ?? '') })),
    reserved,
    unexpressed: new Map(
      groupBy(left, ({ what }) => what).map((all) => [all[0].what, all.map(({ name }) => name)]),
    ),
  };
}

function toField(
  chain: readonly Member[],
  { shape, description, label, nullRate, warns }: Member,
  declared?: Declaration,
): Omit<Field, 'quote'> {
  return {
    path: chain.map(({ name }) => name),
    label: label === undefined ? undefined : chain.map((step) => step.label ?? step.name),
    nullRate: chain.slice(0, -1).every(({ required }) => required) ? nullRate : undefined,
    warns,
    type: parseColumnType(shapeName(shape)),
    isOpaque: shape.kind !== 'scalar',
    required: chain.every(({ required }) => required),
    ...(shape.kind === 'scalar' && {
      values: shape.values?.length ? shape.values : undefined,
      range: shape.range,
      readAs: shape.readAs,
    }),
    description: description?.trim() || undefined,
    aliases: chain.map(({ aliases }) => aliases ?? []),
    number: numberOf(declared),
    declared,
  };
}
