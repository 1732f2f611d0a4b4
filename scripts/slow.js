// Runs the suites in test/slow that the arguments name. Each installs what it needs into .venvs.
// Whatever follows the names goes to vitest: `node scripts/slow.js spark -t plans`.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { suites } from '../vitest.slow.config.js';
import { root } from './venv.js';

const args = process.argv.slice(2);
const firstFlag = args.findIndex((arg) => arg.startsWith('-'));
const flags = firstFlag < 0 ? [] : args.splice(firstFlag);

if (args.length === 0 || args.some((name) => !suites.includes(name))) {
  console.error(`Name one or more of these suites: ${suites.join(', ')}.`);
  process.exit(2);
}

const vitest = [join(root, 'node_modules/vitest/vitest.mjs'), 'run', '--config=vitest.slow.config.js'];
const { status } = spawnSync(
  process.execPath,
  [...vitest, ...args.map((name) => `--project=${name}`), ...flags],
  { cwd: root, stdio: 'inherit' },
);
process.exit(status ?? 1);
