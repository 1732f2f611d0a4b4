// The shape of a contract file. The descriptions reach editors through the JSON Schema.
import * as z from 'zod';
import { isRecord } from '../../base/collections.js';
import { flag, formatOne, keyword, listOf, spelling, untrimmedWords, words } from '../../yaml/scalars.js';
import { mapping } from '../../yaml/validate.js';
import { schemaLanguages } from '../grid/declaration.js';
import { checkNames, columnChecks, compatibilityModes } from '../grid/names.js';
import { parseColumnType } from '../values/column-type.js';
import { plainDecimal } from '../values/decimal.js';
import { isTimeZone } from '../values/partition-value.js';
import { parseRelationName } from '../values/relation-name.js';
import { typedValue } from '../values/typed-value.js';
import { declared } from './declared.js';
import { patterns } from './pattern.js';

/** A scalar that `read` turns into a value, or refuses by returning undefined. */
const scalar = <T>(what: string, help: string, read: (text: string) => T | undefined) =>
  words.transform((text, context) => {
    const value = read(text);
    if (value !== undefined) return value;
    context.addIssue({ code: 'custom', input: text, message: `"${text}" is not ${what}.\n${help}` });
    return z.NEVER;
  });

const decimalWhere = (what: string, help: string, allowed: (value: number) => boolean) =>
  scalar(what, help, (text) => {
    const decimal = plainDecimal(text);
    return decimal !== undefined && allowed(Number(decimal)) ? decimal : undefined;
  });

const number = decimalWhere(
  'a number',
  'Write it with a point and no commas, such as 1200.5.',
  Number.isFinite,
);
const share = scalar('a share', 'Write a number from 0 to 1, or a percentage: 0.05 or 5%.', (text) => {
  const decimal = plainDecimal(text.replace(/\s?%$/, 'e-2'));
  return decimal !== undefined && Number(decimal) >= 0 && Number(decimal) <= 1 ? decimal : undefined;
});
const count = decimalWhere('a count', 'Write a whole number.', (n) => Number.isInteger(n) && n >= 0);
const factor = decimalWhere('a factor', 'Write a number other than 0, such as 100 or 0.001.', (n) => n !== 0);

const hours = scalar('a span', 'Write hours or days, such as 36h or 2d.', (text) => {
  const [, amount, unit = ''] = /^(\d{1,5}) ?(h|hours?|d|days?|w|weeks?)$/i.exec(text) ?? [];
  return amount === undefined
    ? undefined
    : Number(amount) * ({ d: 24, w: 168 }[unit.charAt(0).toLowerCase()] ?? 1);
});

const sql = words.refine(
  (text) => !/\{\{-?\s*(ref|source|var|env_var|this|target|dbt\w*\.)|\{%-?\s*(if|for|set)\b/.test(text),
  'SQL in a contract is not Jinja.\nDo this in a model, and read that model.',
);

// Any text here accepts a break, so `breaking: false` would do the opposite of what it says.
const reason = words.refine(
  (text) => !/^(true|false|yes|no|none|null|n\/a)$/i.test(text),
  '"breaking" holds a reason, and any text in it accepts a break.\nSay why the break is accepted, or remove the key.',
);

const relation = scalar('a relation', "Write source_name.table, or a model's name.", parseRelationName);

const type = scalar(
  'a type',
  'Write a type such as text or bigint. A numeric has 1 to 38 digits, and no more than that after the point.',
  (text) => {
    const parsed = parseColumnType(text);
    const possible =
      parsed.kind !== 'numeric' || (parsed.precision >= Math.max(1, parsed.scale) && parsed.precision <= 38);
    return possible && /^[A-Za-z_"].*(?<![.,;:])$/s.test(text) ? parsed : undefined;
  },
).meta({
  examples: [
    'text',
    'boolean',
    'integer',
    'bigint',
    'double',
    'numeric(20,2)',
    'date',
    'timestamp',
    'timestamptz',
  ],
});

const notNull = (error: string) =>
  z.string({ error: ({ input }) => (input === null ? error : undefined) }).meta({ ...spelling.meta() });

const bounds = <T extends z.ZodType>(limit: T) => mapping({ min: limit.optional(), max: limit.optional() });

const level = keyword(['warn', 'error']).optional();
const severity = mapping(Object.fromEntries(checkNames.map((check) => [check, level]))).describe(
  'Exceptions by check.',
);

const dbt = z.record(z.string(), z.unknown()).describe("Copied into the reconciled model's YAML entry.");

/** In an era's override, null clears what the column set. */
const clearable = <T extends z.ZodType>(schema: T, description: string) =>
  schema.optional().nullable().describe(description);

const cellKeys = {
  recorded: clearable(flag, 'false: a hole between since and until.'),
  column: clearable(untrimmedWords, 'The physical column. Default: the output name.'),
  path: clearable(
    z
      .preprocess((value) => (typeof value === 'string' ? value.split('.') : value), z.array(spelling))
      .meta({ loneItem: true }),
    'A dotted field inside the column, struct or JSON. A list, if a name holds a dot.',
  ),
  sql: clearable(sql, 'An expression, in place of a column.'),
  quote: clearable(flag, 'Keep the case of the name.'),
  null_if: clearable(
    listOf(notNull("A null is null already.\nIf you mean the word, put it in quotes: 'null'.")),
    'Stored values that mean null.',
  ),
  stored: clearable(type, 'The type that this era wrote. Default: type, or text under pattern or truncate.'),
  pattern: clearable(
    patterns,
    "How it was spelled: strftime patterns, tried in order; '1.234,5' or '1,234.5'; epoch_s or epoch_ms.",
  ),
  truncate: clearable(flag, 'Let a timestamp lose its digits past the microsecond.'),
  scale: clearable(factor, 'Multiply by this: a change of unit.'),
  map: clearable(
    z.record(z.string(), notNull('A value cannot be renamed to null.\nList it under null_if.')),
    'Rename values.',
  ),
  dual_write: clearable(words, 'A twin column that must be equal.'),
  required: clearable(flag, 'No row may lack a value.'),
  null_rate: clearable(bounds(share), 'Bounds on the share of missing values.'),
  values: clearable(
    listOf(
      notNull(
        "A null is not a value: nulls belong to null_rate.\nRemove it, or if you mean the word, write 'null'.",
      ),
    ),
    'The accepted values. Makes the column categorical.',
  ),
  distinct: clearable(bounds(count), 'Bounds on the number of distinct values.'),
  range: clearable(bounds(words), 'Bounds on every value.'),
  mean: clearable(bounds(number), 'Bounds on the mean.'),
  meaning: clearable(words, 'What the value means. A change between eras is a breaking change.'),
  declared: clearable(declared, 'Kept by import, for compat: encodings, numbers, units and nested fields.'),
};

const cell = mapping(cellKeys);

const column = mapping({
  type: type.optional().describe('The type of the output column.'),
  description: words.optional(),
  since: words.optional().describe('The first era that records it.'),
  until: words.optional().describe('The last era that records it.'),
  backfilled: spelling.optional().describe('A default that the warehouse wrote into unrecorded eras.'),
  implied: mapping({
    value: notNull('A null implies nothing.\nGive the value, or remove "implied".'),
    reason: words,
  })
    .optional()
    .describe('What held in the eras that did not record it, and how that is known.'),
  state: flag.optional().describe('Add <column>__state even if every era reads alike.'),
  // The reader takes in a table's check here, to say where it belongs. An editor should not offer one.
  severity: severity.meta({ onlyKeys: columnChecks }).optional(),
  dbt: dbt.optional(),
  imported: mapping({ number: words.optional(), shape: words.optional() })
    .optional()
    .describe('Kept by import: a type that no contract can express. A number here moves to "declared".'),
  ...cellKeys,
  eras: z.record(z.string(), cell).optional().describe('Cell keys for some eras: 2, 1..2, 3.. or ..2.'),
});

/** Lets a lone value stand for a mapping with that one key. */
const shorthand = <T extends z.ZodType>(key: string, schema: T) =>
  z
    .preprocess((value) => (typeof value === 'string' ? { [key]: value } : value), schema)
    .meta({ loneItem: true });

/** Unlike `listOf`, it takes a lone mapping, and a lone text with a comma, as in `source('a', 'b')`. */
const oneOrMore = <T extends z.ZodType>(item: T, empty: string) =>
  z
    .preprocess((value) => (Array.isArray(value) ? (value as unknown) : [value]), z.array(item).min(1, empty))
    .meta({ orItem: true });

const partitionReading = {
  column: words,
  quote: flag.optional(),
  stored: type.optional().describe("The type that it was written in, if that is not the partition's."),
  pattern: patterns
    .optional()
    .describe('How it was spelled: strftime patterns, tried in order, or an epoch.'),
  truncate: flag.optional().describe('Let it lose its digits past the microsecond.'),
};

const era = mapping({
  id: words,
  versions: listOf(words).optional().describe('The versions that mean this era. Default: its id.'),
  starts: listOf(words).optional().describe('Its first partition; several after a rollback.'),
  ends: words
    .optional()
    .nullable()
    .describe(
      'With a version, or in a family: its last partition. The test era_dates holds every era to its dates. With null, drift proposes none.',
    ),
  relation: oneOrMore(relation, 'There is no table.\nList one, or remove the key.')
    .optional()
    .describe('This era lives in a table of its own, or in several.'),
  partition: oneOrMore(
    shorthand('column', mapping(partitionReading)),
    'There is no column.\nName one, or remove the key.',
  )
    .optional()
    .describe("Where this era wrote the partition column's value. Of several, the first that is not null."),
  where: sql.optional().describe("Replaces the contract's where in that table."),
  note: words.optional(),
  imported: keyword(schemaLanguages).optional().describe('Kept by import: the language of its schema.'),
  breaking: reason.optional().describe('Why a break was accepted.'),
  stage: keyword(['planned', 'expired']).optional().describe('compat judges it, but no SQL reads it.'),
});

const partition = mapping({
  ...partitionReading,
  type: type.optional().describe('Needed only where the warehouse does not coerce literals.'),
  grain: keyword(['hour', 'day', 'month']).optional().describe('For a timestamp: the length of a partition.'),
  timezone: scalar('a time zone', 'Write an IANA name, such as Europe/Paris.', (text) =>
    isTimeZone(text) ? text : undefined,
  ).optional(),
  settle: hours.optional().describe('How long after its end a partition stays open.'),
});

export const contractSchema = mapping({
  format: formatOne,
  anchors: z.unknown().optional().describe('A place for YAML anchors. It means nothing itself.'),
  name: scalar('a name for models', 'Use letters, digits and _, and start with a letter.', (text) =>
    /^[A-Za-z_]\w*$/.test(text) ? text : undefined,
  ).describe('The prefix of the generated models.'),
  description: words.optional(),
  relation: relation.describe("source_name.table, or a model's name. With a *, a family of tables."),
  where: sql.optional().describe("A SQL condition that keeps only this table's rows."),
  partition: shorthand('column', partition).describe('The column whose values are the partitions.'),
  version: shorthand(
    'column',
    mapping({
      table: relation.optional().describe('A metadata table with a version for each partition.'),
      column: words.optional().describe('The version: in that table, or else on each row.'),
      partition: words.optional().describe("That table's key. Default: named as ours."),
      on: words.optional().describe('Our column that holds that key. Default: the partition.'),
      where: sql.optional().describe("Keeps only this table's metadata."),
      quote: flag.optional().describe('Keep the case of these names.'),
      type: type
        .optional()
        .describe("The version's type. With an integer type, many eras are tested faster."),
      sql: sql.optional().describe('An expression for the version of each row.'),
    }),
  )
    .optional()
    .describe('How a row finds its era. Absent: by starts.'),
  eras: z
    .array(shorthand('id', era))
    .min(1, 'There is no era.\nList at least one, with an id.')
    .describe('Oldest first.'),
  columns: z
    .record(z.string(), z.preprocess((value) => value ?? {}, column).meta({ mayBeEmpty: true }))
    .refine(
      (columns) => isRecord(columns) && Object.keys(columns).length > 0,
      'There is no column.\nList at least one.',
    )
    .describe("The reader's schema, in order."),
  ignore: listOf(words)
    .default([])
    .describe(
      'Columns of the table, or dotted fields, that are left out on purpose: drift does not report them.',
    ),
  materialized: keyword(['view', 'table']).prefault('view'),
  dbt: dbt.optional(),
  acknowledge: z
    .array(
      mapping({
        column: words.optional(),
        check: keyword(checkNames),
        first: words.optional(),
        last: words.optional(),
        reason: words,
      }),
    )
    .default([])
    .describe('Known damage: that check skips those partitions.'),
  on_violation: keyword(['reject', 'pass', 'quarantine']).prefault('reject'),
  severity: severity.optional(),
  key: listOf(words).default([]),
  guarantees: mapping({
    freshness: hours.optional(),
    volume: bounds(count).optional().describe('Bounds on the rows of a partition.'),
    complete: flag.optional(),
    calendar: keyword(['daily', 'weekdays']).optional(),
    unique: flag.optional(),
  }).optional(),
  compatibility: keyword(compatibilityModes).prefault('backward_transitive'),
  status: keyword(['agreed', 'observed']).prefault('agreed'),
  owner: shorthand('team', mapping({ team: words.optional(), channel: words.optional() })).optional(),
  consumers: z
    .array(
      shorthand(
        'name',
        mapping({ name: words, contact: words.optional(), columns: listOf(words).default([]) }),
      ),
    )
    .default([]),
  reviewed: scalar('a date', 'Write it as 2026-03-01.', (text) =>
    typedValue({ kind: 'date' }, text),
  ).optional(),
  seen_through: words
    .optional()
    .describe(
      'The newest partition that init read. Up to it, a possible change of unit is only a note in drift.',
    ),
});

export type ContractInput = z.output<typeof contractSchema>;
export type ColumnInput = z.output<typeof column>;
export type CellInput = z.output<typeof cell>;
export const cellKeyNames = Object.keys(cellKeys) as (keyof CellInput)[];
