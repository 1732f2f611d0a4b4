// Parsing runs in worker threads: for speed, and because only a new thread recovers from a trap or a hang.
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { packageFile } from '../../diagnostics/files.js';
import { longestChain } from '../tokens.js';
import type { Reply } from './parse.worker.js';
import type { Parsed, ParseJob } from './read-model.js';

export const parseLimits = { characters: 2_000_000, chain: 1400, seconds: 20, heapMegabytes: 1024 };

const maxThreads = 6;
/** Less than this is parsed before another thread would have started. */
const charactersPerThread = 300_000;
const batchSize = 32;

const idle: Worker[] = [];

function startThread(): Worker {
  const resourceLimits = { maxOldGenerationSizeMb: parseLimits.heapMegabytes };
  const worker = new Worker(packageFile('dist/parse.worker.js'), { resourceLimits, execArgv: [] });
  worker.unref();
  return worker;
}

/** Starts a thread now, so that it loads the parser while the caller reads the manifest. */
export function warmParser(): void {
  if (idle.length === 0) idle.push(startThread());
}

/** The result of each job, by its key. */
export async function parseAll<Key>(jobs: ReadonlyMap<Key, ParseJob>): Promise<Map<Key, Parsed>> {
  const results = new Map<Key, Parsed>();
  const queue: [Key, ParseJob][] = [];
  let characters = 0;
  for (const [key, job] of jobs) {
    if (job.text.length > parseLimits.characters) {
      results.set(key, {
        reason: `its SQL is over the limit of ${parseLimits.characters / 1e6} million characters`,
      });
    } else {
      queue.push([key, job]);
      characters += job.text.length;
    }
  }
  const drain = async () => {
    for (let batch; (batch = queue.splice(-batchSize)).length > 0;) {
      const replies = await ask(batch.map(([, job]) => job));
      batch.forEach(([key, job], index) => {
        const reply = replies[index];
        if (reply === undefined) queue.push([key, job]);
        else if (reply !== 'trapped') results.set(key, reply);
        else if (!job.viaJson && longestChain(job.text, job.grammar) <= parseLimits.chain)
          queue.push([key, { ...job, viaJson: true }]);
        else
          results.set(key, { reason: 'it chains more operators, or nests deeper, than the parser can hold' });
      });
    }
  };
  const threads = Math.min(
    availableParallelism(),
    maxThreads,
    Math.ceil((characters + 1) / charactersPerThread),
  );
  await Promise.all(Array.from({ length: threads }, drain));
  return results;
}

/** A reply for each job, up to the one that cost the thread its life. */
function ask(jobs: readonly ParseJob[]): Promise<Reply[]> {
  const worker = idle.pop() ?? startThread();
  const replies: Reply[] = [];
  return new Promise((resolve, reject) => {
    const finish = (fatal?: Reply) => {
      clearInterval(timer);
      worker.off('message', onReply).off('error', onError).unref();
      if (fatal) void worker.terminate();
      else idle.push(worker);
      resolve(fatal ? [...replies, fatal] : replies);
    };
    const onReply = (reply: Reply) => {
      started = process.cpuUsage();
      if (reply === 'trapped') finish(reply);
      else if (replies.push(reply) === jobs.length) finish();
    };
    const onError = (error: NodeJS.ErrnoException) => {
      if (error.code !== 'ERR_WORKER_OUT_OF_MEMORY') reject(error);
      finish({ reason: `parsing it takes over ${parseLimits.heapMegabytes} MB` });
    };
    // By CPU time, so that a busy machine changes no result.
    let started = process.cpuUsage();
    const timer = setInterval(() => {
      if (process.cpuUsage(started).user < parseLimits.seconds * 1e6) return;
      finish({ reason: `parsing it takes over ${parseLimits.seconds} seconds` });
    }, 1000);
    worker.on('message', onReply).on('error', onError).postMessage(jobs);
  });
}
