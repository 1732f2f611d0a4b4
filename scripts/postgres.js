// A throwaway Postgres cluster on loopback, for tests and benchmarks.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';

function findBin() {
  // Debian keeps the server's programs off the PATH.
  const debian = globSync('*/bin/initdb', { cwd: '/usr/lib/postgresql', absolute: true }).map(dirname);
  return [...process.env.PATH.split(delimiter), ...debian].find((dir) => existsSync(join(dir, 'initdb')));
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Returns the connection and a function that removes the cluster; undefined without Postgres. */
export async function startPostgres() {
  const bin = findBin();
  if (!bin) return undefined;
  const dir = mkdtempSync(join(tmpdir(), 'erawise-postgres-'));
  // Postgres refuses to run as root.
  const nobody = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;
  if (nobody) chownSync(dir, nobody.uid, nobody.gid);
  const run = (program, ...args) =>
    execFileSync(join(bin, program), args, { cwd: dir, stdio: 'pipe', ...nobody });

  const connection = {
    host: '127.0.0.1',
    port: await freePort(),
    user: 'erawise',
    password: 'throwaway-secret',
  };
  writeFileSync(join(dir, 'password'), connection.password, { mode: 0o644 });
  run(
    'initdb',
    '-D',
    'data',
    '-U',
    connection.user,
    '--pwfile=password',
    '-A',
    'md5',
    '-E',
    'UTF8',
    '--no-locale',
    '-N',
  );
  const options = `-h ${connection.host} -p ${connection.port} -c unix_socket_directories= -c fsync=off -c timezone=UTC`;
  run('pg_ctl', 'start', '-D', 'data', '-w', '-l', 'log', '-o', options);
  const stop = () => {
    run('pg_ctl', 'stop', '-D', 'data', '-m', 'immediate');
    rmSync(dir, { recursive: true });
  };
  return { connection, stop };
}
