// Python environments for the example, the tests and the benchmarks. The CLI itself needs none.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

const windows = process.platform === 'win32';

/** The folder of an environment's programs. */
export const venvBin = (venv = '.venv') => join(root, venv, windows ? 'Scripts' : 'bin');

/** Variables under which `dbt` and `python` are the environment's own. The tests keep its dbt warm. */
export const venvEnv = (venv = '.venv') => ({
  ...process.env,
  PATH: [venv === '.venv' && process.env.WARM_DBT, venvBin(venv), process.env.PATH]
    .filter(Boolean)
    .join(delimiter),
  DO_NOT_TRACK: '1',
});

/** Runs `work` unless it has already finished for this `input`. */
export function once(stamp, input, work) {
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === input) return;
  work();
  writeFileSync(stamp, input);
}

/** Makes the environment if need be, and installs a requirements file into it. */
export function installRequirements(file, venv = '.venv') {
  const stamp = join(root, venv, `installed-${file.replaceAll(/\W/g, '-')}`);
  once(stamp, readFileSync(join(root, file), 'utf8'), () => {
    console.error(`Installing ${file} into ${venv}`);
    const run = (program, ...args) => execFileSync(program, args, { cwd: root, stdio: ['ignore', 2, 2] });
    if (!existsSync(venvBin(venv)))
      run(process.env.PYTHON ?? (windows ? 'python' : 'python3'), '-m', 'venv', venv);
    run(
      join(venvBin(venv), 'python'),
      '-m',
      'pip',
      'install',
      '-q',
      '--disable-pip-version-check',
      '-r',
      file,
    );
  });
}
