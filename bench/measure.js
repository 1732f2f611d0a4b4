import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { root, venvEnv } from '../scripts/venv.js';

/** BENCH_SCALE=10 runs erawise alone, on ten times the data. */
export const scale = Number(process.env.BENCH_SCALE ?? 1);

const scratch = mkdtempSync(join(tmpdir(), 'erawise-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** A folder that is removed when the run ends. */
export const scratchFolder = () => mkdtempSync(join(scratch, 'project-'));

/** Runs a program with the .venv on its PATH. Returns its seconds and output. */
export function timeProgram(program, args, { cwd, exits = [0], env } = {}) {
  const start = performance.now();
  const done = spawnSync(program, args, {
    cwd,
    // Extra certificates more than double the time in which Node starts, which would blur every short run.
    env: { ...venvEnv(), NODE_EXTRA_CA_CERTS: undefined, ...env },
    encoding: 'utf8',
    maxBuffer: 2 ** 29,
  });
  const seconds = (performance.now() - start) / 1000;
  if (!exits.includes(done.status)) {
    throw new Error(
      `${program} ${args.join(' ')}: ${done.error ?? (done.stdout + done.stderr).slice(-2000)}`,
    );
  }
  return { seconds, stdout: done.stdout, stderr: done.stderr };
}

const printMemory = `data:text/javascript,import { isMainThread } from 'node:worker_threads';
  if (isMainThread) process.on('exit', () =>
    console.error('memory', process.resourceUsage().maxRSS * 1024, process.memoryUsage().heapTotal));`;

/** Runs the CLI cold. Adds the process's peak resident size, and the size of Node's heap at the end. */
export function timeErawise(args, options) {
  const done = timeProgram(
    process.execPath,
    ['--import', printMemory, join(root, 'dist/erawise.js'), ...args],
    options,
  );
  const [, resident, heap] = /memory (\d+) (\d+)\n$/.exec(done.stderr);
  return { ...done, megabytes: resident / 1e6, heapMegabytes: heap / 1e6 };
}

export async function seconds(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** The median seconds of each contender. They take turns, so that noise falls on all alike. */
export async function race(contenders, rounds = 5) {
  const times = Object.keys(contenders).map((name) => [name, []]);
  for (let round = 0; round < rounds; round++) {
    for (const [name, list] of times) list.push(await seconds(contenders[name]));
  }
  return Object.fromEntries(times.map(([name, list]) => [name, list.sort((a, b) => a - b)[rounds >> 1]]));
}

/** Prints one figure, and whether it meets its target if it has one. */
export function figure(what, value, { unit = 'x', atMost, atLeast, detail } = {}) {
  const bound = atMost ?? atLeast;
  const met = atMost === undefined ? value >= atLeast : value <= atMost;
  const target =
    bound === undefined ? '' : `  target ${atMost ? '<=' : '>='} ${bound}: ${met ? 'met' : 'MISSED'}`;
  console.log(`  ${what}: ${Number(value.toPrecision(3))} ${unit}${target}${detail ? `  (${detail})` : ''}`);
}
