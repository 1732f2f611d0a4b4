// What a data contract says of its whole table, and how that stands in for flags and reaches the contract.
import { InputError, type Problem } from '../base/problem.js';
import { listed } from '../base/words.js';
import { editContract, sameValue, type Value } from '../contract/edit.js';
import type { Grid } from '../contract/grid/grid.js';
import { type Field, type Schema, withUnexpressed } from './schema.js';

/** Columns go by their physical names. */
export interface Terms {
  /** The same in every version of one data contract. */
  readonly id?: string;
  readonly name: string;
  readonly relation: string;
  readonly description?: string;
  readonly partitions: readonly string[];
  readonly key: readonly string[];
  readonly owner: { readonly team?: string; readonly channel?: string };
  readonly freshness?: { readonly hours: number; readonly column?: string };
}

const isSame = (a: string | undefined, b: string): boolean => a?.toLowerCase() === b.toLowerCase();

/** By its physical name, or else its logical one. */
export const columnCalled = ({ fields }: Schema, name: string): Field | undefined =>
  fields.find(({ path }) => isSame(path.join('.'), name)) ??
  fields.find(({ label }) => isSame(label?.join('.'), name));

/** The one partitioned column, or the one of several that is a time, or the time by which freshness goes. */
export function partitionOf(schema: Schema): string | undefined {
  const { partitions = [], freshness } = schema.terms ?? {};
  const isTime = (name: string) => {
    const field = columnCalled(schema, name);
    return /^(date|timestamp)/.test((field?.readAs ?? field?.type)?.kind ?? '');
  };
  const measured = [freshness?.column ?? []].flat().filter(isTime);
  return [partitions, partitions.filter(isTime), measured].find((names) => names.length === 1)?.[0];
}

/** A wildcard over a folder of data contracts would otherwise make eras of unrelated tables. */
export function mustBeOneTable(schemas: readonly Schema[]): void {
  const [first, ...rest] = schemas.flatMap(({ file, terms }) => (terms ? { file, ...terms } : []));
  const other = first && rest.find(({ id, name }) => id !== first.id && !isSame(name, first.name));
  if (!other) return;
  throw new InputError({
    code: 'other-table',
    at: { file: other.file },
    message: `This describes ${other.name}, and ${first.file} describes ${first.name} under another id.`,
    help: 'Import the versions of one table at a time. If it is one table, give its files one "id".',
  });
}

/** Adds to what the schema leaves unexpressed whatever depends on the choice of partition, or on the newest schema. */
export function withTermsLeft(schema: Schema, partition: string, newest: Schema): Schema {
  const { terms } = schema;
  if (!terms) return schema;
  const field = columnCalled(schema, partition);
  const { required, values, range, description } = field ?? {};
  const { relation, freshness } = terms;
  const left: (readonly [string, string | false | undefined])[] = [
    ...Object.entries({ required, values, range, description }).map(
      ([key, value]) => [`the partition column's "${key}"`, value ? partition : undefined] as const,
    ),
    ...terms.key.map((name) => ['a key that holds an object', !columnCalled(schema, name) && name] as const),
    ...terms.partitions.map((name) => ['partitioned', !isSame(name, partition) && name] as const),
    [
      'the element of the latency, since freshness goes by the partition',
      !isSame(freshness?.column, partition) && freshness?.column,
    ],
    [
      'an earlier table, which its era can name as "relation"',
      relation !== newest.terms?.relation && relation,
    ],
  ];
  return withUnexpressed(
    schema,
    left.flatMap(([what, name]) => (name ? [[what, name] as const] : [])),
  );
}

interface Setting {
  readonly path: readonly string[];
  readonly now: Value;
  readonly wanted: Value;
}

const span = (hours?: number) =>
  hours === undefined ? undefined : hours > 0 && hours % 24 === 0 ? `${hours / 24}d` : `${hours}h`;

function differingSettings(grid: Grid, { key, owner, freshness, description }: Terms): Setting[] {
  const outputOf = (name: string) =>
    isSame(name, grid.partition.column)
      ? grid.partition.column
      : grid.columns.find(({ cells }) => {
          const cell = cells.at(-1);
          return (
            cell?.recorded &&
            cell.source.kind === 'column' &&
            isSame([cell.source.column, ...cell.source.path].join('.'), name)
          );
        })?.name;
  const outputs = key.flatMap((name) => outputOf(name) ?? []);
  const hasKey = key.length > 0 && outputs.length === key.length;
  const settings: Setting[] = [
    { path: ['description'], now: grid.description, wanted: description },
    { path: ['key'], now: grid.key.length > 0 ? grid.key : undefined, wanted: hasKey ? outputs : undefined },
    // A user who has switched the test off for this key keeps it off.
    {
      path: ['guarantees', 'unique'],
      now: undefined,
      wanted: (hasKey && grid.key.length === 0) || undefined,
    },
    {
      path: ['guarantees', 'freshness'],
      now: span(grid.guarantees.freshnessHours),
      wanted: span(freshness?.hours),
    },
    {
      path: ['owner'],
      now: grid.owner && { ...grid.owner },
      wanted: (owner.team ?? owner.channel) && {
        team: owner.team ?? grid.owner?.team,
        channel: owner.channel ?? grid.owner?.channel,
      },
    },
  ];
  return settings.filter(({ now, wanted }) => wanted !== undefined && !sameValue(now, wanted));
}

const shown = ({ path }: Setting, value: Value): string => `${path.join('.')} ${JSON.stringify(value)}`;

/** The contract with the terms of its newest era's file. Where that file is silent, the contract keeps what it has. */
export function withTerms(
  grid: Grid,
  text: string,
  { terms }: Schema,
): { text: string; warnings: Problem[] } {
  const settings = terms ? differingSettings(grid, terms) : [];
  if (settings.length === 0) return { text, warnings: [] };
  const replaced = settings.filter(({ now }) => now !== undefined);
  return {
    text: editContract(grid.at.file, text, (contract) => {
      for (const { path, wanted } of settings) contract.set(path, wanted);
    }),
    warnings: replaced.map((setting) => ({
      code: 'replaced-terms',
      at: grid.at,
      message: `The new file replaces ${shown(setting, setting.now)} with ${JSON.stringify(setting.wanted)}.`,
    })),
  };
}

/** For a file that adds no era, and so changes nothing. */
export function keptTerms(grid: Grid, { file, terms }: Schema): Problem[] {
  const settings = terms ? differingSettings(grid, terms) : [];
  if (settings.length === 0) return [];
  const message = `It has ${listed(settings.map((setting) => shown(setting, setting.wanted)))}, which ${grid.at.file} has not.`;
  const help = 'The file adds no era, so nothing was changed. Edit the contract if the file is right.';
  return [{ code: 'kept-terms', at: { file }, message, help }];
}
