import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startPostgres } from '../../scripts/postgres.js';

export default async function setup(project) {
  execFileSync(process.execPath, ['scripts/build.js'], { stdio: 'inherit' });
  const scratch = mkdtempSync(join(tmpdir(), 'erawise-test-'));
  project.provide('scratch', scratch);
  const postgres = await startPostgres();
  if (!postgres) console.warn('Postgres is not installed: its tests are skipped.');
  project.provide('postgres', postgres?.connection ?? null);
  return () => {
    postgres?.stop();
    rmSync(scratch, { recursive: true, force: true });
  };
}
