// Follows the pages as a reader would. steps.ts says how their blocks are read.
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type ExpectStatic, test } from 'vitest';
import { root, venvEnv } from '../../scripts/venv.js';
import { installs } from '../package/installs.js';
import { bin, folder, run } from '../support/folder.js';
import { nonEmpty } from '../support/non-empty.js';
import { type Command, type Edit, patternOf, stepsOf } from './steps.js';

const isInstall = (step: Command | Edit) =>
  'command' in step && Object.values(installs).includes(step.command);

function save(path: string, { edit }: Edit): void {
  const text = edit(() => readFileSync(path, 'utf8'));
  writeFileSync(path, text);
}

/** A folder that holds a clone named erawise, and a shell in which erawise is installed. */
async function machine(expect: ExpectStatic) {
  const { dir } = folder({ gitconfig: '[user]\nname = Reader\nemail = reader@example.com\n' });
  const clone = join(dir, 'erawise');
  const tracked = await run('git', ['ls-files', 'example-project', 'scripts', 'package.json'], { cwd: root });
  for (const file of tracked.stdout.trim().split('\n')) cpSync(join(root, file), join(clone, file));
  // What setup.js installs and builds is here already, and other tests are using it.
  for (const name of ['node_modules', '.venv', 'dist']) symlinkSync(join(root, name), join(clone, name));
  writeFileSync(join(clone, 'scripts/setup.js'), '');
  mkdirSync(join(dir, 'bin'));
  symlinkSync(bin, join(dir, 'bin/erawise'));
  const env = {
    PATH: join(dir, 'bin') + delimiter + venvEnv().PATH,
    GIT_CONFIG_GLOBAL: join(dir, 'gitconfig'),
    PIP_NO_INDEX: '1',
  };

  /** Gives the folder that the command leaves the shell in. */
  async function enter({ command, code, shown }: Command, cwd: string): Promise<string> {
    const done = await run('sh', ['-c', `{ ${command}; } 2>&1; code=$?; pwd >&2; exit $code`], { cwd, env });
    expect(done.code, `${command}\n${done.stdout}`).toBe(code);
    expect(done.stdout, command).toMatch(patternOf(shown));
    return done.stderr.trim();
  }

  async function follow(steps: readonly (Command | Edit)[], start: string) {
    let cwd = join(dir, start);
    for (const step of nonEmpty(steps.filter((one) => !isInstall(one)))) {
      if ('command' in step) cwd = await enter(step, cwd);
      else save(join(cwd, step.file), step);
    }
  }
  return follow;
}

test.concurrent('the tutorial', async ({ expect }) => {
  const follow = await machine(expect);
  await follow(stepsOf('docs/tutorial.md'), '.');
});

test.concurrent('the README and the page of explain, on the example project', async ({ expect }) => {
  const follow = await machine(expect);
  const steps = [...stepsOf('README.md'), ...stepsOf('docs/explain.md')];
  const isForClone = (step: Command | Edit) => 'command' in step && step.command.startsWith('npm ');
  await follow(steps.filter(isForClone), 'erawise');
  await follow(
    steps.filter((step) => !isForClone(step)),
    'erawise/example-project',
  );
});

test.for([
  ['a\n...\nd\n', 'a\nb\nc\nd\n\n', true],
  ['a\n...\n', 'a\n', true],
  ['a\n', 'a\nb\n', false],
  ['b\n', 'a\nb\n', false],
  ['...\nb\n...\n', 'ab\n', false],
  ['a\nc\n', 'a\nb\nc\n', false],
  ['a.\n', 'ab\n', false],
  ['', 'a\n', false],
])('%j stands for %j: %s', ([shown, output, fits], { expect }) => {
  expect(patternOf(shown).test(output)).toBe(fits);
});
