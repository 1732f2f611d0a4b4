// Installs and builds whatever is missing. Arguments name the folders whose requirements.txt is needed.
// It runs before any package is installed, so it imports none.
import { execFileSync, execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { installRequirements, once } from './venv.js';

once('node_modules/.installed-lockfile', readFileSync('package-lock.json', 'utf8'), () => {
  console.error('Installing Node packages');
  execSync('npm ci --include=dev --ignore-scripts --no-audit --no-fund', { stdio: ['ignore', 2, 2] });
});
execFileSync(process.execPath, ['scripts/build.js'], { stdio: 'inherit' });
for (const folder of process.argv.slice(2)) installRequirements(`${folder}/requirements.txt`);
