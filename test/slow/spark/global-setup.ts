import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { installRequirements, root, venvEnv } from '../../../scripts/venv.js';
import { classpath } from '../maven.js';

const venv = '.venvs/spark';

/** Starts one Spark for all the files of this suite. */
export default async function setup(project) {
  const java = process.env.JAVA_HOME ? join(process.env.JAVA_HOME, 'bin/java') : 'java';
  if (spawnSync(java, ['-version']).status !== 0) throw new Error('Spark needs Java 17 or 21 on the PATH.');
  installRequirements('test/slow/spark/requirements.txt', venv);
  const delta = classpath(join(import.meta.dirname, 'pom.xml'), join(root, '.venvs/delta'));

  const dir = mkdtempSync(join(tmpdir(), 'erawise-spark-'));
  const log = join(dir, 'spark.log');
  const server = spawn('python', [join(root, 'test/slow/spark/server.py'), delta], {
    cwd: dir,
    env: { ...venvEnv(venv), SPARK_LOCAL_IP: '127.0.0.1' },
    stdio: ['pipe', 'pipe', openSync(log, 'w')],
  });
  const closed = once(server, 'close');
  const { value: address } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
  if (!address) throw new Error(`Spark did not start:\n${readFileSync(log, 'utf8')}`);
  project.provide('spark', { ...JSON.parse(address), venv });

  return async () => {
    server.stdin.end();
    await closed;
    rmSync(dir, { recursive: true, force: true });
  };
}
