// Real dbt without its start-up, which would take a third of the tests' time.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, venvBin, venvEnv } from '../../../scripts/venv.js';

const script = (name) => join(root, 'test/support/warm-dbt', name);

/** Puts it first on the PATH of `venvEnv()`. Returns a function that stops it. */
export async function startWarmDbt(home) {
  mkdirSync(home);
  const server = spawn(join(venvBin(), 'python'), [script('server.py'), home], {
    env: venvEnv(),
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  await Promise.race([once(server.stdout, 'data'), once(server, 'exit')]);
  if (server.exitCode !== null) throw new Error('dbt did not start.');
  const client = `#!${join(venvBin(), 'python')} -IS\n${readFileSync(script('client.py'), 'utf8')}`;
  writeFileSync(join(home, 'dbt'), client, { mode: 0o755 });
  process.env.WARM_DBT = home;
  return () => server.kill();
}
