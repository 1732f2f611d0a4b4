import { writeText } from '../../base/files.js';
import { keepEditorSchema } from '../../dbt/editor-schema.js';
import { openWorkspace } from '../../dbt/project.js';
import { importSchemas } from '../../importers/import.js';
import { print, printJson, warn } from '../output.js';
import type { ImportFlags } from './command.js';
import { importJson, renderImport } from './render.js';

export async function runImport(files: readonly string[], flags: ImportFlags): Promise<void> {
  const workspace = openWorkspace(flags.projectDir);
  const result = await importSchemas(workspace, files, { include: [], ...flags });
  if (result.schemas.length > 0) writeText(result.path, result.text);
  keepEditorSchema(workspace);
  warn(result.warnings);
  if (flags.format === 'json') printJson(importJson(result));
  else print(renderImport(result));
}
