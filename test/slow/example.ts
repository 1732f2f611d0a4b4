// The example project, copied to where a suite can run it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { root, venvEnv } from '../../scripts/venv.js';
import { folder } from '../support/folder.js';

const dir = join(root, 'example-project');

/** `files` are added to the example's own. `dbt` is that of the environment. */
export function exampleProject(venv, files = {}) {
  const own = globSync(['{dbt_project,profiles}.yml', '{eras,macros,models}/**'], { cwd: dir });
  const project = folder(Object.fromEntries(own.map((path) => [path, readFileSync(join(dir, path))])));
  project.write(files);
  project.env = { PATH: venvEnv(venv).PATH };
  return project;
}

/** Runs dbt, whatever its exit code. `results` has each node's `name`, `status` and count of `failures`. */
export async function dbtResults(project, ...args) {
  const { code, stdout, stderr } = await project.run('dbt', ...args);
  if (code > 1) throw new Error(`dbt ${args.join(' ')} could not run:\n${stdout}${stderr}`);
  const results = JSON.parse(project.read('target/run_results.json')).results.map(
    ({ unique_id, status, failures }) => ({ name: unique_id.split('.')[2], status, failures: failures ?? 0 }),
  );
  return { code, output: stdout + stderr, results: results.sort((a, b) => a.name.localeCompare(b.name)) };
}

/** "status name" of each node that ran and did not succeed. */
export const troubles = ({ results }) =>
  results
    .filter(({ status }) => ['fail', 'warn', 'error'].includes(status))
    .map(({ name, status }) => `${status} ${name}`);
