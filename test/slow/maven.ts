import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { once } from '../../scripts/venv.js';

/** The jars that a pom names, fetched once. The list is kept in `home`. */
export function classpath(pom, home) {
  const file = join(home, 'classpath');
  mkdirSync(home, { recursive: true });
  once(join(home, 'installed'), readFileSync(pom, 'utf8'), () =>
    execFileSync('mvn', ['-B', '-q', '-f', pom, 'dependency:build-classpath', `-Dmdep.outputFile=${file}`], {
      stdio: ['ignore', 2, 2],
    }),
  );
  return readFileSync(file, 'utf8');
}
