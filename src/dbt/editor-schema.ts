// The JSON Schema for editors. A copy beside the contracts is found however erawise was installed, and in any clone.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageFile, readText, writeText } from '../base/files.js';
import { yamlFilesIn } from '../base/listing.js';
import { contractsFolder } from './contracts.js';
import type { Workspace } from './project.js';

const name = '.contract.schema.json';

/** The first line of a draft. */
export const editorLine = `# yaml-language-server: $schema=./${name}\n`;

/** Brings the copy up to date, if a contract names it. */
export function keepEditorSchema(workspace: Workspace): void {
  const folder = contractsFolder(workspace);
  if (!yamlFilesIn(folder).some((file) => readFileSync(file).includes(name))) return;
  const path = join(folder, name);
  // On one line, since nobody reviews it.
  const schema = JSON.stringify(JSON.parse(readText(packageFile('contract.schema.json'))));
  if (!existsSync(path) || readFileSync(path, 'utf8').trim() !== schema) writeText(path, `${schema}\n`);
}
