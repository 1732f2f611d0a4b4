import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { defaultLabels } from '../contract/names.js';
import { formatOne, words } from '../contract/scalars.js';
import { mapping, parseYamlAs } from '../contract/validate.js';
import { readText } from '../diagnostics/files.js';
import { lintSettings } from './lint-settings.js';

export const settingsFile = 'erawise.yml';

const settings = mapping({
  format: formatOne.optional(),
  adapter: words.optional(),
  /** For an adapter that erawise does not know: the dialect whose SQL it speaks. */
  dialect: words.optional(),
  dbt_version: words.optional(),
  paths: mapping({
    contracts: words.default('eras'),
    models: words.optional(),
    macros: words.optional(),
    manifest: words.optional(),
  }).prefault({}),
  labels: mapping({
    not_recorded: words.default(defaultLabels.not_recorded),
    unknown: words.default(defaultLabels.unknown),
    unknown_era: words.default(defaultLabels.unknown_era),
  }).prefault({}),
  tests: z.enum(['separate', 'combined']).default('separate'),
  lint: lintSettings.prefault({}),
});

export type Settings = Readonly<z.output<typeof settings>>;

/** The folder's erawise.yml, with defaults for what it leaves out. The file is optional. */
export function readSettings(dir: string): Settings {
  const path = join(dir, settingsFile);
  return parseYamlAs(settings, settingsFile, existsSync(path) ? readText(path, settingsFile) : '');
}
