// Trino itself: one node from Maven's artifacts, with its memory connector.
import { spawn } from 'node:child_process';
import { existsSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { root } from '../../../../scripts/venv.js';
import { dialectFor } from '../../../../src/dialects/registry.js';
import { classpath } from '../../maven.js';

const here = import.meta.dirname;
const home = join(root, '.venvs/trino-server');

/** Trino needs Java 25, and Spark an older one, so JAVA_HOME cannot serve both. */
function java() {
  const homes = [
    process.env.JAVA_25_HOME,
    '/usr/lib/jvm/temurin-25-jdk-amd64',
    '/usr/lib/jvm/java-25-openjdk-amd64',
  ];
  const found = homes.find((path) => path && existsSync(path));
  if (!found) throw new Error('Trino needs Java 25: set JAVA_25_HOME to its folder.');
  return join(found, 'bin/java');
}

export async function startTrino() {
  const flags = [
    '-Xmx4g',
    '-XX:TieredStopAtLevel=1',
    '--add-modules=jdk.incubator.vector',
    '-cp',
    classpath(join(here, 'pom.xml'), home),
  ];
  const log = join(home, 'server.log');
  const server = spawn(java(), [...flags, join(here, 'Server.java')], {
    stdio: ['pipe', 'pipe', openSync(log, 'w')],
  });
  for await (const line of createInterface(server.stdout)) {
    if (/^\d+$/.test(line)) return { port: Number(line), stop: () => server.stdin.end() };
  }
  throw new Error(`Trino did not start:\n${readFileSync(log, 'utf8')}`);
}

async function query(port, sql) {
  const headers = {
    'X-Trino-User': 'test',
    'X-Trino-Catalog': 'memory',
    // Far from UTC, so that any SQL which follows the session's zone gives a wrong answer.
    'X-Trino-Time-Zone': 'Pacific/Auckland',
    'X-Trino-Client-Capabilities': 'PARAMETRIC_DATETIME',
  };
  const rows = [];
  let response = await fetch(`http://127.0.0.1:${port}/v1/statement`, { method: 'POST', body: sql, headers });
  for (;;) {
    const { error, columns, data = [], nextUri } = await response.json();
    if (error) throw new Error(`${error.message}\n${sql.slice(0, 3000)}`);
    for (const row of data) {
      rows.push(Object.fromEntries(columns.map(({ name }, at) => [name, row[at]?.toString() ?? null])));
    }
    if (!nextUri) return rows;
    response = await fetch(nextUri, { headers });
  }
}

/** `server` gives the running Trino. */
export const trinoEngine = (server) => ({
  name: 'trino',
  dialect: dialectFor('trino'),
  open: async () => ({
    query: (sql) => query(server().port, sql),
    close: async () => undefined,
  }),
});
