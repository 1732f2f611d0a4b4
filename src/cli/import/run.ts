import { writeText } from '../../base/files.js';
import { editorLine, keepEditorSchema } from '../../dbt/editor-schema.js';
import { openWorkspace } from '../../dbt/project.js';
import { importSchemas } from '../../importers/import.js';
import { print, warn } from '../output.js';
import type { ImportFlags } from './command.js';
import { renderImport } from './render.js';

export async function runImport(files: readonly string[], flags: ImportFlags): Promise<void> {
  const workspace = openWorkspace(flags.projectDir);
  const result = await importSchemas(workspace, files, { include: [], ...flags });
  if (result.schemas.length > 0) writeText(result.path, (result.isNew ? editorLine : '') + result.text);
  keepEditorSchema(workspace);
  warn(result.warnings);
  print(renderImport(result));
}
