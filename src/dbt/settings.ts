import { join } from 'node:path';
import * as z from 'zod';
import { readText } from '../base/files.js';
import { isPresent } from '../base/listing.js';
import { InputError } from '../base/problem.js';
import { defaultLabels } from '../contract/grid/names.js';
import { formatOne, keyword, words } from '../yaml/scalars.js';
import { mapping, parseYamlAs } from '../yaml/validate.js';
import { lintSettings } from './lint-settings.js';

export const settingsFile = 'erawise.yml';
export const settingsFiles = [settingsFile, 'erawise.yaml'];

const path = words.transform((text) => text.replaceAll('\\', '/'));

const settings = mapping({
  format: formatOne.optional(),
  adapter: words.toLowerCase().optional(),
  /** For an adapter that erawise does not know: the dialect whose SQL it speaks. */
  dialect: words.toLowerCase().optional(),
  dbt_version: words.optional(),
  paths: mapping({
    contracts: path.default('eras'),
    models: path.optional(),
    macros: path.optional(),
    manifest: path.optional(),
  }).prefault({}),
  labels: mapping({
    not_recorded: words.default(defaultLabels.not_recorded),
    unknown: words.default(defaultLabels.unknown),
    unknown_era: words.default(defaultLabels.unknown_era),
  }).prefault({}),
  tests: keyword(['separate', 'combined']).default('separate'),
  lint: lintSettings.prefault({}),
  audit: mapping({
    /** By relation: its time column, or `none`. */
    time_columns: z.record(z.string(), words).default({}),
  }).prefault({}),
});

export type Settings = Readonly<z.output<typeof settings>>;

/** The name of the folder's settings file, if it has one. */
export function settingsFileIn(dir: string): string | undefined {
  const [file, second] = settingsFiles.filter((name) => isPresent(join(dir, name)));
  if (second === undefined) return file;
  const message = `${settingsFile} is here too.`;
  throw new InputError({ code: 'two-settings', at: { file: second }, message, help: 'Keep one of the two.' });
}

/** The folder's settings, with defaults for what they leave out. The file is optional. */
export function readSettings(dir: string): Settings {
  const file = settingsFileIn(dir);
  return file === undefined
    ? settings.parse({})
    : parseYamlAs(settings, file, readText(join(dir, file), file), { isTyped: true });
}
