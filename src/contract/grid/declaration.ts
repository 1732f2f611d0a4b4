// What a schema file said of a cell beyond its type. `import` writes it, `compat` compares it, and no SQL reads it.

export const schemaLanguages = ['avro', 'json-schema', 'protobuf', 'odcs'] as const;
export type SchemaLanguage = (typeof schemaLanguages)[number];

/** A field, a record above one, or something inside one. */
export type Part = {
  /** A contract's type, or `record`, `array`, `map` or `union`. A column's own is `stored`. */
  readonly type?: string;
  /** Never null where what holds it is there. */
  readonly required?: boolean;
  readonly values?: readonly string[];
  /** What a data contract knows it by, whatever its name. */
  readonly id?: string;
  /** Its earlier names. */
  readonly aliases?: readonly string[];
  /** A record whose fields are not listed. */
  readonly whole?: boolean;
  /** The type as it is encoded: `sint32`, `fixed(16)`. */
  readonly wire?: string;
  readonly number?: string;
  /** An enum's numbers, by name. */
  readonly numbers?: Readonly<Record<string, string>>;
  readonly oneof?: string;
  /** What Protobuf reads where nothing was written, if not zero. */
  readonly default?: string;
  /** Protobuf cannot tell its zero from no value. */
  readonly implicit?: boolean;
  /** What kind of thing the value stands for: `timestamp`, `decimal`. */
  readonly logical?: string;
  readonly unit?: string;
  readonly parameters?: Readonly<Record<string, string>>;
};

export type Declaration = Part & {
  /** The records above the field, outermost first. */
  readonly within?: readonly Part[];
  /** What a list, a map or a union holds, by `partKey`. */
  readonly inside?: Readonly<Record<string, Part>>;
};

/** Dotted, with any dot in a name escaped. */
export const partKey = (path: readonly string[]): string =>
  path.map((step) => step.replaceAll('%', '%25').replaceAll('.', '%2E')).join('.');

/** A field that is known only by its number says nothing else. */
export const isOnlyNumbered = ({ number, wire }: Part): boolean => number !== undefined && wire === undefined;

/** The parts from the row down to the field. */
export const chainOf = (declared: Declaration): Part[] => [...(declared.within ?? []), declared];

/** Protobuf's field numbers along the way: `3.1`. */
export const numberOf = (declared: Declaration | undefined): string | undefined =>
  declared?.number === undefined
    ? undefined
    : chainOf(declared)
        .map(({ number }) => number)
        .join('.');

/** A data contract's ids along the way. Each is unique only among its neighbours. */
export const idOf = (declared: Declaration | undefined): string | undefined =>
  declared?.id === undefined ? undefined : partKey(chainOf(declared).map(({ id = '' }) => id));
