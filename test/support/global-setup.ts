import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startPostgres } from '../../scripts/postgres.js';
import { startWarmDbt } from './warm-dbt/start.js';

export default async function setup(project) {
  execFileSync(process.execPath, ['scripts/build.js'], { stdio: 'inherit' });
  const scratch = mkdtempSync(join(tmpdir(), 'erawise-test-'));
  project.provide('scratch', scratch);
  // Only on Linux is it safe to fork Python.
  const [stopDbt, postgres] = await Promise.all([
    process.platform === 'linux' ? startWarmDbt(join(scratch, 'dbt')) : undefined,
    startPostgres(),
  ]);
  if (!postgres) console.warn('Postgres is not installed: its tests are skipped.');
  project.provide('postgres', postgres?.connection ?? null);
  return () => {
    stopDbt?.();
    postgres?.stop();
    rmSync(scratch, { recursive: true, force: true });
  };
}
